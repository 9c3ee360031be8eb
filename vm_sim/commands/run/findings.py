"""What a run shows, in plain words. Each judgement comes from the interval printed beside it."""

from math import isclose, isnan
from typing import Any, NamedTuple

import pandas as pd

from reports.measures.judging import FEWEST_TO_JUDGE, lengths_mislead
from reports.measures.metrics import FEWEST_DEALS, METRICS
from reports.measures.statistics import Estimate, bonferroni, jackknife, measure, wilson
from reports.measures.thresholds import THRESHOLDS, Level
from reports.measures.totals import Samples, Values, bot_rates, fair_share, finished_games, total
from reports.measures.units import GAP, MINUTES, PERCENT, TURNS, counted
from reports.wording.captions import timing
from reports.wording.words import beside_a_fair_share
from simulator.records.tallies import Played
from simulator.rules.model import TimeUp

AT_THE_TABLE: dict[Level, str] = {
    "fine": "too small to notice at the table",
    "undecided": "it takes more games to tell whether that matters",
    "watch": "enough to notice over many games",
    "problem": "large enough to matter at the table",
}


class Finding(NamedTuple):
    headline: str  # short enough for a chart's title
    sentences: list[str]


def seats_follow_bots(played: Played) -> bool:
    """Different players kept their seats, so a seat's wins cannot be told from its player's."""
    arm = played.arm
    people_differ = bool(arm.people and len(set(arm.people.persons)) > 1)
    return (len(arm.entrants) > 1 or people_differ) and len(arm.seatings) == 1


def rate_of(row: "pd.Series[Any]") -> Estimate:
    return Estimate(row["win_rate"], row["low"], row["high"])


def _too_few(played: Played, to_do: str) -> str | None:
    finished = finished_games(played)
    if finished >= FEWEST_DEALS:
        return None
    if not finished:
        return f"No game finished, so there is no way to {to_do}"
    return f"{counted(finished, 'finished game')}: too few to {to_do}"


def _edge(who: str, rate: Estimate, played: Played, threshold: str) -> str:
    edge = rate.shifted(-fair_share(played))
    judge = THRESHOLDS[threshold].judge
    level = judge(edge.low, edge.high)
    verdict = AT_THE_TABLE[level]
    # Unfinished games shrink every edge, which must not pass for fairness.
    if_all_finished = edge.scaled(played.games / finished_games(played))
    if lengths_mislead(played) and judge(if_all_finished.low, if_all_finished.high) != level:
        verdict = "too many games are unfinished to judge that"
    elif finished_games(played) < FEWEST_TO_JUDGE:
        verdict = AT_THE_TABLE["undecided"]
    beside = beside_a_fair_share(edge.value, "over", "under")
    return f"{who} wins {PERCENT.with_interval(*rate)}, {beside}: {verdict}."


def wins(played: Played, seats: pd.DataFrame, bots: pd.DataFrame, ages: pd.DataFrame) -> Finding:
    if too_few := _too_few(played, "judge who wins"):
        return Finding(too_few, [f"{too_few}."] if finished_games(played) else [])
    parts = [_seats(played, seats)]
    if len(bots) > 1:
        parts.insert(0, _bots(played, bots))
    youngest = _edge("The youngest", rate_of(ages.iloc[0]), played, "age_edge")
    return Finding(
        "\n".join(part.headline for part in parts),
        [*(sentence for part in parts for sentence in part.sentences), youngest],
    )


def _seats(played: Played, seats: pd.DataFrame) -> Finding:
    if seats_follow_bots(played):
        return Finding(
            "Seats were fixed, so seat and player cannot be told apart",
            ["There is no verdict on seats, as different players kept their seats."],
        )
    sentences = [_edge("Seat 1", rate_of(seats.iloc[0]), played, "seat_edge")]
    gap = measure(METRICS["seat_spread"], played)
    level = THRESHOLDS["seat_spread"].judge(gap.low, gap.high)
    if level in ("watch", "problem") and finished_games(played) >= FEWEST_TO_JUDGE:
        sentences.append(
            f"The best seat wins {GAP.with_interval(*gap)} more than the worst: "
            f"{AT_THE_TABLE[level]}."
        )
    first = PERCENT.show(seats["win_rate"].iloc[0])
    if rate_of(seats.iloc[0]).low <= fair_share(played) <= rate_of(seats.iloc[0]).high:
        return Finding(f"Seat 1 wins {first}, within luck of a fair share", sentences)
    fair = PERCENT.show(fair_share(played))
    return Finding(f"Seat 1 wins {first}, where {fair} is fair", sentences)


