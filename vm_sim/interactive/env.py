"""`vm_sim.env`. PettingZoo is an extra, so it is imported only when this is called."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from simulator.basics.errors import InputError
from vm_sim.pipeline.shared import Shared, refuse_options

if TYPE_CHECKING:
    from vm_sim.interactive.environment import Environment


def env(*, render_mode: str | None = None, **shared: Unpack[Shared]) -> "Environment":
    """A PettingZoo environment with action masks, for training agents of your own.

    It takes rules, set, players, seed, ages and dexterity as `simulate` does. The agents are
    player_0, player_1 and so on, by seat. The winner's reward is 1, and every other reward is 0.
    """
    if find_spec("pettingzoo") is None:
        raise InputError("vm_sim.env needs PettingZoo. Install it: pip install pettingzoo")
    refuse_options(shared, "env", "bots")
    from vm_sim.interactive.environment import Environment

    return Environment({"fixed_seats": True, **shared}, render_mode)
