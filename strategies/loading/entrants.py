"""Finds a bot's class, and describes the bot as an `Entrant`. Nothing here compiles."""

import ast
import hashlib
import inspect
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeGuard
from weakref import WeakSet

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.structs import allocate
from simulator.basics.user_files import read_text, shown_path
from simulator.basics.values import normal_key, printable
from simulator.game.choices import Decision
from simulator.records.arms import Entrant
from simulator.rules.luck import Stream
from strategies.bot import Bot
from strategies.builtin import BUILTINS, EARLIER_EXPERT, EXPERT, hash_of_builtin
from strategies.loading.chance import put_stand_ins_in
from strategies.loading.code_used import (
    hash_of_class,
    names_reached_from,
    names_used_by,
    refuse_is_on_names,
    refuse_outside_chance,
)
from strategies.loading.fields import (
    Factory,
    attributes_of,
    default_parameters,
    has_own_init,
    init_arguments,
    layout_of,
    parameter_named,
)
from strategies.loading.modules import helpers_of, run_as_before, run_as_it_stands
from strategies.loading.reach import Reach

LONGEST_NAME = 100
# Controls, line breaks, changes of writing direction and lone surrogates would garble a table.
UNFIT_FOR_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# The classes with an `__init__` that have not played since they were last loaded.
newly_loaded: WeakSet[type] = WeakSet()


def builtin(name: str) -> Entrant:
    key = normal_key(name)
    if key not in BUILTINS:
        fix = " `vm-sim bots` lists them; a bot of your own is a file that ends in .py or .toml."
        suggestion = did_you_mean(key, BUILTINS) or fix
        raise InputError(f"There is no built-in bot named {printable(name)}.{suggestion}")
    bot = BUILTINS[key]
    return Entrant(key, "builtin", key, default_parameters(bot), hash_of_builtin(key))


def is_expert(entrant: Entrant) -> bool:
    return entrant.origin == "builtin" and entrant.kind == EXPERT


def has_changed(entrant: Entrant) -> bool:
    """Whether a stored built-in is another bot today."""
    if entrant.origin != "builtin" or entrant.source_hash == EARLIER_EXPERT:
        return False
    return entrant.kind not in BUILTINS or entrant.source_hash != hash_of_builtin(entrant.kind)


def from_python_file(path: Path, class_name: str | None) -> Entrant:
    source = read_text(path, "bot file")
    source_hash = hashlib.sha256(source.encode()).hexdigest()
    helpers = helpers_of(source, path)
    module, files_read = run_as_it_stands(source, str(path), helpers)
    bots = {
        name: value
        for name, value in vars(module).items()
        if _is_bot(value) and value.__module__ == module.__name__
    }
    kind = _pick(bots, class_name, path)
    bot = _checked(bots[kind])
    parameters = default_parameters(bot)
    entrant = Entrant(_name_of(bot), "file", kind, parameters, source_hash, str(path), source)
    return replace(entrant, helpers=helpers, files_read=files_read)


def from_class(bot: type[Bot]) -> Entrant:
    for name, known in BUILTINS.items():
        if bot is known:
            return builtin(name)
    parameters = default_parameters(_checked(bot))
    kind, source_hash = bot.__name__, hash_of_class(bot)
    entrant = Entrant(_name_of(bot), "live", kind, parameters, source_hash)
    return replace(entrant, live_class=bot, live_digest=Reach(bot).digest)


def from_instance(bot: Bot) -> Entrant:
    """Each game makes its own bot, so only this one's parameters can count."""
    kind, entrant = type(bot), from_class(type(bot))
    if not has_own_init(kind):
        return with_parameters(entrant, vars(bot))
    given, named = vars(bot).get("__made_with__", ((), {}))
    values = dict(zip(list(inspect.signature(kind.__init__).parameters)[1:], given, strict=False))
    values |= named
    defaults = {name: argument.default for name, argument in init_arguments(kind).items()}
    values = {n: v for n, v in values.items() if n in entrant.parameters or v != defaults.get(n)}
    luck, factory = allocate(Stream), Factory(kind)
    new = attributes_of(factory.first(with_parameters(entrant, values).parameters, luck))
    changed = {
        name: value
        for name, value in attributes_of(bot).items()
        if name in entrant.parameters or not luck.state  # Or chance may have made the difference.
        if _state_of(value) != _state_of(new.get(name))
    }
    return with_parameters(entrant, values | changed)


def _state_of(value: object) -> object:
    if isinstance(value, int | float):
        return value
    return None if inspect.ismethod(value) else Reach(value).digest


def with_parameters(entrant: Entrant, given: Mapping[str, object], typed: bool = False) -> Entrant:
    """The same bot with some parameters changed, and named so that tables show which."""
    fields = {name: parameter_named(class_of(entrant), entrant.name, name) for name in given}
    values = {f.name: f.read(given[name], entrant.name, typed) for name, f in fields.items()}
    suffix = "".join(f":{name}={str(value).lower()}" for name, value in values.items())
    return replace(entrant, name=entrant.name + suffix, parameters={**entrant.parameters, **values})


