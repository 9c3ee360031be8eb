"""Plays a game with a narrator listening."""

from collections.abc import Iterable, Iterator

from simulator.engine.one_game import OneGame
from simulator.narration.narrator import Narrator
from simulator.narration.steps import Step
from simulator.narration.transcript import transcribe


def steps_of(
    game: OneGame, choices: Iterable[int] | None = None, you: int | None = None
) -> Iterator[Step]:
    """Start a game that is set up, and play it with these choices, or else with its run's bots.

    Each step is given before the next choice is asked for. If the choices run out, so do the steps.
    The sentences call the seat `you` "you".
    """
    narrator = Narrator(game.state, game.rules, you)
    game.start()
    yield from narrator.take_steps()
    remaining = iter(game.ask, None) if choices is None else iter(choices)
    while not game.over and (choice := next(remaining, None)) is not None:
        narrator.choice(choice)
        game.play(choice)
        yield from narrator.take_steps()


def transcript_of(game: OneGame) -> Iterator[str]:
    """Play a run's game that is set up. Its rules run uncompiled, so that runs pay nothing."""
    names = [entrant.name for entrant in game.origin.seated]
    return transcribe(game.state, game.rules, names, steps_of(game))
