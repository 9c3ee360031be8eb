"""Each known way of being dull is found for its own reason, and a cosmetic edit hides none."""

import re
from pathlib import Path

import pytest

import vm_sim
from tests.vm_sim.auditing import audited, column, verdicts
from tests.vm_sim.changed_rules import rows

TESTS = Path(__file__).parents[2]
PAYDAY, SECOND = TESTS / "dull" / "payday.toml", TESTS.parent / "seeds" / "second-edition.toml"
QUICK = {"bots": "allrounder", "seed": 1, "charts": False, "workers": 1}
FLAGGED = ("watch", "problem")
FACES = ("berrys", "bones", "cards", "flag", "fruit", "ship", "kuro")
# Every turn lands, and finds bones.
BONES = {f"wheel.{face}": int(face == "bones") for face in FACES} | {"spinner.faces": [30]}
BONES |= {"time_up": "leader", "limits.rounds": 10}
EACH_TURN = {"house.rule.when": "turn start"}
PASSED_ROUND = {"house.rule.target": "next", "house.rule.do": "you give 1 berry"}


def audit(only, rules, games=400, **options):
    return vm_sim.audit(only=only, rules=rules, games=games, **QUICK | options)


def empty_turns(rules):
    result = vm_sim.sweep("players=4", metric="empty_turns", set=rules, games=20, **QUICK)
    return result.tables["sweep"].value.item()


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, 1),
        ({"faces.bones.do": "you gain 1 meat", "launch.meat": 0}, 1),
        ({"faces.bones.do": "you gain 1 aim"}, 1),
        ({"faces.bones.do": "you gain 1 star", "counters.stars.max": 99}, 1),
        # A trickle: Berrys that are a hundredth of any price, and stars toward a far goal.
        ({"faces.bones.do": "you gain 1 berry", "prices.card": 100, "prices.meat": 100}, 1),
        (
            {"faces.bones.do": ["you gain 1 star", "if stars >= 900: you win"]}
            | {"counters.stars.max": 999},
            1,
        ),
        # Three launches need three meat, so the last seven of ten are of no use.
        ({"faces.bones.do": "you gain 1 meat"}, 0.7),
        (
            {"faces.bones.do": "you lose 1 berry", "house.rule.do": "you gain 1 berry"} | EACH_TURN,
            1,
        ),
        # The Berry of the turn before is spent first, so that no turn but the first has a net gain.
        (
            {"faces.bones.do": "you gain 1 berry", "actions.row.price": 1}
            | {"actions.row.do": "you gain 20 wind"},
            0,
        ),
    ],
)
def test_only_a_gain_of_use_fills_a_turn(rules, expected):
    assert empty_turns(BONES | rules) == pytest.approx(expected)


def test_payday_is_empty_wasteful_and_lonely():
    result = audit("frustration,money,contact,upkeep,board,choices", PAYDAY, 600)
    said = verdicts(result)
    assert {said.verdict[name] for name in ("frustration", "money", "contact")} <= {*FLAGGED}
    assert column(result, "frustration", "figure", "value")["Dry turns"] == 0
    assert "100.0% of their meat" in said.sentence["money"]
    assert "a sliver of the wheel (Ambush, 4.0% of it)" in said.sentence["upkeep"]
    assert column(result, "choices", "restriction", "verdict")["never attacking"] == "not measured"


@pytest.mark.parametrize(
    ("name", "question", "games", "words"),
    [
        ("last-minute", "tension", 1_500, "The beginning hardly matters"),
        ("solitaire", "contact", 300, "solitaire: 0.0%"),
        ("no-brainer", "choices", 3_000, "always picking Fortune does as well"),
        ("ledger", "upkeep", 300, "5.00 chores"),
    ],
)
def test_a_dull_edition_is_flagged_for_its_own_reason(name, question, games, words):
    said = verdicts(audit(question, TESTS / "dull" / f"{name}.toml", games)).loc[question]
    assert said.verdict in FLAGGED and words in said.sentence


@pytest.mark.parametrize(("other", "is_met"), [("rest", True), ("nothing", True), ("", False)])
def test_a_choice_is_judged_if_any_two_of_its_options_are_offered(other, is_met):
    ids = list(filter(None, ["dig", "rare", other]))
    rules = {f"options.{id}.do": "you gain 1 berry" for id in ids if id != "nothing"}
    rules |= {"options.rare.if": "round > 99", "faces.bones.do": f"you choose {' or '.join(ids)}"}
    assert ("habits" in audit("choices", BONES | rules, 20).tables) == is_met


