"""One game as a self-contained page that plays it on its board."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from reports.output.page import rendered
from reports.wording.captions import ending_caveats, ending_mark
from simulator.basics.values import escaped
from simulator.game.choices import SHIP, Decision
from simulator.game.conditions import progress
from simulator.game.events import Event
from simulator.game.legal import each_choice
from simulator.game.state import Game, Phase, Player
from simulator.narration.story import Step
from simulator.narration.transcript import outcome
from simulator.narration.words import describe_card
from simulator.native.bits import has
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effects
from simulator.rules.goods import Kind
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CREW_NAMES, NO_ISLAND, NOBODY, Secret
from simulator.rules.wording.rulebook import changes_in_words

MOST_SWINGS = 5
LEAST_SWING = 0.05
ROUNDS_APART = 2  # Or the last few launches would take every place.
# A usual game has a few hundred. One that goes round in circles would fill a browser's memory.
MOST_FRAMES = 10_000

Json = dict[str, Any]


class Advice(NamedTuple):
    """A choice that `expert` finds clearly worse than another."""

    seat: int
    chosen: str  # in words, such as "buy a card"
    better: str
    chances: Sequence[float]  # the chooser's, after each of the two


class Moment(NamedTuple):
    step: Step
    chances: Sequence[float] | None = None  # of winning, by seat, once the step is over
    advice: Advice | None = None  # on the choice that began the step


def replay_page(
    rules: Rules,
    setup: Json,
    moments: Iterable[Moment],  # read once, as each holds a copy of the whole game
    title: str,
    facts: Sequence[str],
    doubts: Sequence[str],  # about the expert
) -> str:
    steps = list(_steps(moments, rules, [seat["name"] for seat in setup["seats"]]))
    points = [point._asdict() for point in turning_points(steps, rules.players)]
    return rendered(
        "replay/page.html",
        rules,
        title=title,
        facts=[*filter(None, [escaped(rules.edition), *facts]), ending_mark(rules)],
        has_chances="chances" in steps[0],
        has_launches=rules.ending != Ending.COLLECT,
        caveats=ending_caveats(rules),
        doubts=doubts,
        changes=changes_in_words(Rules(players=rules.players), rules),
        escaped=escaped,
        script_data={"setup": setup, "steps": steps, "turningPoints": points},
    )


def setup_of(rules: Rules, seats: Iterable[tuple[str, str]]) -> Json:
    """What board.js and players.js are told once. A seat is a name, and words about its player."""
    return {
        "board": rules.board.model_dump(include={"size", "start_size", "island_size"}),
        "shipGoal": SHIP,
        "seats": [{"name": escaped(name), "about": escaped(about)} for name, about in seats],
        "crew": CREW_NAMES[: rules.crew.kinds],
        "cards": [
            {"name": escaped(card.name), "text": describe_card(at, rules), "copies": card.weight}
            for at, card in enumerate(effects_of(rules).cards)
        ],
    }


def frame_of(game: Game, rules: Rules, viewer: int | None = None) -> Json:
    """The table, for those modules to draw: with every hand shown, or as one seat sees it.

    A seat that must sail is given its `goals`. NOBODY sees no hand at all.
    """
    table, islands, effects = game.table, range(game.table.island_count), effects_of(rules)
    # A printed secret has its picture, and any other its name.
    names = {at: escaped(each.name) for at, each in effects.numbered_secrets.items()}
    names |= {at: at.key for at in Secret if names.get(at, at.key).lower() == at.key}
    must_sail = game.waiting and (table.seat, table.decision) == (viewer, Decision.SAIL)
    return {
        "turn": table.turn,
        "seat": table.active,
        "islands": [[table.island_x[at], table.island_y[at]] for at in islands],
        "known": [names[table.known[at]] for at in islands],
        "goals": list(each_choice(table)) if must_sail else [],
        "ship": [table.ship_x, table.ship_y],
        "bag": list(table.bag),
        "deck": table.deck_size,
        "winner": game.winner,
        "counters": _counters(table.players[0], effects, Kind.SHARED),
        "players": [_player(game, effects, seat, viewer) for seat in range(rules.players)],
    }


def _counters(player: Player, effects: Effects, kind: Kind) -> list[list[Any]]:
    return [[escaped(c.many), player.goods[c.thing]] for c in effects.counters if c.kind == kind]


def _player(game: Game, effects: Effects, seat: int, viewer: int | None) -> Json:
    shows_hand = viewer in (None, seat)
    player, hand = game.table.players[seat], game.seats[seat].hand if shows_hand else ()
    plain = ("berrys", "meat", "launcher", "storm", "current", "aim", "wind")
    crew = [
        "aboard" if has(player.aboard, n) else "in hand" if has(player.in_hand, n) else "missing"
        for n in range(len(game.table.bag))
    ]
    return {name: getattr(player, name) for name in plain} | {
        "cell": [player.x, player.y],
        "atSea": player.island == NO_ISLAND and game.table.turn > seat,  # It has left the start.
        "crew": crew,
        "progress": progress(game.table, seat),
        "cards": [[card, copies] for card, copies in enumerate(hand) if copies],
        "counters": _counters(player, effects, Kind.STOCK),
        "role": escaped(effects.roles[player.role].name) if effects.roles else "",
        "faceDown": 0 if shows_hand else player.hand_size,
    }


def _steps(moments: Iterable[Moment], rules: Rules, names: Sequence[str]) -> Iterator[Json]:
    """A step's `changed` holds only the parts of its frame that differ from the one before."""
    shown: Json = {}
    launches = hits = 0
    for (step, chances, advice), told in _worth_showing(moments, names):
        parts, counts = frame_of(step.state, rules), step.state.counts
        parts |= {f"seat{seat}": player for seat, player in enumerate(parts.pop("players"))}
        drawn: Json = {
            "turn": step.turn,
            "seat": step.seat,
            "told": [escaped(sentence) for sentence in told],
            "changed": {part: now for part, now in parts.items() if shown.get(part) != now},
        }
        if counts[Event.LAUNCHES] > launches:
            drawn["launch"] = "hit" if counts[Event.HITS] > hits else "miss"
        if chances is not None:
            drawn["chances"] = [round(float(chance), 4) for chance in chances]
        if advice:
            drawn["advice"] = advice._asdict()
        yield drawn
        shown, launches, hits = parts, counts[Event.LAUNCHES], counts[Event.HITS]


