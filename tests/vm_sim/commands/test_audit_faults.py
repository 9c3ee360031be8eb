"""Faults planted in the rules are found, and a run that cannot tell says so."""

import pytest

from reports.measures.findings import FEWEST_TO_JUDGE
from simulator.rules.model import Deck
from tests.vm_sim.auditing import audited, column, verdicts

WHEEL = ("berrys", "bones", "cards", "flag", "fruit", "ship", "kuro")
# Every turn lands and draws a token, whatever the player chooses.
RACE = {f"wheel.{face}": int(face == "flag") for face in WHEEL}
RACE |= {"ending": "collect", "spinner.faces": [30]}
NOBODY_WINS = {"launch.per_turn": 0, "limits.rounds": 20}


@pytest.mark.parametrize(
    ("question", "games", "rules", "words"),
    [
        # The first player buys Recruits until the crew is whole.
        ("turn_order", 500, RACE | {"start_berrys": 300}, "The first player wins"),
        ("length", 300, NOBODY_WINS, "100.0% of games have no winner after 20 rounds"),
        ("length", 300, {"seconds_per_turn": 60}, "It runs long"),
        ("length", 300, {"spinner.faces": [1], "seconds_per_turn": 1}, "can do nothing"),
        # Only a launch from beside the ship can hit.
        ("styles", 1_400, {"launch.falloff": 0.2, "launch.floor": 0.02}, "The sniper style"),
        ("cards", 3_000, {"rewards.voucher": 100}, "Voucher is too strong"),
        ("money", 300, {"start_berrys": 1000}, "Too much"),
        ("money", 300, {"prices.launcher": 40}, "Too little"),
        ("players", 400, {"seconds_per_turn": 26}, "6 players, games run long"),
        (
            "board",
            15_000,
            {"ending": "collect", "prices.card": 1000},
            "Never seen in these games: buying a card",
        ),
    ],
)
def test_a_planted_problem_is_found(question, games, rules, words):
    result = audited(question, games, rules)
    assert verdicts(result).verdict[question] == "problem"
    assert words in verdicts(result).sentence[question]
    assert result.failed


def test_a_leader_who_runs_away_is_found():
    # The first player's lead is the only thing that tells two players apart.
    rules = RACE | {"players": 2, "start_berrys": 300, "limits.actions": 2}
    rules |= {f"deck.{card}": 0 for card in Deck.model_fields if card != "recruit"}
    assert verdicts(audited("leader", 3_000, rules)).verdict["leader"] in ("watch", "problem")


def test_in_a_pure_race_cards_are_not_worth_buying():
    deck = {f"deck.{card}": int(card == "earthquake") for card in Deck.model_fields}
    result = audited("choices", 5_000, RACE | deck | {"start_berrys": 9})
    assert column(result, "choices", "restriction", "verdict") == {
        "sailing at random": "fine",  # A pawn that heads for the ship loses its turn.
        "never buying cards": "watch",
        "never attacking": "not measured",
        "guessing at random": "not measured",
    }


def test_thinking_pays_in_the_printed_game_at_any_pace():
    skill = verdicts(audited("skill", 300, {"seconds_per_turn": 5})).loc["skill"]
    assert skill.verdict == "fine"
    assert skill.sentence.startswith("Thinking pays")


def test_the_default_rules_have_no_fault_of_turn_order_or_leader():
    result = audited("turn_order,leader", 40_000)
    assert verdicts(result).verdict.tolist() == ["fine", "fine"]
    # Seat 1 wins 26.02% of the reference's games.
    first = verdicts(result).loc["turn_order"]
    assert first.value == pytest.approx(0.0102, abs=3 * (0.26 * 0.74 / 40_000) ** 0.5)
    assert not result.failed


def test_games_that_cannot_end_are_given_up_and_pass_no_question():
    result = audited(None, None, NOBODY_WINS)
    assert result.games < 60_000
    assert "no more were played" in result.caveats[0]
    assert "fine" not in verdicts(result).verdict.tolist()
    assert "a launch" in verdicts(result).sentence["board"]
    assert result.tables["cards"]["value"].isna().all()


