"""Finds the mistakes in a bot's class that would raise nothing, and so spoil a run in silence."""

import inspect
import io
import random
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import Any

from simulator.basics.enums import GameEnum, GameEnumType
from simulator.basics.errors import InputError, did_you_mean
from simulator.engine.bot_interface import DECISION_NAMES
from simulator.game.choices import Decision
from strategies.bot import Bot
from strategies.loading import reach
from strategies.loading.chance import is_stand_in, put_stand_ins_in
from strategies.loading.fields import init_arguments, layout_of
from strategies.loading.reach import Reach, functions_of, names_in, steps_in, values_used

CHANCE_MODULES = ("random", "secrets", "numpy.random")
SET_OF_TEXTS = (
    "loops over a set of texts, whose order differs in each process, so no run can be repeated. "
    "Use a list, or sorted(...)"
)
CAN_A_CARD = (
    "passes a card to can, which takes it for another action. Pass play_action(card) or "
    "attack_action(card, seat)"
)


def check_class(bot: type[Bot]) -> None:
    if hasattr(bot, "luck") or "luck" in init_arguments(bot):
        raise InputError(f"luck of {bot.__name__} is the bot's random stream. Use another name.")
    for name in DECISION_NAMES:
        if decides(bot, name) and not _takes_self_and_view(inspect.getattr_static(bot, name)):
            raise InputError(f"{name} of {bot.__name__} must be `def {name}(self, view):`.")
    _refuse_misspelt_decisions(bot)
    put_stand_ins_in(Reach(bot).functions)
    _refuse_outside_chance(bot)
    _refuse_is_on_names(bot)
    layout_of(bot)  # It refuses too large a memory.


def decides(bot: type, name: str) -> bool:
    """False for a `choose` that an older bot has for its own use. It gets `Bot`'s decision."""
    return name != Decision.CHOOSE.key or _is_a_decision(bot, name)


@lru_cache(maxsize=256)
def _is_a_decision(bot: type, name: str) -> bool:
    method = inspect.getattr_static(bot, name)
    reached = [other for other in DECISION_NAMES if other != name]
    for other in reached:
        reached += names_in(*functions_of(bot, other)).difference(reached)
    if not inspect.isfunction(method) or name in reached:
        return False
    fits = _takes_self_and_view(method) and "view" in method.__code__.co_varnames[:2]
    return fits or name not in names_in(*functions_of(bot))


def _takes_self_and_view(method: Any) -> bool:
    try:
        inspect.signature(method).bind("self", "view")
    except (TypeError, ValueError):
        return False
    return inspect.isfunction(method)


def _refuse_misspelt_decisions(bot: type) -> None:
    """A method that nothing calls would leave the bot playing as `baseline`, in silence."""
    used = names_in(*functions_of(bot)).union(DECISION_NAMES)
    for name, method in inspect.getmembers(bot, inspect.isfunction):
        fix = did_you_mean(name, DECISION_NAMES)
        if name not in used and not name.startswith("_") and (fix or _takes_self_and_view(method)):
            fix = fix or f" The decisions are: {', '.join(DECISION_NAMES)}."
            raise InputError(
                f"{name} of {bot.__name__} is not a decision, and no decision calls it.{fix} "
                f"If it is meant to be there, name it _{name}."
            )


def _is_outside_chance(value: object) -> bool:
    if is_stand_in(value):
        return False
    if isinstance(value, ModuleType):
        return value.__name__ in CHANCE_MODULES
    owner = getattr(value, "__self__", value)
    modules = (type(owner).__module__, getattr(value, "__module__", None))
    return isinstance(owner, random.Random) or any(
        isinstance(module, str) and (module in CHANCE_MODULES or module.startswith("numpy.random"))
        for module in modules
    )


def _is_given_stand_in(function: FunctionType, value: object) -> bool:
    """In a bot's file, even an `import random` inside a function gives ours."""
    is_random = isinstance(value, ModuleType) and value.__name__ == "random"
    return is_random and function.__module__.startswith(reach.BOT_MODULE)


def _refuse_outside_chance(bot: type) -> None:
    places = [f"{bot.__name__} holds" for each in reach.members_of(bot) if _is_outside_chance(each)]
    places += [
        f"{function.__code__.co_filename}, line {line}: {bot.__name__} uses"
        for function in functions_of(bot)
        for line, value in values_used(function)
        if _is_outside_chance(value) and not _is_given_stand_in(function, value)
    ]
    if places:
        raise InputError(
            f"{places[0]} random numbers that do not follow the seed, so no run could be "
            "repeated. Write `import random` at the top, and call such as random.choice(...) in "
            "the decision; or use random_choice(self.luck, view)."
        )


def _refuse_is_on_names(bot: type) -> None:
    """A view holds plain numbers, so in plain Python `view.card is Card.STORM` is never true."""
    names = {name for kind in GameEnum.__subclasses__() for name in kind.__members__}
    for function in functions_of(bot):
        if not any(isinstance(value, GameEnumType) for _, value in values_used(function)):
            continue
        for (_, operand), (line, step) in pairwise(steps_in(function)):
            if (operand.opname, step.opname) == ("LOAD_ATTR", "IS_OP") and operand.argval in names:
                raise InputError(
                    f"{function.__code__.co_filename}, line {line}: {bot.__name__} compares "
                    f"with {operand.argval} by `is`, which fails for numbers. Write == or !=."
                )


def mistakes_in(function: FunctionType) -> Iterator[tuple[int, str]]:
    """The likely ones, which get a warning: the line, and the words."""
    steps = [(line, step) for line, step in steps_in(function) if step.opname != "PUSH_NULL"]
    for place, ((line, operand), (_, step)) in enumerate(pairwise(steps)):
        items = operand.argval
        if operand.opname == "LOAD_GLOBAL":
            items = function.__globals__.get(items)
        is_loop = step.opname == "GET_ITER" and isinstance(items, set | frozenset)
        if is_loop and sum(isinstance(item, str) for item in items) > 1:
            yield line, SET_OF_TEXTS
        called_with = [each.argval for _, each in steps[max(place - 3, 0) : place]][::2]
        if called_with == ["can", "Card"] and step.opname in ("PRECALL", "CALL"):
            yield line, CAN_A_CARD


def iterators_shared(bot: Reach, start: Mapping[str, Any], again: Mapping[str, Any]) -> list[str]:
    """Their names. One such as `itertools.cycle` moves on with no change that we could see."""
    shared = list(reach.named_by(bot.functions))
    shared += [(name, value) for name, value in start.items() if value is again.get(name)]
    iterators = [(name, value) for name, value in shared if isinstance(value, Iterator)]
    return [name for name, value in iterators if not isinstance(value, io.IOBase)]


def may_follow_hashes(bot: type) -> bool:
    """Whether it has anything whose order or value can differ from one process to the next."""
    found = Reach(bot)
    steps = {step.opname for function in found.functions for _, step in steps_in(function)}
    has_sets = "BUILD_SET" in steps or set in found.callables or frozenset in found.callables
    return has_sets or bool(found.names & {"set", "frozenset", "hash", "id", "keys"})
