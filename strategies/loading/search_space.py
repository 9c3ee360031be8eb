"""The parameters that training may move, each mapped onto the range from 0 to 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from simulator.basics.errors import InputError
from simulator.records.arms import Entrant, Parameter
from strategies.loading.entrants import class_of
from strategies.loading.fields import LARGEST_WHOLE, Field, parameter_named, parameters_of

# With no `Between`, a range runs from zero to this many times the default.
TIMES_DEFAULT = 3
AROUND_ZERO = {int: (0, 10), float: (-1, 1)}
# A trained float is rounded to about a thousandth of its range.
DIGITS = 3
# A whole number's first step is at least this share of the gap to its neighbour, or it would stick.
LEAST_WHOLE_STEP = 0.6


@dataclass(frozen=True)
class Axis:
    name: str
    kind: type[Parameter]
    low: float
    high: float

    def place_of(self, value: Parameter) -> float:
        offset = min(max(value, self.low), self.high) - self.low
        if self.kind is float:
            return offset / (self.high - self.low)
        return (offset + 0.5) / self._values

    def value_at(self, place: float) -> Parameter:
        if self.kind is float:
            width = self.high - self.low
            value = round(self.low + place * width, DIGITS - ceil(log10(width)))
        else:
            value = self.low + floor(place * self._values)
        return self.kind(min(max(value, self.low), self.high) + 0)  # The sum turns -0.0 into 0.0.

    def first_step(self, step: float) -> float:
        return step if self.kind is float else max(step, LEAST_WHOLE_STEP / self._values)

    @property
    def _values(self) -> float:
        return self.high - self.low + 1


def usual_range(field: Field, value: Parameter) -> tuple[float, float]:
    """What training searches unless it is told otherwise. It holds the present value."""
    if field.kind is bool:
        return 0, 1
    if between := field.between:
        low, high = between.low, between.high
    elif field.default:
        low, high = sorted((0, TIMES_DEFAULT * field.default))
    else:
        low, high = AROUND_ZERO[field.kind]
    low, high = max(min(low, value), -LARGEST_WHOLE), min(max(high, value), LARGEST_WHOLE)
    return (ceil(low), floor(high)) if field.kind is int else (low, high)


def axes_of(bot: Entrant, vary: Mapping[str, Sequence[float] | None]) -> list[Axis]:
    """`vary` has the ends of each parameter to move, or None for its usual range. Empty is all."""
    kind = class_of(bot)
    try:
        ends = {parameter_named(kind, bot.name, name).name: vary[name] for name in vary}
        fields = [field for field in parameters_of(kind) if field.name in ends or not vary]
        axes = [_axis(bot, field, ends.get(field.name)) for field in fields]
    except InputError as error:
        raise InputError(f"--vary: {error}") from None
    if not (axes := [axis for axis in axes if axis.low < axis.high]):
        raise InputError(
            f"{bot.name} has no parameters to train. Train a bot that has some, such as "
            "allrounder, or give yours a field such as `pull: float = 0.5`."
        )
    return axes


def _axis(bot: Entrant, field: Field, ends: Sequence[float] | None) -> Axis:
    if ends is None:
        return Axis(field.name, field.kind, *usual_range(field, bot.parameters[field.name]))
    if field.kind is bool:
        raise InputError(f"{field.name} is true or false, so name it without a range.")
    return Axis(field.name, field.kind, *(field.read(end, bot.name) for end in ends))
