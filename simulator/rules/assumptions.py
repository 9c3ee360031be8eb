"""What we assume where the rulebook is silent, and no key can change."""

from typing import NamedTuple


class Assumption(NamedTuple):
    rule: int
    text: str


UNKEYED_ASSUMPTIONS = tuple(
    Assumption(rule, text)
    for rule, text in (
        (1, "Players start with no card and no crew. The start island is never explored."),
        (3, "The ship's first berth is random."),
        (3, "The board is a square grid, with berths just off its corners and its sides' middles."),
        (4, "The gap between islands holds diagonally, and for the start island too."),
        (4, "The start island is a square in the middle, and the pawns start on its centre."),
        (4, "Islands are squares, wholly on the board, each laid at random in a free place."),
        (5, "What the islands hide is shuffled, and there are more islands than players."),
        (6, "The deck is shuffled. The bank never runs out."),
        (7, "Ties for the first turn spin again, so seat 1 is whoever starts."),
        (7, "The players' ages are in a random order, drawn for each game."),
        (8, "Purchases, cards and launches come before sailing, in any order."),
        (8, "A Mirror in answer and an Earthquake do not count as actions."),
        (8, "A price must be covered by Berrys in hand, and by unspent ones from earlier turns."),
        (8, "A card just bought can be played at once. Hands have no limit."),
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
        (22, "Storms never add up: none can be played on a player who has one waiting."),
        (23, "Steal Berrys needs a target with Berrys, and takes what is left if that is less."),
        (24, "Steal meat needs a target with meat."),
        (25, "Steal crew needs a token in the target's hand, and picks it after any Mirror."),
        (26, "Recruit cannot be played by a player who has obtained all three tokens."),
        (27, "A Voucher can always be played while preparing."),
        (28, "A Current cannot be played on a player who has one."),
        (29, "An Earthquake counts as a card drawn, and goes under before the next draw."),
        (29, "After an Earthquake nobody knows what any island hides, and pawns stay put."),
        (30, "A Mirror answers a Storm, a theft or a Current, and the defender may decline."),
        (30, "A turned effect with nothing to take does nothing."),
        (30, "A turned Storm stops the attacker from sailing in the present turn."),
        (31, "A launch needs a launcher and a token in hand, and is what meat is for."),
        (32, "A hit's chance falls evenly with distance, and a hit puts crew aboard for good."),
        (33, "A win ends the game at once, even out of turn."),
        (34, "A game's length counts every turn begun, the winning one and stormed ones too."),
    )
)
