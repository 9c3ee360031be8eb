"""Do the simulated games resemble the ones that I have played?"""

from collections.abc import Sequence
from math import nan
from textwrap import wrap

import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.units import MINUTES, TENTHS, Unit
from reports.measures.variants import opinions_in
from reports.wording.captions import footer, line_up, people
from simulator.basics.errors import InputError
from simulator.basics.values import escaped
from simulator.records.playtests import RealGame
from simulator.rules.building import change_rules
from simulator.rules.printing import WIDTH, rules_file
from vm_sim.commands.playtests import charts, findings
from vm_sim.commands.playtests.fit import SECONDS, Check, Fit, checks_of, fit_under
from vm_sim.commands.playtests.options import PlaytestsRecord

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
    real, before = record.settings.options.file, record.settings.rules.seconds_per_turn
    fits = [fit_under(ending, record) for ending in record.outcome.endings]
    fit, games = fits[0], real.games
    checks = checks_of(fit)
    summary = [
        findings.pace(fit, len(games), before),
        findings.whether_it_fits(fit, checks, len(games)),
    ]
    children = opinions_in(record).get("child")
    credit = f"{real.file} · {footer(record)}"
    files, warnings = _fitted_rules(record, fit, summary)
    drawn = [] if fit.minutes is None else [charts.on_the_simulated(games, fit.minutes, credit)]
    return Report(
        record,
        "Do the simulated games resemble yours?",
        findings=[
            *summary,
            *(check.sentence for check in checks if check.sentence),
            *findings.endings(fits, games),
            *findings.winners(fit, games),
            *(findings.by_children(fit_under(fit.ending, children)) if children else ()),
        ],
        sections=[
            Section("Your games", [CHECKS], drawn, [_checks(checks), _real_games(games, fit)]),
            Section(
                "Your pace", [PACE], [charts.pace_by_ending(fits, before, credit)], [_paces(fits)]
            ),
        ],
        warnings=[*(f"{real.file}: {notice}" for notice in real.notices), *warnings],
        files=files,
    )


def _paces(fits: Sequence[Fit]) -> Table:
    rows = [(fit.ending, *fit.pace) for fit in fits]
    return Table(
        "pace",
        "Your pace, under each ending",
        pd.DataFrame(rows, columns=["ending", "seconds_per_turn", "low", "high"]),
        {"seconds_per_turn": TENTHS, "low": TENTHS},
        "The first ending is the one in force.",
        headline=True,
    )


def _checks(checks: Sequence[Check]) -> Table:
    rows = [(check.name, check.outcome, *check.real, check.simulated) for check in checks]
    units = [check.unit for check in checks]
    return Table(
        "fit",
        "Does the model fit?",
        pd.DataFrame(rows, columns=["check", "verdict", "real", "low", "high", "simulated"]),
        dict.fromkeys(["real", "low", "simulated"], units),
        "A check is doubtful if the simulated figure lies outside your interval, and a misfit if "
        "it lies far outside. A trend that runs the wrong way is a grade worse.",
        headings={"real": "yours"},
        headline=True,
    )


def _real_games(games: Sequence[RealGame], fit: Fit) -> Table:
    def beside_the_simulated(game: RealGame) -> tuple[float, float]:
        if fit.minutes is None:
            return nan, nan
        lengths, scale = fit.minutes.simulated[game.players], fit.minutes.ratio().value
        return scale * float(lengths.at(0.5)), float(lengths.share_over_by(game.minutes / scale))

    frame = pd.DataFrame(games).astype({"turns": "Int64", "winner_seat": "Int64"})
    frame[["simulated_median", "longer_than"]] = [beside_the_simulated(game) for game in games]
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
    record: PlaytestsRecord, fit: Fit, summary: Sequence[str]
) -> tuple[dict[str, str], list[str]]:
    """The rules file, or else why there is none."""
    settings = record.settings
    if fit.minutes is None:
        return {}, []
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
