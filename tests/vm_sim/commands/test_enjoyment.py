"""`playtests`, on a log that is headed as a kit's playtest sheet is."""

from math import isnan, sqrt
from pathlib import Path

import pytest

import vm_sim
from reports.output.kit.pages import PLAYTEST
from simulator.rules.wording import LANGUAGES
from vm_sim.commands import build_report
from vm_sim.commands.playtests.log import read_playtests
from vm_sim.pipeline.result import record_of

SHORT = Path(__file__).parents[3] / "seeds" / "editions" / "short-voyage.toml"
SMALL = {"games": 200, "seed": 1, "bots": "baseline", "workers": 1, "charts": False}
PRINTED = [f"Jeu d'origine;4;{minutes};38;2;non" for minutes in (40, 50, 60, 50)]
VOYAGES = ["Petite traversée;4;20;7 ans;5/5;oui"] * 4


def log(folder, rows, lang="fr"):
    headings = ";".join(LANGUAGES[lang](f"kit.columns.{column}") for column in PLAYTEST)
    (folder / "log.csv").write_text("\n".join([headings, *(f";{r};" for r in rows)]), "utf-8")
    return folder / "log.csv"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_kits_headings_are_read(tmp_path, lang):
    (game,) = read_playtests(log(tmp_path, ["Mine;3;25;7;4,5;oui"], lang)).games
    assert (game.edition, game.players, game.minutes) == ("Mine", 3, 25)
    assert (game.winner_age, game.fun, game.again) == (7, 4.5, True)


def test_editions_are_compared_beside_what_was_foretold(tmp_path):
    rows, people = [*PRINTED, *VOYAGES, "Draft;4;30;;;"], SMALL | {"ages": [7, 10, 38, 40]}
    result = vm_sim.playtests(log(tmp_path, rows), edition=SHORT, **people)
    table = result.tables["enjoyment"].set_index(["edition", "figure"])
    printed, short = table.loc["Jeu d'origine"], table.loc["Petite traversée"]
    # Student's t is 3.182 for 4 games, and Wilson's interval for 4 of 4 starts at 4 / (4 + 1.96²).
    assert printed.low["minutes"] == pytest.approx(50 - 3.182 * 10 / 2, abs=0.02)  # sd at its floor
    assert short.low["again"] == pytest.approx(4 / (4 + 1.96**2), abs=1e-3)
    assert (short.value["fun"], short.high["fun"]) == (5, 5)
    assert short.low["fun"] == pytest.approx(5 - 3.182 * 0.75 / sqrt(4), abs=0.01)
    run = vm_sim.simulate(rules=SHORT, **people).tables
    assert short.simulated["minutes"] == pytest.approx(run["length"]["mean"].iloc[-1])
    ages = (run["ages"].win_rate * people["ages"]).sum()
    assert short.simulated["winner_age"] == pytest.approx(ages)
    assert isnan(table.simulated["Draft", "minutes"])
    said = build_report(record_of(result))
    assert any('Nothing is foretold for "Draft"' in each for each in said.warnings)
    assert "Petite traversée was the most fun, by more than luck explains." in result.findings
    assert len(result.tables["real_games"]) == len(PRINTED)  # Only they set the pace.


def test_fun_on_another_scale_is_left_out_whole(tmp_path):
    read = read_playtests(log(tmp_path, ["Mine;3;25;7;4;oui", "Mine;3;25;7;8;oui"]))
    assert [(game.fun, game.again) for game in read.games] == [(None, True)] * 2
    assert any("Line 3" in notice and "1 to 5" in notice for notice in read.notices)


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (["One;4;20;;;", "Two;4;30;;;"], {}, "none of these names.*--rules"),
        (["One;4;20;;;", "Two;4;30;;;", ";4;30;;;"], {}, "line 4.*is missing"),
        (PRINTED, {"edition": SHORT}, "no game of .Short voyage"),
        (PRINTED, {"edition": {"start_berrys": 1}}, "a name of its own"),
    ],
)
def test_games_are_never_put_down_to_the_wrong_edition(tmp_path, rows, options, cause):
    with pytest.raises(vm_sim.InputError, match=cause):
        vm_sim.playtests(log(tmp_path, rows), **options, **SMALL)
