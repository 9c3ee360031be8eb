import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from simulator.basics.errors import InputError
from simulator.engine.one_game import steps_of
from simulator.game.choices import SHIP
from simulator.game.events import Event
from simulator.narration import narrator
from simulator.narration.transcript import transcribe
from simulator.rules.pieces import Card, Crew
from tests.random_rules import legal_rules
from tests.simulator.game.scene import Face, Scene, launch, play

NAMES = ["ann", "bob", "cy", "di", "ed", "flo"]
FAR = {"players": 2, "spinner.faces": [20]}


def tell(scene, choices, names=NAMES, deal=0):
    return transcribe(scene.redeal(deal).game, scene.rules, names, steps_of(scene.stepped, choices))


def at_random(scene, seed=0):
    luck = Random(seed)
    while True:
        yield luck.choice(sorted(scene.choices))


def second_turn(changes, arrange, choices):
    """What is told once seat 1 has sailed to the ship and seat 2 has made these choices."""
    scene = Scene({**FAR, **changes})

    def script():
        scene.moor(1)
        arrange(scene)
        yield SHIP
        yield from choices

    lines = list(tell(scene, script()))
    return [line.strip() for line in lines[lines.index("Turn 2 (round 1): seat 2") + 1 :]]


def test_the_set_up_names_seats_and_ages_and_maps_the_board():
    scene = Scene()
    lines = list(tell(scene, []))
    for seat, age in enumerate(scene.each("age_rank")):
        assert lines[seat + 1].startswith(f"  Seat {seat + 1}: {NAMES[seat]}, age rank {age}")
    top = next(at for at, line in enumerate(lines) if line.split()[:2] == ["-1", "0"])

    def mark(x, y):
        return lines[top + y + 2][3 * x + 8 : 3 * x + 11].strip()

    assert (mark(*scene.ship), mark(6, 6), mark(8, 8), mark(9, 9)) == ("V", "S", "S", ".")
    for island, (x, y) in enumerate(scene.islands):
        assert mark(x, y) == mark(x + 1, y + 1) == str(island + 1)


def test_a_board_too_wide_to_draw_is_listed():
    scene = Scene({"board.size": 64})
    text = " ".join(" ".join(tell(scene, [])).split())
    for island, (x, y) in enumerate(scene.islands):
        assert f" {island + 1} at ({x},{y})" in text


def test_an_attack_and_its_mirror():
    def arrange(scene):
        scene.give(1, cards=[Card.STEAL_CREW], in_hand=[Crew.NAMI])
        scene.give(0, cards=[Card.MIRROR], in_hand=[Crew.NAMI])

    assert second_turn({}, arrange, [play(Card.STEAL_CREW, 0), 1]) == [
        "Seat 2 plays Steal crew on seat 1.",
        "Seat 1 plays Mirror.",
        "Steal crew is turned on seat 2.",
        "Seat 2 loses Nami to seat 1.",
        "Seat 1 already has Nami, so this one goes to the bag.",
        "Seat 2 spins 20.",
    ]


@pytest.mark.parametrize("forfeit", ["loser", "kuro", "random"])
def test_a_fight_tells_the_guess_the_token_and_the_forfeit(forfeit):
    def arrange(scene):
        scene.give(1, in_hand=[Crew.USOPP]).rig_bag(1, Crew.ZORO)
        scene.rig(1, "wheel", (Face.KURO + 0.5) / 7).place_islands([(0, 0), (0, 3), (10, 7)])

    assert second_turn({"readings.forfeit": forfeit}, arrange, [2, Crew.NAMI])[:7] == [
        "Seat 2 spins 20.",
        "Seat 2 lands on island 3, at (10,7).",
        "The wheel shows Kuro.",
        "Seat 2 fights Kuro, played by seat 1.",
        "Seat 2 guesses Nami.",
        "Kuro holds Zoro: the fight is lost.",
        "Seat 2 loses Usopp to seat 1.",
    ]