def _worth_showing(
    moments: Iterable[Moment], names: Sequence[str]
) -> Iterator[tuple[Moment, list[str]]]:
    """The moments that have something to tell, with their sentences."""
    telling: Iterable[Any] = chain(filter(_has_news, moments), [None])
    for count, (moment, following) in enumerate(pairwise(telling), 1):
        told, state = moment.step.sentences(), moment.step.state
        if count == 1:
            told.insert(0, "The pawns wait on the start island.")
        if following is None:
            is_over = state.table.phase == Phase.OVER
            told.append(outcome(state, names) if is_over else "The game was stopped here.")
        elif count == MOST_FRAMES:
            yield moment, [*told, f"The page stops here, after {MOST_FRAMES:,} steps."]
            return
        yield moment, told


def _has_news(moment: Moment) -> bool:
    step = moment.step
    return bool(step.told or moment.advice or not step.turn or step.state.table.phase == Phase.OVER)


class TurningPoint(NamedTuple):
    frame: int
    seat: int  # whose chance moved most, or who takes the lead
    before: float
    after: float
    takes_lead: bool = False  # for good

    @property
    def swing(self) -> float:
        return abs(self.after - self.before)


def turning_points(steps: Sequence[Json], players: int) -> list[TurningPoint]:
    """The greatest swings, and where the winner takes the lead for good, in the game's order."""
    by_turn: dict[int, TurningPoint] = {}
    for point in sorted(_swings(steps), key=lambda point: -point.swing):
        turn = steps[point.frame]["turn"]
        is_apart = all(abs(turn - other) >= ROUNDS_APART * players for other in by_turn)
        if point.swing >= LEAST_SWING and is_apart and len(by_turn) < MOST_SWINGS:
            by_turn[turn] = point
    points = {point.frame: point for point in by_turn.values()}
    winner = steps[-1]["changed"].get("winner", NOBODY)
    if winner != NOBODY and "chances" in steps[0]:
        own = [step["chances"][winner] for step in steps]
        if behind := [at for at, step in enumerate(steps) if own[at] < max(step["chances"])]:
            at = behind[-1] + 1
            points[at] = TurningPoint(at, winner, own[at - 1], own[at], takes_lead=True)
    return sorted(points.values())


def _swings(steps: Sequence[Json]) -> Iterator[TurningPoint]:
    """The end itself, won or unfinished, is none."""
    for place, (before, step) in enumerate(pairwise(steps), 1):
        if any(step.get("chances", ())) and step["changed"].get("winner", NOBODY) == NOBODY:
            seats = enumerate(zip(before["chances"], step["chances"], strict=True))
            moves = [TurningPoint(place, seat, old, new) for seat, (old, new) in seats]
            # Between two players the moves are equal, and the mover's tells the story.
            yield max(moves, key=lambda move: (round(move.swing, 3), move.seat == step["seat"]))
