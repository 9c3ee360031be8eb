"""The legal choices of the decision in hand, which a view holds in several words."""

from collections.abc import Iterable

from simulator.game.choices import (
    CHOICE_LIMIT,
    FIRST_NEW_PLAY,
    FIRST_PLAY_OF,
    NEW_PLAY_WORDS,
    PLAYS_OF,
    PLAYS_PER_CARD,
    UNAIMED,
    WORD_BITS,
    is_printed_attack,
)
from simulator.game.state import View
from simulator.native import compiled
from simulator.native.bits import count, has, long_members, nth, only
from simulator.rules.luck import Stream, below
from simulator.rules.pieces import CARD_KINDS

CARDS_PER_WORD = WORD_BITS // PLAYS_PER_CARD
EVERY_AIM = (2 << UNAIMED) - 1


@compiled
def is_legal(table: View, choice: int) -> bool:
    if 0 <= choice < FIRST_NEW_PLAY:
        return has(table.choices, choice)
    word, place = choice // WORD_BITS - 1, choice % WORD_BITS
    return 0 <= choice < CHOICE_LIMIT and has(table.new_plays[word], place)


@compiled
def each_choice(table: View) -> Iterable[int]:
    """Lowest first."""
    return long_members(table.choices, table.new_plays)


@compiled
def choice_count(table: View) -> int:
    choices = count(table.choices)
    for word in range(NEW_PLAY_WORDS):
        choices += count(table.new_plays[word])
    return choices


@compiled
def any_choice(stream: Stream, table: View) -> int:
    """All equally likely."""
    place, choices, word = below(stream, choice_count(table)), table.choices, 0
    while place >= count(choices):
        place -= count(choices)
        choices = table.new_plays[word]
        word += 1
    return word * WORD_BITS + nth(choices, place)


@compiled
def legal_aims(table: View, card: int) -> int:
    """While preparing: the set of seats on which a card can be played, or of UNAIMED alone."""
    word = table.new_plays[card // CARDS_PER_WORD]
    aims = word >> card % CARDS_PER_WORD * PLAYS_PER_CARD & EVERY_AIM
    if card >= CARD_KINDS:
        return aims
    printed = (table.choices & PLAYS_OF[card]) >> FIRST_PLAY_OF[card]
    return aims | (printed if is_printed_attack(card) else printed * only(UNAIMED))


@compiled
def allow_plays(table: View, card: int, aims: int) -> int:
    """Undoes `legal_aims`. New plays go into the table, and printed ones are given back."""
    if card < CARD_KINDS and is_printed_attack(card) != has(aims, UNAIMED):
        return (aims if is_printed_attack(card) else aims >> UNAIMED) << FIRST_PLAY_OF[card]
    table.new_plays[card // CARDS_PER_WORD] |= aims << card % CARDS_PER_WORD * PLAYS_PER_CARD
    return 0


@compiled
def has_new_plays(table: View) -> bool:
    plays = 0
    for word in range(NEW_PLAY_WORDS):
        plays |= table.new_plays[word]
    return plays != 0
