"""The section that sets the kinds of player side by side."""

from collections.abc import Sequence

import pandas as pd

from reports.contents import Section, Table
from reports.measures.opinions import Opinions, bots_in
from reports.wording.opinions import METHOD, WHO, standing
from reports.wording.rule_changes import terse

TITLE = "Second opinions"


def opinions_section(figures: Sequence[Opinions], what: str) -> list[Section]:
    """`what` says what the figures are. Without any, there is no section."""
    if not figures:
        return []
    bots = bots_in(figures)
    text = [METHOD, f"Of the bots, {'; '.join(WHO[bot] for bot in bots)}."]
    tables = [_table(figures, what)]
    if disputed := [figure for figure in figures if figure.depends]:
        tables.insert(0, _side_by_side(disputed, bots, what))
    return [Section(TITLE, text, tables=tables)]


def _side_by_side(figures: Sequence[Opinions], bots: Sequence[str], what: str) -> Table:
    frame = pd.DataFrame(
        {**figure.where, "metric": figure.metric, "figure": figure.label}
        | {bot: figure.sound[bot].value if bot in figure.sound else float("nan") for bot in bots}
        for figure in figures
    )
    units = dict.fromkeys(bots, tuple(terse(figure.unit) for figure in figures))
    caption = f"{what} pt stands for percentage points."
    title = "What depends on the players"
    return Table("disagreements", title, frame, units, caption, hidden=("metric",))


def _table(figures: Sequence[Opinions], what: str) -> Table:
    rows = [(figure, bot) for figure in figures for bot in figure.by_bot]
    frame = pd.DataFrame(
        {**figure.where, "bot": bot, "metric": figure.metric, **figure.by_bot[bot]._asdict()}
        | ({"verdict": figure.verdicts[bot]} if figure.verdicts else {})
        | {"opinion": standing(figure)}
        for figure, bot in rows
    )
    units = dict.fromkeys(("value", "low"), tuple(terse(figure.unit) for figure, _ in rows))
    return Table("opinions", "Each figure, by each bot", frame, units, what, folded=True)
