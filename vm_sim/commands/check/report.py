"""Does a bot work, whatever the rules? A bot that faulted never gets this far."""

import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.findings import UNFINISHED_LIMIT
from reports.measures.statistics import bot_win_rate, edge_of_lone_bot
from reports.measures.totals import fair_share, finished_games, total
from reports.measures.units import PERCENT, POINTS, counted
from reports.wording.captions import games_played
from simulator.records.tallies import Played
from vm_sim.commands.check import AGAIN, STRENGTH, CheckRecord

UNREPEATABLE = (
    "NOT repeatable: the same deals gave other games a second time, so no result with this bot "
    "can be reproduced. Keep all memory in self, and do not depend on the clock or on the order "
    "of a set of texts."
)


def build(record: CheckRecord) -> Report:
    outcome, rows = record.outcome, []
    for name, played in record.arms.items():
        if name != AGAIN:
            shares = fair_share(played), total(played, "unfinished") / played.games
            rows.append((name, played.games, *bot_win_rate(played, 0), *shares))
    columns = ["trial", "games", "win_rate", "low", "high", "fair_share", "unfinished"]
    trials = pd.DataFrame(rows, columns=columns)
    caveat = "" if outcome.tried_elsewhere else " That was not tried in another process."
    repeatable = f"Repeatable: the same deals gave the same results.{caveat}"
    how = "Compiled" if outcome.compiled else "Not compiled, so it plays as plain Python"
    speed = f"{how}. Its speed was not measured, as the games were already stored."
    if outcome.games_per_second is not None:
        rough = float(f"{outcome.games_per_second:.2g}")
        speed = f"{how}: about {rough:,.12g} games a second here, alone at a table of baseline."
    findings = [
        f"Legal: no error and no illegal choice in {counted(games_played(record), 'game')}.",
        repeatable if outcome.repeatable else UNREPEATABLE,
        speed,
        _unfinished(trials),
        _strength(record.arms[STRENGTH]),
    ]
    title = "Alone against baseline, unless another opponent is named"
    units, headings = dict.fromkeys(columns[2:], PERCENT), {"fair_share": "fair"}
    caption = "Each trial changes one thing in your rules."
    table = Table("trials", title, trials, units, caption, headings, ("games",), headline=True)
    skipped = f"Not tried, as they make no game with your rules: {', '.join(outcome.skipped)}."
    name, sections = record.settings.bots[0].name, [Section("Trials", tables=[table])]
    warnings, failed = [skipped] if outcome.skipped else [], not outcome.repeatable
    return Report(record, f"Checking {name}", findings, sections, warnings=warnings, failed=failed)


def _unfinished(trials: pd.DataFrame) -> str:
    worst = trials.sort_values("unfinished", ascending=False, kind="stable").iloc[0]
    if not worst["unfinished"]:
        return "Every game finished."
    share = PERCENT.show(worst["unfinished"], extra_digits=int(worst["unfinished"] < 0.001))
    is_grave = worst["unfinished"] > UNFINISHED_LIMIT
    advice = " Either the bot stalls, or these rules do." if is_grave else ""
    return f'Some games never finished: at worst {share}, in the trial "{worst["trial"]}".{advice}'


def _strength(played: Played) -> str:
    edge = edge_of_lone_bot(played)
    if not finished_games(played):
        return "Its strength was not measured, as no game under your rules finished."
    verdict = "Not clearly stronger or weaker"
    if edge.low > 0 or edge.high < 0:
        verdict = "Stronger" if edge.low > 0 else "Weaker"
    figure = POINTS.with_interval(*edge)
    return f"{verdict} than baseline: under your rules, its win rate less a fair share is {figure}."
