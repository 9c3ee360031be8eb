"""Rules 9 to 11, and the reading of paths."""

from itertools import product

import pytest

from simulator.game.board import islands_in_reach, move_towards
from simulator.game.choices import SHIP
from simulator.game.events import Event
from tests.simulator.game.scene import ISLANDS, Face, Scene, arranged, assert_shares, evenly

STRAIGHT = {"readings.path": "straight"}


@pytest.mark.parametrize(
    ("changes", "chances"),
    [({}, evenly(range(1, 7))), ({"spinner.faces": [0, 9, 9, 2]}, {0: 0.25, 9: 0.5, 2: 0.25})],
)
def test_rule_9_the_spinner_s_faces_are_equally_likely(changes, chances):
    scene = Scene(changes).start()
    assert_shares((scene.idle_until(turn).view.spin for turn in range(1, 1501)), chances)


@pytest.mark.parametrize("spin", [3, 6])
def test_rule_9_reaching_an_island_explores_it_and_spare_steps_are_lost(spin):
    scene = arranged(spin=spin).start().explore(Face.BERRYS, 4)
    assert (scene.cell(0), scene.players[0].berrys) == ((10, 10), 4)


def test_rule_9_falling_short_waits_at_sea():
    scene = arranged(spin=2).start().explore(Face.BERRYS, 4)
    assert (scene.cell(0), scene.players[0].berrys, scene.view.active) == ((9, 9), 0, 1)


def test_rule_9_pawns_and_islands_block_no_path():
    scene = arranged(spin=6).give(1, at=(9, 9)).start().explore(Face.BONES, 9)
    assert scene.cell(0) == (13, 13)


def test_rule_9_a_spin_of_nothing_lands_only_a_pawn_already_on_the_island():
    scene = arranged({"spinner.faces": [0, 1]}).give(1, at=(11, 8))
    scene.rig(0, "spinner", 0.25).rig(1, "spinner", 0.25).start()
    scene.explore(Face.BERRYS).explore(Face.BERRYS)
    assert (scene.cell(0), scene.cell(1), scene.each("berrys")) == ((7, 7), (11, 8), [0, 4, 0, 0])


def test_rule_10_an_island_is_occupied_until_its_explorer_sails_again():
    scene = arranged().start().explore(Face.BONES)
    is_open = [0 in scene.idle_until(turn).choices for turn in range(2, 7)]
    assert is_open == [False, False, False, False, True]


def test_rule_10_the_last_island_stays_barred_until_another_is_explored():
    scene = arranged({"players": 2}, spin=20).start().explore(Face.BONES)
    assert 0 not in scene.idle_until(7).choices
    assert scene.explore(Face.BONES, 1).idle_until(9).choices == {*range(12), SHIP} - {1}


@pytest.mark.parametrize(
    ("start", "goal", "current", "end"),
    [
        ((7, 7), 1, False, (4, 7)),
        ((14, 9), 0, False, (11, 8)),
        ((7, 7), 10, False, (10, 6)),
        ((7, 7), 4, True, (9, 8)),
        ((9, 3), 4, True, (9, 6)),
        ((7, 7), SHIP, False, (7, 4)),
        ((8, 1), SHIP, False, (7, 0)),
    ],
)
def test_rule_11_the_pawn_heads_for_the_goal_s_nearest_cell(start, goal, current, end):
    scene = arranged().give(0, at=start, current=current).start()
    assert scene.explore(Face.BONES, goal).cell(0) == end


def test_rule_11_a_pawn_on_an_island_that_was_not_its_goal_is_at_sea():
    scene = arranged().start().explore(Face.BERRYS, 9)
    assert (scene.cell(0), scene.players[0].berrys) == (ISLANDS[4], 0)
    assert 4 in scene.choices


def test_rule_11_a_pawn_may_wait_by_the_ship_even_on_an_island_s_cell():
    scene = arranged(spin=9)
    scene.moor(0)
    scene.start().idle_until(10)
    assert (scene.cell(0), scene.counted(Event.EXPLORATIONS)) == (ISLANDS[6], 0)


@pytest.mark.parametrize(("path", "end", "berrys"), [("free", (4, 7), 4), ("straight", (4, 6), 4)])
def test_reading_path_decides_where_a_pawn_lands(path, end, berrys):
    scene = arranged({"readings.path": path}).give(0, at=(7, 9)).start().explore(Face.BERRYS, 1)
    assert (scene.cell(0), scene.players[0].berrys) == (end, berrys)


@pytest.mark.parametrize(
    ("path", "end", "berrys"), [("free", (10, 10), 4), ("straight", (10, 7), 0)]
)
def test_reading_path_decides_whether_a_pawn_can_turn_a_corner(path, end, berrys):
    scene = arranged({"readings.path": path}, spin=6).give(0, current=True).start()
    scene.explore(Face.BERRYS, 4)
    assert (scene.cell(0), scene.players[0].berrys) == (end, berrys)


def gap_to(cells, x, y, current):
    """(distance, dx, dy) to the nearest of a goal's cells."""
    _, dx, dy = min((abs(cx - x) + abs(cy - y), cx - x, cy - y) for cx, cy in cells)
    return (abs(dx) + abs(dy) if current else max(abs(dx), abs(dy))), dx, dy


def step_by_step(cells, x, y, current, spin):
    _, dx, dy = gap_to(cells, x, y, current)
    for _ in range(spin):
        across, down = (dx > 0) - (dx < 0), (dy > 0) - (dy < 0)
        if current:
            across, down = (across, 0) if abs(dx) >= abs(dy) else (0, down)
        x, y, dx, dy = x + across, y + down, dx - across, dy - down
    return x, y


def best_straight_line(cells, x, y, current, spin):
    clockwise = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
    moves = []
    for steps, (order, (dx, dy)) in product(range(spin + 1), enumerate(clockwise)):
        end = x + steps * dx, y + steps * dy
        if not (current and dx and dy) and min(end) >= 0 and max(end) < 15:
            moves.append((gap_to(cells, *end, current)[0], steps, order, end))
    return min(moves)[-1]


@pytest.mark.parametrize("current", [False, True])
@pytest.mark.parametrize(("changes", "rule"), [({}, step_by_step), (STRAIGHT, best_straight_line)])
def test_rule_11_every_move_matches_the_rule_taken_literally(changes, rule, current):
    scene = arranged(changes)
    goals = {SHIP: [(7, 0)], 0: list(product((10, 11), (7, 8))), 8: list(product((0, 1), (13, 14)))}
    for x, y in product(range(15), repeat=2):
        player = scene.give(0, at=(x, y), current=current).players[0]
        for (goal, cells), spin in product(goals.items(), (0, 1, 2, 5, 8, 16)):
            end = rule(cells, x, y, current, spin)
            assert move_towards(scene.view, player, goal, spin) == (*end, end in cells)
            in_reach = islands_in_reach(scene.view, player, spin) >> goal & 1
            assert goal == SHIP or in_reach == (end in cells)
