"""`playtests`, on made-up games whose pace is known."""

import re
from dataclasses import replace
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from openpyxl import load_workbook

import vm_sim
from reports.measures.real_games import RealGame
from reports.output.workbook import workbook
from simulator.engine.arm_player import ArmPlayer
from strategies.loading.binding import bind
from tests.reports.looking import flaws
from tests.reports.playing import NOBODY_WINS, baselines
from vm_sim.cli import vm_sim as command_line
from vm_sim.commands import build_report
from vm_sim.commands.playtests import PlaytestsOptions
from vm_sim.commands.playtests.log import Playtests
from vm_sim.pipeline.result import record_of

PACE, SETS = 31.0, 200
PLAYERS = [2, 3, 4] * 4
SMALL = {"games": 400, "seed": 1, "bots": "baseline", "workers": 1, "charts": False}


@cache
def other_games(players):
    """Minutes at PACE, and turns, of games on a seed that the fit never sees."""
    player = ArmPlayer(baselines({"players": players}), 99, bind)
    player.start_pass(0, 3_000)
    while not player.play_a_while():
        pass
    return player.outcomes["seconds"] * PACE / 20 / 60, player.outcomes["turns"].copy()


def made_up(luck):
    picks = [(count, luck.integers(3_000)) for count in PLAYERS]
    return [
        RealGame(line, round(other_games(count)[0][at]), count, int(other_games(count)[1][at]))
        for line, (count, at) in enumerate(picks, 2)
    ]


def file_of(path, minutes, players=PLAYERS):
    rows = [f"{length},{count}" for length, count in zip(minutes, players, strict=True)]
    path.write_text("\n".join(["minutes,players", *rows]))
    return path


@pytest.fixture(scope="module")
def report_on(tmp_path_factory):
    """The simulated games are played once, for any real ones with 2 to 4 players."""
    file = file_of(tmp_path_factory.mktemp("playtests") / "games.csv", [40] * 12)
    record = record_of(vm_sim.playtests(file, **SMALL | {"games": 6_000}))

    def report(games):
        options = PlaytestsOptions(file=Playtests("games.csv", tuple(games)))
        return build_report(replace(record, settings=replace(record.settings, options=options)))

    return report


def verdicts(report):
    return dict(report.tables["fit"][["check", "verdict"]].values)


def test_the_interval_covers_the_true_pace_and_a_right_model_is_seldom_flagged(report_on):
    luck = np.random.default_rng(1)
    reports = [report_on(made_up(luck)) for _ in range(SETS)]
    paces = [report.tables["pace"].iloc[0] for report in reports]
    slack = 2.5 * (SETS * 0.95 * 0.05) ** 0.5
    assert sum(pace.low <= PACE <= pace.high for pace in paces) == pytest.approx(190, abs=slack)
    # A game's length varies by about a third, so that of 200 means of 12 varies by 0.7%.
    assert np.mean([pace.seconds_per_turn for pace in paces]) == pytest.approx(PACE, rel=0.025)
    for check in ("spread", "trend", "turns"):
        flagged = sum(verdicts(report)[check] != "consistent" for report in reports)
        assert flagged == pytest.approx(10, abs=slack), check
    assert sum("misfit" in verdicts(report).values() for report in reports) < 10 + slack


def test_lengths_that_fall_as_players_are_added_are_flagged(report_on):
    luck = np.random.default_rng(2)
    for _ in range(20):
        games = [replace(game, players=6 - game.players, turns=None) for game in made_up(luck)]
        report = report_on(games)
        assert verdicts(report)["trend"] == "misfit"
        assert report.findings[1].startswith("The model does not fit")


@pytest.mark.parametrize(
    ("factors", "words"),
    [([1, 1, 1, 1], "lengths rounded"), ([0.3, 3, 0.4, 2.5], "differ in pace")],
)
def test_a_spread_unlike_the_models_is_flagged(report_on, factors, words):
    games = [RealGame(2, 12 * count * factor, count) for count in (2, 3, 4) for factor in factors]
    report = report_on(games)
    assert verdicts(report) == {"spread": "misfit", "trend": "consistent"}
    assert words in report.findings[2]
    pace = report.tables["pace"].iloc[0]
    assert pace.high / pace.low > 1.25  # Games that are all alike give no false certainty.


def test_counted_turns_tell_the_endings_apart_and_time_a_turn(report_on):
    games = [replace(game, minutes=game.turns / 2) for game in made_up(np.random.default_rng(3))]
    report = report_on([replace(game, winner_seat=1) for game in games])
    said = "\n".join(report.findings)
    assert "a turn took 30.0 seconds" in said
    assert re.search(r'do not agree [^.]*"collect"\. That holds only if your table plays', said)
    assert "won 12 of 12 games, which is unusual" in said
    paces = report.tables["pace"].set_index("ending")["seconds_per_turn"]
    assert 2.2 < paces["collect"] / paces["launch"] < 3.8  # Four play 134 turns, or 43.
    assert [flaw for chart in report.charts.values() for flaw in flaws(chart.figure())] == []