def _bots(played: Played, bots: pd.DataFrame) -> Finding:
    order = bots["win_rate"].sort_values(ascending=False, kind="stable").index.tolist()
    best, second = bots.iloc[order[0]], bots.iloc[order[1]]
    if not all(_is_ahead(played, order[0], other) for other in order[1:]):
        return Finding(
            "No bot is clearly the best",
            [
                f"No bot is clearly the best: {best['bot']} wins "
                f"{PERCENT.with_interval(*rate_of(best))}, and {second['bot']} "
                f"{PERCENT.with_interval(*rate_of(second))}."
            ],
        )
    where = " in these fixed seats" * seats_follow_bots(played)
    return Finding(
        f"{best['bot']} wins most{where}, {PERCENT.show(best['win_rate'])}",
        [_edge(f"The best bot{where}, {best['bot']},", rate_of(best), played, "bot_edge")],
    )


def _is_ahead(played: Played, best: int, other: int) -> bool:
    def lead(samples: Samples) -> Values:
        rates = bot_rates(samples)
        return rates[:, best] - rates[:, other]

    # Any bot might have come first by luck.
    confidence = bonferroni(len(played.arm.entrants) - 1)
    return jackknife(lead, played, confidence=confidence).low > 0


def length(played: Played, table: pd.DataFrame) -> Finding:
    rules, finished = played.arm.rules, finished_games(played)
    if too_few := _too_few(played, "tell how long a game lasts"):
        return Finding(too_few, [])
    turns, minutes = (table[table["unit"] == unit].iloc[0] for unit in ("turns", "minutes"))
    game = "A game that finishes" if lengths_mislead(played) else "A game"
    mean = MINUTES.with_interval(minutes["mean"], minutes["low"], minutes["high"])
    sentence = f"{game} averages {mean} {timing(rules)}, over {TURNS.show(turns['mean'])}."
    if finished < METRICS["minutes_p95"].fewest_games:
        about = MINUTES.interval(minutes["low"], minutes["high"])
        return Finding(f"{game} averages {about}", [sentence])
    long = long_games(minutes["p95"], minutes["max"])
    return Finding(
        f"{game} averages {MINUTES.show(minutes['mean'])}, and {long}",
        [f"{sentence} {long.capitalize()}."],
    )


def long_games(p95: float, longest: float) -> str:
    """Both are in minutes."""
    is_passed = p95 < longest and not isclose(p95, longest)
    return f"{'one in twenty runs' if is_passed else 'none ran'} past {MINUTES.show(p95)}"


def feel(played: Played, table: pd.DataFrame) -> list[str]:
    """Plain figures. Whether they are too much is the audit's question."""
    if table.empty or played.games < FEWEST_TO_JUDGE:
        return []
    value = table.set_index("metric")["value"]
    if isnan(value["dry_turns"]):  # Every game was won before its first turn.
        return []
    return [
        f"{value['dry_turns']:.0%} of turns gain the player nothing, and {value['droughts']:.0%} "
        f"of players have five such turns in a row. {value['hobbled']:.0%} of turns begin under "
        "a Current or a Storm."
    ]


def unfinished(played: Played) -> list[str]:
    count = played.games - finished_games(played)
    if not count:
        return []
    share = PERCENT.with_interval(*measure(METRICS["unfinished"], played))
    return [
        f"{count:,} of {counted(played.games, 'game')}, {share}, had no winner after "
        f"{counted(played.arm.rules.limits.rounds, 'round')}."
    ]


def won_on_time(played: Played) -> list[str]:
    rules = played.arm.rules
    if rules.time_up != TimeUp.LEADER:
        return []
    games = total(played, "events.wins_on_time")
    return [
        f"{games:,} of {counted(played.games, 'game')}, "
        f"{PERCENT.with_interval(*wilson(games, played.games))}, went to the leader after "
        f"{counted(rules.limits.rounds, 'round')}."
    ]


def economy(played: Played, table: pd.DataFrame) -> Finding:
    berrys = table[table["resource"] == "berrys"]
    sources, sinks, held = (berrys[berrys["kind"] == kind] for kind in ("source", "sink", "held"))
    income = sources["per_game"].sum()
    if not income:
        return Finding("No Berrys came into these games", ["No Berrys came into these games."])
    headline = f"Of {income:,.0f} Berrys a game, {held['per_game'].sum() / income:.0%} stay unspent"
    if (spent := sinks.sort_values("per_game").iloc[-1])["per_game"] > income / 200:
        go = "are" if spent["flow"].startswith("lost") else "go"
        headline += f" and {spent['per_game'] / income:.0%} {go} {spent['words']}"
    if played.games < FEWEST_TO_JUDGE:
        return Finding(f"{headline}, in only {counted(played.games, 'game')}", [])
    return Finding(headline, [f"{headline}."])


def holdings(played: Played, table: pd.DataFrame) -> str:
    if too_few := _too_few(played, "compare winners with losers"):
        return too_few
    # The rounds that at least half of the games outlast.
    usual = table[(2 * table["games"] >= finished_games(played)) & ~table["and_later"]]
    if usual.empty:
        return "Most games end in their first round"
    row = usual.iloc[(len(usual) - 1) // 2]
    return (
        f"After round {row['round']} of these games, the winner-to-be has "
        f"{row['winners_crew']:.1f} crew and each loser {row['losers_crew']:.1f}"
    )
