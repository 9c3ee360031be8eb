"""Where the money goes: the sources and sinks of Berrys and meat, and what is bought."""

from dataclasses import replace

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.flow import FlowDiagram, Ribbon
from reports.charts.plots import empty_chart
from reports.charts.style import MEASURED, REFERENCE
from reports.contents import Headline, Section, Table
from reports.measures.findings import FEWEST_TO_JUDGE, judged
from reports.measures.flows import ITEMS, Flow, flows_of, resource_names, unspent_share
from reports.measures.statistics import jackknife_rate
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import per_game
from reports.measures.units import PERCENT, counted
from reports.subjects.counts import count, per_game_table
from reports.wording.words import capital, in_words
from simulator.game.events import FLOW_WORDS, full_id
from simulator.records.tallies import Played

MOST_RIBBONS = 6  # of sources, and of sinks
THICKEST, THINNER = 1.45, 0.5  # inches: the pool of Berrys, and of each other thing


def section(played: Played, footer: str) -> Section:
    table = sources_and_sinks(played)
    title, said = _said(played, table.frame)
    share = jackknife_rate(unspent_share(played), played)
    unspent = judged("", share, PERCENT, THRESHOLDS["unspent"], played)
    figure = f"{share.value:.0%} unspent" if share.value >= 0 else "No Berrys"
    headline = Headline("Money", figure, f"{title}.", unspent.verdict)
    bought = [
        {"item": item, **count(played, f"events.{item}_bought")}
        | {"berrys_per_game": per_game(played, f"events.berrys_on_{item}")}
        for item in ITEMS
    ]
    tables = [table, per_game_table("purchases", "Purchases", bought, "")]
    charts = [chart(played, table.frame, footer)]
    return Section("Where the money goes", [], charts, tables, "", said, [headline])


def sources_and_sinks(played: Played) -> Table:
    rows = [
        {"resource": flow.resource, "flow": flow.name, "kind": flow.kind}
        | {**count(played, flow.tally), "words": _flow_in_words(flow)}
        for flow in flows_of(played)
    ]
    caption = "Sources equal sinks plus what is held at the end. A transfer only changes hands."
    table = per_game_table("economy", "Sources and sinks", rows, caption)
    table = replace(table, folded=True, hidden=("total", "flow"))
    return replace(table, headings={"words": "flow"}, first=("resource", "words"))


def _flow_in_words(flow: Flow) -> str:
    if not flow.effect:
        return in_words(flow.name)
    place = full_id(flow.effect).partition("_")[0].replace("house", "house rule")
    verb = "on" if flow.name.startswith("on_") else in_words(FLOW_WORDS[flow.kind])
    return f"{verb} {flow.effect.name} ({place})"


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
    title, diagrams = _said(played, table)[0], list[FlowDiagram]()
    for resource, name in resource_names(played).items():
        flows = table[(table["resource"] == resource) & (table["total"] > 0)]
        if len(flows):
            diagrams.append(_diagram(capital(name), flows, THINNER if diagrams else THICKEST))
    if not diagrams:
        return empty_chart("economy", title, "Nothing flowed.", footer, "Nothing flowed")
    alt = " ".join(each.in_words() for each in diagrams)
    key = "In one game, all players together. Pale: what only changes hands."
    panels, heights = [each.draw for each in diagrams], [each.height for each in diagrams]
    return Chart("economy", title, f"A flow diagram. {alt}", f"{key}\n{footer}", panels, heights)


def _diagram(name: str, flows: pd.DataFrame, thickness: float) -> FlowDiagram:
    def ribbons(kind: str, colour: str = MEASURED) -> list[Ribbon]:
        rows = flows[flows["kind"] == kind].sort_values("per_game", ascending=False)
        found = [Ribbon(row["words"], row["per_game"], colour) for _, row in rows.iterrows()]
        if len(rest := found[MOST_RIBBONS - 1 :]) > 1:
            amount = sum(ribbon.amount for ribbon in rest)
            found[MOST_RIBBONS - 1 :] = [Ribbon(f"{len(rest)} others", amount, colour)]
        return found

    inward = ribbons("source")
    outward = ribbons("sink") + [n._replace(words="left over") for n in ribbons("held", REFERENCE)]
    title = f"{name}: {sum(each.amount for each in inward):,.1f} a game"
    if moved := ribbons("transfer"):
        is_theft = [each.words for each in moved] == ["stolen"]
        words = ("stolen", "lost to thieves") if is_theft else ("from players", "to players")
        for side, label in zip((inward, outward), words, strict=True):
            side.append(Ribbon(label, sum(each.amount for each in moved), MEASURED, 0.12))
    return FlowDiagram(title, inward, outward, thickness)
