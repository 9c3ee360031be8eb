"""`compare`: which strategy is better, and how sure is that?"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Unpack

from reports.measures.metrics import WINS_ONLY
from simulator.basics.errors import InputError
from simulator.records.arms import Arm, one_against
from simulator.records.record import Record
from simulator.rules.model import Rules
from simulator.running.schedules import balanced_table
from vm_sim.commands.compare.options import (
    RANKING,
    CompareOutcome,
    CompareRecord,
    CompareSettings,
    alone_arm,
)
from vm_sim.pipeline.experiment import Experiment, Lineup, Plan
from vm_sim.pipeline.lineup import GivenBot, listed_bots
from vm_sim.pipeline.people import persons_of, with_entrants_people
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared, refuse_options
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

KEPT = WINS_ONLY | {"bot_seats", "bot_games"}
# Without --games, each bot has this many appearances at the first look, and then twice as many.
FIRST_APPEARANCES = 5_000
LOOKS = 8
# The most games for one cell of the heatmap, and for all its cells together.
CELL_GAMES, HEATMAP_GAMES = 20_000, 2_000_000
TOO_FEW = "Name at least two bots, as in `vm-sim compare baseline raider`."


def compare(*contenders: GivenBot | Iterable[GivenBot], **shared: Unpack[Shared]) -> Result:
    """Rank two or more bots, and say of each pair whether one is better.

    Give the bots as arguments or as `bots=`; the other keywords are those of `simulate`. Without
    `games`, it plays until every pair is decided or its budget is spent.

        result = vm_sim.compare("baseline", "raider", "mine.py", seed=1)
        result.tables["pairs"]
    """
    return run_experiment(COMPARE, with_contenders(contenders, shared))


def with_contenders(given: Sequence[GivenBot | Iterable[GivenBot]], shared: Shared) -> Shared:
    refuse_options(shared, "compare", "fixed_seats")
    if not given:
        return shared
    if shared.get("bots") is not None:
        raise InputError("The bots are named both as arguments and in --bots. Keep one list.")
    return shared | {"bots": [bot for each in given for bot in listed_bots(each)]}


def _no_default(rules: Rules) -> Sequence[str]:
    raise InputError(TOO_FEW)


def _schedule(settings: CompareSettings) -> Arm:
    arm = replace(balanced_table(RANKING, settings.rules, settings.bots), keep=KEPT)
    return with_entrants_people(arm, persons_of(settings, len(settings.bots)))


def _cell(settings: CompareSettings, row: int, column: int) -> Arm:
    bots, persons = settings.bots, persons_of(settings, len(settings.bots))
    arm = one_against(alone_arm(row, column), settings.rules, bots[row], bots[column])
    return with_entrants_people(
        replace(arm, keep=KEPT), persons and (persons[row], persons[column])
    )


def _looks(settings: CompareSettings, schedule: Arm) -> list[int]:
    """The games played by each look, in whole cycles of the schedule."""
    games = settings.games or FIRST_APPEARANCES * len(settings.bots) // settings.rules.players
    first = _rounded_up(games, len(schedule.seatings))
    return [first << look for look in range(1 if settings.games else LOOKS)]


def _cell_games(settings: CompareSettings, schedule_games: int) -> int:
    games = min(settings.games or schedule_games, CELL_GAMES, HEATMAP_GAMES // _cells(settings))
    return _rounded_up(games, settings.rules.players)


def _cells(settings: CompareSettings) -> int:
    return len(settings.bots) * (len(settings.bots) - 1)


def _rounded_up(games: int, cycle: int) -> int:
    return -(-games // cycle) * cycle


def _plan(settings: CompareSettings) -> Plan:
    if len(settings.bots) < 2:
        raise InputError(TOO_FEW)
    schedule = _schedule(settings)
    looks = _looks(settings, schedule)
    games = looks[-1] + _cells(settings) * _cell_games(settings, looks[-1])
    return Plan(games, partial(_play, settings, schedule, looks), at_most=settings.games is None)


def _play(
    settings: CompareSettings, schedule: Arm, looks: list[int], runner: "Runner"
) -> CompareRecord:
    from reports.measures.pairs import pairs_in

    for games in looks:
        (played,) = runner.play([schedule], games // schedule.games_per_deal)
        if pairs_in(played, len(looks)).all_decided:
            break
    each = _cell_games(settings, played.games)
    runner.expect(played.games + each * _cells(settings))
    arms = {RANKING: played}
    # A column of the heatmap has deals of its own, or one run of luck would tint every cell.
    places = range(len(settings.bots))
    for column in places:
        cells = [_cell(settings, row, column) for row in places if row != column]
        stage = f"among {column + 1}"
        arms |= {cell.arm.name: cell for cell in runner.play(cells, each, stage)}
    return Record(settings, arms, CompareOutcome(looks))


COMPARE = Experiment("compare", _plan, default_bots=_no_default, lineup=Lineup.ANY)