@pytest.mark.parametrize(("luck", "outcome"), [(0.1, "A hit! Aboard now: Zoro."), (0.9, "A miss.")])
def test_a_launch_tells_its_distance_chance_and_outcome(luck, outcome):
    def arrange(scene):
        scene.give(1, in_hand=[Crew.ZORO], launcher=True, meat=1).rig(1, "launch", luck)

    assert second_turn({}, arrange, [launch(Crew.ZORO)]) == [
        "Seat 2 launches Zoro from 8 cells: 45% chance.",
        outcome,
        "Seat 2 spins 20.",
    ]


def test_the_ship_s_move_is_told_in_the_turn_that_moved_it():
    lines = second_turn({}, lambda scene: scene.rig(1, "wheel", (Face.SHIP + 0.5) / 7), [0])
    assert lines[2:5] == ["The wheel shows the ship.", "The ship moves to (15,-1).", ""]


def test_an_event_without_a_sentence_is_told_by_its_name(monkeypatch):
    monkeypatch.delitem(narrator.SENTENCES, Event.BERRYS_FROM_VOUCHERS)
    lines = second_turn({}, lambda scene: scene.give(1, cards=[Card.VOUCHER]), [play(Card.VOUCHER)])
    assert lines[:2] == ["Seat 2 plays Voucher.", "Seat 2: berrys from vouchers (4)."]


def test_the_last_line_names_the_winner_and_no_choice_is_taken_after_it():
    scene = Scene({**FAR, "ending": "collect"})

    def choices():
        for choice in at_random(scene):
            assert not scene.over
            yield choice

    last = list(tell(scene, choices()))[-1]
    winner = next(seat for seat in range(2) if scene.in_hand(seat) == set(Crew))
    assert last == f"Seat {winner + 1} ({NAMES[winner]}) wins in {scene.view.turn} turns."


def test_an_unfinished_game_says_so_and_lists_holdings_now_and_then():
    lines = list(tell(Scene({**FAR, "limits.rounds": 11}), [SHIP] * 22))
    assert lines[-1] == "Unfinished: nobody has won after 22 turns."
    assert [line for line in lines if line.startswith("Holdings")] == [
        "Holdings after round 5",
        "Holdings after round 10",
        "Holdings at the end",
    ]


def test_every_line_so_far_is_out_when_the_choices_end_or_fail():
    def failing():
        yield SHIP
        raise KeyError

    told = []
    with pytest.raises(KeyError):
        for line in tell(Scene(FAR), failing()):
            told.append(line)
    assert told == list(tell(Scene(FAR), [SHIP]))
    assert told[-2:] == ["Turn 2 (round 1): seat 2", "  Seat 2 spins 20."]


@pytest.mark.parametrize("choice", [-1, 12, 99])
def test_a_choice_that_does_not_fit_the_game_is_an_error(choice):
    with pytest.raises(InputError, match=f"^{choice} .* is not legal now"):
        list(tell(Scene(), [choice]))


def test_names_stay_text_and_within_the_width():
    lines = list(tell(Scene({"players": 3}), [], ["a\x1b[2J\n{b}", "海" * 90, "x" * 200]))
    assert r"a\x1b[2J\n{b}" in lines[1]
    assert all(line.isprintable() and cell_len(line) <= 80 for line in lines)
    assert "".join(lines).count("海") == 90


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(legal_rules(), st.integers(0, 1000))
def test_any_game_is_told_turn_by_turn_within_80_columns_and_unchanged(rules, deal):
    told, silent = Scene(rules), Scene(rules, deal).start()
    lines = list(tell(told, at_random(told), deal=deal))
    choices = at_random(silent)
    while not silent.over:
        silent.choose(next(choices))
    assert [told.counted(event) for event in Event] == [silent.counted(event) for event in Event]
    assert max(map(len, lines)) <= 80
    assert sum(line.startswith("Turn ") for line in lines) == silent.view.turn
    assert sum("A hit!" in line for line in lines) == silent.counted(Event.HITS)
    assert not any(re.search(r"[Ss]eat (\d) (loses|takes) .* seat \1", line) for line in lines)
