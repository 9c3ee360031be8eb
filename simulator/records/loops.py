"""Finds, in an arm's tallies, an edition's effects that run round and round."""

from typing import NamedTuple

from simulator.game.events import designed_effects, uses_of
from simulator.records.tallies import CUT_SHORT, Played
from simulator.rules.effect_tables import group_of
from simulator.rules.effects import Effect, Step, Verb, When, Who
from simulator.rules.goods import Thing
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_NESTING, MAX_STEPS_IN_A_TURN
from simulator.rules.uses import all_steps

AT_THE_LIMIT = "events.action_limits_reached"
# A lower limit on actions is a rule of the game, which ordinary turns reach.
LEAST_LIMIT = 8
# To be blamed, effects are used in at least this share of the actions of turns at the limit.
LEAST_SHARE = 0.25
LEAST_TURNS = 0.02  # a game, at the limit: ordinary play has a freak turn now and then
USES_IN_A_GAMES_TIME = 100  # roughly as long as a whole game without a loop takes
# The steps that bring each moment about again, if they need no particular thing.
SET_OFF_BY = {
    When.SPUN: (Verb.SPIN_AGAIN, Verb.SAIL),
    When.TURNED: (Verb.TURN_ISLAND, Verb.SPIN_AGAIN, Verb.SAIL),
    **dict.fromkeys((When.LANDING, When.AT_SEA), (Verb.SAIL,)),
    **dict.fromkeys((When.FIGHT_WON, When.FIGHT_LOST), (Verb.FIGHT,)),
}


class Loop(NamedTuple):
    what: str  # in sentences
    slowdown: int  # how many times as long its games take, roughly


def tallies_of_effects(rules: Rules) -> set[str]:
    """Every arm of an edition keeps these, whatever its `keep`, so that any report can warn."""
    uses = {f"events.{uses_of(effect)}" for effect in designed_effects(rules)}
    return uses and uses | {CUT_SHORT, AT_THE_LIMIT}


def uses_per_game(played: Played) -> dict[Effect, float]:
    """Of the edition's own effects. An older run may not have counted them."""
    names = {each: f"events.{uses_of(each)}" for each in designed_effects(played.arm.rules)}
    return {each: _rate(played, name) for each, name in names.items() if name in played.tallies}


def called(effect: Effect) -> str:
    return f"The {group_of(effect).noun} {effect.name}"


def loop_in(played: Played) -> Loop | None:
    uses = uses_per_game(played)
    most_in_loops = _rate(played, CUT_SHORT) * MAX_STEPS_IN_A_TURN
    most_in_loops += _rate(played, AT_THE_LIMIT) * played.arm.rules.limits.actions
    slowdown = 1 + int(min(sum(uses.values()), most_in_loops) / USES_IN_A_GAMES_TIME)
    slow = " Such games are slow, so a large run of them stops early, with no expert's opinion."
    what = _setting_itself_off(played, uses) or _using_every_action(played, uses)
    return Loop(what + slow if slowdown > 1 else what, slowdown) if what else None


def _setting_itself_off(played: Played, uses: dict[Effect, float]) -> str:
    if not (cut := _rate(played, CUT_SHORT)):
        return ""
    rules = played.arm.rules
    suspects = [each for each in uses if uses[each] and _can_set_itself_off(each, rules)]
    return (
        f"Effects are cut short {_figure(cut)} times a game, as they nest over {MAX_NESTING} deep "
        f"or run over {MAX_STEPS_IN_A_TURN:,} steps in a turn."
    ) + "".join(f" {called(each)} can set itself off." for each in suspects)


def _can_set_itself_off(effect: Effect, rules: Rules) -> bool:
    steps = list(all_steps(effect, rules))
    if effect.when == When.CALLED:
        return any(call.id == effect.id for step in steps for call in step.options)
    if effect.when == When.DRAWN:
        return any((step.verb, step.thing) == (Verb.GAIN, Thing.CARDS) for step in steps)
    if effect.when == When.CREW_LOST:
        return any(step.verb != Verb.GAIN and step.thing == Thing.CREW for step in steps)
    return any(step.verb in SET_OFF_BY.get(effect.when, ()) for step in steps)


def _using_every_action(played: Played, uses: dict[Effect, float]) -> str:
    turns, limit = _rate(played, AT_THE_LIMIT), played.arm.rules.limits.actions
    suspects = [each for each in uses if _could_fill_a_turn(each, limit, uses[each])]
    used = sum(uses[each] for each in suspects)
    if limit < LEAST_LIMIT or turns < LEAST_TURNS or used <= LEAST_SHARE * turns * limit:
        return ""
    busiest = max(suspects, key=uses.__getitem__)
    return (
        f"{called(busiest)} seems to loop: it is used {_figure(uses[busiest])} times a "
        f"game, and {_figure(turns)} turns a game end only at limits.actions = {limit}."
    )


def _could_fill_a_turn(effect: Effect, limit: int, uses: float) -> bool:
    """Berrys must wait a turn, so a card loops only by bringing cards, itself or through others."""
    if effect.when in (When.PLAYED, When.DRAWN, When.CALLED):
        return any(map(_brings_cards, effect.steps)) or uses > USES_IN_A_GAMES_TIME
    return 2 * effect.per_turn >= limit  # An action may take turns with one that undoes it.


def _brings_cards(step: Step) -> bool:
    is_taking = step.who == Who.YOU and step.verb in (Verb.GAIN, Verb.STEAL)
    return is_taking and step.thing == Thing.CARDS


def _rate(played: Played, name: str) -> float:
    return int(played.tallies[name].sum()) / played.games if name in played.tallies else 0


def _figure(rate: float) -> str:
    return f"{float(f'{rate:.2g}'):,g}"
