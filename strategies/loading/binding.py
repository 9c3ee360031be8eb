"""Makes an entrant ready to play: compiled if it can be, and as plain Python if not."""

import inspect
import threading
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from types import FunctionType, SimpleNamespace
from typing import Any

from simulator.basics.errors import warn
from simulator.basics.structs import Fields, Items, allocate, copy_into, ctype_of, fields_of, fill
from simulator.engine.bot_interface import DECISION_NAMES, Binding, Decider
from simulator.game.state import View
from simulator.native import EXPORTED
from simulator.records.arms import Entrant
from simulator.rules.luck import Stream
from simulator.rules.model import Rules
from strategies.bot import Bot
from strategies.builtin.styles import Baseline, Random
from strategies.loading.chance import Dice, is_stand_in, put_stand_ins_in, with_dice
from strategies.loading.checks import decides, iterators_shared, mistakes_in
from strategies.loading.entrants import class_of, is_expert, times_loaded
from strategies.loading.fields import Factory, attributes_of, has_own_init, layout_of, memory_layout
from strategies.loading.reach import OUR_PACKAGES, Reach, package_of
from strategies.loading.worths import has_new_things, measure_worths

LUCK_ALONE = memory_layout([], {}, {})
# What all seats share is looked at again when this many bots have been made.
SHARED_CHECKS = {2**power for power in range(3, 30)}
SHARED = (
    "The bot {} changes {}, which all seats and games share. If that sways its choices, no result "
    "can be repeated or trusted. Keep memory in self, and make it in __init__."
)


@dataclass
class SharedState:
    """Watches the values outside a bot, which no game resets, for changes."""

    bot: type
    name: str
    values: set[tuple[str, str]] | None
    bots_made: int = 0

    def check(self) -> None:
        self.bots_made += 1
        if self.values is None or self.bots_made not in SHARED_CHECKS:
            return
        if changed := [each for each in Reach(self.bot).values if each not in self.values]:
            self.values = None
            warn(SHARED.format(self.name, changed[0][0]))


@dataclass(frozen=True)
class BoundBot:
    """Entrants of one class share all the rest, unless an `__init__` takes other parameters."""

    entrant: Entrant
    factory: Factory
    start: Mapping[str, Any]  # the attributes of a new bot
    layout: Fields
    functions: Sequence[int]
    inherited: Sequence[int] = field(default_factory=lambda: [0] * len(DECISION_NAMES))
    is_rewritten: bool = False
    uses_random: bool = False
    shared: SharedState | None = None
    scratch_bytes: int = 0

    @cached_property
    def memory(self) -> bytes:
        struct = ctype_of(self.layout)()
        parameters = {} if has_own_init(self.factory.bot) else self.entrant.parameters
        values = {**self.start, **parameters}
        fill(struct, SimpleNamespace(luck=struct.luck, **values), self.layout)
        return bytes(struct)

    def fill_in_worths(self, table: View, rules: Rules) -> None:
        if self.factory.bot not in (Baseline, Random) and has_new_things(rules):
            copy_into(table.packed.worths, measure_worths(rules, bind))

    def as_plain_python(self) -> "BoundBot | None":
        if not self.is_rewritten:
            return None
        plain = replace(self, functions=[])
        with _lock:
            _codes[_key_of(self.entrant)] = plain
        warn(
            f"The bot {self.entrant.name} goes on as plain Python, with the same games but far "
            "more slowly: it has met a None, or a number or list too large for compiled code."
        )
        return plain

    def deciders(self, memory: bytes) -> Sequence[Decider]:
        if self.shared:
            self.shared.check()
        struct = ctype_of(self.layout).from_buffer_copy(memory)
        bot = self.factory.make(self.entrant.parameters, struct.luck)
        for name, layout in self.layout.stored[1:]:
            value = getattr(struct, name)
            object.__setattr__(bot, name, list(value) if isinstance(layout, Items) else value)
        methods = {name: partial(getattr(Bot, name), bot) for name in DECISION_NAMES}
        methods |= {name: getattr(bot, name) for name in methods if decides(self.factory.bot, name)}
        if not self.uses_random:
            return list(methods.values())
        dice = Dice(bot.luck)
        return [partial(with_dice, dice, method) for method in methods.values()]

    def locate(self, decision: int, error: BaseException | None) -> str:
        code = inspect.unwrap(getattr(self.factory.bot, DECISION_NAMES[decision])).__code__
        frames = traceback.extract_tb(error.__traceback__) if error else []
        helpers = tuple(name.rpartition("/")[2] for name in self.entrant.helpers)
        own = [f for f in frames if f.filename == code.co_filename or f.filename.endswith(helpers)]
        file, line = own[-1][:2] if own else (code.co_filename, code.co_firstlineno)
        return f"{file}, line {line}"


_codes: dict[Any, BoundBot] = {}
_classes: dict[Any, Any] = {}
_warned: set[Any] = set()
_lock = threading.RLock()


