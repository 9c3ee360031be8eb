"""What a bot can work out from its view. Each helper runs both compiled and as plain Python.

Seats and islands count from 0 here. A helper raises when given one that does not exist.
"""

from collections.abc import Iterable

from simulator.game import board, choices, conditions, launch, legal, prepare
from simulator.game.choices import FIRST_USE, SHIP, UNAIMED, Decision, card_and_seat, is_play
from simulator.game.packed import FIRST_FACE, NO_EFFECT, PackedStep
from simulator.game.state import View
from simulator.native import compiled, exported, memoized, text_key
from simulator.native.bits import has, members
from simulator.rules import luck
from simulator.rules.effects import NOTHING
from simulator.rules.goods import FIRST_COUNTER
from simulator.rules.luck import Stream
from simulator.rules.pieces import CARD_KINDS, MAX_CREW, MAX_PLAYERS, Card

LARGEST_BOUND = 1 << 31
NO_CARD = NO_OPTION = -1
NOTHING_KEY = text_key(NOTHING)


@exported
def can(view: View, choice: int) -> bool:
    """Whether a choice is legal in the decision in hand."""
    return legal.is_legal(view, choice)


@compiled
def legal_choices(view: View) -> Iterable[int]:
    """Each legal choice of the decision in hand, lowest first."""
    return legal.each_choice(view)


@memoized
def launch_action(token: int) -> int:
    """The action that launches a token; under launch-together, the whole crew."""
    if not 0 <= token < MAX_CREW:
        raise IndexError("there is no such crew token")
    return choices.launch_of(token)


@memoized
def play_action(card: int) -> int:
    """The action that plays a card whose player chooses no target."""
    if not 0 <= card < FIRST_FACE:
        raise ValueError("play_action takes a card")
    if choices.is_printed_attack(card):
        raise ValueError(
            "this card is printed with a target, so use attack_action. "
            "If an edition changes that, find its action among legal_choices"
        )
    return choices.play_of(card, UNAIMED)


@memoized
def attack_action(card: int, seat: int) -> int:
    """The action that plays an attack on a seat."""
    if not (0 <= card < FIRST_FACE and 0 <= seat < MAX_PLAYERS):
        raise ValueError("attack_action takes a card and a seat")
    if card < CARD_KINDS and not choices.is_printed_attack(card):
        raise ValueError(
            "this card is printed with no target, so use play_action. "
            "If an edition changes that, find its action among legal_choices"
        )
    return choices.play_of(card, seat)


@memoized
def card_played_by(action: int) -> int:
    """The card that an action plays, or NO_CARD."""
    return card_and_seat(action)[0] if is_play(action) and action < FIRST_USE else NO_CARD


@compiled
def all_cards(view: View) -> Iterable[int]:
    """Each kind of card: those of `Card`, then the edition's own."""
    return range(len(view.hand))


@compiled
def all_tokens(view: View) -> Iterable[int]:
    """Each kind of crew token in the game."""
    return range(len(view.bag))


@compiled
def find_card(view: View, card_id: str) -> int:
    """The card with this ID, such as "tribute", or NO_CARD if these rules have none."""
    key = text_key(card_id)
    for card in all_cards(view):
        if view.packed.effects[card].id_key == key:
            return card
    return NO_CARD


@compiled
def card_steps(view: View, card: int) -> Iterable[PackedStep]:
    """What a card or an action does, in order. A step has `who`, `verb`, `thing` and `amount`."""
    if not (
        0 <= card < len(view.hand) or (0 <= card < FIRST_FACE and has(view.packed.actions, card))
    ):
        raise IndexError("there is no such card")
    return view.packed.effects[card].steps


@compiled
def find_action(view: View, action_id: str) -> int:
    """The edition's action with this ID, or NO_CARD. Use it as you would a card."""
    for action in members(view.packed.actions, 0):
        if view.packed.effects[action].id_key == text_key(action_id):
            return action
    return NO_CARD


@compiled
def find_option(view: View, option_id: str) -> int:
    """In `choose`: the choice that takes this option, or "nothing". NO_OPTION if not on offer."""
    for place in members(view.choices if view.decision == Decision.CHOOSE else 0, 0):
        option = view.offer.options[place]
        key = NOTHING_KEY if option == NO_EFFECT else view.packed.effects[option].id_key
        if key == text_key(option_id):
            return place
    return NO_OPTION


