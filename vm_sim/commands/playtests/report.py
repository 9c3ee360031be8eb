"""Do the simulated games resemble the ones that I have played?"""

from collections.abc import Sequence
from functools import partial
from math import nan
from textwrap import wrap

import numpy as np
import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import intervals, label_rows, legend, rows_height
from reports.charts.style import INK, MEASURED, REFERENCE
from reports.contents import Report, Section, Table
from reports.measures.findings import Finding
from reports.measures.real_games import Comparison, RealGame
from reports.measures.totals import Values
from reports.measures.units import MINUTES, TENTHS, Unit, counted
from reports.wording.captions import footer, line_up, people
from simulator.basics.errors import InputError
from simulator.basics.values import escaped
from simulator.rules.building import change_rules
from simulator.rules.printing import WIDTH, rules_file
from vm_sim.commands.playtests import PlaytestsRecord, PlaytestsSettings, enjoyment
from vm_sim.commands.playtests import fit as fitting
from vm_sim.commands.playtests.fit import SECONDS, WORDS, Fit
from vm_sim.commands.playtests.log import ENJOYMENT

USUAL = np.array([0.05, 0.95])
SHARE_DRAWN, BARS = 0.998, 36
HILL_HEIGHT, DOT_HEIGHT = 0.78, 0.1  # in rows
RULES_FILE = "fitted.toml"
SHARE = Unit("%", 0, 100, "%")
PACE = (
    "The pace is the value of seconds_per_turn at which simulated games last as long as yours. It "
    "holds for these rules and these bots. Its interval allows for how few real games there are."
)
CHECKS = (
    "A pace can make any model right on average, so the checks look at what no pace can mend. The "
    "spread is how much lengths vary from game to game. The trend is what one more player adds. "
    "By luck alone, each check doubts a right model about 1 time in 20; the trend more "
    "often, if nearly all your games have the same number of players."
)


def build(record: PlaytestsRecord) -> Report:
    fits = [Fit(ending, record) for ending in record.outcome.endings]
    real, fit, checks = record.settings.options.file, fits[0], fitting.checks_of(fits[0])
    summary = [fitting.about_pace(fit), fitting.whether_it_fits(fit, checks)]
    credit = f"{real.file} · {footer(record)}"
    files, warnings = _fitted_rules(record.settings, fit, summary) if fit.minutes else ({}, [])
    drawn = [_on_the_simulated(fit.games, fit.minutes, credit)] if fit.minutes else []
    compared = enjoyment.sections(record, credit)
    return Report(
        record,
        "Do the simulated games resemble yours?",
        findings=[
            *(finding for section in compared for finding in section.findings),
            *summary,
            *(check.sentence for check in checks if check.sentence),
            *fitting.about_endings(fits),
            *fitting.about_winners(fit),
            *fitting.about_children(fit.ending, record),
        ],
        sections=[
            *compared,
            Section("Your games", [CHECKS], drawn, [_checks(checks), _real_games(fit)]),
            Section("Your pace", [PACE], [_pace_by_ending(fits, credit)], [_paces(fits)]),
        ],
        warnings=[
            *(f"{real.file}: {notice}" for notice in real.notices),
            *enjoyment.cautions(record),
            *warnings,
        ],
        files=files,
    )


def _paces(fits: Sequence[Fit]) -> Table:
    rows = [{"ending": fit.ending, "seconds_per_turn": fit.pace} for fit in fits]
    title, caption = "Your pace, under each ending", "The first ending is the one in force."
    return Table.of("pace", title, rows, TENTHS, caption, headline=True)


def _checks(checks: Sequence[Finding]) -> Table:
    rows = [(c.figure, WORDS[c.verdict], *c.estimate, c.threshold.lines[0]) for c in checks]
    return Table(
        "fit",
        "Does the model fit?",
        pd.DataFrame(rows, columns=["check", "verdict", "real", "low", "high", "simulated"]),
        dict.fromkeys(["real", "low", "simulated"], tuple(check.unit for check in checks)),
        "A check is doubtful if the simulated figure lies outside your interval, and a misfit if "
        "it lies far outside. A trend that runs the wrong way is a grade worse.",
        headings={"real": "yours"},
        headline=True,
    )


def _real_games(fit: Fit) -> Table:
    def beside_the_simulated(game: RealGame) -> tuple[float, float]:
        if fit.minutes is None:
            return nan, nan
        lengths, scale = fit.minutes.simulated[game.players], fit.minutes.ratio().value
        return scale * float(lengths.at(0.5)), float(lengths.share_over_by(game.minutes / scale))

    frame = pd.DataFrame(fit.games).astype({"turns": "Int64", "winner_seat": "Int64"})
    unnoted = frame[["edition", *ENJOYMENT]].replace("", None).isna().all()
    frame = frame.drop(columns=unnoted.index[unnoted])
    frame[["simulated_median", "longer_than"]] = [beside_the_simulated(game) for game in fit.games]
    return Table(
        "real_games",
        "Each game, as it was read",
        frame,
        {"minutes": TENTHS, "simulated_median": MINUTES, "longer_than": SHARE},
        "Line is the line in your file. Longer than is a share of the simulated games with as many "
        "players, at the fitted pace.",
        hidden=tuple(name for name in ("turns", "winner_seat") if frame[name].isna().all()),
    )


