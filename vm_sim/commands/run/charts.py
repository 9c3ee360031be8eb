"""The charts of `run`, drawn from its tables."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import bars, intervals, rows_height, say_nothing_to_draw
from reports.charts.style import BLUE, INK, ORANGE, SKY, SOFT
from reports.measures.flows import RESOURCES
from reports.measures.lengths import even_bars
from reports.measures.totals import finished_games
from reports.measures.units import PERCENT, TENTHS
from reports.wording.captions import LEAST_SHARE_PLAYING, timing
from reports.wording.words import capital
from simulator.records.tallies import Played
from vm_sim.commands.run.findings import rate_of
from vm_sim.commands.run.tables import HOLDINGS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BARS = 60
MARKED = {"p5": ("5%", ":"), "p50": ("half", "-"), "p95": ("95%", "--"), "p99": ("99%", "-.")}
KIND_COLOURS = {"source": BLUE, "sink": ORANGE, "held": SOFT}
KIND_WORDS = {"source": "Gained", "sink": "Spent", "held": "Held"}
EMPTY_HEIGHT = 1.0


def win_rates(
    title: str,
    footer: str,
    fair: float,
    seats: pd.DataFrame,
    bots: pd.DataFrame,
    ages: pd.DataFrame,
) -> Chart:
    between = [f"Age rank {rank}" for rank in ages["age_rank"][1:-1]]
    groups = {
        "By bot": (bots["bot"].tolist(), bots),
        "By seat": ([f"Seat {seat}" for seat in seats["seat"]], seats),
        "By age": (["Youngest", *between, "Oldest"], ages),
    }
    if len(bots) == 1:
        del groups["By bot"]
    rates = pd.concat([table for _, table in groups.values()])[["win_rate", "low", "high"]]
    # Never so close up that an edge too small to notice looks large.
    least, most = min(rates.min().min(), fair - 0.04), max(rates.max().max(), fair + 0.04)
    limits = (100 * max(least - 0.01, 0), 100 * min(most + 0.01, 1))

    def draw(ax: Axes, group: str) -> None:
        labels, table = groups[group]
        axis_label = "Win rate, %" * (group == "By age")
        estimates = [rate_of(row) for _, row in table.iterrows()]
        intervals(ax, labels, estimates, PERCENT, axis_label, reference=fair)
        ax.set(title=group, xlim=limits)

    key = f"Dashed line: a fair share, {PERCENT.show(fair)}."
    key += (
        " Bars: 95% intervals." if seats["low"].notna().all() else " Too few games for intervals."
    )
    return Chart(
        "win_rates",
        title,
        f"Win rates {', '.join(groups).lower()}, each as a dot. {key}",
        f"{key}\n{footer}",
        [partial(draw, group=group) for group in groups],
        [rows_height(labels, extra=0.65) for labels, _ in groups.values()],
    )


def draw_length(ax: Axes, played: Played, table: pd.DataFrame) -> None:
    if not finished_games(played):
        say_nothing_to_draw(ax, "No lengths to draw")
        return
    minutes = table[table["unit"] == "minutes"].iloc[0]
    edges, shares = even_bars(played, min(minutes["max"], 1.25 * minutes["p99"]), MOST_BARS)
    ax.stairs(100 * shares, edges, fill=True, color=SKY)
    for column, (share, dashes) in MARKED.items():
        label = f"{share}: {minutes[column]:,.1f}"
        ax.axvline(minutes[column], color=INK, linestyle=dashes, linewidth=1.1, label=label)
    ax.legend(
        title="Share of games that are over, and by which minute",
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=len(MARKED),
        columnspacing=1.2,
        handletextpad=0.5,
    )
    ax.set_xlim(left=0)
    ax.set_xlabel(f"Minutes, {timing(played.arm.rules)} (longest: {minutes['max']:,.1f})")
    ax.set_ylabel(f"% of finished games,\nper {edges[1] - edges[0]:.2g} min")


def length(title: str, footer: str, played: Played, table: pd.DataFrame) -> Chart:
    return Chart(
        "length",
        title,
        "A histogram of the minutes that finished games take, with four percentiles marked.",
        footer,
        [partial(draw_length, played=played, table=table)],
        [3.5 if finished_games(played) else EMPTY_HEIGHT],
    )


def _flow_labels(flows: pd.DataFrame) -> list[str]:
    def label(kind: str, words: str) -> str:
        has_verb = words.startswith(("bought", "lost"))
        return words[0].upper() + words[1:] if has_verb else f"{KIND_WORDS[kind]} {words}"

    return [*map(label, flows["kind"], flows["words"])]


def draw_flows(ax: Axes, resource: str, flows: pd.DataFrame) -> None:
    colours = [KIND_COLOURS[kind] for kind in flows["kind"]]
    axis_label = f"{capital(resource)} per game, all players together"
    bars(ax, _flow_labels(flows), flows["per_game"].tolist(), TENTHS, axis_label, colours)
    ax.set_title(capital(resource))


def economy(title: str, footer: str, table: pd.DataFrame) -> Chart:
    books = table[table["kind"] != "transfer"]
    books = books.assign(order=books["kind"].map(list(KIND_WORDS).index))
    books = books.sort_values(["order", "per_game"], ascending=[True, False])
    flows = {resource: books[books["resource"] == resource] for resource in RESOURCES}
    return Chart(
        "economy",
        title,
        "Bars of the Berrys and meat gained from each source, spent, and held at the end.",
        footer,
        [partial(draw_flows, resource=name, flows=part) for name, part in flows.items()],
        [rows_height(_flow_labels(part), extra=0.5 + 0.06 * len(part)) for part in flows.values()],
    )


def draw_holding(ax: Axes, holding: str, table: pd.DataFrame) -> None:
    marker = "o" if len(table) < 10 else ""
    for side, colour, dashes in (("winners", BLUE, "-"), ("losers", ORANGE, "--")):
        held = table[f"{side}_{holding}"]
        ax.plot(
            table["round"], held, dashes, color=colour, marker=marker, label=side, clip_on=False
        )
    most = table[[f"winners_{holding}", f"losers_{holding}"]].max().max()
    ax.set(title=f"{capital(holding)} per player", xlabel="After round")
    ax.set(xlim=(0, len(table) + 1), ylim=(0, 1.1 * most or 1))
    ax.locator_params(axis="x", integer=True, nbins=6)
    ax.locator_params(axis="y", nbins=4)
    ax.grid(axis="y")
    if holding == HOLDINGS[0]:
        ax.legend()


def holdings(title: str, footer: str, table: pd.DataFrame) -> Chart:
    alt = "Berrys, meat, cards and crew after each round, for winners beside losers."
    if table.empty:
        nothing = partial(say_nothing_to_draw, why="No finished game outlasted a round")
        return Chart("holdings", title, alt, footer, [nothing], [EMPTY_HEIGHT])
    common = table["games"] >= LEAST_SHARE_PLAYING * table["games"].iloc[0]
    shown = table[common & ~table["and_later"]]
    return Chart(
        "holdings",
        title,
        alt,
        f"Each round covers the finished games that went on after it.\n{footer}",
        [partial(draw_holding, holding=holding, table=shown) for holding in HOLDINGS],
        [2.2, 2.2],
    )
