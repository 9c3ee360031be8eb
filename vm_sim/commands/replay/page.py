"""The page that plays one game on its board, with what `expert` makes of each step."""

import warnings
from collections import deque
from collections.abc import Iterator, Sequence

from reports.output.replay import Advice, Moment, WatchedGame, replay_page
from reports.wording.experts import doubts_about
from reports.wording.replays import games_to_watch
from simulator.basics.errors import VmSimWarning
from simulator.engine.one_game import OneGame, steps_of
from simulator.game.choices import STOP, Decision
from simulator.game.state import Game, Phase
from simulator.narration.words import describe_choice
from simulator.records.record import Record
from simulator.records.tallies import BY_TURNS
from strategies.builtin.expert.binding import Evaluator
from strategies.loading.binding import bind
from vm_sim.pipeline.experts import evaluator_for
from vm_sim.pipeline.request import RUN

CLEARLY_BETTER = 0.03  # in the chooser's chance of winning


def page_of(
    game: OneGame, names: Sequence[str] | None = None, expert: bool = True, title: str = ""
) -> str:
    origin, evaluator = game.origin, evaluator_for(game.rules) if expert else None
    again = OneGame.of_run(origin.arm, origin.seed, origin.number, origin.bind)
    watched = WatchedGame(
        game.rules,
        origin.seed,
        origin.number,
        names or [bot.name for bot in origin.seated],
        _with_commentary(again, game.history, evaluator)
        if evaluator
        else map(Moment, steps_of(again, game.history)),
        title,
        doubts_about(evaluator.net) if evaluator else (),
        origin.arm.people.seated(origin.number) if origin.arm.people else (),
    )
    return replay_page(watched)


def pages_of_run(record: Record, expert: bool) -> dict[str, bytes]:
    played, pages = record.arms[RUN], {}
    for each in games_to_watch(played):
        game = OneGame.of_run(played.arm, played.seed, each.number, bind).start()
        deque(game.play_out(), 0)
        pages[each.file] = page_of(game, expert=expert, title=each.title).encode()
    if not pages:
        why = "no game finished" if BY_TURNS in played.tallies else "an older vm-sim began this run"
        message = f"There are no replays, as {why}. `replay DIR --game 0 --html FILE` makes one."
        warnings.warn(message, VmSimWarning, stacklevel=2)
    return pages


def _with_commentary(
    game: OneGame, choices: Sequence[int], evaluator: Evaluator
) -> Iterator[Moment]:
    """Play a game that is set up, with these choices."""
    advice: dict[int | None, Advice | None] = {}

    def judged() -> Iterator[int]:
        for index, choice in enumerate(choices):
            advice[index] = _advice(game, choices, evaluator)
            yield choice

    for step in steps_of(game, judged()):
        yield Moment(step, _chances(step.state, evaluator), advice.pop(step.choice_index, None))


def _chances(state: Game, evaluator: Evaluator) -> list[float]:
    if state.table.phase == Phase.OVER:
        return [float(seat == state.winner) for seat in range(len(state.table.players))]
    return evaluator.win_chances(state.table)


def _advice(game: OneGame, choices: Sequence[int], evaluator: Evaluator) -> Advice | None:
    """On the next of all the game's choices."""
    view, choice = game.view(), choices[len(game.history)]
    values = evaluator.values(view)
    better = {each for each in values if values[each] - values[choice] >= CLEARLY_BETTER}
    if better and view.decision == Decision.PREPARE:
        better -= _only_put_off(game, choices)
    if not better:
        return None
    best = max(better, key=values.__getitem__)
    chosen, advised = (describe_choice(view, each, game.rules) for each in (choice, best))
    return Advice(chosen, values[choice], advised, values[best])


def _only_put_off(game: OneGame, choices: Sequence[int]) -> set[int]:
    """The actions that are still on offer after the one chosen, so that it rules none out."""
    ahead, turn = game.copy(), game.state.table.turn
    table = ahead.state.table
    for choice in choices[len(game.history) :]:
        ahead.play(choice)
        if ahead.over or table.turn != turn:
            break
        if table.decision == Decision.PREPARE:
            return set(ahead.choices) - {STOP}
    return set()
