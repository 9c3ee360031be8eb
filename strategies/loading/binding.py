"""Makes an entrant ready to play: compiled if it can be, and as plain Python if not."""

import copy
import inspect
import threading
import traceback
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from simulator.basics.errors import VmSimWarning
from simulator.basics.structs import Fields, Items, ctype_of, fill
from simulator.engine.bot_interface import Binding, Decider
from simulator.game.choices import Decision
from simulator.records.arms import Entrant
from strategies.bot import Bot
from strategies.loading.entrants import class_of, is_expert
from strategies.loading.fields import Field, fields_in, layout_of

DECISION_NAMES = [decision.key for decision in Decision]


@dataclass(frozen=True)
class Code:
    """What all entrants of one class share, whatever their parameters."""

    bot: type[Bot]
    fields: Sequence[Field]
    layout: Fields
    functions: Sequence[int]


@dataclass(frozen=True)
class BoundBot:
    code: Code
    entrant: Entrant

    @property
    def functions(self) -> Sequence[int]:
        return self.code.functions

    @cached_property
    def memory(self) -> bytes:
        struct = ctype_of(self.code.layout)()
        values = {field.name: field.default for field in self.code.fields}
        start = SimpleNamespace(luck=struct.luck, **values | dict(self.entrant.parameters))
        fill(struct, start, self.code.layout)
        return bytes(struct)

    def deciders(self, memory: bytes) -> Sequence[Decider]:
        struct, bot = ctype_of(self.code.layout).from_buffer_copy(memory), self.code.bot()
        bot.luck = struct.luck
        for field in self.code.fields:
            layout = field.layout
            value = getattr(struct, field.name) if layout else copy.deepcopy(field.default)
            setattr(bot, field.name, list(value) if isinstance(layout, Items) else value)
        return [getattr(bot, name) for name in DECISION_NAMES]

    def locate(self, decision: int, error: BaseException | None) -> str:
        code = inspect.unwrap(getattr(self.code.bot, DECISION_NAMES[decision])).__code__
        frames = traceback.extract_tb(error.__traceback__) if error else []
        lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
        return f"{code.co_filename}, line {lines[-1] if lines else code.co_firstlineno}"


_codes: dict[Any, Code] = {}
_lock = threading.RLock()


def bind(entrant: Entrant) -> Binding:
    if is_expert(entrant):
        from strategies.loading.expert_binding import bind_expert

        return bind_expert(entrant)
    key = (entrant.origin, entrant.kind, entrant.source_hash, entrant.path)
    with _lock:
        if key not in _codes:
            _codes[key] = _compile(entrant)
    return BoundBot(_codes[key], entrant)


def _compile(entrant: Entrant) -> Code:
    from strategies.loading.compiling import Uncompilable, compile_decision

    bot = class_of(entrant)
    try:
        functions = [compile_decision(bot, name) for name in DECISION_NAMES]
    except Uncompilable as reason:
        functions = []
        warnings.warn(
            f"The bot {entrant.name} cannot be compiled ({reason}). It plays as plain Python, "
            "which gives the same games some 200 times more slowly: a few hundred a second.",
            VmSimWarning,
            stacklevel=2,
        )
    return Code(bot, fields_in(bot), layout_of(bot), functions)