def class_of(entrant: Entrant) -> type[Bot]:
    if entrant.origin == "builtin":
        return BUILTINS[builtin(entrant.kind).kind]
    if entrant.origin == "file":
        module = run_as_before(entrant.source, entrant.path, entrant.helpers, entrant.files_read)
        bot = getattr(module, entrant.kind, None)
    else:
        bot = entrant.live_class
    if not _is_bot(bot):
        raise InputError(f"The code of the bot {entrant.name} is not at hand. Pass it in bots=.")
    return bot


def description_of(bot: Entrant) -> str:
    """What it does, in its docstring's first line, or else "". None of a user's code is run."""
    if bot.origin == "file":
        classes = (each for each in ast.parse(bot.source).body if isinstance(each, ast.ClassDef))
        text = {each.name: ast.get_docstring(each) for each in classes}.get(bot.kind)
    elif bot.origin == "live":
        text = bot.live_class.__doc__ if bot.live_class else None
    elif builtin(bot.kind).parameters.items() <= bot.parameters.items():
        text = class_of(bot).__doc__
    else:
        text = f"Is {bot.kind} with other parameters. {class_of(bot).__doc__}"
    return inspect.cleandoc(text or "").partition("\n")[0]


def checked_name(name: object) -> str:
    if not (isinstance(name, str) and name.strip()):
        raise InputError('A bot\'s name must be text, such as "Cautious".')
    if unfit := UNFIT_FOR_A_NAME.search(name):
        raise InputError(
            f"The name {printable(name)} holds the control character {unfit[0]!a}. "
            "Keep it to plain text on one line."
        )
    if len(name) > LONGEST_NAME:
        raise InputError(f"The name {printable(name)} is too long. Use {LONGEST_NAME} letters.")
    return name.strip()


def _name_of(bot: type[Bot]) -> str:
    return checked_name(vars(bot).get("name", bot.__name__))


def _is_bot(value: object) -> TypeGuard[type[Bot]]:
    return isinstance(value, type) and issubclass(value, Bot)


def _pick(bots: Mapping[str, object], class_name: str | None, path: Path) -> str:
    file = shown_path(path)
    if not bots:
        raise InputError(f"{file} defines no bot. Write a class that extends vm_sim.Bot.")
    if class_name is None and len(set(bots.values())) == 1:
        return next(iter(bots))
    if class_name and class_name in bots:
        return class_name
    matches = [name for name in bots if name.lower() == (class_name or "").lower()]
    if len(matches) == 1:
        return matches[0]
    fault = f"has no bot {printable(class_name)}" if class_name else "defines several bots"
    raise InputError(
        f"{file} {fault}. Name one of {', '.join(bots)}, as in {file}:{next(iter(bots))}."
    )


def _checked(bot: type[Bot]) -> type[Bot]:
    if hasattr(bot, "luck") or "luck" in init_arguments(bot):
        raise InputError(f"luck of {bot.__name__} is the bot's random stream. Use another name.")
    decisions = [decision.key for decision in Decision]
    for name in (name for name in decisions if decides(bot, name)):
        method = inspect.getattr_static(bot, name)
        if not (inspect.isfunction(method) and _takes_self_and_view(method)):
            raise InputError(f"{name} of {bot.__name__} must be `def {name}(self, view):`.")
    _refuse_misspelt_decisions(bot, decisions)
    put_stand_ins_in(Reach(bot).functions)
    refuse_outside_chance(bot)
    refuse_is_on_names(bot)
    layout_of(bot)
    if has_own_init(bot):
        newly_loaded.add(bot)
    return bot


def decides(bot: type[Bot], name: str) -> bool:
    """False for a `choose` that an older bot has for its own use. It gets `Bot`'s decision."""
    return name != Decision.CHOOSE.key or _is_a_decision(bot, name)  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _is_a_decision(bot: type[Bot], name: str) -> bool:
    method = inspect.getattr_static(bot, name)
    others = (decision.key for decision in Decision if decision != Decision.CHOOSE)
    if not inspect.isfunction(method) or name in names_reached_from(bot, others):
        return False
    fits = _takes_self_and_view(method) and "view" in method.__code__.co_varnames[:2]
    return fits or name not in names_used_by(bot)


def _takes_self_and_view(method: object) -> bool:
    try:
        inspect.signature(method).bind("self", "view")  # type: ignore[arg-type]
    except TypeError:
        return False
    return True


def _refuse_misspelt_decisions(bot: type[Bot], decisions: list[str]) -> None:
    """A method that nothing calls would leave the bot playing as `baseline`, in silence."""
    methods = dict(inspect.getmembers(bot, inspect.isfunction))
    called = names_used_by(bot)
    for name in methods.keys() - called - set(decisions):
        is_like_one = did_you_mean(name, decisions) or _takes_self_and_view(methods[name])
        if is_like_one and not name.startswith("_"):
            fix = did_you_mean(name, decisions) or f" The decisions are: {', '.join(decisions)}."
            raise InputError(
                f"{name} of {bot.__name__} is not a decision, and no decision calls it.{fix} "
                f"If it is meant to be there, name it _{name}."
            )
