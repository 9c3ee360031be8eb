"""Turns a game's steps into the frames that the page's script shows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from reports.output.replay.watched import Advice, Moment, WatchedGame
from simulator.basics.values import escaped
from simulator.game.conditions import progress
from simulator.game.events import Event
from simulator.game.state import Game, Phase
from simulator.narration.transcript import outcome
from simulator.rules.pieces import Secret

# A usual game has a few hundred. One that goes round in circles would fill a browser's memory.
MOST_FRAMES = 10_000

Frame = dict[str, Any]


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
