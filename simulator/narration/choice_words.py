"""Choices in the game's own words. Seats and islands count from 1, as at the table."""

from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    CHOICE_LIMIT,
    SHIP,
    STOP,
    UNAIMED,
    Decision,
    card_and_seat,
    is_launch,
    is_play,
    token_launched_by,
)
from simulator.game.legal import each_choice
from simulator.game.state import View
from simulator.rules.model import Ending
from simulator.rules.pieces import CREW_NAMES, Card

NO_SUCH_CHOICE = "no choice of this decision"

_PLAIN_ACTIONS = {
    STOP: "stop preparing",
    BUY_CARD: "buy a card",
    BUY_MEAT: "buy meat",
    BUY_LAUNCHER: "buy a launcher",
}


def seat_name(seat: int) -> str:
    return f"seat {seat + 1}"


def token_name(token: int) -> str:
    return CREW_NAMES[token]


def goal_name(goal: int) -> str:
    return "the ship" if goal == SHIP else f"island {goal + 1}"


def describe_choices(view: View) -> str:
    """The legal choices of the decision in hand, each as its number and its meaning."""
    return ", ".join(f"{choice} ({describe_choice(view, choice)})" for choice in each_choice(view))


def describe_choice(view: View, choice: int) -> str:
    """What a number means in the decision in hand, whether or not it is legal now."""
    match view.decision:
        case Decision.PREPARE if 0 <= choice < CHOICE_LIMIT:
            return _describe_action(view, choice)
        case Decision.SAIL if choice == SHIP or 0 <= choice < view.island_count:
            return f"sail to {goal_name(choice)}"
        case Decision.GUESS if 0 <= choice < len(view.bag):
            return f"guess {token_name(choice)}"
        case Decision.GIVE_UP if 0 <= choice < len(view.bag):
            return f"give up {token_name(choice)}"
        case Decision.TAKE if 0 <= choice < len(view.bag):
            return f"take {token_name(choice)} from {seat_name(view.rival)}"
        case Decision.MIRROR if choice in (0, 1):
            verb = "mirror" if choice else "accept"
            return f"{verb} {seat_name(view.rival)}'s {_card_name(view.card)}"
    return NO_SUCH_CHOICE


def _card_name(card: int) -> str:
    return Card(card).label if card < len(Card) else f"card {card + 1}"


def _describe_action(view: View, action: int) -> str:
    if is_play(action):
        card, seat = card_and_seat(action)
        if card >= len(view.hand) or seat > UNAIMED:
            return NO_SUCH_CHOICE
        return f"play {_card_name(card)}" + f" on {seat_name(seat)}" * (seat != UNAIMED)
    if not is_launch(action):
        return _PLAIN_ACTIONS.get(action, NO_SUCH_CHOICE)
    if token_launched_by(action) >= len(view.bag):
        return NO_SUCH_CHOICE
    if view.rules.ending == Ending.LAUNCH_TOGETHER:
        return "launch the whole crew"
    return f"launch {token_name(token_launched_by(action))}"
