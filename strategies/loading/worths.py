"""Measures what an edition's counters, secrets and progress are worth, from its rules alone.

`baseline` plays a little on a fixed seed, which shows how often each effect occurs, and on what
tables. On table after table, the worth of holding each amount of a counter then moves toward what
those effects would bring with it (value iteration). So an amount that is nearly enough for a prize
is worth most of that prize. The same rules always give the same figures.
"""

from functools import lru_cache
from math import ceil
from typing import Annotated

import numpy as np

from simulator.basics.structs import Row, Size, address_of, allocate, bytes_of, copy_into, fields_of
from simulator.engine.arm_player import ArmPlayer
from simulator.engine.bot_interface import Binder
from simulator.engine.tallying import Records
from simulator.engine.workspace import PASS_GAMES, Workspace
from simulator.game.conditions import held, progress
from simulator.game.events import Event, Fate
from simulator.game.packed import (
    CURVE_POINTS,
    EFFECTS,
    FIRST_FACE,
    FIRST_SECRET,
    NO_EFFECT,
    Worths,
    numbered_effects,
)
from simulator.game.state import View
from simulator.native import compiled
from simulator.native.bits import has
from simulator.records.arms import lineup_arm
from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb, When, parts_of, variables_in
from simulator.rules.goods import FIRST_COUNTER, Thing
from simulator.rules.luck import FRACTIONS
from simulator.rules.model import Ending, Rules, TimeUp
from simulator.rules.pieces import LARGEST_RESULT, Secret
from strategies.appraisal import worth_of_using
from strategies.loading.entrants import builtin
from strategies.supposing import as_it_stands, suppose

SEED = 1
COUNTING_EFFORT = 30_000  # about 100 games
TABLES, EFFORT_BETWEEN_TABLES = 600, 41
STEP = 0.25  # of a turn, for each table; more would overshoot
LONGEST_HORIZON = 30  # turns
WIN_IN_TOKENS = 8
EXPLORING = (Verb.SAIL, Verb.SPIN_AGAIN, Verb.TURN_ISLAND, Verb.CANCEL)
MOMENTS = {
    When.TURN_START: [Event.TURNS],
    When.TURN_END: [Event.TURNS],
    When.USED: [Event.TURNS],
    When.LANDING: [Event.EXPLORATIONS],
    When.AT_SEA: [Event.TURNS_AT_SEA, Event.FURTHER_SAILINGS_AT_SEA],
    When.HIT: [Event.HITS],
    When.FIGHT_WON: [Event.FIGHTS_WON],
    When.FIGHT_LOST: [Event.FIGHTS_LOST],
    When.ATTACKED: [Event.ATTACKS],
    When.CREW_LOST: [Event.TOKENS_FORFEITED, Event.TOKENS_STOLEN, Event.TOKENS_SUNK],
}


class Survey:
    rates: Annotated[Row[float], Size(EFFECTS)]  # how often each effect occurs in a player's turn
    goods: Annotated[Row[int], Size(EFFECTS)]  # the set of things that it moves or asks about
    horizon: float  # a player's turns in half a game
    win: float  # Nothing is worth more.
    is_scored: bool
    least_progress: int
    most_progress: int
    new_curve: Annotated[Row[float], Size(CURVE_POINTS)]


def has_new_things(rules: Rules) -> bool:
    """Whether any decision turns on a worth that the shop does not give."""
    effects = effects_of(rules)
    weighed = [each for each in effects.cards if each.designed]
    weighed += effects.options + effects.actions
    explores = any(step.verb in EXPLORING for each in weighed for step in each.steps)
    counts = bool(weighed and (effects.counters or _is_scored(rules)))
    return _islands_differ(rules) or explores or counts


def _islands_differ(rules: Rules) -> bool:
    return rules.board.face_up or any(each.designed for each in effects_of(rules).secrets)


def _is_scored(rules: Rules) -> bool:
    wins = rules.ending == Ending.OWN or rules.time_up == TimeUp.LEADER
    return wins and effects_of(rules).progress is not None


