"""Games played with no compiled code: the uncompiled rules, and bots as plain Python."""

from copy import copy
from dataclasses import replace

from simulator.engine.one_game import OneGame, transcript_of
from strategies.loading.binding import bind
from tests.simulator.game.scene import Scene


def uncompiled(entrant):
    bound = bind(entrant)
    if entrant.net:
        bound = copy(bound)
        bound.functions = []
        return bound
    return replace(bound, functions=[])


def plain_game(arm, seed, number):
    """Game `number` of an arm, started."""
    return OneGame.of_run(arm, seed, number, uncompiled).start()


def replay_game(arm, seed, number, binder):
    return transcript_of(OneGame.of_run(arm, seed, number, binder))


def scene_of(game):
    """A scene through which to look at a game as it goes."""
    scene = Scene(game.rules)
    scene.stepped, scene.game, scene.view = game, game.state, game.state.table
    scene.players = scene.view.players
    return scene