def _fitted_rules(
    settings: PlaytestsSettings, fit: Fit, summary: Sequence[str]
) -> tuple[dict[str, str], list[str]]:
    """The rules file, or else why there is none."""
    try:
        rules = change_rules(settings.rules, {"seconds_per_turn": float(f"{fit.pace.value:.3g}")})
    except InputError:
        pace = SECONDS.show(fit.pace.value)
        return {}, [f"No rules file is written, as no rules can have a pace of {pace}."]
    source = f"Fitted by `vm-sim playtests` to {settings.options.file.file}."
    table = "; ".join([line_up(settings.bots), *people(settings)])
    said = " ".join([source, f"Use it with the same bots: {table}.", *summary])
    comment = wrap(escaped(said), WIDTH, initial_indent="# ", subsequent_indent="# ")
    return {RULES_FILE: "\n".join([*comment, "#", rules_file(rules)])}, []


def _on_the_simulated(games: Sequence[RealGame], minutes: Comparison, footer: str) -> Chart:
    scale, counts = minutes.ratio().value, sorted(minutes.simulated)
    usual = {players: scale * minutes.simulated[players].at(USUAL) for players in counts}
    inside = sum(usual[g.players][0] <= g.minutes <= usual[g.players][1] for g in games)
    return Chart(
        "real_games",
        f"{inside:,} of your {counted(len(games), 'game')} {'lies' if inside == 1 else 'lie'} "
        "where 9 in 10 simulated games do",
        "For each player count, the minutes of simulated games at the fitted pace, as a hill, and "
        "each real game as a dot.",
        footer,
        [partial(_draw_games, games=games, minutes=minutes)],
        [1.2 + 0.9 * max(len(counts), 2)],
    )


def _draw_games(ax: Axes, games: Sequence[RealGame], minutes: Comparison) -> None:
    scale, counts = minutes.ratio().value, sorted(minutes.simulated)
    longest = [scale * float(each.at(SHARE_DRAWN)) for each in minutes.simulated.values()]
    edges = np.linspace(0, 1.04 * max(*longest, *(game.minutes for game in games)), BARS + 1)
    middles, fine = (edges[:-1] + edges[1:]) / 2, np.linspace(0, edges[-1], 10 * BARS)
    for row, players in enumerate(counts):
        lengths, floor = minutes.simulated[players], row + 0.4
        shares = np.diff(lengths.share_over_by(edges / scale))
        hill = floor - HILL_HEIGHT * np.interp(fine, middles, shares) / shares.max()
        low, high = scale * lengths.at(USUAL)
        ax.fill_between(fine, floor, hill, color=MEASURED, alpha=0.14, linewidth=0)
        is_usual = ((low <= fine) & (fine <= high)).tolist()
        usual = ax.fill_between(fine, floor, hill, where=is_usual, color=MEASURED, alpha=0.3, lw=0)
        ax.plot(fine, hill, color=MEASURED, linewidth=1.2)
        real = sorted(game.minutes for game in games if game.players == players)
        heights = floor - DOT_HEIGHT * (1 + _stacked(real, edges[-1] / 60))
        dots = ax.scatter(real, heights, s=42, color=INK, edgecolor="white", lw=0.8, zorder=3)
    label_rows(ax, [f"{players} players" for players in counts])
    names = ["one of your games", "9 in 10 simulated games, at the fitted pace"]
    legend(ax, [dots, usual], names)
    ax.spines["left"].set_visible(False)
    ax.set(xlabel="Minutes", xlim=(0, edges[-1]))
    ax.grid(axis="x")


def _stacked(lengths: Sequence[float], width: float) -> Values:
    """For rising lengths, the level at which each dot hides no other. Tall piles are squeezed."""
    levels: list[int] = []
    for place, length in enumerate(lengths):
        taken = {levels[at] for at in range(place) if length - lengths[at] < width}
        levels.append(min(set(range(len(taken) + 1)) - taken))
    return np.array(levels, np.float64) * float(min(1.2, 6 / max(*levels, 1)))


def _pace_by_ending(fits: Sequence[Fit], footer: str) -> Chart:
    before = fits[0].pace_before
    labels = [f"{fits[0].ending} (in force)", *(fit.ending for fit in fits[1:])]
    draw = partial(
        intervals,
        labels=labels,
        estimates=[fit.pace for fit in fits],
        unit=SECONDS,
        axis_label=f"Seconds a turn. The dashed line is the {before:g} of these rules.",
        reference=before,
        colours=[MEASURED, *[REFERENCE] * (len(fits) - 1)],
    )
    alt = "The fitted pace under each ending, with its 95% interval."
    title = "The pace that each ending would imply for your games"
    return Chart("pace", title, alt, footer, [draw], [rows_height(labels, 0.9)])
