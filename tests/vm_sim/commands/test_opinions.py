"""Second opinions: other kinds of player, on the same deals."""

import numpy as np
import pytest

import vm_sim
from reports.measures.statistics import Estimate
from reports.measures.variants import clearly_differ
from simulator.rules.keys import KEYS
from simulator.running.runner import Runner
from tests.vm_sim.changed_rules import rows, said

QUICK = {"seed": 1, "charts": False, "workers": 1}
DEPENDS = "depends on the players"


def test_equal_players_seldom_seem_to_differ():
    """The worst case: the true figure is right on the line. The stated rate is 1 in 200."""
    trials = 40_000
    found = np.random.default_rng(1).normal(size=(trials, 3)).tolist()
    alarms = sum(
        clearly_differ([Estimate(x, x - 1.96, x + 1.96) for x in three], [0]) for three in found
    )
    expected = trials * (1 - 2 * 0.975**3 + 0.95**3)  # some above, and some below
    assert alarms == pytest.approx(expected, abs=4 * expected**0.5)
    assert alarms < trials / 200


def test_a_sweep_is_checked_against_a_bot_with_other_habits():
    # allrounder never saves up, so a dear launcher costs it far more time than it costs gunner.
    options = QUICK | {"vary": "prices.launcher=4,6", "metric": "minutes", "games": 2_000}
    checked, alone = vm_sim.sweep(**options), vm_sim.sweep(bots="allrounder", **options)
    assert checked.tables["sweep"].equals(alone.tables["sweep"])
    low, high = vm_sim.sweep(bots="gunner", **options).tables["sweep"]["value"]
    assert rows(checked, "opinions", "bot").value["gunner"] == pytest.approx(high - low)
    assert DEPENDS in checked.findings[0]
    assert "one kind of player" in said(alone) and "one kind of player" not in said(checked)
    assert "opinions" not in alone.tables


def test_sensitivity_names_the_keys_whose_effect_depends_on_the_players():
    result = vm_sim.sensitivity("prices.launcher,prices.meat", games=2_000, **QUICK)
    opinions = rows(result, "opinions", "metric", "key", "bot").opinion["minutes"]
    assert opinions["prices.launcher", "gunner"] == DEPENDS
    assert opinions["prices.meat", "gunner"] == "no clear disagreement"
    assert f"For prices.launcher, whether it matters {DEPENDS}" in result.findings[0]


def test_readings_say_where_a_finding_depends_on_the_players():
    confirmed = [key for key in KEYS if key != "ending"]
    result = vm_sim.readings(rules={"confirmed": confirmed}, games=800, **QUICK)
    assert f"It {DEPENDS} under ending=launch-together" in said(result)
    assert set(result.tables["opinions"]["bot"]) == {"allrounder", "gunner"}


def test_second_opinions_are_stored_and_resumed(tmp_path):
    options = QUICK | {"out": tmp_path / "run"}
    vm_sim.sweep("prices.launcher=4,6", games=200, **options)
    resumed = vm_sim.sweep(games=300, resume=True, **options)
    assert resumed.games == 4 * 300
    reported = vm_sim.report(tmp_path / "run", charts=False)
    assert reported.tables["opinions"].equals(resumed.tables["opinions"])
    assert "gunner" in vm_sim.replay(tmp_path / "run", arm="prices.launcher=6@gunner", game=0)


def test_diff_gives_each_levels_difference_and_their_range():
    options = QUICK | {"change": "seconds_per_turn=30", "games": 300}  # so that nobody learns
    result = vm_sim.diff(**options)
    minutes = rows(result, "opinions", "metric", "bot").value["minutes"]
    for bot in ("child", "allrounder", "expert"):
        alone = rows(vm_sim.diff(bots=bot, **options), "changes", "metric")
        assert minutes[bot] == pytest.approx(alone.before["minutes"] / 2)
    assert rows(result, "changes", "metric").difference["minutes"] == minutes["allrounder"]
    assert f"{minutes.min():+.1f} to {minutes.max():+.1f} minutes" in said(result)
    assert "skill" not in set(result.tables["opinions"]["metric"])


def test_an_audits_verdict_follows_the_main_bot_and_says_how_others_differ():
    # A child's games take about 53 minutes, and an allrounder's 45.
    options = QUICK | {"only": "length,players,choices", "games": 400, "threshold": "minutes=49"}
    result, alone = vm_sim.audit(**options), vm_sim.audit(bots="allrounder", **options)
    for name in ("drag", "choices", "players"):
        assert result.tables[name].equals(alone.tables[name])
    length = rows(result, "verdicts", "question").loc["length"]
    assert (length.verdict, length.opinion) == ("watch", DEPENDS)
    assert "problem with child, fine with allrounder" in length.others
    assert set(alone.tables["verdicts"]["opinion"]) == {"one kind of player"}
    assert "one kind of player" in alone.summary()
    bots = rows(result, "opinions", "metric", "bot").value
    assert set(bots["never_attacking"].index) == {"child", "allrounder", "expert"}
    assert set(bots["minutes.2_players"].index) == {"child", "allrounder"}


def test_experts_play_only_the_first_deals(monkeypatch):
    monkeypatch.setattr("vm_sim.pipeline.opinions.EXPERT_DEALS", 30)
    assert vm_sim.audit(only="length", games=100, **QUICK).games == 100 + 100 + 30


def test_a_terminal_gets_the_first_answer_before_the_expert_plays(monkeypatch, caplog):
    monkeypatch.setattr("vm_sim.pipeline.steps.is_watched", lambda: True)
    shown_by_then, play = {}, Runner.play

    def watched(runner, arms, *others):
        shown_by_then.update(
            {arm.name: caplog.text for arm in arms if arm.name not in shown_by_then}
        )
        return play(runner, arms, *others)

    monkeypatch.setattr(Runner, "play", watched)
    with caplog.at_level("INFO", "vm_sim"):
        result = vm_sim.audit(only="length,tension", games=200, **QUICK)
    assert "First answer" not in shown_by_then["table"]
    assert "How long is it" in shown_by_then["table@expert"]
    assert "Is it tense" not in caplog.text and "Is it tense" in result.summary()


def test_a_verdict_that_all_share_is_not_put_in_doubt_by_one_figure():
    # Every bot has many empty turns, but only the expert loses under two tokens a game.
    lines = ["setbacks=2.1", "empty_turns=30%", "empty_streaks=99%", "hobbled=99%"]
    result = vm_sim.audit(only="frustration", games=200, threshold=lines, **QUICK)
    (said,) = result.tables["verdicts"].itertuples()
    assert said.verdict == "problem"
    assert said.others.startswith("By who plays")
    assert f"Another figure {DEPENDS}. Setbacks" in said.others


def test_an_expert_that_failed_to_learn_gives_no_opinion(monkeypatch):
    monkeypatch.setattr("simulator.records.nets.Exam.failed", True)
    changed = vm_sim.diff("seconds_per_turn=30", games=200, **QUICK)
    assert "By who plays" in changed.findings[1] and "expert" not in " ".join(changed.findings)
    assert "expert" in set(changed.tables["opinions"]["bot"])
    # Only the expert loses under two tokens a game.
    audited = vm_sim.audit(only="frustration", games=200, threshold="setbacks=2.1", **QUICK)
    setbacks = rows(audited, "opinions", "metric", "bot").loc["setbacks"]
    assert setbacks.verdict["expert"] == "undecided" and DEPENDS not in set(setbacks.opinion)
    assert "failed to learn" in said(changed) and "failed to learn" in said(audited)
