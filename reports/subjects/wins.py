"""Who wins: by seat, by bot, by age and by person."""

from collections.abc import Mapping
from dataclasses import replace
from math import isnan, nan

import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import STRONG, intervals, rows_height
from reports.charts.style import MEASURED, bot_colours
from reports.contents import Headline, Section, Table
from reports.measures import statistics
from reports.measures.findings import TOO_FEW, Finding, lengths_mislead, rank, too_few
from reports.measures.metrics import METRICS
from reports.measures.statistics import CONFIDENCE, Estimate, bonferroni, measure, wilson
from reports.measures.thresholds import THRESHOLDS, Level
from reports.measures.totals import fair_share, finished_games, total
from reports.measures.units import GAP, PERCENT
from reports.subjects.profiles import differences
from reports.wording.captions import player_names, too_few_to
from reports.wording.words import beside_a_fair_share, listed
from simulator.game.events import events_of_role
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of

AT_THE_TABLE: dict[Level, str] = {
    "fine": "too small to notice at the table",
    "undecided": "it takes more games to tell whether that matters",
    "watch": "enough to notice over many games",
    "problem": "large enough to matter at the table",
}
RATE_COLUMNS = ["win_rate", "low", "high"]
RATE_UNITS = {"win_rate": PERCENT, "low": PERCENT}
# An axis spans at least this much each side of a fair share, so that a small edge looks small.
LEAST_REACH = 0.04

Said = tuple[str, list[str]]  # a headline that is short enough for a chart's title, and sentences


def section(played: Played, footer: str) -> Section:
    seats, ages = _places(played, "seat", "seat_wins"), _places(played, "age_rank", "age_wins")
    bots, people, roles = by_bot(played), played.arm.people, _by_role(played)
    fair, mixed, edge = fair_share(played), len(bots) > 1, THRESHOLDS["seat_edge"]
    colours = bot_colours(bots["bot"])
    bots_caption = "" if mixed else "A bot in every seat has no interval: it can only beat itself."
    tables = [
        _table("seats", "Wins by seat", seats, "Seat 1 plays first.", True),
        _table("bots", "Wins by bot", bots, bots_caption, mixed and not people),
        _table("ages", "Wins by age", ages, "Rank 1 is the youngest.", not mixed and not people),
    ]
    groups = {}
    if mixed:
        groups["By bot"] = bots.assign(label=bots["bot"], colour=bots["bot"].map(colours))
    if people:
        frame, seated = _places(played, "player", "person_wins"), played.arm.seatings[0]
        frame.insert(1, "bot", [played.arm.entrants[bot].name for bot in seated])
        frame.insert(2, "age", [person.age or nan for person in people.persons])
        frame.insert(3, "dexterity", [person.dexterity for person in people.persons])
        tables.append(_table("people", "Wins by player", frame, "In the order given.", True))
        names = player_names(played.arm)
        groups["By player"] = frame.assign(label=names, colour=frame["bot"].map(colours))
    if len(roles):
        table = _table("roles", "Wins by role", roles, "Roles are dealt at random.", True)
        tables.append(replace(table, hidden=(*table.hidden, "role"), first=("name",)))
        groups["By role"] = roles.assign(label=roles["name"])
    groups = {by: rates.sort_values("win_rate", ascending=False) for by, rates in groups.items()}
    groups["By seat"] = seats.assign(label=[f"Seat {seat}" for seat in seats["seat"]])
    if not (people and all(person.age for person in people.persons)):
        between = [f"Age rank {rank}" for rank in ages["age_rank"][1:-1]]
        groups["By age"] = ages.assign(label=["Youngest", *between, "Oldest"])
    text = (
        "A win rate is wins over appearances, unfinished games included. A fair share is the "
        f"mean of all players' win rates: {PERCENT.show(fair)}. A seat's edge under "
        f"{GAP.show(edge.watch)} is too small to notice at the table, and one over "
        f"{GAP.show(edge.problem)} matters."
    )
    if lack := too_few_to(played, "judge who wins"):
        title, sentences, headlines = lack, [f"{lack}."] if finished_games(played) else [], []
    else:
        parts = [*([_about_bots(played, bots)] if mixed else []), _about_seats(played, seats)]
        title, headlines = "\n".join(line for line, _ in parts), _headlines(played, groups, ages)
        sentences = [sentence for _, said in parts for sentence in said]
        sentences.append(_edge("The youngest", _rate(ages, 0), played, "age_edge"))
    chart = rates_chart("win_rates", title, footer, fair, groups)
    return Section("Who wins", [text], [chart], tables, "", sentences, headlines)


