"""Random legal choices under random legal rules, with what must hold after every step."""

from collections import Counter
from functools import cache
from random import Random

from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st

from simulator.game.choices import BUY_CARD, BUY_LAUNCHER, BUY_MEAT, SHIP, STOP, Decision
from simulator.game.events import Event, Fate
from simulator.rules.model import Ending
from simulator.rules.pieces import NO_ISLAND, Card, Crew, Secret
from tests.random_rules import legal_rules
from tests.simulator.game.scene import Scene, as_bits, launch, play


@cache
def events_named(prefix):
    return [kind for kind in Event if kind.name.startswith(prefix)]


def total(scene, prefix):
    return sum(map(scene.counted, events_named(prefix)))


def check_conservation(scene):
    rules, seats = scene.rules, range(scene.rules.players)
    tokens, cards = Counter(dict(enumerate(scene.bag))), Counter(scene.deck)
    for seat in seats:
        assert not scene.in_hand(seat) & scene.aboard(seat)
        tokens.update(scene.in_hand(seat) | scene.aboard(seat))
        cards.update(scene.hand(seat))
        played = scene.counted_cards(seat, Fate.PLAYED)
        assert scene.counted_cards(seat, Fate.DRAWN) == played + Counter(scene.hand(seat))
    assert tokens == dict.fromkeys(Crew, rules.players)
    assert cards == Counter({card: getattr(rules.deck, card.key) for card in Card})
    assert Counter(scene.secrets) == Counter({Secret[key.upper()]: n for key, n in rules.islands})
    assert min(*scene.bag, *scene.each("berrys"), *scene.each("meat")) >= 0

    left_the_bag = scene.counted(Event.TOKENS_DRAWN) - scene.counted(Event.TOKENS_RETURNED)
    assert sum(scene.bag) == 3 * rules.players - left_the_bag + scene.counted(Event.TOKENS_SUNK)
    assert scene.counted(Event.BERRYS_AT_START) == rules.players * rules.start_berrys
    berrys = total(scene, "BERRYS_AT") + total(scene, "BERRYS_FROM") - total(scene, "BERRYS_ON")
    assert sum(scene.each("berrys")) == berrys
    assert scene.counted(Event.MEAT_AT_START) == rules.players * rules.start_meat
    meat = total(scene, "MEAT_AT") + total(scene, "MEAT_FROM") + scene.counted(Event.MEAT_BOUGHT)
    assert sum(scene.each("meat")) == meat - total(scene, "MEAT_ON")


def check_board(scene):
    board, islands = scene.rules.board, scene.islands
    occupied = [island for island in scene.each("island") if island != NO_ISLAND]
    assert len(occupied) == len(set(occupied))
    assert scene.view.occupied == as_bits(occupied)
    for known, secret in zip(scene.known, scene.secrets, strict=True):
        assert known in (secret, Secret.UNKNOWN)
    for seat, player in enumerate(scene.players):
        x, y = scene.cell(seat)
        assert 0 <= x < board.size and 0 <= y < board.size
        reach, length = board.island_size - 1, sum if player.current else max
        distances = [
            length((max(left - x, x - left - reach, 0), max(top - y, y - top - reach, 0)))
            for left, top in islands
        ]
        assert scene.distances(seat) == distances
        if player.island != NO_ISLAND:
            assert (distances[player.island], player.last_island) == (0, player.island)
        assert player.hand_size == len(scene.hand(seat))
    scene.check_private_caches()


