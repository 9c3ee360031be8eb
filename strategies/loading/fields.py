"""A bot's declared parameters and memory: annotated fields, and arguments of `__init__`."""

import dataclasses
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, get_args, get_origin

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.structs import Fields, Items, Layout, fields_of
from simulator.basics.values import as_bool, as_float, as_int, normal_key, printable
from simulator.engine.bot_interface import MEMORY_WORDS
from simulator.records.arms import Parameter
from simulator.rules.luck import Stream
from strategies.bot import Between, Bot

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
        hints |= _hints_of(ancestor, bot)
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


def _hints_of(ancestor: type, bot: type[Bot]) -> dict[str, Any]:
    try:
        return inspect.get_annotations(ancestor, eval_str=True)
    except Exception as error:
        raise InputError(f"An annotation in {bot.__name__} cannot be read: {error}.") from None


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
    if kind in SCALARS:
        return replace(field, default=field.read(field.default, bot.__name__))
    return field


def parameters_of(bot: type[Bot]) -> list[Field]:
    return [field for field in fields_in(bot) if field.is_parameter]


def default_parameters(bot: type[Bot]) -> dict[str, Parameter]:
    return {field.name: field.default for field in parameters_of(bot)}


def read_parameters(
    bot: type[Bot], owner: str, given: Mapping[str, object], typed: bool = False
) -> dict[str, Parameter]:
    """The given values, checked, under the names that the class spells."""
    fields = parameters_of(bot)
    known = {normal_key(field.name): field for field in fields} | {f.name: f for f in fields}
    values = {}
    for name, value in given.items():
        field = known.get(name) or known.get(normal_key(name))
        if field is None:
            listed = ", ".join(field.name for field in fields)
            fix = f" Its parameters are: {listed}." if fields else " It has none."
            raise InputError(
                f"{owner} has no parameter {printable(name)}.{did_you_mean(name, known) or fix}"
            )
        values[field.name] = field.read(value, owner, typed)
    return values


def layout_of(bot: type[Bot]) -> Fields:
    """The declared fields, as compiled code sees them."""
    stored = [(field.name, field.layout) for field in fields_in(bot) if field.layout]
    words = sum(layout.capacity if isinstance(layout, Items) else 1 for _, layout in stored)
    if words > MEMORY_WORDS:
        raise InputError(
            f"{bot.__name__} remembers {words:,} numbers. Keep it to {MEMORY_WORDS:,} or fewer."
        )
    return Fields("self", (("luck", fields_of(Stream)), *stored))