def _headlines(
    played: Played, groups: Mapping[str, pd.DataFrame], ages: pd.DataFrame
) -> list[Headline]:
    """The best bot, or else the person who wins least, or else the youngest. Then roles, seats."""
    fair = f"A fair share is {fair_share(played):.0%}."

    def of(topic: str, who: str, rate: Estimate, threshold: str, more: str = "") -> Headline:
        figure, verdict = f"{who} wins {rate.value:.0%}", _verdict(rate, played, threshold)
        return Headline(topic, figure, f"{more} {fair}".strip(), verdict or "undecided")

    if (people := groups.get("By player")) is not None:
        best = f"{people['label'].iloc[0]} wins {people['win_rate'].iloc[0]:.0%}."
        found = of("People", people["label"].iloc[-1], _rate(people, -1), "age_edge", best)
    elif (bots := groups.get("By bot")) is not None:
        habits = listed(each.words for each in differences(played))
        why = f"It {habits}." if habits else ""
        found = of("Best strategy", bots["label"].iloc[0], _rate(bots, 0), "bot_edge", why)
        if not statistics.is_clearly_best(played, *bots.index):
            words = f"No bot is clearly the best. {found.figure}. {fair}"
            found = Headline("Best strategy", "Too close to call", words)
    else:
        found = of("Age", "The youngest", _rate(ages, 0), "age_edge")
    tiles = [found]
    if (roles := groups.get("By role")) is not None:
        top, least = roles.iloc[0], roles.dropna(subset="win_rate").iloc[-1]
        rate = wilson(top["wins"], top["appearances"], bonferroni(len(roles)))  # as it was picked
        more = f"{least['name']} wins {least['win_rate']:.0%}."
        tiles.append(of("Roles", top["name"], rate, "role_edge", more))
    if seats_follow_bots(played):
        return tiles
    seats = groups["By seat"]
    last = f"The last seat wins {seats['win_rate'].iloc[-1]:.0%}."
    first = of("Turn order", "Seat 1", _rate(seats, 0), "seat_edge", last)
    if (gap := _seat_gap(played)).is_flagged and rank(gap.verdict) < rank(first.level or "fine"):
        words = f"between the best seat's wins and the worst's. {fair}"
        first = Headline("Turn order", gap.value, words, gap.verdict)
    return [*tiles, first]


def _table(name: str, title: str, frame: pd.DataFrame, caption: str, headline: bool) -> Table:
    unknown = ("age",) if "age" in frame and frame["age"].isna().all() else ()
    hidden = ("appearances", "wins", *unknown)
    table = Table(name, title, frame, RATE_UNITS, caption, hidden=hidden, headline=headline)
    return replace(table, greatest_first="win_rate") if name in ("bots", "roles") else table


def _by_role(played: Played) -> pd.DataFrame:
    """A role goes to one player at most, so its games are independent trials."""
    rows = []
    for role in effects_of(played.arm.rules).roles:
        dealt, wins = (total(played, f"events.{event}") for event in events_of_role(role))
        rows.append((role.id, dealt, wins, *wilson(wins, dealt), role.name))
    return pd.DataFrame(rows, columns=["role", "appearances", "wins", *RATE_COLUMNS, "name"])


def _places(played: Played, column: str, tally: str) -> pd.DataFrame:
    wins = enumerate(played.tallies[tally].sum(axis=0).tolist(), 1)
    rows = [(place, played.games, won, *wilson(won, played.games)) for place, won in wins]
    return pd.DataFrame(rows, columns=[column, "appearances", "wins", *RATE_COLUMNS])


def by_bot(played: Played, confidence: float = CONFIDENCE) -> pd.DataFrame:
    """In the order of the entrants."""
    seated, wins = (played.tallies[name].sum(axis=0).tolist() for name in ("bot_seats", "bot_wins"))
    rows = [
        (bot.name, seated[place], wins[place], *statistics.bot_win_rate(played, place, confidence))
        for place, bot in enumerate(played.arm.entrants)
    ]
    return pd.DataFrame(rows, columns=["bot", "appearances", "wins", *RATE_COLUMNS])


def _rate(table: pd.DataFrame, row: int) -> Estimate:
    return Estimate(*table[RATE_COLUMNS].iloc[row])


