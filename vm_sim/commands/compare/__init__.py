"""`compare`: which strategy is better, and how sure is that?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from reports.measures.findings import Finding
from reports.measures.metrics import WINS_ONLY
from reports.measures.statistics import CONFIDENCE, Estimate, spread
from reports.measures.thresholds import Level, Range
from reports.measures.totals import Samples, Values, bot_rates
from simulator.basics.errors import InputError
from simulator.records.arms import Arm, one_against
from simulator.records.record import Record, Settings
from simulator.records.tallies import PROFILE_TALLIES, Played
from simulator.running.runner import Runner
from simulator.running.schedules import balanced_table
from vm_sim.pipeline.command import Experiment, Given, Lineup, Plan, Result, option, shared_but
from vm_sim.pipeline.lineup import GivenBot, listed_bots, persons_of, with_entrants_people
from vm_sim.pipeline.variants import played_by_name

RANKING = "compare"
KEPT = WINS_ONLY | {"bot_seats", "bot_games"}
# Two bots are equal when the whole interval of their difference lies this near zero.
EQUAL_WITHIN = 0.01
# Without --games, each bot has this many appearances at the first look, and then twice as many.
FIRST_APPEARANCES = 5_000
LOOKS = 8
# The most games for one cell of the heatmap, and for all its cells together.
CELL_GAMES, HEATMAP_GAMES = 20_000, 2_000_000


@dataclass(frozen=True)
class CompareOptions:
    contenders: Any = option(
        "BOT BOT...", argument=True, repeats=True, stored=False, in_python=False
    )


@dataclass(frozen=True)
class CompareOutcome:
    looks: list[int]  # the counts of games at which the ranking could have stopped


CompareRecord = Record[CompareOptions, CompareOutcome]


class Equivalence(Range):
    """Inside it, two bots are equal. Otherwise, any interval that leaves out zero parts them."""

    def judge(self, low: float, high: float) -> Level:
        verdict = super().judge(low, high)
        return "problem" if verdict != "fine" and (low > 0 or high < 0) else verdict

    def is_clear(self, low: float, high: float) -> bool:
        return self.judge(low, high) != "undecided"


EQUAL = Equivalence(-EQUAL_WITHIN, EQUAL_WITHIN)


def pairs_in(played: Played, looks: int) -> dict[tuple[int, int], Finding]:
    """By bot and opponent. The intervals hold together, at each of `looks` counts of games."""
    bots = len(played.arm.entrants)
    tail = (1 - CONFIDENCE) / (looks * bots * (bots - 1))

    def differences(samples: Samples) -> Values:
        rates = bot_rates(samples)
        return rates[:, :, None] - rates[:, None, :]

    found = spread(differences, played)
    # Bots that have not differed yet show no spread, but could still differ in a rare deal.
    seats_each = played.games * played.arm.rules.players / bots
    reach = found.safe_margin(tail, played.arm.games_per_deal / seats_each)
    # A bot in two seats wins at most half of its appearances.
    most = played.tallies["bot_games"].sum(axis=0) / played.tallies["bot_seats"].sum(axis=0)
    low, high = (np.clip(found.value + side * reach, -most, most[:, None]) for side in (-1, 1))
    return {
        pair: Finding.of(Estimate(*(float(part[pair]) for part in (found.value, low, high))), EQUAL)
        for pair in permutations(range(bots), 2)
    }


def alone_arm(lone: int, others: int) -> str:
    """One bot among copies of another, each by its place in the list of bots."""
    return f"{lone + 1} among {others + 1}"


def _named_bots(given: Given) -> Any:
    contenders, bots = given.get("contenders"), given.get("bots")
    if not contenders:
        return bots
    if bots is not None:
        raise InputError("The bots are named both as arguments and in --bots. Keep one list.")
    return [bot for each in contenders for bot in listed_bots(each)]


def _rounded_up(games: int, cycle: int) -> int:
    return -(-games // cycle) * cycle


def _plan(settings: Settings[CompareOptions]) -> Plan:
    bots, players = len(settings.bots), settings.rules.players
    if bots < 2:
        raise InputError("Name at least two bots, as in `vm-sim compare baseline raider`.")
    table = balanced_table(RANKING, settings.rules, settings.bots)
    table = replace(table, keep=KEPT | PROFILE_TALLIES)
    persons = persons_of(settings, bots)
    table = with_entrants_people(table, persons)
    # The games played by each look, in whole cycles of the seatings.
    first = _rounded_up(settings.games or FIRST_APPEARANCES * bots // players, len(table.seatings))
    looks = [first << look for look in range(1 if settings.games else LOOKS)]
    cells = bots * (bots - 1)

    def cell(row: int, column: int) -> Arm:
        lone, others = settings.bots[row], settings.bots[column]
        arm = replace(one_against(alone_arm(row, column), settings.rules, lone, others), keep=KEPT)
        return with_entrants_people(arm, persons and (persons[row], persons[column]))

    def cell_games(ranked: int) -> int:
        games = min(settings.games or ranked, CELL_GAMES, HEATMAP_GAMES // cells)
        return _rounded_up(games, players)

    def play(runner: Runner) -> CompareRecord:
        for games in looks:
            (played,) = runner.play([table], games // table.games_per_deal)
            if all(pair.is_settled for pair in pairs_in(played, len(looks)).values()):
                break
        each, arms = cell_games(played.games), {RANKING: played}
        runner.expect(played.games + each * cells)
        # A column of the heatmap has deals of its own, or one run of luck would tint every cell.
        for column in range(bots):
            alone = [cell(row, column) for row in range(bots) if row != column]
            arms |= played_by_name(runner, alone, each, f"among {column + 1}")
        return Record(settings, arms, CompareOutcome(looks))

    return Plan(looks[-1] + cells * cell_games(looks[-1]), play, at_most=settings.games is None)


COMPARE = Experiment(
    name="compare",
    place=60,
    help="""Which strategy is better, and how sure is that?

    A BOT is NAME, NAME:PARAMETER=VALUE, FILE.py or FILE.toml. `vm-sim bots` lists the names.

    Examples:
      vm-sim compare baseline raider homebody
      vm-sim compare mine.py allrounder:pull=2 --games 200k
    """,
    shared=shared_but("fixed_seats"),
    shared_help={
        "games": "Games for the ranking. Default: until every pair is decided, or the budget is "
        "spent.",
        "bots": "Another way to list the bots.",
    },
    options=CompareOptions,
    outcome=CompareOutcome,
    plan=_plan,
    lineup=Lineup.ANY,
    named_bots=_named_bots,
)


@COMPARE.function
def compare(*contenders: GivenBot | Iterable[GivenBot], **options: Any) -> Result:
    """Rank two or more bots, and say of each pair whether one is better.

    Give the bots as arguments or as `bots=`; the other keywords are those of `simulate`. Without
    `games`, it plays until every pair is decided or its budget is spent.

        result = vm_sim.compare("baseline", "raider", "mine.py", seed=1)
        result.tables["pairs"]
    """
    bots = _named_bots({**options, "contenders": contenders})
    return COMPARE.run({**options, "bots": bots})