def test_many_unfinished_games_pass_no_question(monkeypatch):
    monkeypatch.setattr("vm_sim.commands.audit.questions.EXPERT_DEALS", FEWEST_TO_JUDGE)
    result = audited(None, 2_000, {"limits.rounds": 25})
    assert 0.5 < result.unfinished / result.games < 0.95
    assert "fine" not in verdicts(result).verdict.tolist()
    assert verdicts(result).verdict["length"] == "problem"


@pytest.mark.parametrize("games", [1, 30, 199])
def test_a_small_run_gives_no_verdict(games):
    result = audited(None, games)
    assert set(verdicts(result).verdict) == {"undecided"}
    assert not result.failed


def test_player_counts_that_the_rules_forbid_are_reported():
    rules = {"islands.kuro": 0, "islands.meat": 0, "islands.cards": 2, "seconds_per_turn": 5}
    lax = {"seat_edge": 1, "age_edge": 1, "seat_spread": 1}
    result = audited("players", 6_000, rules, threshold=lax)
    assert column(result, "players", "players", "verdict") == {
        2: "fine",
        3: "fine",
        4: "fine",
        5: "not playable",
        6: "not playable",
    }
    assert verdicts(result).verdict["players"] == "undecided"
    assert "no game for 5 and 6 players" in verdicts(result).sentence["players"]


def test_a_rule_that_is_switched_off_is_no_fault():
    result = audited("board", 2_000, {"wheel.ship": 0, "deck.storm": 0})
    use = column(result, "rule_use", "event", "verdict")
    assert use["the wheel's ship face"] == use["playing Storm"] == "switched off"
    assert verdicts(result).verdict["board"] == "fine"


@pytest.mark.parametrize(
    ("rules", "event"),
    [
        ({"start_launcher": True}, "buying a launcher"),
        ({"ending": "collect"}, "buying a launcher"),
        ({"ending": "collect"}, "buying meat"),
        ({"launch.meat": 0}, "buying meat"),
        ({"wheel.kuro": 0, "islands.kuro": 0}, "winning a fight"),
        ({f"deck.{card}": 0 for card in Deck.model_fields}, "buying a card"),
    ],
)
def test_a_rule_that_other_keys_leave_no_room_for_is_no_fault(rules, event):
    result = audited("board", 1_000, rules)
    assert column(result, "rule_use", "event", "verdict")[event] == "switched off"
    assert verdicts(result).verdict["board"] == "fine"


def test_a_launcher_that_is_spent_is_still_for_sale():
    result = audited("board", 300, {"start_launcher": True, "readings.launcher": "spent"})
    assert column(result, "rule_use", "event", "verdict")["buying a launcher"] == "fine"


def test_the_worst_fault_does_not_hide_another():
    # The reference has the first seat 1.6 points over a fair share, and the youngest 3.3.
    lines = {"seat_edge.watch": 0.005, "age_edge": 0.01}
    result = audited("turn_order", 40_000, {"ending": "collect"}, threshold=lines)
    sentence = verdicts(result).sentence["turn_order"]
    assert sentence.startswith("The youngest player wins") and "The first player wins" in sentence


def test_a_length_that_leaves_out_many_games_says_so():
    result = audited("length", 600, {"limits.rounds": 30, "seconds_per_turn": 60})
    assert "a game that finishes averages" in verdicts(result).sentence["length"]


def test_a_style_is_said_to_win_narrowly_only_if_its_whole_interval_is_narrow():
    rules = {"launch.falloff": 0.2, "launch.floor": 0.02}
    result = audited("styles", 1_400, rules, threshold={"dominance": 0.15})
    verdict = verdicts(result).loc["styles"]
    assert 0 < verdict.low < 0.15 < verdict.high
    assert "beats all the others." in verdict.sentence


def test_more_games_are_not_asked_for_where_there_is_nothing_to_measure():
    rewards = {f"rewards.{name}": 0 for name in ("berrys", "fight", "voucher")}
    lax = {"short_of_berrys": 1}
    result = audited("money", 300, rewards | {"ending": "collect"}, threshold=lax)
    assert "nothing to measure" in verdicts(result).sentence["money"]
