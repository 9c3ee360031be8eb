"""How long a game has taken at the table, by what has happened in it."""

from simulator.game.events import Event, Fate
from simulator.game.state import Game
from simulator.native import compiled


@compiled
def clock_seconds(game: Game) -> float:
    """At the printed pace: `seconds_per_turn` is not allowed for."""
    table, counts = game.table, game.counts
    clock, cards = table.rules.clock, 0
    for card in range(len(table.hand)):
        for seat in range(len(table.players)):
            cards += game.card_counts[card][seat][Fate.PLAYED]
    bought = counts[Event.CARDS_BOUGHT] + counts[Event.MEAT_BOUGHT] + counts[Event.LAUNCHERS_BOUGHT]
    return (
        clock.turn * counts[Event.TURNS]
        + clock.explore * (counts[Event.EXPLORATIONS] + counts[Event.FURTHER_SPINS])
        + clock.purchase * bought
        + clock.card * cards
        + clock.launch * counts[Event.LAUNCHES]
        + clock.fight * counts[Event.FIGHTS]
    )
