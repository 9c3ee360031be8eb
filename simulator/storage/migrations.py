"""Brings a run of an older format up to date as it is loaded. Nothing else knows of formats.

A run goes on as it began, so it is migrated from the format that it began in, each time that it is
loaded. For a new format, raise FORMAT and add one function to MIGRATIONS.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from simulator.records.arms import Arm, Entrant, Parameter
from simulator.records.tallies import ACTIVITIES, GAIN_TALLIES, MILESTONES, PROFILE_TALLIES

FORMAT = 3
BEGAN_IN = "began_in_format"
EVERY_BOT = "*"  # in place of a kind, as a user's bot may extend any built-in


@dataclass
class Migration:
    """What one stored run needs, to go on as it began. A run of today's format needs nothing."""

    # As run.json holds them, options too. They are saved as changed, so a change may come twice.
    settings: dict[str, Any] = field(default_factory=dict)
    outcome: dict[str, Any] = field(default_factory=dict)  # for the fields that its outcome lacks
    untallied: set[str] = field(default_factory=set)  # tallies that are newer than the run
    # By kind of bot: parameters that are newer than the run, with the values that play as before.
    parameters: dict[str, dict[str, Parameter]] = field(default_factory=dict)
    restarts: bool = False  # whether its command now plays other arms under the same names

    def bot(self, bot: Entrant) -> Entrant:
        return replace(bot, parameters={**bot.parameters, **self._newer(bot)})

    def _newer(self, bot: Entrant) -> dict[str, Parameter]:
        return self.parameters.get(EVERY_BOT, {}) | self.parameters.get(bot.kind, {})

    def arm(self, arm: Arm) -> Arm:
        """As this run plays it."""
        keep = arm.keep and arm.keep - self.untallied
        arm = replace(arm, counts_gains=arm.counts_gains and not self.untallied >= GAIN_TALLIES)
        return replace(arm, entrants=tuple(map(self.bot, arm.entrants)), keep=keep)

    def as_first_stored(self, arm: Arm) -> Arm:
        """Without the newer parameters, so that it has the fingerprint that it had then."""
        bots = []
        for bot in arm.entrants:
            kept = {name: v for name, v in bot.parameters.items() if name not in self._newer(bot)}
            bots.append(replace(bot, parameters=kept))
        return replace(arm, entrants=tuple(bots))


def _from_format_1(run: Migration) -> None:
    run.settings = {"steered_by": "", "ages": [], "dexterity": []} | run.settings
    run.settings["second_opinions"] = None
    if run.settings["command"] == "tune":  # Its search is gone, and today's needs every tally.
        run.settings["steered_by"] = "the search of vm-sim 0.1.0"
        run.outcome["checked"] = False
        run.restarts = True
        return
    run.untallied |= {"milliseconds", "durations", "longest_milliseconds"}
    run.untallied |= {"dry_turns", "droughts", "setbacks", "hobbled", "shut_out"}
    run.untallied |= {"examples.turns", "examples.deficit"}


def _from_format_2(run: Migration) -> None:
    run.parameters[EVERY_BOT] = {"_foresight": False}
    by_player = ("games", "turns", "dry_turns", "hobbled", "droughts", "setbacks", "shut_out")
    run.untallied |= {f"players.{n}" for n in (*by_player, "attacks_suffered", "tokens_stolen")}
    run.untallied |= {f"firsts.{n}.{part}" for n in MILESTONES for part in ("players", "turns")}
    run.untallied |= {"arc", *PROFILE_TALLIES, *(f"time.{name}" for name in ACTIVITIES)}
    run.untallied |= GAIN_TALLIES  # See `Settings.sees_dullness`.


# Each takes a run from that format to the next.
MIGRATIONS: dict[int, Callable[[Migration], None]] = {1: _from_format_1, 2: _from_format_2}


def migrate(settings: dict[str, Any]) -> Migration:
    """`settings` are those of run.json. They are not changed."""
    run = Migration({BEGAN_IN: 1} | deepcopy(settings))
    for older in range(run.settings[BEGAN_IN], FORMAT):
        MIGRATIONS[older](run)
    return run