def rates_chart(
    name: str, title: str, footer: str, fair: float, groups: Mapping[str, pd.DataFrame]
) -> Chart:
    """`groups` has win rates, with a `label` and perhaps a `colour`, by their heading."""
    headings = {heading: pd.DataFrame({"label": [heading]}) for heading in groups if heading}
    parts = [part for each in groups for part in (headings.get(each), groups[each])]
    rows = pd.concat([part for part in parts if part is not None], ignore_index=True)
    rates, labels = rows[RATE_COLUMNS].astype(float), rows["label"].tolist()
    least = min(rates.min().min(), fair - LEAST_REACH) - 0.01
    most = max(rates.max().max(), fair + LEAST_REACH) + 0.01
    colours = rows.get("colour", pd.Series(MEASURED, rows.index)).fillna(MEASURED).tolist()
    slack = THRESHOLDS["seat_edge"].watch

    def draw(ax: Axes) -> None:
        estimates, band = [Estimate(*row) for row in rates.to_numpy()], (fair - slack, fair + slack)
        intervals(ax, labels, estimates, PERCENT, "Win rate, %", fair, band, colours)
        ax.hlines(rows.index, 100 * fair, 100 * rates["win_rate"], colours, linewidth=7, alpha=0.3)
        ax.set_xlim(100 * max(least, 0), 100 * min(most, 1))
        for row in rows.index[rows["wins"].isna()]:
            ax.get_yticklabels()[row].set(**STRONG)
            ax.texts[row].set_visible(False)

    bars = "Lines: 95% intervals." if rates["low"].notna().any() else "Too few games for intervals."
    key = f"Dashed: a fair share, {PERCENT.show(fair)}. Shaded: too near it to notice. {bars}"
    figures = zip(labels, rates["win_rate"], strict=True)
    alt = " ".join(f"{who}:" if isnan(rate) else f"{who} {rate:.1%}." for who, rate in figures)
    height = rows_height(labels, extra=0.6)
    return Chart(name, title, f"Win rates, as dots. {alt}", f"{key}\n{footer}", [draw], [height])


def seats_follow_bots(played: Played) -> bool:
    """Different players kept their seats, so a seat's wins cannot be told from its player's."""
    arm = played.arm
    people_differ = bool(arm.people and len(set(arm.people.persons)) > 1)
    return (len(arm.entrants) > 1 or people_differ) and len(arm.seatings) == 1


def _verdict(rate: Estimate, played: Played, threshold: str) -> Level | None:
    """None where unfinished games, which shrink every edge, could pass for fairness."""
    edge, lines = rate.shifted(-fair_share(played)), THRESHOLDS[threshold]
    verdict = Finding.of(edge, lines).verdict
    if_all_finished = Finding.of(edge.scaled(played.games / finished_games(played)), lines)
    if lengths_mislead(played) and if_all_finished.verdict != verdict:
        return None
    return "undecided" if too_few(played) else verdict


def _edge(who: str, rate: Estimate, played: Played, threshold: str) -> str:
    verdict = _verdict(rate, played, threshold)
    words = AT_THE_TABLE[verdict] if verdict else "too many games are unfinished to judge that"
    beside = beside_a_fair_share(rate.value - fair_share(played), "over", "under")
    return f"{who} wins {PERCENT.with_interval(*rate)}, {beside}: {words}."


def _seat_gap(played: Played) -> Finding:
    gap = measure(METRICS["seat_spread"], played)
    found = Finding.of(gap, THRESHOLDS["seat_spread"], unit=GAP)
    return found.withheld(TOO_FEW) if too_few(played) else found


def _about_seats(played: Played, seats: pd.DataFrame) -> Said:
    if seats_follow_bots(played):
        why = "There is no verdict on seats, as different players kept their seats."
        return "Seats were fixed, so seat and player cannot be told apart", [why]
    first, fair = _rate(seats, 0), fair_share(played)
    sentences = [_edge("Seat 1", first, played, "seat_edge")]
    if (gap := _seat_gap(played)).is_flagged:
        more, words = GAP.with_interval(*gap.estimate), AT_THE_TABLE[gap.verdict]
        sentences.append(f"The best seat wins {more} more than the worst: {words}.")
    is_luck = first.low <= fair <= first.high
    beside = "within luck of a fair share" if is_luck else f"where {PERCENT.show(fair)} is fair"
    return f"Seat 1 wins {PERCENT.show(first.value)}, {beside}", sentences


def _about_bots(played: Played, bots: pd.DataFrame) -> Said:
    first, *others = bots["win_rate"].sort_values(ascending=False, kind="stable").index
    best, rate = bots["bot"][first], _rate(bots, first)
    if not statistics.is_clearly_best(played, first, *others):
        second = f"{bots['bot'][others[0]]} {PERCENT.with_interval(*_rate(bots, others[0]))}"
        unclear = "No bot is clearly the best"
        return unclear, [f"{unclear}: {best} wins {PERCENT.with_interval(*rate)}, and {second}."]
    where = " in these fixed seats" if seats_follow_bots(played) else ""
    sentence = _edge(f"The best bot{where}, {best},", rate, played, "bot_edge")
    return f"{best} wins most{where}, {PERCENT.show(rate.value)}", [sentence]
