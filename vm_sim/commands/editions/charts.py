"""The brief's charts: length, fairness, frustration, skill, and what goes on in a game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import isfinite

from reports.charts.chart import Axes, Chart
from reports.charts.plots import Bars, bar_table, intervals, rows_height
from reports.charts.style import side_colours
from reports.contents import Topic
from reports.measures.changes import Change, Effect
from reports.measures.findings import Answer, Finding
from reports.measures.metrics import METRICS, THINKING
from reports.measures.thresholds import Range
from reports.measures.units import PERCENT, Unit
from reports.subjects import length, race, sides
from reports.wording.words import capital
from vm_sim.commands.editions import PRINTED
from vm_sim.commands.editions.words import Words

EDGES = ("first_seat_edge", "youngest_edge")
FAIRNESS = (*EDGES, "seat_spread")
PANELS = {
    "length": ("minutes",),
    "fairness": FAIRNESS,
    "frustration": ("dry_turns", "droughts", "hobbled"),
    "skill": ("skill",),
}
STAGES = (2, 5, 8)  # in tenths of a game


def topics(words: Words) -> list[Topic]:
    say, found = words.say, []
    skilled = "expert" if len(words.figures) > 1 else "champion"
    skilled = "thinking" if words.quoted(PRINTED, "thinking") else skilled
    for topic, wanted in PANELS.items():
        if metrics := [name for name in map(words.newest, wanted) if words.quoted(PRINTED, name)]:
            text = say(f"topics.{topic}.{'empty' if 'empty_turns' in metrics else 'text'}")
            if topic == "skill":
                text += " " + say(f"topics.skill.{skilled}")
            draw = _fairness if topic == "fairness" else partial(_by_level, topic=topic)
            found.append(Topic(say(f"topics.{topic}.title"), text, [*draw(words, metrics)]))
    if all(length.has_activities(words.record.arms[arm]) for arm in words.arms):
        text = say("topics.subjects.text", who=words.players(words.main))
        found.append(Topic(say("topics.subjects.title"), text, [*_subjects(words)]))
    return found


def _bars(words: Words, name: str, title: str, rows: list[str], figures: Sequence[Bars]) -> Chart:
    footer, colours = words.say("charts.footer"), side_colours(len(rows))
    chart = bar_table(name, title, footer, rows, figures, colours, one_scale=True)
    return replace(chart, alt=words.say("charts.alt"))


def _by_level(words: Words, metrics: Sequence[str], topic: str) -> Iterator[Chart]:
    for metric in metrics:
        is_first, unit = metric == metrics[0], (METRICS | {THINKING.name: THINKING})[metric].unit
        suffix = words.say("brief.minutes", n="") if metric == "minutes" else ""
        unit = replace(unit, digits=0, suffix="%" if unit is PERCENT else suffix, say=words.say)
        levels = [bots for bots in words.figures if bots in words.bots_for(metric)]
        figures, starred = [], set()
        for bots in levels:
            who = capital(words.players(bots)) if len(levels) > 1 else ""
            changes = words.across(bots, metric)
            figures.append(Bars(who, [c.values[1] for c in changes], unit))
            starred |= {change.new for change in changes if change.after.why_not}
        rows = [f"{words.name(arm)}*" if arm in starred else words.name(arm) for arm in words.arms]
        title = (is_first and _range(words, topic, metric)) or words.label(metric)
        yield _bars(words, topic if is_first else metric, title, rows, figures)


def _subjects(words: Words) -> Iterator[Chart]:
    """As `diff` draws them."""
    say, arms = words.say, {arm: words.record.arms[arm] for arm in words.arms}
    by_name = {
        words.name(arm): replace(played, arm=replace(played.arm, rules=words.rules(arm)))
        for arm, played in arms.items()
    }
    for subject in sides.SUBJECTS:
        chart, _ = sides.compared(subject, by_name, say("charts.footer"), say)
        yield replace(chart, alt=say("charts.alt"))
    figures, unit = [], Unit("%", 0, 100, "%", say=say)
    for tenths in STAGES:
        rates = [race.leader_wins(played, tenths).value for played in arms.values()]
        figures.append(Bars(say("charts.stage", share=say.percent(tenths / 10)), rates, unit))
    yield _bars(words, "arc", say("charts.arc"), [*by_name], figures)


def _range(words: Words, topic: str, metric: str) -> str:
    """It names no winner, as two editions may differ by luck alone."""
    base, *editions = words.across(words.bots_for(metric)[0], metric)
    known = sorted((c for c in editions if isfinite(c.values[1])), key=lambda c: c.values[1])
    if not (known and isfinite(base.values[1])):
        return ""
    least, most = (words.figure(known[end]) for end in (0, -1))
    span = least if least == most else words.say("charts.span", least=least, most=most)
    phrase = f"topics.{topic}.{'empty_finding' if metric == 'empty_turns' else 'finding'}"
    was, who = words.figure(base), words.players(words.main)
    return words.say(phrase, span=span, n=len(editions), was=was, base=words.base, who=who)


def _about_fairness(words: Words, arm: str, *effects: Effect) -> list[str]:
    """For each of its chapter's remarks on fairness, the bots that alone show it."""
    remarks = (each for effect in effects for each in words.remarks(arm, effect))
    return [each.only_with for each in remarks if each.metric in FAIRNESS]


