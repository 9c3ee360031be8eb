"""The main figures at each player count."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import nan

from reports.charts.chart import Axes, Chart
from reports.charts.plots import rows_height
from reports.contents import Table
from reports.measures.findings import Finding, metric_finding, worst
from reports.measures.metrics import METRICS, tallies_for
from reports.measures.statistics import Estimate, bonferroni, measure
from reports.measures.thresholds import threshold_of
from reports.measures.variants import LEVELS
from reports.wording.words import listed
from simulator.basics.errors import InputError
from simulator.records.arms import Entrant, lineup_arm
from simulator.rules.building import change_rules
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_PLAYERS
from strategies.builtin import EXPERT
from vm_sim.commands.audit.output import AT_ONCE, draw_dots
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run

ARM = "players-{}"
PLAYER_COUNTS = range(2, MAX_PLAYERS + 1)
# The metrics that are judged, and how a sentence words each fault.
FAULTS = {
    "unfinished": "too many games never end",
    "minutes": "games run long",
    "minutes_p95": "the longer games drag",
    "first_seat_edge": "the first seat's win rate is off a fair share",
    "youngest_edge": "the youngest's win rate is off a fair share",
    "seat_spread": "the seats are unequal",
}
SHOWN = (*FAULTS, "comeback")
DRAWN = ("minutes", "first_seat_edge", "youngest_edge", "comeback")


def _runs(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield Run.main(rules, bot)
    keep = tallies_for(METRICS[name] for name in SHOWN)
    # An expert would have to learn each count.
    opinions = tuple(level for level in LEVELS if level != EXPERT)
    for players in PLAYER_COUNTS:
        if players != rules.players and not _refusal(rules, players):
            arm = lineup_arm(ARM.format(players), change_rules(rules, {"players": players}), [bot])
            yield Run(replace(arm, keep=keep), opinions=opinions)


def _refusal(rules: Rules, players: int) -> str:
    """Why these rules make no game for so many, if they do not."""
    try:
        change_rules(rules, {"players": players})
    except InputError as error:
        return str(error)
    return ""


def _counts(counts: list[int]) -> str:
    return f"{listed(map(str, counts))} players"


def _severity(finding: Finding) -> float:
    size, watch = abs(finding.estimate.value), finding.threshold.lines[0]
    return size / (watch or 1) if finding.estimate.has_interval else 0


def _draw(ax: Axes, name: str, figures: Mapping[int, Mapping[str, Estimate]]) -> None:
    metric = METRICS[name]
    rows = {f"{players} players": each[name] for players, each in figures.items()}
    unit = "points" if metric.unit.signed else metric.unit.name
    draw_dots(ax, rows, metric.unit, unit, reference=0 if metric.unit.signed else None)
    ax.locator_params(axis="x", nbins=2, steps=[1, 2, 5, 10], min_n_ticks=1)
    ax.set_title(metric.label)
    ax.tick_params(labelleft=DRAWN.index(name) % 2 == 0)
    if not metric.unit.signed:
        ax.set_xlim(0, 1.05 * ax.get_xlim()[1])


def answer(evidence: Evidence) -> Answer:
    played = [evidence.main_arm, *evidence.arms(ARM, PLAYER_COUNTS).values()]
    arms = dict(sorted((each.arm.rules.players, each) for each in played))
    confidence = bonferroni(len(arms))
    findings = {
        (players, name): replace(
            metric_finding(name, arm, evidence.thresholds, confidence),
            figure=f"{METRICS[name].label}, with {players} players",
        )
        for players, arm in arms.items()
        for name in FAULTS
    }
    finding = worst(sorted(findings.values(), key=_severity, reverse=True))
    faults = []
    for name, fault in FAULTS.items():
        counts = [players for players in arms if findings[players, name].is_flagged]
        are_long = all(findings[players, "minutes"].is_flagged for players in counts)
        is_implied = name == "minutes_p95" and are_long
        if counts and not is_implied:
            where = "at every count" if counts == [*PLAYER_COUNTS] else f"with {_counts(counts)}"
            faults.append(f"{where}, {fault}")
    fine = f"With {_counts(list(arms))}, neither length nor turn order is a worry."
    sentence = finding.says(fine, f"{'; '.join(faults).capitalize()}.")
    title = finding.title(sentence, "The main figures at each player count")
    text = ["Only the number of players changes: the board, the deck and the prices stay."]
    if refused := [players for players in PLAYER_COUNTS if players not in arms]:
        sentence += f" These rules make no game for {_counts(refused)}."
        text += [f"{n} players were not tried. {_refusal(evidence.rules, n)}" for n in refused]
        if finding.verdict == "fine":
            finding = finding.withheld(sentence)

    figures = {
        players: {name: measure(METRICS[name], arm, confidence) for name in SHOWN}
        for players, arm in arms.items()
    }
    alt = "Mean length, the first seat's and the youngest's edges, and comebacks, by player count."
    footer = evidence.footer(*played, key="Bars: 95% intervals, for all player counts at once.")
    panels = [partial(_draw, name=name, figures=figures) for name in DRAWN]
    height = rows_height([f"{players} players" for players in arms], extra=1)
    chart = Chart("players", title, alt, footer, panels, [height, height])
    verdicts = {n: worst(findings[n, name] for name in FAULTS).verdict for n in arms}
    overview = [
        {"players": n, "verdict": verdicts.get(n, "not playable")}
        | {name: figures[n][name].value if n in arms else nan for name in SHOWN}
        for n in PLAYER_COUNTS
    ]
    details = [
        {"players": players, "metric": name, "value": estimate}
        | {"verdict": findings[players, name].verdict if name in FAULTS else "not judged"}
        for players, each in figures.items()
        for name, estimate in each.items()
    ]
    bare = {name: replace(METRICS[name].unit, suffix="") for name in SHOWN}
    caption = "Edges and the spread are in percentage points; unfinished and comeback in %."
    title = "Each figure, with its interval"
    units = [METRICS[name].unit for _ in arms for name in SHOWN]
    table = Table.of("player_figures", title, details, units, interval_heading=AT_ONCE)
    tables = [
        Table.of("players", "At each player count", overview, caption=caption, units=bare),
        replace(table, wordy=("metric",), folded=True),
    ]
    other_counts = [
        each.named(f"{name}.{players}_players")
        for (players, name), each in findings.items()
        if players != evidence.rules.players
    ]
    return Answer(finding, sentence, text, [chart], tables, other_counts, [*findings.values()])


ASKS = f"Does it work for {PLAYER_COUNTS[0]} to {PLAYER_COUNTS[-1]} players?"
QUESTION = Question(90, "Player counts", ASKS, tuple(map(threshold_of, FAULTS)), answer, _runs)
