"""The brief's four charts: length, fairness, frustration and skill."""

from collections.abc import Sequence
from functools import partial
from math import isfinite

from reports.charts.chart import WIDTH, Axes, Chart
from reports.charts.plots import LINE_HEIGHT
from reports.charts.style import BLUE, FAINT, INK, ORANGE, SKY, SOFT, TEXT_SIZE, fitted
from reports.contents import Topic
from reports.measures.changes import Change
from reports.measures.findings import Answer, Finding
from reports.measures.metrics import METRICS
from reports.measures.thresholds import Range
from vm_sim.commands.editions import PRINTED
from vm_sim.commands.editions.words import Words

EDGES = ("first_seat_edge", "youngest_edge")
PANELS = {
    "length": ("minutes",),
    "fairness": EDGES,
    "frustration": ("dry_turns", "droughts", "hobbled"),
    "skill": ("skill",),
}
COLOURS = {"child": ORANGE, "expert": INK}
# In inches.
NAME_WIDTH, BAR_HEIGHT, ROW_GAP, ROOM_FOR_TITLES = 1.5, 0.17, 0.17, 0.8


def topics(words: Words) -> list[Topic]:
    say, found = words.say, []
    skilled = "expert" if len(words.figures) > 1 else "champion"
    skilled = "thinking" if words.quoted(PRINTED, "thinking") else skilled
    for topic, wanted in PANELS.items():
        if metrics := [name for name in map(words.newest, wanted) if words.quoted(PRINTED, name)]:
            text = say(f"topics.{topic}.{'empty' if 'empty_turns' in metrics else 'text'}")
            if topic == "skill":
                text += " " + say(f"topics.skill.{skilled}")
            found.append(Topic(say(f"topics.{topic}.title"), text, _chart(words, topic, metrics)))
    return found


def _chart(words: Words, topic: str, metrics: Sequence[str]) -> Chart:
    say = words.say
    judges = words.bots_for(metrics[0])
    bots = [name for name in words.figures if name in judges]
    title = _unfairness(words) if topic == "fairness" else _range(words, topic, metrics[0])
    footer = say("charts.footer")
    if topic == "fairness":
        footer = f"{say('charts.band')} {footer}"

    def height() -> float:
        lines = max(_row_name(words, arm).count("\n") + 1 for arm in words.arms)
        row = max(lines * LINE_HEIGHT, max(len(bots), 1.5) * BAR_HEIGHT) + ROW_GAP
        return len(words.arms) * row + ROOM_FOR_TITLES + LINE_HEIGHT * (len(metrics) - 1)

    panels = [partial(_draw, words=words, bots=bots, metrics=metrics, metric=m) for m in metrics]
    return Chart(topic, title, say("charts.alt"), footer, panels, [height])


def _range(words: Words, topic: str, metric: str) -> str:
    """It names no winner, as two editions may differ by luck alone."""
    base, *editions = (words.quoted(arm, metric) for arm in words.arms)
    known = [each for each in editions if each and isfinite(each.after.estimate.value)]
    known.sort(key=lambda each: each.after.estimate.value)
    least, most = (words.figure(known[end] if known else None) for end in (0, -1))
    span = least if least == most else words.say("charts.span", least=least, most=most)
    return words.say(
        f"topics.{topic}.{'empty_finding' if metric == 'empty_turns' else 'finding'}",
        span=span,
        n=len(editions),
        was=words.figure(base),
        base=words.base,
        who=words.players(words.main),
    )


def _unfairness(words: Words) -> str:

    def is_fair(edge: Change) -> Answer:
        fair = Range(-edge.metric.matters, edge.metric.matters)
        return "undecided" if edge.after.why_not else Finding.of(edge.after.estimate, fair).holds

    answers = {
        arm: {is_fair(edge) for metric in EDGES if (edge := words.quoted(arm, metric))}
        for arm in words.arms
    }
    who = words.players(words.main)
    for answer, finding in (("no", "unfair"), ("undecided", "unsure")):
        if arms := [arm for arm in answers if answer in answers[arm]]:
            return words.say(f"topics.fairness.{finding}", names=words.named(arms), who=who)
    return words.say("topics.fairness.fair", who=who)


def _row_name(words: Words, arm: str) -> str:
    return fitted(words.name(arm), NAME_WIDTH)


def _ends(words: Words, bots: Sequence[str], metric: str) -> list[float]:
    """How far a panel's bars, lines and band reach."""
    ends, line = [0.0], METRICS[metric].matters
    for name in bots:
        for figures in words.figures[name].values():
            value, low, high = figures[metric].after.estimate
            ends += [value, low, high, -line, line] if metric in EDGES else [value]
    return [end * METRICS[metric].unit.scale for end in ends if isfinite(end)]


def _draw(ax: Axes, words: Words, bots: Sequence[str], metrics: Sequence[str], metric: str) -> None:
    """A row for each edition, and in it a bar for each kind of player, with its figure."""
    arms, scale = words.arms, METRICS[metric].unit.scale
    thickness = 0.75 / max(len(bots), 1.3)
    if metric in EDGES:
        line = METRICS[metric].matters * scale
        ax.axvspan(-line, line, color=FAINT, linewidth=0)
    for place, name in enumerate(bots):
        colour = COLOURS.get(name, BLUE if len(bots) == 1 else SKY)
        for row, arm in enumerate(arms):
            figure = words.figures[name][arm][metric]
            y = row + (place - (len(bots) - 1) / 2) * thickness
            value, low, high = (
                n if isfinite(n) else 0 for n in figure.after.estimate.scaled(scale)
            )
            label = words.players(name) if row == 0 else None
            ax.barh(y, value, thickness * 0.9, color=colour, label=label)
            if metric in EDGES and figure.after.estimate.has_interval:
                ax.hlines(y, low, high, colors=SOFT, linewidth=1)
            tip = (max(value, high if metric in EDGES else 0, 0), y)
            ax.annotate(
                fitted(words.figure(figure), WIDTH), tip, (4, 0), textcoords="offset points",
                va="center_baseline", size=TEXT_SIZE - 1,
            )  # fmt: skip
    # No axis shows the scale, so the panels must share one.
    ends = [end for each in metrics for end in _ends(words, bots, each)]
    span = max(ends) - min(ends) or 1
    ax.set_xlim(min(ends), max(ends) + span * 0.16 * len(metrics))
    ax.set_ylim(len(arms) - 0.5, -0.5)
    ax.axvline(0, color=SOFT, linewidth=1)
    ax.axhline(0.5, color=SOFT, linewidth=0.6, linestyle=":")
    ax.spines[:].set_visible(False)
    ax.set_xticks([])
    ax.tick_params(length=0, pad=7)
    room = (WIDTH - NAME_WIDTH - 0.5) / len(metrics)
    ax.set_title(
        fitted(words.say(f"charts.{metric}"), room, TEXT_SIZE), weight="normal", color=SOFT
    )
    is_first = metric == metrics[0]
    ax.set_yticks(range(len(arms)), [_row_name(words, arm) if is_first else "" for arm in arms])
    if is_first and len(bots) > 1:
        ax.set_xlabel(" \n ", size=TEXT_SIZE - 2)  # Keeps room for the legend.
        legend = ax.legend(loc="upper left", bbox_to_anchor=(0, 0), ncols=len(bots), borderpad=0)
        legend.set_in_layout(False)
