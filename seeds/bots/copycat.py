"""`baseline`, as a user would write it from the rules page with the public helpers."""

import json

from vm_sim import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    SHIP,
    STOP,
    Bot,
    Card,
    attack_action,
    can,
    distance,
    has_obtained,
    holds,
    is_ready,
    launch_action,
    legal_choices,
    open_islands,
    opponents,
    play_action,
)


def has_a_new_token(view, seat):
    for token in range(3):
        if holds(view, seat, token) and not has_obtained(view, view.seat, token):
            return True
    return False


def wish(view):
    me = view.me
    if not is_ready(view, view.seat):
        return BUY_CARD
    if not me.launcher:
        return BUY_LAUNCHER
    if me.meat < view.rules.launch.meat:
        return BUY_MEAT
    for token in range(3):
        if holds(view, view.seat, token):
            return launch_action(token)
    return STOP


class Copycat(Bot):
    name = "baseline"

    def prepare(self, view):
        hand = view.hand
        for card in (Card.VOUCHER, Card.RECRUIT, Card.MIRROR):
            if hand[card] and can(view, play_action(card)):
                return play_action(card)
        if hand[Card.STEAL_CREW]:
            for seat in opponents(view):
                if has_a_new_token(view, seat):
                    return attack_action(Card.STEAL_CREW, seat)
        for card in (Card.STEAL_MEAT, Card.STEAL_BERRYS, Card.STORM, Card.CURRENT):
            if hand[card]:
                for seat in opponents(view):
                    if can(view, attack_action(card, seat)):
                        return attack_action(card, seat)
        action = wish(view)
        return action if can(view, action) else STOP

    def sail(self, view):
        best, least = SHIP, 1000
        for island in open_islands(view):
            steps = distance(view, island)
            if steps < least:
                best, least = island, steps
        return best

    def guess(self, view):
        best = 0
        for token in range(3):
            if view.bag[token] > view.bag[best]:
                best = token
        return best

    def give_up(self, view):
        return min_choice(view)

    def take(self, view):
        for token in legal_choices(view):
            if not has_obtained(view, view.seat, token):
                return token
        return min_choice(view)

    def mirror(self, view):
        return True


def min_choice(view):
    for choice in legal_choices(view):
        return choice
    return 0


class UncompiledCopycat(Copycat):
    """Calls a library, so that it plays as plain Python."""

    name = "baseline"

    def mirror(self, view):
        return json.loads("true")