def _unfairness(words: Words) -> str:
    """It rests on the chapters' own remarks, so the two cannot disagree."""

    def is_fair(edge: Change) -> Answer:
        fair = Range(-edge.metric.matters, edge.metric.matters)
        return "undecided" if edge.after.why_not else Finding.of(edge.after.estimate, fair).holds

    def said(finding: str, arms: list[str]) -> list[str]:
        names, who = words.named(arms), words.players(words.main)
        return [words.say(f"topics.fairness.{finding}", names=names, who=who)] if arms else []

    arms = words.arms
    fair = {arm: {is_fair(e) for name in EDGES if (e := words.quoted(arm, name))} for arm in arms}
    doubted = [arm for arm in arms if _about_fairness(words, arm, "perhaps worse", "open")]
    found = said("unfair", [arm for arm in arms if "no" in fair[arm]])
    found += said("worse", [arm for arm in arms if _about_fairness(words, arm, "worse")])
    found += said("better", [arm for arm in arms if _about_fairness(words, arm, "better")])
    unsure = [arm for arm in arms if "undecided" in fair[arm] or arm in doubted]
    return ". ".join(found or said("unsure", unsure) or said("fair", arms))


def _fairness(words: Words, metrics: Sequence[str]) -> Iterator[Chart]:
    """With the quoted players, and with any others to whom an edition is less fair."""
    say, rows = words.say, [*map(words.name, words.arms)]

    def draw(ax: Axes, bots: str, metric: str) -> None:
        estimates = [change.after.estimate for change in words.across(bots, metric)]
        line, unit = METRICS[metric].matters, replace(METRICS[metric].unit, say=say)
        band, colours = (-line if metric in EDGES else 0, line), side_colours(len(rows))
        intervals(ax, rows, estimates, unit, say(f"charts.{metric}"), 0, band, colours)
        ax.locator_params(axis="x", integer=True)

    harmed = (bots for arm in words.arms for bots in _about_fairness(words, arm, "worse"))
    for bots in dict.fromkeys(["", *harmed]):
        title = words.qualified(say("topics.fairness.title"), bots) if bots else _unfairness(words)
        panels = [partial(draw, bots=bots or words.main, metric=metric) for metric in metrics]
        footer, heights = f"{say('charts.band')} {say('charts.footer')}", [rows_height(rows)]
        name = f"fairness_{bots}" if bots else "fairness"
        yield Chart(name, title, say("charts.dots"), footer, panels, heights * len(panels))
