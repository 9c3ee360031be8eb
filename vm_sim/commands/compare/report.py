"""Which strategy is better, and how sure is that?"""

from reports.contents import Report, Section, Table
from reports.measures.judging import lengths_mislead
from reports.measures.totals import fair_share, finished_games
from reports.measures.units import PERCENT, POINTS
from reports.wording.captions import footer
from vm_sim.commands.compare import charts, findings, tables
from vm_sim.commands.compare.options import RANKING, CompareRecord

# With more bots, the pairs are too many for a screen, or to lie open on the page.
MOST_BOTS_PRINTED, MOST_BOTS_UNFOLDED = 4, 6
RATE_UNITS = {"win_rate": PERCENT, "low": PERCENT}


def build(record: CompareRecord) -> Report:
    played, looks = record.arms[RANKING], record.outcome.looks
    players = played.arm.rules.players
    finished = finished_games(played) / played.games
    fair = fair_share(played)
    ranking, pairs = tables.ranking(played, len(looks)), tables.pairs(played, len(looks))
    alone, names = tables.alone(record, tables.best_first(played)), ranking["bot"].tolist()
    headline = findings.headline(ranking, pairs, lengths_mislead(played))
    undecided = int((pairs["verdict"] == "undecided").sum()) // 2
    stopping = findings.stopping(
        played.games, looks, record.settings.games, undecided, lengths_mislead(played)
    )
    repeats = " With fewer bots than seats, they repeat in turn." * (len(names) < players)
    early = ", wherever the run stops" * (len(looks) > 1)
    sections = [
        Section(
            "Ranking",
            [
                "Every bot has each seat equally often, meets every other equally often, and "
                f"plays each deal in every rotation.{repeats} A win rate is wins over "
                "appearances, and holds for this company only."
            ],
            [charts.ranking(headline, footer(record, played.games), ranking, fair)],
            [Table("ranking", "Ranking", ranking, RATE_UNITS, hidden=("wins",), headline=True)],
        ),
        Section(
            "Pairs",
            [
                "A difference is one bot's win rate less the other's. Equal means that its whole "
                f"interval lies {findings.EQUAL_MEANS} of zero. The intervals are widened so that, "
                f"19 times in 20, all of them hold at once{early}."
            ],
            tables=[
                Table(
                    "pairs",
                    "Pairs",
                    pairs,
                    {"difference": POINTS, "low": POINTS},
                    folded=len(names) > MOST_BOTS_UNFOLDED,
                    headline=len(names) <= MOST_BOTS_PRINTED,
                )
            ],
        ),
        Section(
            "Alone at a table",
            ["These are separate games, with one bot in one seat and another in all the rest."],
            [charts.alone(footer(record, int(alone["games"].sum())), alone, names, players)],
            [
                Table(
                    "alone",
                    "One bot alone",
                    alone,
                    RATE_UNITS,
                    "A bot beats a table when it clearly wins more than a fair share there.",
                    folded=True,
                )
            ],
        ),
    ]
    stalled = (
        f"{PERCENT.show(1 - finished)} of the ranking's games never finished. They count as a "
        "loss for every bot, which shrinks the differences and can make bots look equal."
    )
    figures = [findings.lead(ranking, pairs, fair), *findings.cycles(alone, names)]
    said = [headline, *(figures if finished else []), stopping]
    warnings = [stalled] * lengths_mislead(played)
    return Report(record, "Which strategy is better", said, sections, warnings=warnings)
