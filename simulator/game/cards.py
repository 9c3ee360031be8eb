"""Rules 22 to 30: what each card does."""

from simulator.game.announcing import ask, note, note_card
from simulator.game.board import measure
from simulator.game.choices import Decision, is_attack
from simulator.game.crew import recruit
from simulator.game.deck import spend_card
from simulator.game.events import Event, Fate
from simulator.game.playable import survey
from simulator.game.state import Game
from simulator.native import compiled, compiled_apart
from simulator.rules.pieces import Card

YES_OR_NO = 0b11


@compiled
def play_card(game: Game, card: int, target: int) -> None:
    table = game.table
    seat = table.active
    spend_card(game, seat, card)
    if is_attack(card):
        note(game, Event.ATTACKS, seat, 1, target)
        table.card = card
        attack(game, seat, target, True)
    elif card == Card.VOUCHER:
        table.mover.berrys += table.rules.rewards.voucher
        note(game, Event.BERRYS_FROM_VOUCHERS, seat, table.rules.rewards.voucher, 0)
    elif card == Card.RECRUIT:
        recruit(game, seat)
    elif card == Card.MIRROR:
        table.mover.current = False
        measure(table, table.mover)
        note(game, Event.CURRENTS_LIFTED, seat, 1, 0)


@compiled
def answer_attack(game: Game, mirrored: bool) -> None:
    table = game.table
    attacker, target = table.rival, table.seat
    if mirrored:
        spend_card(game, target, Card.MIRROR)
        note_card(game, Fate.MIRRORED, attacker, table.card)
        attacker, target = target, attacker
    attack(game, attacker, target, mirrored and table.rules.readings.mirror_chain)


@compiled_apart
def attack(game: Game, attacker: int, target: int, can_be_mirrored: bool) -> None:
    table = game.table
    card, victim = table.card, table.players[target]
    if can_be_mirrored and game.seats[target].hand[Card.MIRROR] > 0:
        table.rival = attacker
        ask(game, target, Decision.MIRROR, YES_OR_NO)
    elif card == Card.STORM:
        note(game, Event.STORMS_RAISED, target, int(not victim.storm), 0)
        victim.storm = True
    elif card == Card.CURRENT:
        note(game, Event.CURRENTS_RAISED, target, int(not victim.current), 0)
        victim.current = True
        measure(table, victim)
    elif card == Card.STEAL_BERRYS:
        steal_berrys(game, attacker, target, table.rules.rewards.theft)
    elif card == Card.STEAL_MEAT:
        meat = min(victim.meat, 1)
        victim.meat -= meat
        table.players[attacker].meat += meat
        note(game, Event.MEAT_STOLEN, attacker, meat, target)
    elif card == Card.STEAL_CREW and victim.in_hand != 0:
        table.rival = target
        ask(game, attacker, Decision.TAKE, victim.in_hand)
    survey(game, attacker)
    survey(game, target)


@compiled
def steal_berrys(game: Game, thief: int, victim: int, most: int) -> None:
    players = game.table.players
    berrys = min(players[victim].berrys, most)
    players[victim].berrys -= berrys
    players[thief].berrys += berrys
    note(game, Event.BERRYS_STOLEN, thief, berrys, victim)
    survey(game, victim)
