"""When two arms are sure to play the very same games, on any seed. Light to import.

That no game of a sample differed proves nothing, so only these changes get an exact zero.
"""

from simulator.records.arms import Arm, Entrant
from simulator.records.tallies import Played
from simulator.rules.keys import differences
from simulator.rules.model import Ending

# These only name a game, or turn it into minutes.
OUTSIDE_PLAY = ("seconds_per_turn", "clock.", "edition")
ABOUT_LAUNCHING = (
    "prices.launcher",
    "prices.meat",
    "launch.",
    "readings.miss",
    "readings.launcher",
)


def must_be_the_same(before: Played, after: Played) -> bool:
    old, new = before.arm, after.arm
    if (before.seed, before.deals) != (after.seed, after.deals) or _table(old) != _table(new):
        return False
    idle = OUTSIDE_PLAY + ABOUT_LAUNCHING * (_ignores_gear(old) and _ignores_gear(new))
    return all(key.startswith(idle) for key in differences(old.rules, new.rules))


def _table(arm: Arm) -> object:
    return [bot.identity() for bot in arm.entrants], arm.seatings, arm.games_per_deal


def _ignores_gear(arm: Arm) -> bool:
    """Gear is still for sale where nobody launches, and bots price an edition's cards by it."""
    is_printed_race = arm.rules.ending == Ending.COLLECT and not arm.rules.tables
    return is_printed_race and all(map(_buys_only_what_it_needs, arm.entrants))


def _buys_only_what_it_needs(bot: Entrant) -> bool:
    slips = bot.parameters.get("slips") or bot.handicap.at_random
    return bot.origin == "builtin" and bot.kind not in ("random", "expert") and not slips