@compiled
def option_steps(view: View, choice: int) -> Iterable[PackedStep]:
    """In `choose`: what a legal choice does, as `card_steps` gives it."""
    if view.decision != Decision.CHOOSE or not legal.is_legal(view, choice):
        raise IndexError("there is no such option on offer")
    option = view.offer.options[choice]
    return view.packed.effects[Card.MIRROR if option == NO_EFFECT else option].steps  # It has none.


@compiled
def counter_of(view: View, seat: int, counter_id: str) -> int:
    """How many a seat has of a counter, such as "pearls". 0 if these rules have no such counter."""
    for thing in range(FIRST_COUNTER, FIRST_COUNTER + view.packed.counter_count):
        if view.packed.goods[thing].id_key == text_key(counter_id):
            return view.players[seat].goods[thing]
    return 0


@compiled
def has_role(view: View, seat: int, role_id: str) -> bool:
    """Whether a seat was dealt the role with this ID."""
    roles, role = view.packed.roles, view.players[seat].role
    return len(roles) > 0 and roles[role].id_key == text_key(role_id)


@exported
def spendable(view: View) -> int:
    """The Berrys that the player whose turn it is can still spend in it."""
    return prepare.spendable(view)


@compiled
def opponents(view: View) -> Iterable[int]:
    """The other seats, clockwise from yours."""
    return members((1 << len(view.players)) - 1 ^ 1 << view.seat, view.seat)


@exported
def holds(view: View, seat: int, token: int) -> bool:
    """Whether a seat has this token in hand."""
    _check_token(view, token)
    return has(view.players[seat].in_hand, token)


@exported
def has_obtained(view: View, seat: int, token: int) -> bool:
    """Whether a seat has this token in hand or aboard."""
    _check_token(view, token)
    return has(conditions.obtained(view.players[seat]), token)


@exported
def is_ready(view: View, seat: int) -> bool:
    """Whether a seat holds what the ending launches."""
    return launch.is_ready(view, view.players[seat])


@exported
def progress_of(view: View, seat: int) -> int:
    """How near a seat is to winning, by the rules' `progress`."""
    return conditions.progress(view, seat)


@compiled
def open_islands(view: View) -> Iterable[int]:
    """The islands that you may sail to, lowest first."""
    return members(_open_to_me(view), 0)


@exported
def _open_to_me(view: View) -> int:
    return board.islands_open_to(view, view.me)


@exported
def distance(view: View, goal: int) -> int:
    """The steps from your pawn to an island, or to SHIP."""
    if 0 <= goal < view.island_count:
        return view.me.distances[goal]
    _check_goal(view, goal)
    return board.steps_to_goal(view, goal, view.me.x, view.me.y, view.me.current)


@exported
def in_reach(view: View, island: int) -> bool:
    """While sailing: whether this spin lands you on the island, and it is open."""
    near = distance(view, island) <= view.spin
    return near and has(board.islands_in_reach(view, view.me, view.spin), island)


@exported
def ship_distance(view: View, goal: int) -> int:
    """The cells to the ship from where you would land on an island, or by SHIP."""
    _check_goal(view, goal)
    x, y = board.goal_cell(view, goal, view.me.x, view.me.y)
    return board.cells_from_ship(view, x, y)


@exported
def hit_chance(view: View) -> float:
    """The chance of a hit from where your pawn stands."""
    return launch.hit_chance_of(view, view.me, board.cells_from_ship(view, view.me.x, view.me.y))


@exported
def hit_chance_from(view: View, goal: int) -> float:
    """The chance of a hit from where you would land on an island, or by SHIP."""
    return launch.hit_chance_of(view, view.me, ship_distance(view, goal))


@compiled
def random_choice(stream: Stream, view: View) -> int:
    """Any legal choice, all equally likely. Pass `self.luck`."""
    return legal.any_choice(stream, view)


@compiled
def random_below(stream: Stream, bound: int) -> int:
    """A whole number from 0 to `bound` - 1. Pass `self.luck`."""
    if not 0 < bound < LARGEST_BOUND or bound != int(bound):
        raise ValueError("random_below takes a whole bound from 1 to 2**31 - 1")
    return luck.below(stream, int(bound))


@compiled
def random_fraction(stream: Stream) -> float:
    """A number from 0 up to, but never, 1. Pass `self.luck`."""
    return luck.fraction(stream)


@compiled
def _check_token(view: View, token: int) -> None:
    if not 0 <= token < len(view.bag):
        raise IndexError("there is no such crew token")


@compiled
def _check_goal(view: View, goal: int) -> None:
    if not 0 <= goal < view.island_count and goal != SHIP:
        raise IndexError("there is no such island")
