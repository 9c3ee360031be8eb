"""Where the money goes: the sources and sinks of Berrys and meat, and what is bought."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import bars, rows_height
from reports.charts.style import BLUE, ORANGE, SOFT
from reports.contents import Section, Table
from reports.measures.flows import PURCHASES, RESOURCES, Flow, flows_of
from reports.measures.judging import FEWEST_TO_JUDGE
from reports.measures.units import TENTHS, counted
from reports.subjects.counts import per_game, per_game_table
from reports.wording.words import capital, in_words
from simulator.game.events import FLOW_WORDS, full_id
from simulator.records.tallies import Played

if TYPE_CHECKING:
    from matplotlib.axes import Axes

KIND_COLOURS = {"source": BLUE, "sink": ORANGE, "held": SOFT}
KIND_WORDS = {"source": "Gained", "sink": "Spent", "held": "Held"}


def section(played: Played, footer: str) -> Section:
    table = sources_and_sinks(played)
    return Section(
        "Where the money goes",
        charts=[chart(played, table.frame, footer)],
        tables=[table, _purchases(played)],
        findings=_said(played, table.frame)[1],
    )


def sources_and_sinks(played: Played) -> Table:
    flows = flows_of(played)
    frame = pd.DataFrame(
        [(flow.resource, flow.name, flow.kind) for flow in flows],
        columns=["resource", "flow", "kind"],
    )
    frame = frame.join(per_game(played, [flow.tally for flow in flows]))
    frame["words"] = [_flow_in_words(flow) for flow in flows]
    caption = "Sources equal sinks plus what is held at the end. A transfer only changes hands."
    table = per_game_table("economy", "Sources and sinks", frame, caption, folded=True)
    shown = {"words": "flow"}
    return replace(table, hidden=("total", "flow"), headings=shown, first=("resource", "words"))


def _flow_in_words(flow: Flow) -> str:
    if not flow.effect:
        return in_words(flow.name)
    place = full_id(flow.effect).partition("_")[0].replace("house", "house rule")
    return f"{in_words(FLOW_WORDS[flow.kind])} {flow.effect.name} ({place})"


def _purchases(played: Played) -> Table:
    frame = per_game(played, [each.bought for each in PURCHASES])
    frame.insert(0, "item", [each.item for each in PURCHASES])
    frame["berrys_per_game"] = per_game(played, [each.paid for each in PURCHASES])["per_game"]
    return per_game_table("purchases", "Purchases", frame)


def _said(played: Played, table: pd.DataFrame) -> tuple[str, list[str]]:
    """A chart's title, and the sentences."""
    berrys = table[table["resource"] == "berrys"]
    sources, sinks, held = (berrys[berrys["kind"] == kind] for kind in ("source", "sink", "held"))
    income = sources["per_game"].sum()
    if not income:
        return "No Berrys came into these games", ["No Berrys came into these games."]
    headline = f"Of {income:,.0f} Berrys a game, {held['per_game'].sum() / income:.0%} stay unspent"
    if (spent := sinks.sort_values("per_game").iloc[-1])["per_game"] > income / 200:
        go = "are" if spent["flow"].startswith("lost") else "go"
        headline += f" and {spent['per_game'] / income:.0%} {go} {spent['words']}"
    if played.games < FEWEST_TO_JUDGE:
        return f"{headline}, in only {counted(played.games, 'game')}", []
    return headline, [f"{headline}."]


def chart(played: Played, table: pd.DataFrame, footer: str) -> Chart:
    """`table` is the frame of `sources_and_sinks`."""
    books = table[table["kind"] != "transfer"]
    books = books.assign(order=books["kind"].map(list(KIND_WORDS).index))
    books = books.sort_values(["order", "per_game"], ascending=[True, False])
    flows = {resource: books[books["resource"] == resource] for resource in RESOURCES}
    return Chart(
        "economy",
        _said(played, table)[0],
        "Bars of the Berrys and meat gained from each source, spent, and held at the end.",
        footer,
        [partial(_draw_flows, resource=name, flows=part) for name, part in flows.items()],
        [rows_height(_flow_labels(part), extra=0.5 + 0.06 * len(part)) for part in flows.values()],
    )


def _flow_labels(flows: pd.DataFrame) -> list[str]:
    def label(kind: str, words: str) -> str:
        has_verb = words.startswith(("bought", "lost"))
        return words[0].upper() + words[1:] if has_verb else f"{KIND_WORDS[kind]} {words}"

    return [*map(label, flows["kind"], flows["words"])]


def _draw_flows(ax: Axes, resource: str, flows: pd.DataFrame) -> None:
    colours = [KIND_COLOURS[kind] for kind in flows["kind"]]
    axis_label = f"{capital(resource)} per game, all players together"
    bars(ax, _flow_labels(flows), flows["per_game"].tolist(), TENTHS, axis_label, colours)
    ax.set_title(capital(resource))
