"""Choices in the game's own words."""

from simulator.basics.values import escaped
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
from simulator.game.events import Event
from simulator.game.legal import each_choice
from simulator.game.state import View
from simulator.narration.words import goal_name, seat_name, token_name
from simulator.rules.edition import effects_of
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import Card
from simulator.rules.wording import ENGLISH, effect_text

NO_SUCH_CHOICE = "no choice of this decision"

_PLAIN_ACTIONS = {
    STOP: "stop preparing",
    BUY_CARD: "buy a card",
    BUY_MEAT: "buy meat",
    BUY_LAUNCHER: "buy a launcher",
}


def describe_card(card: int, rules: Rules) -> str:
    """Its text."""
    if card != Card.MIRROR:
        return effect_text(effects_of(rules).cards[card])
    lifts = " Or play it in your turn, to lift your Current." * rules.readings.mirror_lifts_current
    return ENGLISH("piece.mirror") + lifts


def describe_choices(view: View, rules: Rules) -> str:
    """The legal choices of the decision in hand, each as its number and its meaning."""
    meanings = (f"{each} ({describe_choice(view, each, rules)})" for each in each_choice(view))
    return escaped(", ".join(meanings))


def describe_choice(view: View, choice: int, rules: Rules) -> str:
    """What a number means in the decision in hand, whether or not it is legal now."""
    match view.decision:
        case Decision.PREPARE if 0 <= choice < CHOICE_LIMIT:
            return _describe_action(view, choice, rules)
        case Decision.SAIL if choice == SHIP or 0 <= choice < view.island_count:
            return f"sail to {goal_name(choice)}"
        case Decision.GUESS if 0 <= choice < len(view.bag):
            return f"guess {token_name(choice)}"
        case Decision.GIVE_UP if 0 <= choice < len(view.bag):
            if view.loss == Event.TOKENS_GIVEN:
                return f"give {token_name(choice)} to {seat_name(view.rival)}"
            return f"give up {token_name(choice)}"
        case Decision.TAKE if 0 <= choice < len(view.bag):
            return f"take {token_name(choice)} from {seat_name(view.rival)}"
        case Decision.MIRROR if choice in (0, 1):
            verb = "mirror" if choice else "accept"
            return f"{verb} {seat_name(view.rival)}'s {effects_of(rules).cards[view.card].name}"
    return NO_SUCH_CHOICE


def _describe_action(view: View, action: int, rules: Rules) -> str:
    if is_play(action):
        card, seat = card_and_seat(action)
        if card >= len(view.hand) or seat > UNAIMED:
            return NO_SUCH_CHOICE
        name = effects_of(rules).cards[card].name
        return f"play {name}" + f" on {seat_name(seat)}" * (seat != UNAIMED)
    if not is_launch(action):
        return _PLAIN_ACTIONS.get(action, NO_SUCH_CHOICE)
    if token_launched_by(action) >= len(view.bag):
        return NO_SUCH_CHOICE
    if view.rules.ending == Ending.LAUNCH_TOGETHER:
        return "launch the whole crew"
    return f"launch {token_name(token_launched_by(action))}"