def test_thinking_buys_nothing_where_no_choice_matters():
    said = verdicts(audit("skill", BONES, 1_500)).loc["skill"]
    assert said.verdict in FLAGGED and said.low < 0 < said.high


def test_the_printed_game_is_none_of_these():
    assert set(verdicts(audit("contact,upkeep,tension,roles", None, 1_000)).verdict) == {"fine"}


def test_a_toll_that_never_varies_is_no_contact():
    solitaire = TESTS / "dull" / "solitaire.toml"
    result = audit("contact", solitaire, set=EACH_TURN | PASSED_ROUND | {"start_berrys": 1})
    assert verdicts(result).verdict["contact"] in FLAGGED


def test_a_rule_to_test_in_every_turn_is_twice_as_much_to_remember():
    rule = {"when": "turn end", "if": "berrys == 77", "do": "you gain 1 berry"}
    said = verdicts(audit("upkeep", {"house": dict.fromkeys("abcdef", rule)}, 200)).loc["upkeep"]
    assert (said.verdict, said.value) == ("watch", 12)


def test_no_expert_learns_a_card_that_loops():
    rules = {"cards.again.do": "you gain 2 cards", "deck.again": 20, "limits.actions": 200}
    result = audit("length,skill", rules, 20, bots="baseline")
    assert "not asked" in verdicts(result).sentence["skill"]


@pytest.mark.parametrize(
    ("step", "chores"),
    [
        ("you gain (2 * crew + 1) berrys", 1),
        ("you gain ((3 * berrys + 7 * meat + 5 * cards) / 17) berrys", 3),
        ("if 3 * berrys + 7 * meat + 5 * cards - crew > 9: you gain 1 berry", 3),
        ("if berrys > 1 and meat > 1 or cards > 1: you gain 1 berry", 1),
    ],
)
def test_every_three_operations_of_a_sum_are_a_chore(step, chores):
    rules = BONES | EACH_TURN | {"house.rule.do": step}
    result = vm_sim.sweep("players=4", metric="chores", set=rules, games=20, **QUICK)
    assert result.tables["sweep"].value.item() == chores


def test_chores_count_the_same_in_one_rule_or_in_an_option():
    steps = ["you gain 1 meat", "you lose 1 meat"] * 2
    in_an_option = {"house.rule.do": "do count", "options.count.do": [*steps, "you roll 6"]}
    for rules in ({"house.rule.do": steps}, in_an_option):
        said = verdicts(audited("upkeep", 200, EACH_TURN | rules)).loc["upkeep"]
        assert (said.verdict, said.value) == ("problem", 4)


@pytest.mark.parametrize(
    ("step", "habit"),
    [("you gain 1 berry", "always using it"), ("you lose 1 meat", "never using it")],
)
def test_an_action_with_one_right_answer_is_no_choice(step, habit):
    said = verdicts(audited("choices", 3_000, {"actions.tap.do": step})).loc["choices"]
    assert (
        said.verdict in FLAGGED and f"Tap is no real choice: {habit} does as well" in said.sentence
    )


def test_a_gamble_whose_answer_depends_on_the_table_is_real():
    # A toss pays 2 Berrys, and may first take everything: it is good only for the poor.
    toss = ["you roll 2", "if roll == 1: you lose (berrys) berrys", "if roll == 1: you lose 3 crew"]
    rules = {
        "house.rule.do": "you choose toss or nothing",
        "options.toss.do": [*toss, "you gain 2 berrys"],
    }
    result = audited("choices", 1_500, EACH_TURN | rules)
    assert set(result.tables["habits"].verdict) == {"fine"}
    assert "real decisions of the edition's own a game: Toss or" in verdicts(result).sentence.item()


def test_one_card_under_four_names_is_judged_as_one():
    one = {"deck.hire_a": 24, "deck.hire_b": 0, "deck.hire_c": 0, "deck.hire_d": 0}
    other_gift = {"cards.hire_b.do": ["target gains 2 meat", "you gain 1 crew"]}
    joined, split = (audit("cards", PAYDAY, 1_500, set=changes) for changes in (one, other_gift))
    assert verdicts(split).verdict.item() == verdicts(joined).verdict.item() in FLAGGED
    cards = rows(split, "cards", "card")
    assert cards.value["hire_d"] == cards.value["hire_a"]
    assert cards.note["hire_b"] == "judged as one with hire_a"


