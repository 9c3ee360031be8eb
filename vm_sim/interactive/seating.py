"""The table that one game is played at, from the shared keywords."""

from collections.abc import Iterable

from simulator.basics.errors import InputError
from simulator.basics.values import as_int, ungrouped
from simulator.records.arms import Arm
from vm_sim.commands.run import ARM, RUN
from vm_sim.pipeline.experiment import users_lineup_arm
from vm_sim.pipeline.lineup import GivenBot, listed_bots
from vm_sim.pipeline.parsing import MAX_GAMES
from vm_sim.pipeline.request import new_settings
from vm_sim.pipeline.shared import Shared, refuse_unknown

# The shared keywords that bear on one game, as against a run of many.
OF_ONE_GAME = (
    *("rules", "set", "players", "seed", "bots", "fixed_seats"),
    *("ages", "dexterity", "decision_limit"),
)
YOU = "you"
STAND_IN = "baseline"  # keeps a seat for which no bot will be asked


def described_arm(shared: Shared) -> tuple[Arm, int]:
    """The arm and the seed that `simulate` would play with these keywords."""
    for name in shared:
        if name in Shared.__annotations__ and name not in OF_ONE_GAME:
            raise InputError(f"{name}= is for a run of many games, and this is one. Leave it out.")
    refuse_unknown(shared, OF_ONE_GAME)
    settings = new_settings(RUN, shared, {})
    return users_lineup_arm(ARM, settings.rules, settings), settings.seed


def game_number(game: object) -> int:
    number = as_int(ungrouped(game), "game", typed=True)
    if not 0 <= number < MAX_GAMES:
        raise InputError(f"game counts from 0, and goes up to {MAX_GAMES - 1:,}, not {number:,}.")
    return number


def seated_with_you(
    given: GivenBot | Iterable[GivenBot] | None,
) -> tuple[list[GivenBot] | None, int | None]:
    """The bots, with a stand-in for "you"; and that seat, from 1, if there is one."""
    if given is None:
        return None, None
    bots = listed_bots(given)
    yours = [seat for seat, bot in enumerate(bots) if str(bot).strip().lower() == YOU]
    if not yours:
        return bots, None
    if len(yours) > 1 or len(bots) == 1:
        raise InputError(f'--bots takes "{YOU}" once, among bots, as in --bots child,{YOU},gunner.')
    bots[yours[0]] = STAND_IN
    return bots, yours[0] + 1
