import json
import re
from itertools import product

import optuna
import pytest

import vm_sim
from simulator.rules.building import load_rules
from tests.vm_sim.changed_rules import BASELINE, NOBODY_WINS, rows, said
from vm_sim.commands.audit.questions import Evidence
from vm_sim.commands.tune.search_space import search_space
from vm_sim.pipeline.parsing import parse_settings

LEVELS = ["child", "allrounder", "expert"]


def head_start(who, amount=0):
    gift = {"when": "game start", "if": f"{who} == 1", "do": "you gain {amount} berrys"}
    return {"house": {"gift": gift | {"amount": amount}}}


def moves(result):
    return dict(zip(result.tables["moves"]["key"], result.tables["moves"]["tuned"], strict=True))


@pytest.fixture(scope="module")
def evidence():
    """All that the checks of `shortlisted` put to the audit's questions."""
    return []


@pytest.fixture(scope="module")
def shortlisted(tmp_path_factory, evidence):
    def kept(*args):
        evidence.append(Evidence(*args))
        return evidence[-1]

    vary = ["prices.meat", "start_meat", "launch.chance"]
    out = tmp_path_factory.mktemp("tune")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vm_sim.commands.tune.checks.Evidence", kept)
        return vm_sim.tune("turns=100..120", vary=vary, games=500, out=out, **BASELINE)


def test_each_pick_meets_the_target_in_another_way_and_another_seed_confirms_it(shortlisted):
    assert rows(shortlisted, "targets", "metric").met.to_dict() == {
        "turns": True,
        "unfinished": True,
    }
    picks = shortlisted.tables["shortlist"].groupby("pick")
    assert len({frozenset(pick.key) for _, pick in picks}) == len(picks) == 3
    for number, pick in picks:
        file = shortlisted.out / f"pick-{number}.toml"
        assert load_rules(file) == load_rules(None, parse_settings(pick.key + "=" + pick.tuned))
        again = vm_sim.simulate(rules=file, games=5_000, **BASELINE | {"seed": 2})
        length = rows(again, "length", "unit").loc["turns"]
        assert 100 < length.low < length.high < 120
    first, best = (shortlisted.out / name for name in ("pick-1.toml", "best.toml"))
    assert first.read_bytes() == best.read_bytes()
    assert "duller" not in said(shortlisted)


def test_each_pick_says_what_else_it_changes_at_each_level(shortlisted):
    effects = rows(shortlisted, "effects", "metric", "bot", "pick")
    assert set(effects.loc["minutes"].index) == set(product(["baseline", *LEVELS], [1, 2, 3]))
    # Whichever of these keys shortens the game does so by making launches easier to come by.
    assert (effects.loc["turns", "child"].high < 0).all()
    gear = effects.loc["short_of_gear", "baseline"]
    assert (gear.high < 0).all() and "yes" in set(gear.matters)
    assert "short_of_gear from 4" in said(shortlisted)


def test_checks_that_may_look_twice_at_experts_split_the_chance_of_error(shortlisted, evidence):
    """The second look is at all 500 deals, so the first cannot have the whole 5%."""
    followed = [arm for each in evidence for arm in each.record.arms.values() if arm.arm.followed]
    assert (400, 0.5) in {(arm.deals, arm.error_share) for arm in followed}
    assert {arm.error_share for arm in followed} == {0.5}


def test_resuming_on_another_optuna_says_so(shortlisted, monkeypatch):
    stored = json.loads((shortlisted.out / "run.json").read_text())["settings"]["steered_by"]
    assert stored == f"optuna {optuna.__version__}"
    monkeypatch.setattr("importlib.metadata.version", lambda _: "99.0")
    with pytest.warns(vm_sim.VmSimWarning, match=f"began with {stored}. With optuna 99.0"):
        vm_sim.tune(out=shortlisted.out, resume=True, charts=False)


def test_only_fresh_games_are_reported():
    result = vm_sim.tune({"turns": (100, 160)}, games=400, **BASELINE)
    same_seed = rows(vm_sim.simulate(games=4_000, **BASELINE), "length", "unit")["mean"]["turns"]
    reported = rows(result, "targets", "metric").value["turns"]
    assert reported != same_seed
    assert reported == pytest.approx(same_seed, abs=4 * 41.27 * (2 / 4_000) ** 0.5)
    assert moves(result) == {}
    assert result.findings[0] == "The rules in force already meet every target."


