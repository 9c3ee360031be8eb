"""Finds a bot's class, and describes the bot as an `Entrant`. Nothing here compiles."""

import ast
import hashlib
import inspect
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeGuard

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.structs import allocate
from simulator.basics.user_files import read_text, shown_path
from simulator.basics.values import normal_key, printable
from simulator.records.arms import Entrant, Parameter
from simulator.rules.luck import Stream
from strategies.bot import Bot
from strategies.builtin import BUILTINS, EARLIER_EXPERT, EXPERT, hash_of_builtin
from strategies.loading import fields
from strategies.loading.checks import check_class
from strategies.loading.modules import helpers_of, run_as_before, run_as_it_stands
from strategies.loading.reach import Reach, hash_of_class

LONGEST_NAME = 100
# Controls, line breaks, changes of writing direction and lone surrogates would garble a table.
UNFIT_FOR_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# By class. Compiled code holds what `__init__` gave, perhaps from a file that is now edited.
times_loaded: Counter[type] = Counter()


def builtin(name: str) -> Entrant:
    key = normal_key(name)
    if key not in BUILTINS:
        fix = " `vm-sim bots` lists them; a bot of your own is a file that ends in .py or .toml."
        suggestion = did_you_mean(key, BUILTINS) or fix
        raise InputError(f"There is no built-in bot named {printable(name)}.{suggestion}")
    bot = BUILTINS[key]
    return Entrant(key, "builtin", key, _defaults(bot), hash_of_builtin(key))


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
    bots = {name: value for name, value in vars(module).items() if _is_bot(value)}
    bots = {name: bot for name, bot in bots.items() if bot.__module__ == module.__name__}
    kind = _pick(bots, class_name, path)
    check_class(bots[kind])
    entrant = _loaded(bots[kind], "file", kind, source_hash)
    return replace(entrant, path=str(path), source=source, helpers=helpers, files_read=files_read)


def from_class(bot: type[Bot]) -> Entrant:
    for name, known in BUILTINS.items():
        if bot is known:
            return builtin(name)
    check_class(bot)
    entrant = _loaded(bot, "live", bot.__name__, hash_of_class(bot))
    return replace(entrant, live_class=bot, live_digest=Reach(bot).digest)


def _loaded(bot: type[Bot], origin: Literal["file", "live"], kind: str, digest: str) -> Entrant:
    times_loaded[bot] += 1
    name = checked_name(vars(bot).get("name", bot.__name__))
    return Entrant(name, origin, kind, _defaults(bot), digest)


def _defaults(bot: type[Bot]) -> dict[str, Parameter]:
    return {field.name: field.default for field in fields.parameters_of(bot)}


def from_instance(bot: Bot) -> Entrant:
    """Each game makes its own bot, so only this one's parameters can count."""
    kind, entrant = type(bot), from_class(type(bot))
    if not fields.has_own_init(kind):
        return with_parameters(entrant, vars(bot))
    given, named = vars(bot).get("__made_with__", ((), {}))
    values = dict(zip(list(inspect.signature(kind.__init__).parameters)[1:], given, strict=False))
    values |= named
    defaults = {name: argument.default for name, argument in fields.init_arguments(kind).items()}
    values = {n: v for n, v in values.items() if n in entrant.parameters or v != defaults.get(n)}
    luck, factory = allocate(Stream), fields.Factory(kind)
    new = fields.attributes_of(factory.first(with_parameters(entrant, values).parameters, luck))
    changed = {
        name: value
        for name, value in fields.attributes_of(bot).items()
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
    found = {name: fields.parameter_named(class_of(entrant), entrant.name, name) for name in given}
    values = {f.name: f.read(given[name], entrant.name, typed) for name, f in found.items()}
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
    elif changed := builtin(bot.kind).parameters.items() - bot.parameters.items():
        known = (each for each in fields.parameters_of(class_of(bot)) if each.name in dict(changed))
        about = {each.name: each.between.about if each.between else each.name for each in known}
        figures = "".join(f" {about[name]}: {bot.parameters.get(name)}." for name in about)
        text = f"Is {bot.kind}, with a change.{figures}"
    else:
        text = class_of(bot).__doc__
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
    example = f"{file}:{next(iter(bots))}"
    raise InputError(f"{file} {fault}. Name one of {', '.join(bots)}, as in {example}.")
