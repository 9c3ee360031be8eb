"""One game as a self-contained page that plays it on its board."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from reports.output.page import rendered
from reports.wording.captions import ending_mark, rules_caveats
from simulator.basics.values import escaped
from simulator.game.conditions import progress
from simulator.game.events import Event
from simulator.game.state import Game, Phase
from simulator.narration.story import Step
from simulator.narration.transcript import novelties, outcome
from simulator.narration.words import describe_card
from simulator.records.arms import Person
from simulator.rules.edition import effects_of
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CREW_NAMES, NOBODY, Secret

MOST_POINTS = 5
LEAST_SWING = 0.05
ROUNDS_APART = 2  # Or the last few launches would take every place.
# A usual game has a few hundred. One that goes round in circles would fill a browser's memory.
MOST_FRAMES = 10_000

Frame = dict[str, Any]


@dataclass(frozen=True)
class Advice:
    """A choice that `expert` finds clearly worse than another. The chances are the chooser's."""

    chosen: str  # in words, such as "buy a card"
    chosen_chance: float
    better: str
    better_chance: float


@dataclass(frozen=True)
class Moment:
    step: Step
    chances: Sequence[float] | None = None  # of winning, by seat, once the step is over
    advice: Advice | None = None  # on the choice that began the step


@dataclass(frozen=True)
class WatchedGame:
    rules: Rules
    seed: int
    number: int
    names: Sequence[str]  # by seat
    moments: Iterable[Moment]  # read once, as each holds a copy of the whole game
    title: str = ""  # such as "The longest game"
    doubts: Sequence[str] = ()  # about the expert
    people: Sequence[Person] = ()  # by seat, if ages or dexterity were given


def replay_page(game: WatchedGame) -> str:
    rules, frames = game.rules, frames_of(game)
    cards = effects_of(rules).cards
    script_data = {
        "board": rules.board.model_dump(include={"size", "start_size", "island_size"}),
        "names": [escaped(name) for name in game.names],
        "crew": CREW_NAMES[: rules.crew.kinds],
        "cards": [
            {
                "name": escaped(card.name),
                "text": describe_card(at, rules),
                "copies": int(card.weight),
            }
            for at, card in enumerate(cards)
        ],
        "frames": frames,
        "turningPoints": [point._asdict() for point in turning_points(frames, rules.players)],
    }
    number = f"game {game.number}" if game.title else ""
    facts = [escaped(rules.edition), f"{rules.players} players", f"seed {game.seed}", number]
    return rendered(
        "replay/page.html",
        rules,
        title=game.title or f"Game {game.number}",
        facts=[*filter(None, facts), ending_mark(rules)],
        has_chances="chances" in frames[0],
        has_launches=rules.ending != Ending.COLLECT,
        caveats=[escaped(each) for each in (*rules_caveats(rules), *_about_people(game.people))],
        doubts=[escaped(each) for each in game.doubts],
        novelties=[escaped(line) for line in novelties(rules)],
        script_data=script_data,
    )


def _about_people(people: Sequence[Person]) -> Iterator[str]:
    """Dexterity changes each hit chance, and age who plays Kuro."""
    if any(person.age for person in people):
        yield f"Ages, seat by seat: {', '.join(f'{person.age:g}' for person in people)}."
    if any(person.dexterity != 1 for person in people):
        factors = ", ".join(f"{person.dexterity:g}" for person in people)
        yield f"Dexterity, which multiplies the chance of a hit, seat by seat: {factors}."


def frames_of(game: WatchedGame) -> list[Frame]:
    """A frame's `changed` holds only the parts of the table that differ from the frame before."""
    frames: list[Frame] = []
    shown: Frame = {}
    launches = hits = 0
    for moment, told in _worth_showing(game):
        step, state = moment.step, moment.step.state
        table = _table(state)
        frame: Frame = {
            "turn": step.turn,
            "seat": step.seat,
            "told": [escaped(sentence) for sentence in told],
            "changed": {part: now for part, now in table.items() if shown.get(part) != now},
        }
        if state.counts[Event.LAUNCHES] > launches:
            frame["launch"] = "hit" if state.counts[Event.HITS] > hits else "miss"
        if moment.chances is not None:
            frame["chances"] = [round(float(chance), 4) for chance in moment.chances]
        if moment.advice:
            frame["advice"] = {"seat": step.chooser, **_advice(moment.advice)}
        frames.append(frame)
        shown, launches, hits = table, state.counts[Event.LAUNCHES], state.counts[Event.HITS]
    return frames


