"""The audit's questions of frustration, exploits and tension, and its audiences."""

import pytest

import vm_sim
from tests.vm_sim.auditing import audited, column, verdicts
from tests.vm_sim.changed_rules import NOBODY_WINS, rows

QUICK = {"bots": "baseline", "games": 400, "seed": 1, "charts": False, "workers": 1}
ATTACKS = ("storm", "current", "steal_berrys", "steal_meat", "steal_crew")
KIND = {
    "deck": dict.fromkeys(ATTACKS, 0),
    "wheel": {"kuro": 0},
    "islands": {"kuro": 0, "berrys": 6},
    "house": {"wages": {"when": "turn end", "do": "you gain 2 berrys"}},
}
WEATHER = {"when": "turn end", "if": "berrys >= 6", "do": "you gain storm", "name": "Bad_weather"}


def test_a_wheel_of_blanks_is_frustrating_and_is_named_as_the_cause():
    said = verdicts(audited("frustration", 400, {"ending": "collect", "wheel.bones": 14}))
    assert said.verdict["frustration"] == "problem"
    dry = said.sentence["frustration"].split(")")[0]
    assert "no better off" in dry and "without the wheel's bones face" in dry


def test_an_edition_where_every_turn_pays_and_nothing_is_stolen_is_fine():
    result = vm_sim.audit(only="frustration", rules=KIND, **QUICK)
    assert verdicts(result).verdict["frustration"] == "fine"
    figures = column(result, "frustration", "figure", "value")
    assert figures["Setbacks"] == figures["Hobbled turns"] == 0


def test_a_house_rule_is_tried_as_a_cause():
    house = {"house": KIND["house"] | {"weather": WEATHER}}
    result = vm_sim.audit(only="frustration", rules=KIND | house, threshold="hobbled=1%", **QUICK)
    assert "(0.0% without the house rule Bad_weather" in verdicts(result).sentence["frustration"]


def test_a_cause_is_what_diff_shows_for_its_change():
    causes = rows(audited("frustration", 300), "causes", "metric", "change")
    changes = rows(vm_sim.diff("deck.current=0", **QUICK | {"games": 300}), "changes", "metric")
    found = causes.loc["hobbled", "deck.current=0"]
    assert (found.without, found.value) == pytest.approx(
        (changes.after["hobbled"], changes.difference["hobbled"])
    )


def test_children_have_their_own_lines_and_main_bot():
    result = audited("length", 300, audience="Children", bots=None)
    said = verdicts(result).loc["length"]
    assert (said.verdict, said.bots) == ("problem", "child in every seat")
    assert said.threshold == "watch over 20.0 minutes, problem over 40.0 minutes"
    assert result.tables["opinions"]["bot"].unique().tolist() == ["child", "allrounder", "expert"]
    assert "six-year-olds" in column(result, "thresholds", "name", "reason")["minutes"]
    assert not any("Thresholds changed" in caveat for caveat in result.caveats)
    assert verdicts(audited("length", 300, bots="child")).verdict["length"] == "watch"


def test_an_unknown_audience_is_refused():
    with pytest.raises(vm_sim.InputError, match="family or children"):
        vm_sim.audit(audience="pirates")


def test_the_printed_game_is_its_own_yardstick():
    result = audited("exploits", 200)
    wins = result.tables["exploits"]
    assert len(wins) == 8 and set(wins["bot"]) == {"expert"}
    assert wins["win_rate"].equals(wins["printed"]) and (wins["low"] > 0.25).all()
    assert verdicts(result).verdict["exploits"] == "fine"


def test_a_flagged_exploit_says_what_the_expert_does():
    said = verdicts(audited("exploits", 200, threshold="stretch=0.1")).loc["exploits"]
    assert said.verdict == "problem"
    assert said.sentence.startswith("A table of experts takes")
    assert "an expert buys" in said.sentence


def test_a_game_is_settled_sooner_where_one_seat_is_far_ahead():
    # Seat 1 starts with its whole crew, and nobody can take them away.
    head_start = {"when": "game start", "if": "seat == 1", "do": ["you gain 40 crew"]}
    rules = KIND | {"house": {"start": head_start}, "start_launcher": True, "start_meat": 20}
    lopsided, printed = (
        column(vm_sim.audit(only="tension", rules=each, **QUICK), "tension", "figure", "value")
        for each in (rules, None)
    )
    ahead = "Turns with the winner at 50% or more for good"
    assert printed[ahead] < 0.25 and lopsided[ahead] > 0.5
    assert printed["Swing from luck"] + printed["Swing from choices"] == pytest.approx(1)


def test_no_expert_learns_rules_under_which_no_game_ends():
    result = audited("length,exploits,tension", 700, NOBODY_WINS, bots=None)
    assert result.games == 600
    assert verdicts(result).verdict.tolist() == ["problem", "undecided", "undecided"]


def test_comebacks_can_be_commoner_than_luck():
    # Whoever is behind late in the game is handed the win.
    late = {"when": "turn start", "if": "round >= 4 and behind >= 1", "do": "you gain 40 crew"}
    rules = {"ending": "collect", "house": {"late": late}, "deck": dict.fromkeys(ATTACKS, 0)}
    said = verdicts(vm_sim.audit(only="leader", rules=rules, **QUICK | {"games": 2_000})).iloc[0]
    assert said.low > 1 and said.sentence.startswith("No, being behind even helps")