def test_it_prefers_a_small_change_and_tells_its_problem_if_there_is_no_other():
    """Two players take 75 turns, whatever else is set."""
    vary = {"players": None, "deck.earthquake": None, "wheel.ship": (0.5, 2)}
    result = vm_sim.tune("turns=65..85", vary=vary, games=300, **BASELINE)
    assert moves(result) == {"players": "2"}
    assert result.findings[0].endswith("but fails a check.")
    worsened = result.tables["worsened"].query("question == 'money' and bot == 'baseline'")
    assert list(worsened.after) == ["problem"]
    assert "cannot afford the launcher or the meat" in result.findings[1]


def test_an_impossible_target_shows_the_nearest_rules(tmp_path):
    result = vm_sim.tune("turns=1..5", vary="prices.meat", games=300, out=tmp_path, **BASELINE)
    assert not rows(result, "targets", "metric").met["turns"]
    assert moves(result) == {"prices.meat": "1"}
    assert result.findings[0].startswith("No rules were found that meet the targets")
    assert "Not met: turns" in (tmp_path / "best.toml").read_text("utf-8")


def test_by_default_it_moves_goods_and_an_editions_numbers_as_far_as_a_box_could_hold():
    cards = {"loot": {"do": "you gain {many} cards", "many": 3}}
    rules = load_rules(head_start("seat") | {"cards": cards})
    ranges = {each.key: each.values for each in search_space(None, rules)}
    assert {key.partition(".")[0] for key in ranges if not key.startswith("start_")} == {
        *("prices", "rewards", "house", "cards")
    }
    ends = {key: (values[0], values[-1]) for key, values in ranges.items()}
    assert ends["rewards.cards"] == ends["cards.loot.many"] == (1, 4)
    assert (ends["start_meat"], ends["start_berrys"]) == ((0, 3), (0, 5))
    assert (ends["prices.card"], ends["house.gift.amount"]) == ((2, 6), (0, 40))


def test_it_does_not_buy_a_target_with_an_edge_for_one_seat_unless_allowed():
    options = {"vary": "house.gift.amount=0,40", "rules": head_start("seat"), "games": 300}
    result = vm_sim.tune("turns=50..120", **options, **BASELINE)
    assert not moves(result) and not rows(result, "targets", "metric").met["turns"]
    assert "Passed over: 1 candidate on target" in said(result)
    allowed = vm_sim.tune("turns=50..120", allow="turn_order,players", **options, **BASELINE)
    assert moves(allowed) == {"house.gift.amount": "40"}
    assert rows(allowed, "effects", "bot", "metric").low["baseline", "first_seat_edge"] > 0.2


def test_a_pick_that_gives_the_audit_a_problem_is_dropped_and_the_search_goes_on():
    """One key is the smaller change, but a Voucher that pays 30 Berrys decides the game."""
    vary = ["rewards.voucher=4,30", "start_berrys=0,40"]
    result = vm_sim.tune("turns=10..115", vary=vary, games=400, **BASELINE)
    assert result.tables["dropped"].changes[0] == "rewards.voucher=30"
    assert "new problem" in result.tables["dropped"].why[0]
    assert moves(result) == {"start_berrys": "40"}


def test_cards_that_pay_for_each_other_are_dropped(tmp_path, monkeypatch):
    """At 1 Berry a card pays for the next, and an expert goes on buying."""
    monkeypatch.setenv("VM_SIM_EXPERT_EFFORT", "0.3")  # With less, it does not find the trick.
    options = {"vary": "prices.card=1,3", "set": "start_meat=2", "games": 200, "out": tmp_path}
    result = vm_sim.tune("turns=10..70", **options, **BASELINE)
    ((changes, check, why),) = result.tables["dropped"].itertuples(index=False)
    assert (changes, check) == ("prices.card=1", "exploits")
    assert why.startswith("Experts stretch the game")


def test_a_pick_that_an_expert_stretches_is_dropped(tmp_path):
    """Starting meat brings an offer that takes a minute. Experts take it, and baseline does not."""
    slow = {
        "house.offer": {
            "when": "turn end",
            "if": "{start_meat}",
            "do": "you choose nothing or dig",
        },
        "options.dig.do": ["you roll 2", "you gain 1 berry"],
        "clock.roll": 60,
    }
    options = {"vary": "start_meat=0,3", "rules": slow, "games": 200, "out": tmp_path}
    result = vm_sim.tune("turns=10..120", **options, **BASELINE)
    ((changes, check, why),) = result.tables["dropped"].itertuples(index=False)
    assert (changes, check) == ("start_meat=3", "exploits")
    assert why.startswith("Experts stretch the game")
    usual, experts = map(float, re.findall(r"\d+\.\d", why))
    assert experts > 1.25 * usual
    assert load_rules(tmp_path / "best.toml") == load_rules(slow)
    assert not rows(result, "targets", "metric").met["turns"]


