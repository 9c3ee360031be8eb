import pytest

import vm_sim
from simulator.rules.keys import KEYS
from tests.vm_sim.changed_rules import BASELINE, NOBODY_WINS, REFERENCE, rows, said

# A clock that counts turns alone, so that lengths can be set against the reference's.
BY_TURNS = {"turn": 20, **dict.fromkeys(["explore", "purchase", "card", "launch", "fight"], 0)}


def doubting(*keys, **values):
    """Rules with everything else confirmed."""
    return {"confirmed": [key for key in KEYS if key not in keys], **values}


@pytest.fixture(scope="module")
def endings():
    """The youngest's edge is 1.2 points, and 3.3 under collect: the line lies between them."""
    rules = doubting("ending", "readings.mirror_chain", clock=BY_TURNS)
    return vm_sim.readings(rules=rules, threshold="age_edge.watch=2.3%", games=40_000, **BASELINE)


def test_a_planted_reversal_is_reported(endings):
    table = rows(endings, "readings", "finding", "reading")
    reversed_ = table.loc["youngest_edge", "ending=collect"]
    assert reversed_.low < REFERENCE["ending=collect"][3] < reversed_.high
    assert reversed_.holds == "no"
    assert table.holds["youngest_edge", "readings.mirror_chain=true"] == "yes"
    assert table.holds["length_shift", "ending=collect"] == "no"
    shift = REFERENCE["ending=collect"][0] / REFERENCE["defaults"][0] - 1
    assert table.value["length_shift", "ending=collect"] == pytest.approx(shift, 0.01)
    (finding,) = (each for each in endings.findings if each.startswith("The youngest"))
    assert "within ±2.3 points, which is fine: fails under" in finding
    assert "ending=collect" in finding
    assert "The mean length is within 25% of 45 minutes: fails" in said(endings)


def test_it_ends_with_the_questions_in_order(endings):
    assert endings.tables["questions"]["key"].tolist() == ["ending", "readings.mirror_chain"]
    assert endings.findings[-2].startswith("Check 1: How is the game won")
    assert endings.findings[-1].startswith("Check 2: Can a Mirror answer a Mirror?")


def test_confirmed_keys_are_left_alone(endings):
    assert set(endings.tables["readings"]["reading"]) == {
        "in-force",
        "ending=launch-together",
        "ending=collect",
        "readings.mirror_chain=true",
    }


def test_holds_follows_from_the_printed_interval(endings):
    for row in endings.tables["readings"].query("finding == 'youngest_edge'").itertuples():
        assert (row.holds == "yes") == (row.high <= 0.023)
        assert (row.holds == "no") == (row.low > 0.023)


def test_intervals_allow_for_the_number_of_readings(endings):
    alone = vm_sim.readings(rules=doubting(clock=BY_TURNS), games=40_000, **BASELINE)
    many, one = (
        rows(each, "readings", "finding", "reading").loc["minutes", "in-force"]
        for each in (endings, alone)
    )
    # Student's t on 63 degrees of freedom, at 1 - 0.025 / 4 and at 1 - 0.025.
    assert (many.high - many.low) / (one.high - one.low) == pytest.approx(2.571 / 1.998, 0.002)
    assert "No assumption is left" in said(alone)


def test_every_reading_is_tried_and_few_games_settle_nothing():
    result = vm_sim.readings(games=24, **BASELINE)
    table = result.tables["readings"]
    tried = {reading.partition("=")[0] for reading in table["reading"]}
    assert {key for key in KEYS if key.startswith("readings.")} <= tried
    assert {"ending", "launch.chance", "spinner.faces", "board.size"} <= tried
    assert not any(KEYS[key].stated for key in tried - {"in-force"})
    assert set(table.query("finding != 'unfinished'")["holds"]) == {"undecided"}


def test_unfinished_games_do_not_pass_for_a_short_or_fair_game():
    rules = doubting("ending", **{"limits.rounds": 25, "ending": "collect"})
    table = rows(vm_sim.readings(rules=rules, games=4_000, **BASELINE), "readings", "reading")
    holds = table.loc["ending=launch"].set_index("finding").holds
    assert holds["unfinished"] == "no"
    assert set(holds[["minutes", "first_seat_edge", "skill", "best_strategy"]]) == {"undecided"}


def test_rules_that_nobody_wins_give_no_finding_on_length():
    result = vm_sim.readings(rules=doubting("start_meat", **NOBODY_WINS), games=300, **BASELINE)
    assert "The mean length: no finding" in said(result)


def test_a_finding_that_is_undecided_somewhere_is_not_said_never_to_fail():
    # The first seat's edge is 1.0 point, and 1.6 under collect: the line lies on the latter.
    rules, line = doubting("ending"), "seat_edge.watch=1.8%"
    result = vm_sim.readings(rules=rules, threshold=line, games=40_000, **BASELINE)
    assert "undecided under" in result.findings[0] and "fails" not in result.findings[0]


def test_an_interval_that_reaches_from_fine_to_problem_is_no_finding():
    rules = doubting("start_meat", ending="collect")
    result = vm_sim.readings(rules=rules, games=1_200, **BASELINE)
    edge = rows(result, "readings", "finding", "reading").loc["youngest_edge", "in-force"]
    assert -0.02 < edge.low < 0.02 and edge.high > 0.05
    assert "The youngest player's edge: no finding" in said(result)


def test_luck_does_not_put_a_question_first():
    """An Earthquake that moves the islands reshuffles a game's luck, and hardly changes it."""
    rules = doubting("readings.earthquake", "start_meat")
    questions = vm_sim.readings(rules=rules, games=600, **BASELINE).tables["questions"]
    assert questions["key"].tolist() == ["start_meat", "readings.earthquake"]
    assert questions["largest_shift"].iloc[1] == 0


def test_a_clock_that_counts_nothing_gives_no_finding_on_the_change_in_length():
    rules = doubting("start_meat", clock=dict.fromkeys(BY_TURNS, 0))
    result = vm_sim.readings(rules=rules, games=300, **BASELINE)
    assert "The change in mean length: no finding" in said(result)
