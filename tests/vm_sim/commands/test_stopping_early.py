"""Without --games, a command stops when its answers are known. These games are short."""

import json

import pytest
from pandas.testing import assert_frame_equal

import vm_sim
from simulator.rules.keys import KEYS
from simulator.running.runner import Runner
from vm_sim.pipeline.result import record_of

QUICK = {"bots": "baseline", "rules": {"ending": "collect"}, "seed": 1, "charts": False}
CHANGE = {"start_berrys": 1}


def games_by_arm(result):
    return {name: played.games for name, played in record_of(result).arms.items()}


def assert_same(found, expected):
    assert games_by_arm(found) == games_by_arm(expected)
    assert_frame_equal(found.tables["changes"], expected.tables["changes"])


@pytest.fixture(scope="module")
def stopped():
    return vm_sim.diff(CHANGE, workers=1, **QUICK)


def test_a_diff_stops_early_with_every_answer(stopped):
    games = games_by_arm(stopped)
    assert games["before"] == games["after"] <= 50_000
    assert set(stopped.tables["changes"].matters) == {"no"}
    assert "stopped" in " ".join(stopped.caveats)


def test_it_stops_at_the_same_point_after_an_interruption(stopped, tmp_path, monkeypatch):
    play, calls = Runner.play, []

    def interrupted(runner, *asked):
        calls.append(asked)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return play(runner, *asked)

    monkeypatch.setattr(Runner, "play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        vm_sim.diff(CHANGE, out=tmp_path, workers=2, **QUICK)
    assert_same(vm_sim.diff(out=tmp_path, resume=True, workers=2, charts=False), stopped)
    assert_same(vm_sim.report(tmp_path, charts=False), stopped)
    assert json.loads((tmp_path / "run.json").read_text())["settings"]["games"] is None


def test_games_extends_a_run_that_stopped_early(tmp_path):
    options = {"vary": "prices.card=2,3", "metric": "fights", **QUICK}
    early = vm_sim.sweep(out=tmp_path, **options)
    assert set(games_by_arm(early).values()) == {6_250}
    with pytest.raises(vm_sim.InputError, match="Ask for 6,250 or more"):
        vm_sim.sweep(out=tmp_path, resume=True, games=6_000)
    # On the same games, the intervals that allow for stopping are the wider.
    same = vm_sim.sweep(out=tmp_path, resume=True, games=6_250, charts=False).tables["sweep"]
    assert same.value.equals(early.tables["sweep"].value)
    assert (same.low > early.tables["sweep"].low).all()
    extended = vm_sim.sweep(out=tmp_path, resume=True, games=7_000, charts=False)
    assert_frame_equal(
        extended.tables["sweep"], vm_sim.sweep(games=7_000, **options).tables["sweep"]
    )


def test_each_key_of_a_sensitivity_stops_by_itself(tmp_path):
    # One point more of a rate takes far more games to show than none at all.
    result = vm_sim.sensitivity(
        ["limits.rounds", "wheel.kuro"], metric="youngest_edge", out=tmp_path, **QUICK
    )
    idle, live = (
        {games for name, games in games_by_arm(result).items() if name.startswith(key)}
        for key in ("limits", "wheel")
    )
    assert idle == {6_250} and len(live) == 1 and min(live) > 6_250
    # A size that is short of the furthest key's still extends the run as a whole.
    games = min(live) - 1
    assert (
        vm_sim.sensitivity(out=tmp_path, resume=True, games=games, charts=False).games == 5 * games
    )


def test_an_audit_plays_on_only_where_a_verdict_is_near_its_line():
    def audit(**options):
        result = vm_sim.audit(only="money", **QUICK, **options)
        return result.tables["verdicts"].iloc[0], result.games

    verdict, games = audit(threshold={"unspent.watch": 0.001, "unspent.problem": 0.99})
    assert (verdict.verdict, games) == ("watch", 9_375)
    # A figure past the first line is not settled while it may be past the second too.
    inside = (verdict.value + 3 * verdict.high) / 4
    verdict, games = audit(threshold={"unspent.watch": 0.001, "unspent.problem": inside})
    assert verdict.verdict == "watch" and games > 9_375


def test_editions_stay_on_the_same_deals():
    rules = [QUICK["rules"] | change for change in (CHANGE, {"wheel": {"flag": 6}})]
    games = games_by_arm(vm_sim.editions(rules, **QUICK))
    lineups = {count for name, count in games.items() if "skill" not in name}
    assert len(lineups) == 1 and sum(games.values()) < 6 * 100_000


def test_a_second_opinion_stops_with_the_first():
    options = QUICK | {"bots": None}
    games = games_by_arm(vm_sim.sweep("prices.card=2,3", metric="fights", **options))
    assert sorted(games.values()) == [2_000, 2_000, 6_250, 6_250]


def test_a_reading_stops_early_and_the_rules_in_force_do_not():
    confirmed = [key for key in KEYS if KEYS[key].rule and key != "readings.path"]
    result = vm_sim.readings(**QUICK | {"rules": QUICK["rules"] | {"confirmed": confirmed}})
    games = games_by_arm(result)
    assert games["in-force"] == 50_000
    assert games["readings.path=straight"] < 50_000
    # The champion's edge lies on a line under this reading, so that run goes to its end.
    assert games["readings.path=straight+skill"] == games["in-force+skill"]


def test_a_reading_of_the_pace_plays_no_game_and_scales_the_length():
    confirmed = [key for key in KEYS if KEYS[key].rule and key != "seconds_per_turn"]
    result = vm_sim.readings(**QUICK | {"rules": QUICK["rules"] | {"confirmed": confirmed}})
    assert not [arm for arm in games_by_arm(result) if "seconds_per_turn" in arm]
    minutes = result.tables["readings"].query("finding == 'minutes'").set_index("reading").value
    assert minutes["seconds_per_turn=10.0"] == pytest.approx(minutes["in-force"] / 2)
    assert minutes["seconds_per_turn=30.0"] == pytest.approx(minutes["in-force"] * 1.5)
