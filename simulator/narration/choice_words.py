"""Choices in the game's own words. Seats and islands count from 1, as at the table."""

from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    CARD_PLAYED_BY,
    FIRST_LAUNCH,
    FIRST_PLAY,
    FIRST_PLAY_OF,
    SHIP,
    STOP,
    Decision,
    is_attack,
)
from simulator.game.state import View
from simulator.native.bits import members
from simulator.rules.model import Ending
from simulator.rules.pieces import CREW_SIZE, Card, Crew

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
    return Crew(token).name.title()


def goal_name(goal: int) -> str:
    return "the ship" if goal == SHIP else f"island {goal + 1}"


def describe_choices(view: View) -> str:
    """The legal choices of the decision in hand, each as its number and its meaning."""
    return ", ".join(
        f"{choice} ({describe_choice(view, choice)})" for choice in members(view.choices, 0)
    )


def describe_choice(view: View, choice: int) -> str:
    """What a number means in the decision in hand, whether or not it is legal now."""
    match view.decision:
        case Decision.PREPARE if 0 <= choice < len(CARD_PLAYED_BY):
            return _describe_action(view, choice)
        case Decision.SAIL if choice == SHIP or 0 <= choice < view.island_count:
            return f"sail to {goal_name(choice)}"
        case Decision.GUESS if 0 <= choice < CREW_SIZE:
            return f"guess {token_name(choice)}"
        case Decision.GIVE_UP if 0 <= choice < CREW_SIZE:
            return f"give up {token_name(choice)}"
        case Decision.TAKE if 0 <= choice < CREW_SIZE:
            return f"take {token_name(choice)} from {seat_name(view.rival)}"
        case Decision.MIRROR if choice in (0, 1):
            verb = "mirror" if choice else "accept"
            return f"{verb} {seat_name(view.rival)}'s {Card(view.card).label}"
    return NO_SUCH_CHOICE


def _describe_action(view: View, action: int) -> str:
    if action >= FIRST_PLAY:
        card = Card(CARD_PLAYED_BY[action])
        if is_attack(card):
            return f"play {card.label} on {seat_name(action - FIRST_PLAY_OF[card])}"
        return f"play {card.label}"
    if action < FIRST_LAUNCH:
        return _PLAIN_ACTIONS[action]
    if view.rules.ending == Ending.LAUNCH_TOGETHER:
        return "launch the whole crew"
    return f"launch {token_name(action - FIRST_LAUNCH)}"
