"""Rules 1 to 7."""

from collections import Counter
from itertools import combinations, permutations, product

import pytest

from simulator.basics.structs import allocate
from simulator.game.choices import SHIP
from simulator.rules.island_layout import try_layout
from simulator.rules.luck import Stream
from simulator.rules.model import Board
from simulator.rules.pieces import Card, Secret
from tests.simulator.game.scene import Face, Scene, arranged, assert_shares, evenly

BERTHS = [(-1, -1), (7, -1), (15, -1), (15, 7), (15, 15), (7, 15), (-1, 15), (-1, 7)]


def cells_between(first, second):
    """The gap between two squares, each (x, y, side); negative if they overlap."""
    return max(
        max(first[axis] - second[axis] - second[2], second[axis] - first[axis] - first[2])
        for axis in (0, 1)
    )


def test_rule_1_players_start_in_the_middle_with_nothing():
    scene = Scene()
    assert [scene.cell(seat) for seat in range(4)] == [(7, 7)] * 4
    for field in ("berrys", "meat", "launcher", "hand_size", "in_hand", "aboard", "storm"):
        assert scene.each(field) == [0] * 4


def test_rule_1_starting_goods_go_to_every_player():
    scene = Scene({"players": 6, "start_berrys": 7, "start_meat": 2, "start_launcher": True})
    assert scene.each("berrys") == [7] * 6
    assert scene.each("meat") == [2] * 6
    assert scene.each("launcher") == [True] * 6


def test_rule_1_the_start_island_is_no_goal():
    assert arranged().start().choices == {*range(12), SHIP}


@pytest.mark.parametrize("players", range(2, 7))
def test_rule_2_the_bag_holds_one_of_each_token_per_player(players):
    assert Scene({"players": players}).bag == [players] * 3


def test_rule_3_the_first_berth_is_any_of_eight():
    assert_shares((scene.ship for scene in Scene().deals(400)), evenly(BERTHS))


def test_rule_3_the_middle_of_an_even_board_is_half_its_size():
    ships = {scene.ship for scene in Scene({"board.size": 16}).deals(80)}
    assert ships == set(product((-1, 8, 16), repeat=2)) - {(8, 8)}


@pytest.mark.parametrize(
    ("size", "gap", "start_size", "side"),
    [(15, 1, 3, 2), (12, 0, 4, 2), (22, 2, 2, 2), (9, 0, 1, 1), (64, 7, 9, 1), (64, 0, 6, 9)],
)
def test_rule_4_islands_lie_on_the_board_and_keep_the_gap(size, gap, start_size, side):
    board = {"size": size, "gap": gap, "start_size": start_size, "island_size": side}
    corner = size // 2 - start_size // 2
    gaps, lines = set(), set()
    for scene in Scene({f"board.{key}": value for key, value in board.items()}).deals(60):
        squares = [(corner, corner, start_size), *((x, y, side) for x, y in scene.islands)]
        gaps |= {cells_between(*pair) for pair in combinations(squares, 2)}
        lines.update(*scene.islands)
    assert min(gaps) == gap
    assert (min(lines), max(lines)) == (0, size - side)


@pytest.mark.parametrize(
    ("board", "islands"),
    [
        (Board(size=7, gap=1, start_size=1, island_size=2), 2),
        (Board(size=6, gap=0, start_size=2, island_size=2), 7),  # most tries are dead ends
    ],
)
def test_rule_4_each_island_is_uniform_among_the_free_places(board, islands):
    corner = board.size // 2 - board.start_size // 2
    span = range(board.size - board.island_size + 1)
    chances = Counter()

    def lay(laid, free, chance):
        if len(laid) == islands:
            chances[laid[0][:2], "first"] += chance
            chances[laid[-1][:2], "last"] += chance
            return
        for place in free:
            rest = [other for other in free if cells_between(place, other) >= board.gap]
            lay([*laid, place], rest, chance / len(free))

    start = (corner, corner, board.start_size)
    places = [(x, y, board.island_size) for x, y in product(span, span)]
    lay([], [place for place in places if cells_between(place, start) >= board.gap], 1)

    luck, free, xs, ys = allocate(Stream), [0] * board.size, [0] * islands, [0] * islands
    layouts = []
    while len(layouts) < 4000:
        if try_layout(board, islands, luck, free, xs, ys):
            layouts.append({"first": (xs[0], ys[0]), "last": (xs[-1], ys[-1])})
    for which in ("first", "last"):
        scale = chances.total() / 2
        expected = {at: chance / scale for (at, kind), chance in chances.items() if kind == which}
        assert_shares((layout[which] for layout in layouts), expected)


def test_rule_5_islands_hide_the_box_s_secrets_shuffled():
    box = {Secret.BERRYS: 1, Secret.CARDS: 2, Secret.KURO: 3, Secret.MEAT: 4}
    firsts = []
    for scene in Scene({f"islands.{kind.key}": number for kind, number in box.items()}).deals(400):
        assert Counter(scene.secrets) == box
        assert scene.known == [Secret.UNKNOWN] * 10
        firsts.append(scene.secrets[0])
    assert_shares(firsts, {kind: number / 10 for kind, number in box.items()})


def test_rule_6_the_deck_is_four_of_each_card_shuffled():
    tops = []
    for scene in Scene().deals(400):
        assert Counter(scene.deck) == dict.fromkeys(Card, 4)
        tops.append(scene.deck[0])
    assert_shares(tops, evenly(Card))


def test_rule_6_each_deck_key_counts_its_own_card():
    scene = Scene({f"deck.{card.key}": card + 1 for card in Card})
    assert Counter(scene.deck) == {card: card + 1 for card in Card}


def test_rule_7_the_first_seat_starts_and_play_goes_round():
    scene = arranged({"players": 3}).start()
    assert [scene.idle_until(turn).view.active for turn in range(1, 8)] == [0, 1, 2, 0, 1, 2, 0]


def test_rule_7_ages_are_a_random_order():
    ages = (tuple(scene.each("age_rank")) for scene in Scene({"players": 3}).deals(600))
    assert_shares(ages, evenly(permutations((1, 2, 3))))


def test_a_used_state_is_set_up_like_a_new_one():
    def story(scene):
        scene.start().idle_until(9)
        open_table = [scene.each(field) for field in ("x", "y", "berrys", "in_hand", "current")]
        return open_table, scene.islands, scene.known, scene.deck, scene.hand(0), scene.choices

    used = Scene().give(0, at=(0, 0), berrys=9, cards=[Card.STORM], in_hand=[0], current=True)
    used.place_islands([(0, 0)])
    used.start().explore(Face.FRUIT)
    assert story(used.redeal(5)) == story(Scene(deal=5))


def test_two_variants_of_one_deal_share_their_luck():
    def luck(scene):
        spins = [scene.idle_until(turn).view.spin for turn in range(1, 20)]
        return scene.islands, scene.secrets, scene.ship, scene.each("age_rank"), spins

    assert luck(Scene().start()) == luck(Scene({"deck.storm": 9, "prices.card": 1}).start())