def actions_by_the_book(scene):
    rules, view, seat = scene.rules, scene.view, scene.view.active
    me, hand, in_hand = scene.players[seat], scene.hand(seat), scene.in_hand(seat)
    berrys = min(me.berrys, view.budget)
    needed = {Ending.LAUNCH: 1, Ending.LAUNCH_TOGETHER: 3, Ending.COLLECT: 4}[rules.ending]
    equipped = me.launcher and me.meat >= rules.launch.meat and len(in_hand) >= needed
    plays = {
        (Card.VOUCHER, None): True,
        (Card.RECRUIT, None): len(in_hand | scene.aboard(seat)) < 3,
        (Card.MIRROR, None): rules.readings.mirror_lifts_current and me.current,
    }
    for other, target in enumerate(scene.players):
        if other != seat:
            plays[Card.STORM, other] = not target.storm
            plays[Card.STEAL_BERRYS, other] = target.berrys > 0
            plays[Card.STEAL_MEAT, other] = target.meat > 0
            plays[Card.STEAL_CREW, other] = bool(scene.in_hand(other))
            plays[Card.CURRENT, other] = not target.current
    allowed = {
        STOP: True,
        BUY_CARD: berrys >= rules.prices.card and bool(scene.deck),
        BUY_MEAT: berrys >= rules.prices.meat,
        BUY_LAUNCHER: berrys >= rules.prices.launcher and not me.launcher,
        **{launch(t): equipped and view.launches_made < rules.launch.per_turn for t in in_hand},
        **{play(card, on): fits and card in hand for (card, on), fits in plays.items()},
    }
    return {action for action in allowed if allowed[action]}


def check_decision(scene):
    view, (seat, decision) = scene.view, scene.asked
    assert len(scene.choices) > 1
    assert view.active == (view.turn - 1) % scene.rules.players
    assert list(view.hand) == [scene.hand(seat).count(card) for card in Card]
    if decision == Decision.PREPARE:
        assert view.actions_taken < scene.rules.limits.actions
        assert (seat, scene.choices) == (view.active, actions_by_the_book(scene))
    elif decision == Decision.SAIL:
        barred = {*scene.each("island"), view.me.last_island}
        assert (seat, scene.choices) == (view.active, {*range(view.island_count), SHIP} - barred)
    elif decision == Decision.MIRROR:
        assert Card.MIRROR in scene.hand(seat)
    elif decision != Decision.GUESS:
        assert scene.choices == scene.in_hand(view.rival if decision == Decision.TAKE else seat)


def check_ending(scene):
    won = scene.in_hand if scene.rules.ending == Ending.COLLECT else scene.aboard
    winners = [seat for seat in range(scene.rules.players) if won(seat) == set(Crew)]
    assert winners == ([] if scene.winner is None else [scene.winner])
    last_turn = scene.rules.limits.rounds * scene.rules.players
    assert scene.counted(Event.TURNS) == scene.view.turn <= last_turn
    assert scene.over == bool(winners) or (scene.over and scene.view.turn == last_turn)


def lively_choice(scene, luck):
    """Any legal choice, but mostly one that makes something happen."""
    choices = sorted(scene.choices)
    if luck.random() < 0.75:
        if scene.view.decision == Decision.SAIL:
            return min(choices[:-1], key=scene.view.me.distances.__getitem__)
        if towards_a_win := scene.actions & {BUY_LAUNCHER, *map(launch, Crew)}:
            return luck.choice(sorted(towards_a_win))
    return luck.choice(choices)


@settings(
    max_examples=120,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(legal_rules(max_rounds=20), st.integers(0, 2**32))
def test_random_games_keep_every_invariant_and_end(rules, deal):
    scene, luck = Scene(rules, deal).start(), Random(deal)
    # An action may bring a Mirror for each one in the deck, and a token to pick; then come a
    # stop, a goal, a guess and a forfeit.
    most_in_a_turn = rules.limits.actions * (rules.deck.mirror + 2) + 4
    for _ in range(rules.limits.rounds * rules.players * most_in_a_turn + 1):
        check_conservation(scene)
        check_board(scene)
        check_ending(scene)
        if scene.over:
            break
        check_decision(scene)
        scene.choose(lively_choice(scene, luck))
    assert scene.over
    event("unfinished" if scene.winner is None else f"won by {rules.ending.key}")
