"""A bot's parameters and memory: what its class declares, and how a fresh bot is made."""

import copy
import dataclasses
import inspect
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Annotated, Any, ClassVar, get_args, get_origin

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.structs import Fields, Items, Layout, fields_of
from simulator.basics.values import as_bool, as_float, as_int, normal_key, printable
from simulator.engine.bot_interface import MEMORY_WORDS
from simulator.engine.faults import told_if_slow
from simulator.records.arms import Parameter
from simulator.rules.luck import Stream
from strategies.bot import Between, Bot
from strategies.loading import reach
from strategies.loading.chance import Dice, with_dice
from strategies.loading.reach import LIBRARY_FOLDERS, OUR_PACKAGES, PLAIN_VALUES, package_of

LARGEST_WHOLE = 2**62
SCALARS = (bool, int, float)
NO_DEFAULT = inspect.Parameter.empty


@dataclass(frozen=True)
class Field:
    name: str
    kind: Any
    default: Any
    between: Between | None

    @property
    def is_parameter(self) -> bool:
        return self.kind in SCALARS and not self.name.startswith("_")

    @property
    def start(self) -> Any:
        """The default, with a row's items made the type that is declared."""
        is_row = isinstance(self.layout, Items)
        return [*map(get_args(self.kind)[0], self.default)] if is_row else self.default

    @property
    def layout(self) -> Layout | None:
        """None for memory that only plain Python can hold, such as a dict."""
        if self.kind in SCALARS:
            return str(self.kind.__name__)
        item = next(iter(get_args(self.kind)), None)
        if get_origin(self.kind) is list and item in SCALARS and self.default:
            kinds = SCALARS[: SCALARS.index(item) + 1]
            fits = isinstance(self.default, list) and all(type(x) in kinds for x in self.default)
            return Items(item.__name__, len(self.default)) if fits else None
        return None

    def read(self, value: object, owner: str, typed: bool = False) -> Parameter:
        what = f"{self.name} of {owner}"
        if self.kind is bool:
            return as_bool(value, what, typed)
        number = (as_int if self.kind is int else as_float)(value, what, typed)
        between = self.between or Between(-LARGEST_WHOLE, LARGEST_WHOLE)
        if not between.low <= number <= between.high:
            raise InputError(
                f"{what} must be from {between.low:g} to {between.high:g}, not {number:g}."
            )
        return number


def fields_in(bot: type[Bot]) -> list[Field]:
    """Parents' fields come first, so that a parent's compiled decisions serve its children."""
    hints: dict[str, Any] = {}
    for ancestor in reversed(bot.__mro__):
        try:
            hints |= inspect.get_annotations(ancestor, eval_str=True)
        except Exception as error:
            raise InputError(f"An annotation in {bot.__name__} cannot be read: {error}.") from None
    defaults = {name: _default_of(bot, name) for name in hints}
    for name, argument in init_arguments(bot).items():
        if argument.default is NO_DEFAULT:
            raise InputError(
                f"{name} of {bot.__name__} has no default. Give it one, as in {name}=VALUE."
            )
        if type(argument.default) in SCALARS:
            said = hints.get(name, argument.annotation)
            is_plain = said in SCALARS or get_origin(said) is Annotated
            hints[name] = said if is_plain else type(argument.default)
            defaults[name] = argument.default
        elif name in hints and argument.default is None:
            del hints[name]
    return [
        _field(bot, name, hint, defaults[name])
        for name, hint in hints.items()
        if name not in ("name", "luck") and ClassVar not in (hint, get_origin(hint))
        if defaults[name] is not NO_DEFAULT or not has_own_init(bot)
    ]


def has_own_init(bot: type[Bot]) -> bool:
    return bot.__init__ is not Bot.__init__


def init_arguments(bot: type[Bot]) -> dict[str, inspect.Parameter]:
    """Those of `__init__`, and of the parents' to which it may pass `**keywords` on."""
    found: dict[str, inspect.Parameter] = {}
    for ancestor in bot.__mro__[: bot.__mro__.index(Bot)]:
        if init := vars(ancestor).get("__init__"):
            try:
                _, *arguments = inspect.signature(init, eval_str=True).parameters.values()
            except Exception:  # An annotation that only a type checker can read.
                _, *arguments = inspect.signature(init).parameters.values()
            named = [a for a in arguments if a.kind in (a.POSITIONAL_OR_KEYWORD, a.KEYWORD_ONLY)]
            found = {argument.name: argument for argument in named} | found
            if not any(argument.kind is argument.VAR_KEYWORD for argument in arguments):
                break
    return found


