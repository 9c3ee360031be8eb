"""What `expert` makes of a game, step by step."""

from collections.abc import Iterator, Sequence

from reports.output.replay.watched import Advice, Moment
from simulator.engine.one_game import OneGame
from simulator.engine.telling import steps_of
from simulator.game.state import Game, Phase
from simulator.narration.choice_words import describe_choice
from strategies.learning.judge import Judge

CLEARLY_BETTER = 0.03  # in the chooser's chance of winning


def with_commentary(game: OneGame, choices: Sequence[int], judge: Judge) -> Iterator[Moment]:
    """Play a game that is set up, with these choices."""
    advice: dict[int | None, Advice | None] = {}

    def judged() -> Iterator[int]:
        for index, choice in enumerate(choices):
            advice[index] = _advice(game, choice, judge)
            yield choice

    for step in steps_of(game, judged()):
        yield Moment(step, _chances(step.state, judge), advice.pop(step.choice_index, None))


def _chances(state: Game, judge: Judge) -> list[float]:
    if state.table.phase == Phase.OVER:
        return [float(seat == state.winner) for seat in range(len(state.table.players))]
    return judge.win_chances(state.table)


def _advice(game: OneGame, choice: int, judge: Judge) -> Advice | None:
    view = game.view()
    values = judge.values(view)
    best = max(values, key=values.__getitem__)
    if values[best] - values[choice] < CLEARLY_BETTER:
        return None
    chosen, better = (describe_choice(view, each, game.rules) for each in (choice, best))
    return Advice(chosen, values[choice], better, values[best])
