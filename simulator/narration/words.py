"""The names of seats, places, things and choices. Seats and islands count from 1."""

from textwrap import wrap

from simulator.basics.values import escaped
from simulator.game import choices
from simulator.game.choices import CHOICE_LIMIT, FIRST_ACTION, SHIP, STOP, UNAIMED, Decision
from simulator.game.events import Event
from simulator.game.legal import each_choice, is_legal
from simulator.game.packed import numbered_effects
from simulator.game.state import Player, View
from simulator.native.bits import members
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import SECRETS
from simulator.rules.effects import NOTHING
from simulator.rules.goods import GOODS, Kind, Thing
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CREW_NAMES, MAX_OFFERED
from simulator.rules.wording import ENGLISH
from simulator.rules.wording.effect_texts import effect_text

COLUMNS = 80
listed = ENGLISH.listed


def seat_name(seat: int) -> str:
    return f"seat {seat + 1}"


def goal_name(goal: int) -> str:
    return "the ship" if goal == SHIP else f"island {goal + 1}"


def secret_name(secret: int, rules: Rules) -> str:
    """As it follows "The island hides"."""
    effect = effects_of(rules).numbered_secrets[secret]
    is_printed = not effect.designed and effect.name == SECRETS.usual_name(effect.id)
    return effect.id if is_printed and effect.id in ("cards", "meat") else effect.name


def cell_name(x: int, y: int) -> str:
    return f"({x},{y})"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def amount_of(number: int, thing: int) -> str:
    return f"{number} {GOODS[thing].noun(number)}"


def crew_names(tokens: int) -> str:
    return listed(CREW_NAMES[token] for token in members(tokens, 0))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def percent(chance: float) -> str:
    return f"{chance * 100:.4g}%"


def goods_of(player: Player) -> str:
    goods = f"{amount_of(player.berrys, Thing.BERRYS)}, {amount_of(player.meat, Thing.MEAT)}"
    return f"{goods}, a launcher" if player.launcher else goods


def holdings_of(player: Player, rules: Rules) -> list[str]:
    """All that a player has on the table."""
    effects = effects_of(rules)
    parts = [
        (goods_of(player), True),
        (f"{crew_names(player.in_hand)} in hand", player.in_hand),
        (f"{crew_names(player.aboard)} aboard", player.aboard),
        ("a Storm waiting", player.storm),
        ("under a Current", player.current),
        (amount_of(player.aim, Thing.AIM), player.aim),
        (amount_of(player.wind, Thing.WIND), player.wind),
    ]
    for thing, good in effects.goods.items():
        number, shared = player.goods[thing], " (shared)" if good.kind == Kind.SHARED else ""
        parts.append((f"{number} {good.noun(number)}{shared}", number))
    if effects.roles:
        parts.append((f"role: {effects.roles[player.role].name}", True))
    return [part for part, holds in parts if holds]


def fitted(line: str, indent: int = 4) -> list[str]:
    """The line as a terminal of 80 columns may safely show it."""
    line = escaped(line)
    # A character outside ASCII, in a user's name for something, may be two columns wide.
    width = max(COLUMNS - sum(not letter.isascii() for letter in line), COLUMNS // 2)
    return [line] if len(line) <= width else wrap(line, width, subsequent_indent=" " * indent)


NO_SUCH_CHOICE = "no choice of this decision"

_PLAIN_ACTIONS = {
    STOP: "stop preparing",
    choices.BUY_CARD: "buy a card",
    choices.BUY_MEAT: "buy meat",
    choices.BUY_LAUNCHER: "buy a launcher",
}


def describe_card(card: int, rules: Rules) -> str:
    """Its text, or that of any other effect by its number."""
    effect = numbered_effects(effects_of(rules))[card]
    if effect.is_mirror and not effect.text and rules.readings.mirror_lifts_current:
        return f"{effect_text(effect)} Or play it in your turn, to lift your Current."
    return effect_text(effect)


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
            return f"guess {CREW_NAMES[choice]}"
        case Decision.GIVE_UP if 0 <= choice < len(view.bag):
            if view.loss == Event.TOKENS_GIVEN:
                return f"give {CREW_NAMES[choice]} to {seat_name(view.rival)}"
            return f"give up {CREW_NAMES[choice]}"
        case Decision.TAKE if 0 <= choice < len(view.bag):
            return f"take {CREW_NAMES[choice]} from {seat_name(view.rival)}"
        case Decision.MIRROR if choice in (0, 1):
            verb = "mirror" if choice else "accept"
            attack = numbered_effects(effects_of(rules))[view.card]
            return f"{verb} {seat_name(view.rival)}'s {attack.name}"
        case Decision.CHOOSE if 0 <= choice < MAX_OFFERED and is_legal(view, choice):
            option = numbered_effects(effects_of(rules)).get(view.offer.options[choice])
            return f"choose {option.name if option else NOTHING}"
    return NO_SUCH_CHOICE


def _describe_action(view: View, action: int, rules: Rules) -> str:
    if choices.is_play(action):
        card, seat = choices.card_and_seat(action)
        effect = numbered_effects(effects_of(rules)).get(card)
        if effect is None or seat > UNAIMED:
            return NO_SUCH_CHOICE
        play = f"{'play' if card < FIRST_ACTION else 'use'} {effect.name}"
        return play if seat == UNAIMED else f"{play} on {seat_name(seat)}"
    if not choices.is_launch(action):
        return _PLAIN_ACTIONS.get(action, NO_SUCH_CHOICE)
    if (token := choices.token_launched_by(action)) >= len(view.bag):
        return NO_SUCH_CHOICE
    is_together = view.rules.ending == Ending.LAUNCH_TOGETHER
    return "launch the whole crew" if is_together else f"launch {CREW_NAMES[token]}"
