"""How long a game has taken at the table, by what has happened in it."""

from simulator.game.events import Event
from simulator.game.state import Game
from simulator.native import compiled


@compiled
def clock_seconds(game: Game) -> float:
    """At the printed pace: `seconds_per_turn` is not allowed for."""
    clock, counts = game.table.rules.clock, game.counts
    bought = counts[Event.CARDS_BOUGHT] + counts[Event.MEAT_BOUGHT] + counts[Event.LAUNCHERS_BOUGHT]
    return (
        clock.turn * counts[Event.TURNS]
        + clock.explore * (counts[Event.EXPLORATIONS] + counts[Event.FURTHER_SPINS])
        + clock.purchase * bought
        + clock.card * game.cards_played
        + clock.launch * counts[Event.LAUNCHES]
        + clock.fight * counts[Event.FIGHTS]
    )
