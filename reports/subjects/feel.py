"""How a game feels to play, for the table and for each player: dry turns, setbacks and the like."""

from dataclasses import replace
from math import comb, isnan

from reports.charts.plots import Bars, bar_table
from reports.charts.style import bot_colours
from reports.contents import Headline, Section, Table
from reports.measures.findings import FEWEST_TO_JUDGE, metric_finding, tells_of_frustration, worst
from reports.measures.metrics import FEEL_METRICS, FRUSTRATIONS, METRICS, Metric, feel_metrics
from reports.measures.statistics import CONFIDENCE, Estimate, bonferroni, jackknife, measure
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import Samples, Values, ratio
from reports.measures.units import PERCENT, TENTHS, Unit
from reports.subjects.profiles import best_first
from reports.wording.captions import player_names
from simulator.records.tallies import Played

TITLE = "How it feels"
OF_TURNS = ("dry_turns", "empty_turns", "hobbled")  # The rest are for one player in one game.
SUFFERED = [
    replace(METRICS["setbacks"], name=name, label=label, meaning=meaning)
    for name, label, meaning in (
        ("attacks_suffered", "Attacks suffered", "Attacks aimed at a player, mirrored or not"),
        ("tokens_stolen", "Tokens stolen", "Tokens that others steal from a player"),
    )
]


def section(played: Played, footer: str) -> Section:
    if not (metrics := feel_metrics(played)):
        return Section(TITLE)
    figures = {metric.name: measure(metric, played) for metric in metrics}
    rows = [{"metric": name, "value": estimate} for name, estimate in figures.items()]
    units = [metric.unit for metric in metrics]
    table = Table.of("feel", "All players together", rows, units, wordy=("metric",))
    names = FRUSTRATIONS if "empty_turns" in played.tallies else FEEL_METRICS
    judged = [name for name in names if tells_of_frustration(name, played)]
    finding = worst(metric_finding(name, played, THRESHOLDS) for name in judged)
    metric = METRICS[finding.metric]
    figure = f"{metric.label}: {_rough(metric).show(finding.estimate.value)}"
    headline = Headline("Frustration", figure, f"{metric.meaning}.", finding.verdict)
    each = by_player(played, footer)
    meanings = [
        f"{metric.label}: {metric.meaning[0].lower()}{metric.meaning[1:]}."
        for metric in _by_player(played) or metrics
    ]
    dry, droughts, hobbled = (figures[name].value for name in ("dry_turns", "droughts", "hobbled"))
    sentence = (
        f"{dry:.0%} of turns leave the player with no more than before, and {droughts:.0%} of "
        f"players have five such turns in a row. "
        f"{hobbled:.0%} of turns begin under a Current or a Storm."
    )
    # There is no share of turns if every game was won before its first.
    said = [] if played.games < FEWEST_TO_JUDGE or isnan(dry) else [sentence]
    return Section(TITLE, meanings, each.charts, [table, *each.tables], "", said, [headline])


def _by_player(played: Played) -> list[Metric]:
    metrics = [*feel_metrics(played), *SUFFERED]
    return [metric for metric in metrics if f"players.{metric.name}" in played.tallies]


def _rates(samples: Samples, played: Played, metric: Metric) -> Values:
    """For each player of the line-up."""
    whole = samples["players.turns" if metric.name in OF_TURNS else "players.games"]
    return ratio(samples[f"players.{metric.name}"], whole)[:, played.arm.player_places]


def player_figures(
    played: Played, metric: Metric, confidence: float = CONFIDENCE
) -> list[Estimate]:
    def of(player: int) -> Metric:
        return replace(metric, formula=lambda samples: _rates(samples, played, metric)[:, player])

    return [measure(of(player), played, confidence) for player in range(played.arm.rules.players)]


def by_player(played: Played, footer: str) -> Section:
    """Empty if the arm did not tally it."""
    if not (figures := {metric: player_figures(played, metric) for metric in _by_player(played)}):
        return Section(TITLE)
    names = player_names(played.arm)
    rows = [
        {"player": player + 1, "metric": metric.name, "value": estimates[player], "who": name}
        for player, name in enumerate(names)
        for metric, estimates in figures.items()
    ]
    units = [metric.unit for metric in figures] * len(names)
    table = Table.of(
        "feel_by_player", "Each player", rows, units, "Players are in the order of --bots.",
        folded=True, wordy=("metric",), first=("player", "who"),
    )  # fmt: skip
    seated, best, order = played.arm.seatings[0], best_first(played), [*range(len(names))]
    if not played.arm.people:
        order.sort(key=lambda player: best.index(seated[player]))
    bars = []
    for metric, estimates in figures.items():
        label = metric.label.removeprefix("Players ").capitalize()
        bars.append(Bars(label, [estimates[player].value for player in order], _rough(metric)))
    bots = [played.arm.entrants[bot].name for bot in seated]
    colours = [bot_colours(bots)[bots[player]] for player in order]
    gaps = (_widest_gap(played, metric, names) for metric in (METRICS["dry_turns"], *SUFFERED))
    said = [gap for gap in gaps if gap][:2]
    title = "\n".join(said) or "Each player's evening"
    key = f"Percentages are of that player's turns or games. Counts are for one game.\n{footer}"
    chart = bar_table("feel", title, key, [names[player] for player in order], bars, colours)
    return Section(TITLE, charts=[chart], tables=[table])


def _widest_gap(played: Played, metric: Metric, names: list[str]) -> str:
    """Empty unless it is more than luck, and would be noticed."""
    rates = _rates(Samples(played), played, metric)[0]
    most, least = rates.argmax(), rates.argmin()

    def gap(samples: Samples) -> Values:
        found = _rates(samples, played, metric)
        return found[:, most] - found[:, least]

    if not jackknife(gap, played, confidence=bonferroni(comb(len(names), 2))).low > metric.matters:
        return ""
    high, low = (_rough(metric).show(rates[player]) for player in (most, least))
    what = metric.label.lower()
    return f"{names[most]} has the most {what} ({high}), and {names[least]} the fewest ({low})"


def _rough(metric: Metric) -> Unit:
    return replace(PERCENT, digits=0) if metric.unit is PERCENT else TENTHS
