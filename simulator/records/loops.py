"""Finds, in an arm's tallies, an edition's effects that run round and round."""

from typing import NamedTuple

from simulator.game.events import designed_effects, uses_of
from simulator.records.tallies import CUT_SHORT, Played
from simulator.rules.effect_tables import group_of
from simulator.rules.effects import Effect, When
from simulator.rules.goods import Thing
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_NESTING, MAX_STEPS_IN_A_TURN

AT_THE_LIMIT = "events.action_limits_reached"
# A lower limit on actions is a rule of the game, which ordinary turns reach.
LEAST_LIMIT = 8
# To be blamed, effects are used in at least this share of the actions of turns at the limit.
LEAST_SHARE = 0.25
USES_IN_A_GAMES_TIME = 100  # roughly as long as a whole game without a loop takes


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
    busiest = max(uses, key=uses.__getitem__, default=None)
    return (
        f"An effect keeps setting itself off, and is cut short {_figure(cut)} times a game, as it "
        f"nests over {MAX_NESTING} deep or runs over {MAX_STEPS_IN_A_TURN:,} steps in a turn."
    ) + (f" {called(busiest)} is used most." if busiest else "")


def _using_every_action(played: Played, uses: dict[Effect, float]) -> str:
    turns, limit = _rate(played, AT_THE_LIMIT), played.arm.rules.limits.actions
    suspects = [*filter(_could_repeat, uses)]
    used = sum(uses[each] for each in suspects)
    if limit < LEAST_LIMIT or not used > LEAST_SHARE * turns * limit > 0:
        return ""
    busiest = max(suspects, key=uses.__getitem__)
    return (
        f"{called(busiest)} seems to loop: it is used {_figure(uses[busiest])} times a "
        f"game, and {_figure(turns)} turns a game end only at limits.actions = {limit}."
    )


def _could_repeat(effect: Effect) -> bool:
    """Berrys that a card brings must wait a turn, so a card loops only by bringing cards."""
    if effect.when in (When.PLAYED, When.DRAWN, When.CALLED):
        return any(step.thing == Thing.CARDS for step in effect.steps)
    return effect.when == When.USED


def _rate(played: Played, name: str) -> float:
    return int(played.tallies[name].sum()) / played.games if name in played.tallies else 0


def _figure(rate: float) -> str:
    return f"{float(f'{rate:.2g}'):,g}"