def test_the_fitted_rules_give_games_as_long_as_the_real_ones(tmp_path, capsys):
    minutes = np.round(other_games(4)[0][:300], 1)
    file, out = file_of(tmp_path / "games.csv", minutes, [4] * 300), tmp_path / "out"
    words = ["--games", "3000", "--seed", "1", "--bots", "baseline", "--no-charts"]
    words += ["--set", "seconds_per_turn=50", "--set", "deck.storm=5", "--out", str(out)]
    command_line.main(["playtests", str(file), *words], standalone_mode=False)
    assert "the same number of players" in " ".join(capsys.readouterr().out.split())
    assert "deck.storm = 5" in (out / "fitted.toml").read_text("utf-8")
    length = vm_sim.simulate(**SMALL | {"games": 3_000}, rules=out / "fitted.toml").tables["length"]
    assert length.set_index("unit")["mean"]["minutes"] == pytest.approx(minutes.mean(), rel=0.02)

    before = (out / "tables" / "pace.csv").read_text()
    file.unlink()  # The run holds the games.
    vm_sim.report(out, charts=False)
    command_line.main(["--resume", "--out", str(out), "--no-charts"], standalone_mode=False)
    assert (out / "tables" / "pace.csv").read_text() == before


def test_two_games_give_no_interval_and_no_verdict(tmp_path):
    result = vm_sim.playtests(file_of(tmp_path / "games.csv", [40, 50], [2, 4]), **SMALL)
    assert result.tables["pace"]["low"].isna().all()
    assert set(result.tables["fit"]["verdict"]) == {"untested"}
    assert "cannot be judged" in result.findings[1]


def test_rules_that_nobody_wins_give_no_pace_and_no_rules_file(tmp_path):
    file, out = file_of(tmp_path / "games.csv", [40] * 12), tmp_path / "out"
    result = vm_sim.playtests(file, **SMALL | {"charts": True}, set=NOBODY_WINS, out=out)
    assert result.findings[0].startswith("No pace can be fitted")
    assert not (out / "fitted.toml").exists()


def test_a_bad_row_gets_its_line_and_nothing_is_written(tmp_path):
    file = file_of(tmp_path / "games.csv", [40, "soon", 50], [2, 3, 4])
    with pytest.raises(vm_sim.InputError, match=r"line 3: .*soon"):
        vm_sim.playtests(file, **SMALL, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_fall_that_luck_can_explain_is_flagged_and_not_called_unusual(report_on):
    games = [RealGame(2, minutes, 3) for minutes in (25, 35, 45, 60, 80)]
    report = report_on([*games, RealGame(7, 44, 2), RealGame(8, 40, 4)])
    trend = report.tables["fit"].set_index("check").loc["trend"]
    assert trend.verdict == "doubtful" and trend.low < trend.simulated < trend.high
    assert "Luck can explain that. Yours get shorter" in report.findings[3]


def test_rounds_in_the_turns_column_are_suspected_even_from_a_few_games(report_on):
    report = report_on([RealGame(2, 40, players, turns=33) for players in (2, 3, 4)] * 2)
    assert "If you counted rounds" in " ".join(report.findings)
    report = report_on([RealGame(2, 40, players, turns=33) for players in (2, 3, 4)])
    assert "If you counted rounds" in " ".join(report.findings)


def test_resuming_with_an_edited_file_is_refused_in_words(tmp_path):
    file, out = file_of(tmp_path / "games.csv", [40], [2]), tmp_path / "out"
    with pytest.raises(vm_sim.InputError, match="add --set players=2"):
        vm_sim.playtests(file, **SMALL, dexterity=[0.5, 1])
    vm_sim.playtests(file, **SMALL, out=out, dexterity=[0.5, 1], set="players=2")
    assert "dexterity 0.5, 1" in " ".join((out / "fitted.toml").read_text().split("\n# "))
    file_of(file, [40, 50], [2, 2])
    with pytest.raises(vm_sim.InputError, match=r"out: that file of games [^{]* edited\. "):
        vm_sim.playtests(file, out=out, resume=True)


def test_the_players_come_from_the_file_alone():
    with pytest.raises(vm_sim.InputError, match="Leave out --players"):
        command_line.main(["playtests", "games.csv", "--players", "3"], standalone_mode=False)


def test_the_workbook_puts_no_full_stop_after_a_question(report_on):
    book = load_workbook(BytesIO(workbook(report_on(made_up(np.random.default_rng(4))))))
    about = dict(book["Summary"].values)
    assert about["fit"].startswith("Does the model fit? A check")


def test_the_options_that_settle_a_log_work_in_python_and_on_the_command_line(tmp_path):
    file, out = tmp_path / "plays.csv", tmp_path / "out"
    file.write_text("game name,took,players\nGrand Line,45,2\nQuick Dice,10,4\nGrand Line,30,2")
    named = {"column": {"minutes": "took"}, "where": "game name=Grand Line"}
    assert vm_sim.playtests(file, **named, **SMALL).tables["real_games"].line.tolist() == [2, 4]
    words = ["--column", "minutes=took", "--where", "game name=Quick Dice", "--games", "50"]
    words += ["--bots", "baseline", "--no-charts", "--out", str(out)]
    command_line.main(["playtests", str(file), *words], standalone_mode=False)
    assert vm_sim.report(out, charts=False).tables["real_games"].minutes.tolist() == [10]
