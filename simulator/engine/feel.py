"""Records how a game feels: turns that bring nothing, tokens lost, and sailing made hard."""

from simulator.engine.workspace import BatchSums, Feel
from simulator.game.conditions import progress
from simulator.game.events import Event
from simulator.game.state import Game, Player
from simulator.native import compiled
from simulator.native.bits import count, only_if
from simulator.rules.model import Ending

DROUGHT = 5  # dry turns of one player in a row
SETBACKS = (
    Event.TOKENS_FORFEITED,
    Event.TOKENS_STOLEN,
    Event.TOKENS_SUNK,
    Event.TOKENS_GIVEN,
    Event.TOKENS_DISCARDED,
)


@compiled
def before_turn(feel: Feel, mover: Player) -> None:
    feel.berrys, feel.meat, feel.cards = mover.berrys, mover.meat, mover.hand_size
    feel.launcher, feel.progress = mover.launcher, progress(mover)
    feel.hobbled += mover.storm | mover.current


@compiled
def after_turn(feel: Feel, mover: Player, seat: int) -> None:
    dry = (mover.berrys <= feel.berrys) & (mover.meat <= feel.meat)
    dry &= (mover.hand_size <= feel.cards) & (progress(mover) <= feel.progress)
    dry &= feel.launcher | (not mover.launcher)
    in_a_row = feel.dry_in_a_row[seat] = (feel.dry_in_a_row[seat] + 1) * dry
    feel.dry_turns += dry
    feel.in_drought |= only_if(seat, in_a_row >= DROUGHT)


@compiled
def record_feel(game: Game, feel: Feel, sums: BatchSums) -> None:
    sums.dry_turns += feel.dry_turns
    sums.hobbled += feel.hobbled
    sums.droughts += count(feel.in_drought)
    for event in SETBACKS:
        sums.setbacks += game.counts[event]
    collecting = game.table.rules.ending == Ending.COLLECT
    for player in game.table.players:
        sums.shut_out += (player.in_hand if collecting else player.aboard) == 0
