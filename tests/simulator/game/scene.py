"""Games arranged for tests. Only this module reaches past the open table into the state."""

from collections import Counter
from functools import cache
from itertools import count
from math import sqrt

from simulator.basics.enums import GameEnum
from simulator.basics.structs import allocate
from simulator.engine.one_game import OneGame
from simulator.game import holdings
from simulator.game.board import measure, moor
from simulator.game.choices import (
    SHIP,
    STOP,
    UNAIMED,
    Decision,
    launch_of,
    play_of,
)
from simulator.game.events import event_keys
from simulator.game.explore import draw_next_face, draw_next_spin
from simulator.native.bits import members
from simulator.rules.building import change_rules
from simulator.rules.edition import effects_of
from simulator.rules.luck import Stream, derive, fraction
from simulator.rules.model import Rules

SEED = 1

# Top-left cells of an arranged board. From (7,7), the first six islands are 3 cells away.
ISLANDS = [
    (10, 7), (3, 6), (7, 3), (6, 10), (10, 10), (3, 3),
    (0, 0), (13, 0), (0, 13), (13, 13), (13, 5), (10, 3),
]  # fmt: skip


class Face(GameEnum):
    """A face of the exploration wheel."""

    BERRYS = 0
    BONES = 1
    CARDS = 2
    FLAG = 3
    FRUIT = 4
    SHIP = 5
    KURO = 6


def play(card, target=None):
    return play_of(card, UNAIMED if target is None else target)


def launch(token):
    return launch_of(token)


def crew(tokens):
    return set(members(tokens, 0))


def as_bits(numbers):
    return sum(1 << number for number in set(numbers))


def assert_shares(outcomes, chances):
    """Each outcome comes up as often as its chance says, within 4.5 standard errors."""
    seen = Counter(outcomes)
    total = seen.total()
    assert set(seen) <= set(chances)
    for outcome, chance in chances.items():
        assert abs(seen[outcome] / total - chance) <= 4.5 * sqrt(chance * (1 - chance) / total)


def evenly(outcomes):
    outcomes = list(outcomes)
    return dict.fromkeys(outcomes, 1 / len(outcomes))


@cache
def _state_that_draws(wanted):
    stream = allocate(Stream)
    for state in count():
        stream.state = state
        if abs(fraction(stream) - wanted) < 0.001:
            return state
    raise AssertionError