def _default_of(bot: type[Bot], name: str) -> Any:
    """What only a dataclass's `__init__` can give counts as no default."""
    default = getattr(bot, name, NO_DEFAULT)
    if isinstance(default, dataclasses.Field):
        raise InputError(f"{name} of {bot.__name__} is a field(), so put @dataclass on the class.")
    return NO_DEFAULT if inspect.ismemberdescriptor(default) else default


def _field(bot: type[Bot], name: str, hint: Any, default: Any) -> Field:
    kind, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    if default is NO_DEFAULT:
        raise InputError(f"{name} of {bot.__name__} has no default. Write {name}: ... = VALUE.")
    between = next((mark for mark in marks if isinstance(mark, Between)), None)
    field = Field(name, kind, default, between)
    return replace(field, default=field.read(default, bot.__name__)) if kind in SCALARS else field


def parameters_of(bot: type[Bot]) -> list[Field]:
    return [field for field in fields_in(bot) if field.is_parameter]


def parameter_named(bot: type[Bot], owner: str, name: str) -> Field:
    fields = parameters_of(bot)
    known = {normal_key(field.name): field for field in fields} | {f.name: f for f in fields}
    if found := known.get(name) or known.get(normal_key(name)):
        return found
    listed = ", ".join(field.name for field in fields)
    fix = f" Its parameters are: {listed}." if fields else " It has none."
    fix = did_you_mean(name, known) or fix
    raise InputError(f"{owner} has no parameter {printable(name)}.{fix}")


def layout_of(bot: type[Bot]) -> Fields:
    """The declared fields, as compiled code sees them."""
    stored = [(field.name, field.layout) for field in fields_in(bot) if field.layout]
    words = sum(layout.capacity if isinstance(layout, Items) else 1 for _, layout in stored)
    if words > MEMORY_WORDS:
        raise InputError(
            f"{bot.__name__} remembers {words:,} numbers. Keep it to {MEMORY_WORDS:,} or fewer."
        )
    return Fields("self", (("luck", fields_of(Stream)), *stored))


_FACTORY = type(dataclasses._HAS_DEFAULT_FACTORY)  # type: ignore[attr-defined]


class Factory:
    """All that is the same from one bot of a class to the next is worked out once."""

    def __init__(self, bot: type[Bot]) -> None:
        self.bot, self.fields = bot, fields_in(bot)
        self.class_values = dict(_class_values(bot))
        declared = {f.name: f.start for f in self.fields if f.name in self.class_values}
        self._copied = _changeable(self.class_values | declared)
        self._flat = [value for value in self._copied.values() if _is_flat(value)]
        self._numbers = {f.name: f.default for f in self.fields if f.kind in SCALARS}
        self._arguments = {name: given.default for name, given in init_arguments(bot).items()}
        self._copied_arguments = _changeable(self._arguments)
        memory = [value for name, value in declared.items() if name.startswith("_")]
        self._kept = _named_objects(bot, memory) if self._copied or self._copied_arguments else {}

    def make(self, parameters: Mapping[str, Parameter], luck: Stream) -> Any:
        bot = object.__new__(self.bot)
        values = self._numbers | dict(parameters)
        arguments = {name: value for name, value in values.items() if name in self._arguments}
        fields = {name: value for name, value in values.items() if name not in arguments}
        put = partial(object.__setattr__, bot)  # A dataclass may be frozen.
        ready = self._kept | {id(each): each.copy() for each in self._flat}
        copies = self._copied and copy.deepcopy(self._copied, ready)
        for name, value in (fields | copies | {"luck": luck}).items():
            put(name, value)
        if has_own_init(self.bot):
            arguments |= copy.deepcopy(self._copied_arguments, dict(self._kept))
            with_dice(Dice(luck), partial(self.bot.__init__, bot, **arguments))
            for name, value in fields.items():
                if value != self._numbers.get(name):  # The user's value beats `__init__`'s.
                    put(name, value)
        return bot

    def first(self, parameters: Mapping[str, Parameter], luck: Stream) -> Any:
        """As `make`, before any game: a fault here is one of the input."""
        try:
            with told_if_slow(f"Making a {self.bot.__name__}"):
                return self.make(parameters, luck)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            *_, last = [f for f in frames if not f.filename.startswith((*LIBRARY_FOLDERS, "<"))]
            raise InputError(
                f"{last.filename}, line {last.lineno}: making a {self.bot.__name__} raised "
                f"{printable(f'{type(error).__name__}: {error}', 300).rstrip('.')}."
            ) from error