def test_an_obstacle_that_an_edition_takes_away_is_no_fault():
    result = audited("board", 1_000, {"spinner.faces": [20]})
    assert column(result, "rule_use", "event", "verdict")["waiting at sea"] == "made rare"
    assert verdicts(result).verdict["board"] == "fine"


def test_a_character_that_decides_it_is_named():
    # The reference has the cook at 40.7% and the navigator at 14.0%.
    result = audit("roles", TESTS / "mechanisms" / "characters.toml", 3_000, bots="baseline")
    said = verdicts(result).loc["roles"]
    assert (said.verdict, said.figure) == ("problem", "Cook")
    assert said.low < 0.407 - 0.25 < said.high and "Navigator wins" in said.sentence


def test_a_family_gets_each_persons_chances_and_leaves_the_other_questions_alone():
    family = {"bots": "child,child,allrounder,allrounder", "ages": "7,10,38,40"}
    family |= {"dexterity": "0.5,0.9,1,1"}
    result = audit("people,turn_order", SECOND, 1_200, **family)
    said, wins = verdicts(result).loc["people"], result.tables["people"].win_rate
    assert said.verdict in FLAGGED and "7" in said.figure
    ages = vm_sim.simulate(rules=SECOND, games=1_200, **QUICK | family).tables["ages"]
    assert wins.tolist() == pytest.approx(ages.win_rate.tolist())
    empty = rows(result, "feel_by_player", "metric", "player").value["empty_turns"]
    assert empty[1] > empty[4]
    alone = audit("turn_order", SECOND, 1_200)
    assert result.tables["turn_order"].equals(alone.tables["turn_order"])


def test_nobody_is_shut_out_under_an_ending_that_needs_no_crew():
    rules = BONES | {"ending": "own", "counters.stars.max": 9}
    rules |= {"faces.bones.do": ["you gain 1 star", "if stars >= 3: you win"]}
    result = audit("people", rules, 300, ages="7,10,38,40")
    assert rows(result, "feel_by_player", "metric", "player").value["shut_out"].min() > 0.5
    assert "shut out" not in verdicts(result).sentence["people"]


def test_people_is_asked_only_of_a_family():
    with pytest.raises(vm_sim.InputError, match="needs a family"):
        vm_sim.audit(only="people")
    assert verdicts(audit("people,length", None, 20)).index.tolist() == ["length"]


def test_an_older_threshold_moves_the_one_that_took_its_place():
    said = verdicts(audited("frustration", 200, threshold="dry_turns=1%")).loc["frustration"]
    assert (said.figure, said.verdict) == ("Empty turns", "problem")


def test_diff_calls_payday_shorter_but_duller():
    result = vm_sim.diff(against=PAYDAY, games=600, **QUICK)
    assert result.findings[0].startswith("Shorter but duller")


def test_editions_ranks_payday_below_the_second_edition(tmp_path):
    result = vm_sim.editions([PAYDAY, SECOND], games=600, out=tmp_path, **QUICK | {"charts": True})
    duller = column(result, "overview", "edition", "duller")
    assert duller == {"printed": False, "Payday": True, "Second edition": False}
    (payday,) = (each for each in result.findings if each.startswith("Payday"))
    assert "Shorter but duller" in payday and "Better: the flow of rewards" not in payday
    ranking = "We rank “Payday” below “Second edition”, for being duller than the printed game."
    assert result.findings[0] == ranking
    assert result.findings[1].startswith("Second edition:")
    assert result.tables["overview"].edition.tolist() == ["printed", "Second edition", "Payday"]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert f"<p>{ranking}" in page
    assert re.findall("<dt>(.*?)</dt>", page) == ["Second edition", "Payday"]
    # Payday's column of the table at a glance moves with its heading. Its games are the shortest.
    minutes = re.findall(r'"version">([^<]*)</span>[^<]*?(\d+)\smin', page)[:3]
    assert min(minutes, key=lambda cell: int(cell[1])) == minutes[2]
    assert minutes[2][0] == "Payday"
