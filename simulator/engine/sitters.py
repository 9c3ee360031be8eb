"""Tells the rules who sits in a seat: a person, and an entrant's handicap."""

from simulator.game.choices import BUY_CARD, PLAYS_OF
from simulator.game.state import Sitter
from simulator.records.arms import Entrant
from simulator.records.people import Person
from simulator.rules.edition import effects_of
from simulator.rules.effects import Target
from simulator.rules.model import Rules


def describe_sitter(sitter: Sitter, entrant: Entrant, rules: Rules) -> None:
    handicap, cards = entrant.handicap, list(enumerate(effects_of(rules).cards))
    attacks = [card for card, effect in cards if effect.target != Target.NOBODY]
    unplayable = attacks if "attack" in handicap.forbidden else []
    sitter.unplayable_cards = sum(1 << card for card in unplayable)
    sitter.forbidden = sum(PLAYS_OF[card] for card in unplayable if card < len(PLAYS_OF))
    sitter.forbidden |= ("buy_card" in handicap.forbidden) << BUY_CARD
    sitter.blank_cards = sum(1 << card for card, each in cards if each.id in handicap.blank_cards)
    describe_person(sitter, Person())


def describe_person(sitter: Sitter, person: Person) -> None:
    sitter.age, sitter.dexterity = person.age, person.dexterity