def _worth_showing(game: WatchedGame) -> Iterator[tuple[Moment, list[str]]]:
    """The moments that have something to tell, with their sentences."""
    telling = (each for each in game.moments if _has_news(each))
    for count, (moment, is_last) in enumerate(_with_last(telling), 1):
        told = moment.step.sentences()
        if count == 1:
            told = ["The pawns wait on the start island.", *told]
        if is_last:
            told = [*told, _ending(moment.step.state, game.names)]
        elif count == MOST_FRAMES:
            yield moment, [*told, f"The page stops here, after {MOST_FRAMES:,} steps."]
            return
        yield moment, told


def _has_news(moment: Moment) -> bool:
    step = moment.step
    return bool(
        step.told or moment.advice or step.turn == 0 or step.state.table.phase == Phase.OVER
    )


def _with_last(moments: Iterable[Moment]) -> Iterator[tuple[Moment, bool]]:
    remaining = iter(moments)
    moment = next(remaining, None)
    while moment is not None:
        following = next(remaining, None)
        yield moment, following is None
        moment = following


def _ending(state: Game, names: Sequence[str]) -> str:
    is_over = state.table.phase == Phase.OVER
    return outcome(state, names) if is_over else "The game was stopped here."


def _advice(advice: Advice) -> Frame:
    return {
        "chosen": escaped(advice.chosen),
        "better": escaped(advice.better),
        "chances": [round(float(each), 4) for each in (advice.chosen_chance, advice.better_chance)],
    }


def _table(state: Game) -> Frame:
    table = state.table
    islands = range(table.island_count)
    return {
        "islands": [[table.island_x[at], table.island_y[at]] for at in islands],
        "known": [Secret(table.known[at]).key for at in islands],
        "ship": [table.ship_x, table.ship_y],
        "bag": list(table.bag),
        "deck": table.deck_size,
        "winner": state.winner,
    } | {f"seat{seat}": _player(state, seat) for seat in range(len(table.players))}


def _player(state: Game, seat: int) -> Frame:
    player, hand = state.table.players[seat], state.seats[seat].hand
    kinds = range(len(state.table.bag))
    return {
        "cell": [player.x, player.y],
        "berrys": player.berrys,
        "meat": player.meat,
        "launcher": bool(player.launcher),
        "storm": bool(player.storm),
        "current": bool(player.current),
        "aim": player.aim,
        "wind": player.wind,
        "crew": [_whereabouts(player.in_hand >> at & 1, player.aboard >> at & 1) for at in kinds],
        "progress": progress(player),
        "cards": [[card, copies] for card, copies in enumerate(hand) if copies],
    }


def _whereabouts(in_hand: int, aboard: int) -> str:
    return "aboard" if aboard else "in hand" if in_hand else "missing"


class TurningPoint(NamedTuple):
    frame: int
    seat: int  # whose chance moved most
    before: float
    after: float

    @property
    def swing(self) -> float:
        return abs(self.after - self.before)


def turning_points(frames: Sequence[Frame], players: int) -> list[TurningPoint]:
    """In the game's order. The end itself, won or unfinished, is none."""
    by_turn: dict[int, TurningPoint] = {}
    for point in sorted(_swings(frames), key=lambda point: -point.swing):
        turn = frames[point.frame]["turn"]
        is_apart = all(abs(turn - other) >= ROUNDS_APART * players for other in by_turn)
        if point.swing >= LEAST_SWING and is_apart and len(by_turn) < MOST_POINTS:
            by_turn[turn] = point
    return sorted(by_turn.values())


def _swings(frames: Sequence[Frame]) -> list[TurningPoint]:
    swings = []
    for place, frame in enumerate(frames[1:], 1):
        if any(frame.get("chances", ())) and frame["changed"].get("winner", NOBODY) == NOBODY:
            seats = enumerate(zip(frames[place - 1]["chances"], frame["chances"], strict=True))
            moves = [TurningPoint(place, seat, *chances) for seat, chances in seats]
            # Between two players the moves are equal, and the mover's tells the story.
            swings.append(
                max(moves, key=lambda move: (round(move.swing, 3), move.seat == frame["seat"]))
            )
    return swings
