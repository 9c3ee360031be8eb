"""What `expert` makes of a game, step by step."""

from collections.abc import Iterator, Sequence

from reports.output.replay import Advice, Moment
from simulator.engine.one_game import OneGame, steps_of
from simulator.game.choices import STOP, Decision
from simulator.game.state import Game, Phase
from simulator.narration.words import describe_choice
from strategies.builtin.expert.binding import Evaluator

CLEARLY_BETTER = 0.03  # in the chooser's chance of winning


def with_commentary(game: OneGame, choices: Sequence[int], judge: Evaluator) -> Iterator[Moment]:
    """Play a game that is set up, with these choices."""
    advice: dict[int | None, Advice | None] = {}

    def judged() -> Iterator[int]:
        for index, choice in enumerate(choices):
            advice[index] = _advice(game, choices, judge)
            yield choice

    for step in steps_of(game, judged()):
        yield Moment(step, _chances(step.state, judge), advice.pop(step.choice_index, None))


def _chances(state: Game, judge: Evaluator) -> list[float]:
    if state.table.phase == Phase.OVER:
        return [float(seat == state.winner) for seat in range(len(state.table.players))]
    return judge.win_chances(state.table)


def _advice(game: OneGame, choices: Sequence[int], judge: Evaluator) -> Advice | None:
    """On the next of all the game's choices."""
    view, choice = game.view(), choices[len(game.history)]
    values = judge.values(view)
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