def test_a_pick_that_is_shorter_but_duller_is_called_so(tmp_path):
    """Starting meat shortens the game, and brings two steps of counting to every turn."""
    steps = ["you gain 1 berry", "you lose 1 berry"]
    toll = {"when": "turn end", "if": "{start_meat}", "do": steps}
    options = {"vary": "start_meat=0,3", "rules": {"house.toll": toll}, "games": 200}
    result = vm_sim.tune("turns=10..120", out=tmp_path, **options, **BASELINE)
    assert moves(result) == {"start_meat": "3"}
    assert result.findings[0] == "Changing 1 rule meets every target, but makes a duller game."
    assert "Shorter but duller: there is more to count in a turn." in result.findings[1]
    assert "but makes a duller" in (tmp_path / "best.toml").read_text("utf-8")


def test_for_players_holds_the_target_at_each_count():
    """Two players take 75 turns and three take 104, so only the three need the cheaper meat."""
    options = {"vary": "prices.meat", "players": 2, "games": 400}
    result = vm_sim.tune("turns=50..95", for_players="2..3", **options, **BASELINE)
    turns = rows(result, "targets", "metric", "players").loc["turns"]
    assert turns.met.to_dict() == {2: True, 3: True}
    assert turns.before.tolist() == pytest.approx([74.82, 104.40], abs=4 * 34 / 4_000**0.5)
    assert int(moves(result)["prices.meat"]) < 4


def test_it_finds_the_handicap_that_gives_a_clumsy_child_a_fair_share():
    table = {"bots": ["child", *["allrounder"] * 3], "ages": [6, 35, 36, 37]}
    table |= {"dexterity": [0.7, 1, 1, 1], "rules": head_start("age_rank"), "charts": False}
    vary = "house.gift.amount=0..40:10"
    result = vm_sim.tune("youngest_edge=-4%..4%", vary=vary, games=500, seed=1, **table)
    assert rows(result, "targets", "metric").met.all()
    again = vm_sim.simulate(set=moves(result), games=4_000, seed=2, **table)
    assert rows(again, "bots", "bot").win_rate["child"] == pytest.approx(0.25, abs=0.04)


def test_without_games_it_stops_once_the_targets_are_settled():
    result = vm_sim.tune("dry_turns=40%..60%", allow="turn_order", **BASELINE)
    dry = rows(result, "targets", "metric").loc["dry_turns"]
    assert dry.met and dry.value == pytest.approx(0.482, abs=0.005)
    assert result.games < 40_000 and "Each run stopped" in said(result)


def test_it_does_not_buy_a_target_with_unfinished_games():
    """Only games that never end have so many fights."""
    options = {"vary": "launch.per_turn=0..2", "set": "limits.rounds=150", "games": 300}
    result = vm_sim.tune("fights=50..200", **options, **BASELINE)
    assert rows(result, "targets", "metric").met.to_dict() == {"fights": False, "unfinished": True}


def test_a_length_of_few_finished_games_is_not_met():
    options = {"vary": "start_meat=0..1", "set": "limits.rounds=20", "games": 300}
    result = vm_sim.tune("turns=50..80", **options, **BASELINE)
    turns = rows(result, "targets", "metric").loc["turns"]
    assert 50 < turns.low < turns.high < 80
    assert not turns.met


@pytest.mark.versions
def test_rules_that_nobody_wins_get_few_games():
    result = vm_sim.tune("turns=50..80", vary="prices.card", set=NOBODY_WINS, **BASELINE)
    assert not result.tables["targets"]["met"].any()
    candidates, games = re.search(r"(\d+) candidates, in ([\d,]+) games", said(result)).groups()
    assert int(games.replace(",", "")) == 200 * int(candidates)
    assert result.games == 8_000


def test_met_needs_the_whole_interval():
    result = vm_sim.tune("turns=133..134.5", vary="deck.earthquake=4,250", games=100, **BASELINE)
    turns = rows(result, "targets", "metric").loc["turns"]
    assert turns.high - turns.low > 1.5
    assert not turns.met
