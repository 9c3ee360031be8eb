"""What we assume where the rulebook is silent, and no key can change."""

from simulator.rules.edition import effects_of
from simulator.rules.effects import Step, Verb, When
from simulator.rules.goods import Thing
from simulator.rules.keys import keys_of
from simulator.rules.model import Rules


def unkeyed_assumptions(rules: Rules) -> list[tuple[int, str]]:
    """Those that these rules still rest on, each after the number of its rule."""
    effects = effects_of(rules)
    at_start = (s for rule in effects.house if rule.when == When.GAME_START for s in rule.steps)
    changed = {
        "attacks": any(card.designed and card.mirror for card in effects.cards + effects.actions),
        "first hands": any(map(_may_fill_a_hand, at_start)),
        "map": bool(rules.board.places),
        "face up": rules.board.face_up,
        "hand_limit": "hand_limit" in keys_of(rules),
    } | {f"cards.{card.id}": card.designed for card in effects.cards}
    return [(rule, text) for rule, text, *about in _ASSUMPTIONS if not any(map(changed.get, about))]


def _may_fill_a_hand(step: Step) -> bool:
    gains_a_piece = step.verb == Verb.GAIN and step.thing in (Thing.CARDS, Thing.CREW)
    return gains_a_piece or step.verb == Verb.RECRUIT


# Each with its rule, and then any mechanisms whose change outdates it.
_ASSUMPTIONS: tuple[tuple[int, str, *tuple[str, ...]], ...] = (
    (1, "Players start with no card and no crew.", "first hands"),
    (1, "The start island is never explored."),
    (3, "The ship's first berth is random."),
    (3, "The board is a square grid, with berths just off its corners and its sides' middles."),
    (4, "The gap between islands holds diagonally, and for the start island too.", "map"),
    (4, "The start island is a square in the middle, and the pawns start on its centre."),
    (4, "Islands are squares, wholly on the board."),
    (4, "Each island is laid at random in a free place.", "map"),
    (5, "What the islands hide is shuffled, and there are more islands than players."),
    (6, "The deck is shuffled. The bank never runs out."),
    (7, "Ties for the first turn spin again, so seat 1 is whoever starts."),
    (7, "Unless they are given, the players' ages are in a random order, drawn for each game."),
    (8, "Purchases, cards and launches come before sailing, in any order."),
    (8, "A Mirror in answer is no action, nor is a card that acts as it is drawn."),
    (8, "A price must be covered by Berrys in hand, and by unspent ones from earlier turns."),
    (8, "A card just bought can be played at once."),
    (8, "Hands have no limit.", "hand_limit"),
    (8, "Nobody buys a second launcher, or a card from an empty deck."),
    (9, "The spinner's faces are equally likely. Spare steps are lost on landing."),
    (9, "Pawns and islands block no path."),
    (10, "An island is occupied from a landing until that player's next sail step."),
    (10, "A player may head for any island that is neither occupied nor the last explored."),
    (11, "After the spin, a player heads for the nearest cell of an open island or the ship."),
    (11, "A pawn short of its goal island is at sea, and may wait at sea by the ship."),
    (14, "Cards are drawn one at a time, and an empty deck gives none."),
    (15, "Crew aboard counts as obtained, and an empty bag gives nothing."),
    (16, "Everyone sees a turned island, and it keeps hiding the same thing."),
    (19, "Kuro is played by one of the explorer's opponents."),
    (20, "The guess sees the bag as it was before the draw, and the token then goes back."),
    (20, "With an empty bag there is no fight."),
    (21, "The prize for a fight comes from the bank. Crew aboard is safe."),
    (21, "A lost or stolen token goes to the bag if its receiver has already obtained it."),
    (22, "Any card goes under the deck as it is played, before any Mirror."),
    (22, "Hands are secret, but their sizes are not."),
    (22, "A Storm frees the target's island, which stays the last explored."),
    (22, "A stormed pawn keeps its cell, and neither spins nor explores."),
    (22, "Storms never add up."),
    (22, "A Storm cannot be played on a player who has one waiting.", "cards.storm"),
    (23, "Steal Berrys needs a target with Berrys, and may take fewer.", "cards.steal_berrys"),
    (24, "Steal meat needs a target with meat.", "cards.steal_meat"),
    (25, "Steal crew needs a token in hand, and picks it after any Mirror.", "cards.steal_crew"),
    (26, "Recruit cannot be played by a player who has obtained every token.", "cards.recruit"),
    (27, "A Voucher can always be played while preparing.", "cards.voucher"),
    (28, "A Current cannot be played on a player who has one.", "cards.current"),
    (29, "An Earthquake counts as a card drawn, and goes under at once.", "cards.earthquake"),
    (29, "After an Earthquake nobody knows what any island hides, and pawns stay put.", "face up"),
    (30, "A Mirror answers a Storm, a theft or a Current.", "attacks"),
    (30, "The defender may decline to use a Mirror."),
    (30, "A turned effect with nothing to take does nothing."),
    (30, "A turned Storm stops the attacker from sailing in the present turn."),
    (31, "A launch needs a launcher and a token in hand, and is what meat is for."),
    (32, "A hit's chance falls evenly with distance, and a hit puts crew aboard for good."),
    (33, "A win ends the game at once, even out of turn."),
    (34, "A game's length counts every turn begun, the winning one and stormed ones too."),
)