def bind(entrant: Entrant) -> Binding:
    if is_expert(entrant):
        from strategies.builtin.expert.binding import bind_expert

        return bind_expert(entrant)
    with _lock:
        key = _key_of(entrant)
        if key not in _codes:
            _codes[key] = (_builtin_code if entrant.origin == "builtin" else _users_code)(entrant)
        return replace(_codes[key], entrant=entrant)


def _key_of(entrant: Entrant) -> tuple[Any, ...]:
    """The class, and whatever its `__init__` is given."""
    loaded = *entrant.helpers.items(), *entrant.files_read.items(), entrant.live_digest
    kind = (entrant.origin, entrant.kind, entrant.source_hash, entrant.path, loaded)
    if kind not in _classes:
        _classes[kind] = class_of(entrant)
    bot = _classes[kind]
    return kind, (repr(entrant.parameters), times_loaded[bot]) if has_own_init(bot) else ()


def _builtin_code(entrant: Entrant) -> BoundBot:
    bot = class_of(entrant)
    factory, layout = Factory(bot), layout_of(bot)
    start = {each.name: each.default for each in factory.fields}
    functions = [_our_decision(bot, name, layout) for name in DECISION_NAMES]
    return BoundBot(entrant, factory, start, layout, functions)


def _users_code(entrant: Entrant) -> BoundBot:
    from strategies.loading.compiler import Obstacle, Uncompilable, compile_decisions

    kind, _ = _key_of(entrant)
    bot = _classes[kind]
    put_stand_ins_in(Reach(bot).functions)
    factory, luck, before = Factory(bot), allocate(Stream), Reach(bot)
    parameters = entrant.parameters if has_own_init(bot) else {}
    start, again = (
        factory.class_values | attributes_of(factory.first(parameters, luck)) for _ in range(2)
    )
    reach = Reach(bot)
    for function in reach.functions:
        file = function.__code__.co_filename
        for line, mistake in mistakes_in(function):
            _warn_once(kind, line, f"{file}, line {line}: the bot {entrant.name} {mistake}.")
    for name in iterators_shared(reach, start, again):
        _warn_once(kind, name, SHARED.format(entrant.name, name))
    uses_random = "random" in reach.names or any(map(is_stand_in, reach.callables))
    shared = SharedState(bot, entrant.name, set(before.values))
    code = BoundBot(entrant, factory, start, LUCK_ALONE, [], uses_random=uses_random, shared=shared)
    starts_alike = before.digest == reach.digest and Reach(start).digest == Reach(again).digest
    try:
        if luck.state or not starts_alike:
            init = getattr(bot, "__post_init__", bot.__init__).__code__
            reason = "it does not start each game in the same way"
            raise Uncompilable([Obstacle(init.co_filename, init.co_firstlineno, reason)])
        layout = memory_layout(factory.fields, start, again)
        of_class = [name for name in DECISION_NAMES if name not in start or not decides(bot, name)]
        ours = {name: _our_decision(bot, name, layout) for name in of_class}
        names = [name for name in DECISION_NAMES if not ours.get(name)]
        theirs, is_rewritten = compile_decisions(bot, names, layout, start)
        functions = [(ours | theirs)[name] for name in DECISION_NAMES]
        return replace(code, layout=layout, functions=functions, is_rewritten=is_rewritten)
    except Uncompilable as refusal:
        _warn_once(kind, "plain", refusal.warning(entrant.name))
        return replace(code, inherited=_ready_for_plain_python(bot, start, reach))


def _our_decision(bot: type[Bot], name: str, layout: Fields) -> int:
    """The address of its code, or 0 for a decision that must be compiled as the user's."""
    from simulator.native.compiler import address_in, compile_function

    ancestors = bot.__mro__ if decides(bot, name) else [Bot]
    owner = next(ancestor for ancestor in ancestors if name in vars(ancestor))
    if package_of(owner) not in OUR_PACKAGES:
        return 0
    inherited = layout_of(owner)
    if inherited.stored != layout.stored[: len(inherited.stored)]:
        return 0
    return address_in(compile_function(vars(owner)[name], inherited, fields_of(View)))


def _ready_for_plain_python(bot: type[Bot], start: Mapping[str, Any], reach: Reach) -> list[int]:
    """Compiles the helpers that it uses. Gives the address of each decision left to `Bot`, or 0."""
    from simulator.native.compiler import export

    used = [inspect.unwrap(each) for each in reach.callables if isinstance(each, FunctionType)]
    used += [getattr(Bot, name) for name in reach.names.intersection(DECISION_NAMES)]
    names = reach.names.union(*((each.__name__, *each.__code__.co_names) for each in used))
    for helper in [helper for helper in EXPORTED if helper.__name__ in names]:
        export(helper)
    left = [n for n in DECISION_NAMES if n not in start and getattr(bot, n) is vars(Bot)[n]]
    return [_our_decision(Bot, n, layout_of(Bot)) if n in left else 0 for n in DECISION_NAMES]


def _warn_once(kind: object, topic: object, message: str) -> None:
    """Training binds one class again for each set of parameters."""
    if (kind, topic) not in _warned:
        _warned.add((kind, topic))
        warn(message)