def _class_values(bot: type) -> Iterator[tuple[str, Any]]:
    for ancestor in reversed(bot.__mro__):
        for name in vars(ancestor):
            value = inspect.getattr_static(bot, name)
            is_code = isinstance(value, type) or hasattr(type(value), "__get__")
            is_data = package_of(ancestor) not in OUR_PACKAGES or name in _annotated(ancestor)
            if is_data and not (is_code or name.startswith(("__", "_abc_"))):
                yield name, value


def _annotated(ancestor: type) -> Collection[str]:
    return [field.name for field in fields_in(ancestor)] if issubclass(ancestor, Bot) else ()


def _changeable(values: Mapping[str, Any]) -> dict[str, Any]:
    found = {}
    for name, value in values.items():
        with suppress(Exception):  # Such as an open file, which stays shared.
            is_fixed = isinstance(value, (*PLAIN_VALUES, Enum)) or type(value) is _FACTORY
            if not is_fixed and copy.deepcopy(value) is not value:
                found[name] = value
    return found


def _named_objects(bot: type, memory: list[Any]) -> dict[int, Any]:
    """By id, the objects that are not copied, so that `self.mood is CALM` stays true."""
    named = [value for _, value in reach.named_by(reach.Reach(bot).functions)]
    for group in [each for each in named if type(each) in (tuple, list, set, frozenset, dict)]:
        named += [*group, *(group.values() if type(group) is dict else ())]
    declared = set(map(id, memory))
    return {
        id(each): each
        for each in named
        if type(each) is object or (reach.is_users_class(type(each)) and id(each) not in declared)
    }


def _is_flat(value: Any) -> bool:
    """Whether a shallow copy will do, which is far faster for a large table."""
    if type(value) not in (list, set, dict):
        return False
    return not _changeable({"items": tuple(value.items() if type(value) is dict else value)})


def attributes_of(bot: object) -> dict[str, Any]:
    slots = [name for kind in type(bot).__mro__ for name in getattr(kind, "__slots__", ())]
    values = {name: getattr(bot, name) for name in slots if hasattr(bot, name)} | vars(bot)
    return {name: value for name, value in values.items() if name not in ("luck", "__made_with__")}


def memory_layout(
    declared: list[Field], start: Mapping[str, Any], again: Mapping[str, Any]
) -> Fields:
    """What `self` is in compiled code: the declared fields, then any other numbers and rows.

    `start` and `again` are the attributes of two new bots. A list that both hold, or that one
    holds under two names, is no row: changing it would not mean the same.
    """
    kinds = {field.name: field.kind for field in declared if field.layout}
    lists = [id(value) for value in [*start.values(), *again.values()] if type(value) is list]
    stored, words = [], 0
    for name in [*kinds, *(name for name in start if name not in kinds)]:
        value = start.get(name)
        items = value if type(value) is list else [value]
        least = _narrowest(items)
        if least is None or lists.count(id(value)) > 1 or words + len(items) > MEMORY_WORDS:
            continue
        said = next(iter(getattr(kinds.get(name), "__args__", ())), kinds.get(name, least))
        kind = max(least, said, key=SCALARS.index).__name__
        stored.append((name, Items(kind, len(items)) if items is value else kind))
        words += len(items)
    return Fields("self", (("luck", fields_of(Stream)), *stored))


def _narrowest(items: list[Any]) -> type | None:
    """The first of bool, int and float that holds them all."""
    for count, kind in enumerate(SCALARS, 1):
        if items and all(isinstance(item, SCALARS[:count]) for item in items):
            fits = all(isinstance(item, float) or abs(item) <= LARGEST_WHOLE for item in items)
            return kind if fits else None
    return None