class Scene:
    """One game, set up but not started. Seats and islands count from 0, as in the engine."""

    def __init__(self, rules=None, deal=0):
        self.rules = rules if isinstance(rules, Rules) else change_rules(Rules(), rules or {})
        self.effects = effects_of(self.rules)
        self.stepped = OneGame(self.rules)
        self.game = self.stepped.state
        self.view = self.game.table
        self.players = self.view.players
        self.redeal(deal)

    def redeal(self, deal):
        self.stepped.deal(derive(SEED, deal))
        return self

    def deals(self, number):
        return (self.redeal(deal) for deal in range(number))

    @property
    def cards(self):
        return range(len(self.effects.cards))

    def card(self, card):
        """A card's number, given that or its ID."""
        return (
            [each.id for each in self.effects.cards].index(card) if isinstance(card, str) else card
        )

    # Arranging

    def give(self, seat, *, cards=(), in_hand=(), aboard=(), at=None, **fields):
        """Tokens come out of the bag; cards come from nowhere."""
        player = self.players[seat]
        for name, value in fields.items():
            assert hasattr(player, name)
            setattr(player, name, value)
        for card in cards:
            holdings.add_card(self.game, seat, self.card(card))
        for token in (*in_hand, *aboard):
            self.view.bag[token] -= 1
        tokens = player.in_hand | as_bits(in_hand), player.aboard | as_bits(aboard)
        holdings.set_crew(self.game, seat, *tokens)
        holdings.refresh_seat(self.game, seat)
        holdings.move_pawn(self.view, player, *(at or self.cell(seat)))
        return self

    def place_islands(self, corners):
        for island, (x, y) in enumerate(corners):
            self.view.island_x[island], self.view.island_y[island] = x, y
        for player in self.players:
            measure(self.view, player)

    def moor(self, berth):
        moor(self.view, berth)

    def stack_deck(self, *cards):
        """Replace the deck; the first card is on top."""
        for place, card in enumerate(cards):
            self.game.deck[place] = self.card(card)
        self.game.deck_top, self.view.deck_size = 0, len(cards)
        return self

    def hide(self, island, secret):
        self.game.secrets[island] = secret
        return self

    def handicap(self, seat, *, forbidden=(), blank_cards=()):
        private = self.game.profiles[seat]
        private.forbidden, private.blank_cards = as_bits(forbidden), as_bits(blank_cards)
        return self

    def rig(self, seat, luck, draw):
        """Make a seat's next "spinner", "wheel", "bag" or "launch" draw this fraction of 1."""
        getattr(self.game.seats[seat], luck).state = _state_that_draws(draw)
        if draw_ahead := {"spinner": draw_next_spin, "wheel": draw_next_face}.get(luck):
            draw_ahead(self.game.table, self.game.seats[seat])
        return self

    def rig_bag(self, seat, token):
        bag = list(self.view.bag)
        assert bag[token] > 0
        return self.rig(seat, "bag", (sum(bag[:token]) + bag[token] / 2) / sum(bag))

    # Playing

    def start(self):
        self.stepped.start()
        return self

    def choose(self, *choices):
        for choice in choices:
            self.stepped.play(int(choice))
        return self

    def sail(self, goal):
        if self.view.decision == Decision.PREPARE:
            self.choose(STOP)
        assert self.view.decision == Decision.SAIL
        return self.choose(goal)

    def explore(self, face, island=0):
        """Sail to an island, where an evenly weighted wheel shows this face."""
        return self.rig(self.view.active, "wheel", (face + 0.5) / len(self.effects.faces)).sail(
            island
        )

    def idle_until(self, turn):
        """Everybody heads for the ship and does nothing else, until this turn has begun."""
        while self.view.turn < turn and not self.over:
            self.choose(STOP if self.view.decision == Decision.PREPARE else SHIP)
        return self

    # Looking

    @property
    def over(self):
        return self.stepped.over

    @property
    def winner(self):
        return self.stepped.winner

    @property
    def asked(self):
        return self.view.seat, Decision(self.view.decision)

    @property
    def choices(self):
        return set(self.stepped.choices)

    @property
    def actions(self):
        """The actions on offer, STOP aside."""
        return self.choices - {STOP} if self.view.decision == Decision.PREPARE else set()

    @property
    def deck(self):
        ring, top = self.game.deck, self.game.deck_top
        return [ring[(top + place) % len(ring)] for place in range(self.view.deck_size)]

    @property
    def secrets(self):
        return self._by_island(self.game.secrets)

    @property
    def known(self):
        return self._by_island(self.view.known)

    @property
    def islands(self):
        xs, ys = self._by_island(self.view.island_x), self._by_island(self.view.island_y)
        return list(zip(xs, ys, strict=True))

    def distances(self, seat):
        return self._by_island(self.players[seat].distances)

    def _by_island(self, row):
        return [row[island] for island in range(self.view.island_count)]

    @property
    def ship(self):
        return self.view.ship_x, self.view.ship_y

    @property
    def bag(self):
        return list(self.view.bag)

    def each(self, field):
        return [getattr(player, field) for player in self.players]

    def cell(self, seat):
        return self.players[seat].x, self.players[seat].y

    def in_hand(self, seat):
        return crew(self.players[seat].in_hand)

    def aboard(self, seat):
        return crew(self.players[seat].aboard)

    def hand(self, seat):
        hand = self.game.seats[seat].hand
        return [card for card, copies in enumerate(hand) for _ in range(copies)]

    def counted(self, event):
        """An Event, or any counter by its name."""
        return self.game.counts[event_keys(self.rules).index(getattr(event, "key", event))]

    def counted_cards(self, seat, fate):
        return Counter({card: self.game.card_counts[card][seat][fate] for card in self.cards})

    def check_private_caches(self):
        for seat in range(len(self.players)):
            assert self.game.seats[seat].held == as_bits(self.hand(seat))


def arranged(changes=None, spin=3):
    """A scene with the islands of ISLANDS, the ship at (7,-1), seat 0 youngest and a fixed spin."""
    scene = Scene({"spinner.faces": [spin], **(changes or {})})
    scene.place_islands(ISLANDS)
    scene.moor(1)
    for seat, player in enumerate(scene.players):
        player.age_rank = seat + 1
    return scene
