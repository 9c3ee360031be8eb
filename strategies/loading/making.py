"""Makes a fresh bot for one seat in one game, and finds which of its memory can be compiled."""

import copy
import dataclasses
import inspect
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import Any

from simulator.basics.errors import InputError
from simulator.basics.structs import Fields, Items, allocate, fields_of
from simulator.basics.values import printable
from simulator.engine.bot_interface import MEMORY_WORDS
from simulator.engine.watch import told_if_slow
from simulator.records.arms import Parameter
from simulator.rules.luck import Stream
from strategies.bot import Bot
from strategies.loading.chance import with_luck
from strategies.loading.fields import (
    LARGEST_WHOLE,
    SCALARS,
    Field,
    fields_in,
    has_own_init,
    init_arguments,
)
from strategies.loading.reach import (
    LIBRARY_FOLDERS,
    OUR_PACKAGES,
    PLAIN_VALUES,
    Reach,
    is_users_class,
    named_by,
    package_of,
)

_FACTORY = type(dataclasses._HAS_DEFAULT_FACTORY)  # type: ignore[attr-defined]


class Maker:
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

    def make(self, parameters: Mapping[str, Parameter], luck: Stream | None = None) -> Any:
        bot, luck = object.__new__(self.bot), luck or allocate(Stream)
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
            with_luck(luck, partial(self.bot.__init__, bot, **arguments))
            for name, value in fields.items():
                if value != self._numbers[name]:  # The user's value beats `__init__`'s.
                    put(name, value)
        return bot

    def first(self, parameters: Mapping[str, Parameter], luck: Stream | None = None) -> Any:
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
    named = [value for _, value in named_by(Reach(bot).functions)]
    for group in [each for each in named if type(each) in (tuple, list, set, frozenset, dict)]:
        named += [*group, *(group.values() if type(group) is dict else ())]
    declared = set(map(id, memory))
    return {
        id(each): each
        for each in named
        if type(each) is object or (is_users_class(type(each)) and id(each) not in declared)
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