@lru_cache(maxsize=256)
def measure_worths(rules: Rules, bind: Binder) -> Worths:
    from simulator.native.compiler import compile_function

    arm = lineup_arm("worths", rules, [builtin("baseline")])
    player = ArmPlayer(arm, SEED, bind, allocate(Workspace))
    player.start_pass(0, PASS_GAMES)
    player.advance(COUNTING_EFFORT)
    game = player.workspace.game
    counts = player.totals["events"].sum(axis=0) + np.array([*game.counts])
    survey, worths = _new_survey(player, counts), game.table.packed.worths
    learn = compile_function(learn_from, fields_of(Survey), fields_of(View)).entry_point
    figures, history = np.frombuffer(bytes_of(worths)), []
    worths.is_being_measured = True
    for _ in range(TABLES):
        player.advance(EFFORT_BETWEEN_TABLES)
        learn(address_of(survey), address_of(game.table))
        history.append(figures.copy())
    figures[:] = np.mean(history[TABLES // 3 :], axis=0)  # The first are still far off.
    worths.is_being_measured = False
    if _islands_differ(rules):
        secrets = effects_of(rules).numbered_secrets
        turned = sum(counts[game.table.packed.effects[FIRST_SECRET + at].spins] for at in secrets)
        worths.lure = turned / max(counts[Event.EXPLORATIONS], 1) / max(worths.landing, 1)
    kept = allocate(Worths)
    copy_into(kept, worths)
    return kept


def _new_survey(player: ArmPlayer, counts: Records) -> Survey:
    """It also spaces the points of each curve."""
    rules, packed, survey = player.arm.rules, player.workspace.game.table.packed, allocate(Survey)
    effects, turns = effects_of(rules), max(counts[Event.TURNS], 1)
    seats = max(player.workspace.played, 1) * rules.players
    survey.horizon = np.clip(turns / seats / 2, 1, LONGEST_HORIZON)
    survey.win, survey.is_scored = WIN_IN_TOKENS * packed.goods[Thing.CREW].price, _is_scored(rules)
    survey.least_progress, survey.most_progress = LARGEST_RESULT, -LARGEST_RESULT
    moments = {when: counts[events].sum() for when, events in MOMENTS.items()}
    moments[When.MISS] = counts[Event.LAUNCHES] - counts[Event.HITS]
    draws = player.totals["cards"][0]["fates"][:, Fate.DRAWN]
    largest = dict.fromkeys(effects.goods, CURVE_POINTS - 1)
    for number, effect in numbered_effects(effects).items():
        times = draws[number] if number < len(draws) else moments.get(effect.when, 0)
        if effect.when in (When.SPUN, When.TURNED):
            times = counts[packed.effects[number].spins]
        survey.rates[number] = times / turns
        for each in (effect, *(effects.options if any(s.options for s in effect.steps) else ())):
            things = {step.thing for step in each.steps if step.good}
            numbers = [part for part in parts_of(*each.sums) if isinstance(part, int)]
            for thing in things | {v.quantity for v in variables_in(*each.sums) if v.good}:
                survey.goods[number] |= 1 << thing
                largest[thing] = max([largest[thing], *numbers])
    for curve, good in zip(packed.worths.counters, effects.counters, strict=False):
        top = max(min(good.most, largest[good.thing]), good.start, 1)
        curve.spacing = ceil(top / (CURVE_POINTS - 1))
        curve.last = ceil(top / curve.spacing)
    return survey


def learn_from(survey: Survey, view: View) -> int:
    """Renew every worth by one table, as the seat that is deciding sees it."""
    packed, worths = view.packed, view.packed.worths
    survey.least_progress = min(survey.least_progress, progress(view, view.seat))
    survey.most_progress = max(survey.most_progress, progress(view, view.seat))
    span = max(survey.most_progress - survey.least_progress, 1)
    worths.progress = survey.is_scored * survey.win / span
    unknown = spin = 0.0
    for secret in range(len(worths.secrets)):
        if packed.effects[FIRST_SECRET + secret].id_key:
            worths.secrets[secret] = _worth(survey, view, FIRST_SECRET + secret, Thing.BERRYS, 0)
    for island in range(view.island_count):
        unknown += worths.secrets[packed.secrets[island]]
    worths.secrets[Secret.UNKNOWN] = unknown / view.island_count
    for face in range(packed.face_count):
        width = packed.wheel_edges[face] - (packed.wheel_edges[face - 1] if face else 0)
        spin += _worth(survey, view, FIRST_FACE + face, Thing.BERRYS, 0) * width / FRACTIONS
    worths.spin = landing = spin
    rule = packed.first_rule[When.LANDING]
    while rule != NO_EFFECT:
        landing += _worth(survey, view, rule, Thing.BERRYS, 0)
        rule = packed.effects[rule].next_rule
    worths.landing = landing
    for counter in range(packed.counter_count):
        _renew_curve(survey, view, counter)
    return 0


@compiled
def _renew_curve(survey: Survey, view: View, counter: int) -> None:
    curve, thing = view.packed.worths.counters[counter], FIRST_COUNTER + counter
    for point in range(int(curve.last) + 1):
        amount = min(point * int(curve.spacing), view.packed.goods[thing].most)
        gain = -curve.worth[point] / survey.horizon
        for number in range(EFFECTS):
            if has(survey.goods[number], thing) and survey.rates[number] > 0:
                more = amount - held(view.me, thing)
                gain += survey.rates[number] * _worth(survey, view, number, thing, more)
        survey.new_curve[point] = curve.worth[point] + STEP * gain
    at_start = survey.new_curve[view.packed.start_goods[thing] // int(curve.spacing)]
    for point in range(int(curve.last) + 1):
        curve.worth[point] = _at_most_a_win(survey, survey.new_curve[point] - at_start)


@compiled
def _worth(survey: Survey, view: View, number: int, thing: int, more: int) -> float:
    """Of an effect, with more of a thing. One that may be left unused does no harm."""
    effect = view.packed.effects[number]
    table = suppose(as_it_stands(view, effect.when, True), view.seat, thing, more)
    worth = _at_most_a_win(survey, worth_of_using(table, effect))
    return max(worth, 0.0) if effect.when == When.PLAYED or effect.when == When.USED else worth


@compiled
def _at_most_a_win(survey: Survey, worth: float) -> float:
    return min(max(worth, -survey.win), survey.win)
