"""Turns the rules' effect tables, and the printed game's, into effects with their numbers in."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from simulator.basics.errors import InputError, did_you_mean, nearest, with_example
from simulator.basics.values import normal_key, shown
from simulator.rules import effect_tables as tables
from simulator.rules import keys
from simulator.rules.effect_tables import CARDS, FIELDS, GROUPS, HOUSE, OPTIONS, Group, Table
from simulator.rules.effects import NOTHING, Effect, Effects, Role, Step, Sum, Target, When, Who
from simulator.rules.goods import FIRST_COUNTER, Good, Kind
from simulator.rules.keys import KEYS, PROGRESS, RuleError, spelt, value_of
from simulator.rules.language import WORDS, read_step
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_STEPS
from simulator.rules.sums import Vocabulary, read_condition, read_progress, singular, variables_of

T = TypeVar("T")
TARGETS = {target.key: target for target in Target if target != Target.NOBODY}
BY_CHOICE = (When.PLAYED, When.USED)


@lru_cache(maxsize=256)
def effects_of(rules: Rules) -> Effects:
    """All that the rules' tables define. One that makes no sense raises a `RuleError`."""
    numbers = _Numbers(rules)
    readers = {name: _readers(group, numbers) for name, group in GROUPS.items()}
    _check_ids([*readers["counters"], *readers["roles"], *readers["options"]])
    counters = tuple(r.counter(thing) for thing, r in enumerate(readers["counters"], FIRST_COUNTER))
    roles = tuple(Role(reader.id, reader.name, reader.text()) for reader in readers["roles"])
    options = {reader.id: reader.name for reader in readers["options"]}
    number = partial(numbers.look_up, PROGRESS)
    vocabulary = Vocabulary(number, variables_of(counters, roles), options, rules.crew.kinds)
    groups = {
        name: tuple(reader.effect(vocabulary) for reader in readers[name])
        for name in tables.EFFECT_GROUPS
    }
    progress = _progress(rules, vocabulary)
    numbers.refuse_unused()
    return Effects(**groups, counters=counters, roles=roles, progress=progress)


def _readers(group: Group, numbers: "_Numbers") -> list["_Reader"]:
    written = tables.tables_in(dict(numbers.rules.tables), group)
    ids = list(dict.fromkeys([*group.printed, *written]))
    if len(ids) > group.most:
        printed = f", the {len(group.printed)} printed ones included" if group.printed else ""
        raise RuleError(
            f"{group.name}.{ids[group.most]}",
            f"There are {len(ids)} kinds of {group.noun}{printed}, and the limit is {group.most}. "
            f"Remove {len(ids) - group.most}.",
        )
    return [_Reader(group, id, written, numbers) for id in ids]


def _check_ids(readers: list["_Reader"]) -> None:
    """A step or a sum must be able to tell them from its other words."""
    taken = {singular(word): f"the word {word}" for word in WORDS}
    for group, id, path in ((each.group, each.id, each.path) for each in readers):
        clash = taken.get(singular(id), "a number" if id.isdecimal() else None)
        if group is OPTIONS:
            clash = f"the word {id}" if id in (NOTHING, "or") else None
        if clash:
            message = f"The ID of {path} is too like {clash}. Choose another."
            raise RuleError(path, f"{message} For example: [{group.name}.my_{id}]")
        taken[singular(id)] = path


def _progress(rules: Rules, vocabulary: Vocabulary) -> Sum | None:
    usual = str(KEYS[PROGRESS].default)
    try:
        own, default = read_progress(rules.progress, vocabulary), read_progress(usual, vocabulary)
    except InputError as error:
        message = f"{PROGRESS}: in {shown(rules.progress)}, {error}"
        raise RuleError(PROGRESS, f'{message} For example: {PROGRESS} = "{usual}"') from None
    return None if own == default else own


class _Numbers:
    """What each {name} stands for, and which of the tables' own numbers have been used."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        known = KEYS | keys.keys_of(rules)
        self.whole = [name for name, key in known.items() if key.kind is int]
        self.others = known.keys() - self.whole
        self.unused = [
            f"{group.name}.{id}.{field}"
            for group in GROUPS.values()
            for id, table in tables.tables_in(dict(rules.tables), group).items()
            for field in table
            if field not in group.fields
        ]

    def own(self, path: str) -> list[str]:
        return [key.removeprefix(f"{path}.") for key in self.whole if key.startswith(f"{path}.")]

    def look_up(self, path: str, name: str, is_use: bool = True) -> int:
        for key in (f"{path}.{name}", name):
            if key in self.whole:
                if is_use and key in self.unused:
                    self.unused.remove(key)
                return cast(int, value_of(self.rules, key))
        if name in self.others:
            raise InputError(f"{name} is no whole number, so it cannot stand in braces.")
        fix = did_you_mean(name, self.own(path)) or did_you_mean(name, self.whole)
        if not fix and path != PROGRESS:
            fix = f" Add it to [{path}], as a line such as amount = 2."
        raise InputError(f"there is no number called {shown(name)}.{fix}")

    def refuse_unused(self) -> None:
        for key in self.unused:
            raise RuleError(key, f"Nothing uses the number {key}.{self._why_unused(key)}")

    def _why_unused(self, key: str) -> str:
        path, _, name = key.rpartition(".")
        group, id = GROUPS[path.partition(".")[0]], path.partition(".")[2]
        if name in keys.UNDOTTED:
            return f" Did you mean the rule {name}? {keys.ABOVE_HEADINGS}"
        if group.weights and name in ("copies", "count", "weight", group.weights):
            return f" For how often it comes up, set {group.weights}.{id}."
        if not group.whens:
            fix = nearest(name, group.fields)
            return f" {group.one.capitalize()} has no numbers of its own.{fix}"
        if name == "price":
            example = 'if = "berrys >= {price}" and a step "you lose {price} berrys"'
            return f" Only an action has a price. Here, write {example}."
        used = [other for other in self.own(path) if f"{path}.{other}" not in self.unused]
        return (
            f"{did_you_mean(name, [*used, *group.fields])} Remove it, or write {{{name}}} in a "
            f'step or a condition. For example: "you gain {{{name}}} berrys"'
        )


class _Reader:
    """Reads one table."""

    def __init__(self, group: Group, id: str, written: Mapping[str, Table], numbers: _Numbers):
        self.group, self.id, self.written, self.numbers = group, id, written, numbers
        table = written.get(id, {})
        self.designed = id not in group.printed or bool(table.keys() - {*tables.WORDING})
        self.table = table if self.designed else {**group.printed[id], **table}
        self.path, self.name = f"{group.name}.{id}", str(table.get("name", group.usual_name(id)))

    def counter(self, thing: int) -> Good:
        name, start, most = self.name, self.table["start"], self.table["max"]
        with self._reading("start"):
            if start > most:
                raise InputError(f"{start} is more than its max, {most}. Lower it, or raise max.")
        kind = Kind.SHARED if self.table["shared"] else Kind.STOCK
        one = re.sub(r"(?<![saiou])(?<![ivxho]e)s$", "", name)  # Chaos, Bois and Lives stay whole.
        # The designer does not say what it is worth.
        good = Good(thing, one or name, name, kind, price=lambda _: 1, most=most)
        return replace(good, id=self.id, start=start, text=self.text())

    def effect(self, vocabulary: Vocabulary) -> Effect:
        if self.designed and (fault := self._why_incomplete()):
            raise RuleError(self.path, f"{self.path} {fault}")
        weights = self.group.weights
        weight = value_of(self.numbers.rules, f"{weights}.{self.id}") if weights else 0
        vocabulary = replace(vocabulary, number=partial(self.numbers.look_up, self.path))
        when = self._when()
        target = self._target(when)
        return Effect(
            id=self.id,
            name=self.name,
            when=when,
            steps=tuple(self._steps(vocabulary)),
            condition=self._condition("if", vocabulary, Who.YOU),
            target=target,
            target_condition=self._condition("target_if", vocabulary, Who.TARGET),
            mirror=self._mirror(when, target),
            designed=self.designed,
            weight=cast(float, weight),
            text=self.text(),
            price=self.table["price"] if self.group is tables.ACTIONS else 0,
            per_turn=self.table["per_turn"] if self.group is tables.ACTIONS else 0,
        )

    def _why_incomplete(self) -> str | None:
        noun, printed = self.group.noun, self.group.printed
        if self.path == "cards.mirror":
            return (
                "clashes with the printed Mirror, which can only be renamed. "
                'Give your card another ID, or keep only a name. For example: name = "Miroir"'
            )
        if "do" in self.table:
            return None
        if self.id in printed:
            fields = "; ".join(f"{key} = {spelt(value)}" for key, value in printed[self.id].items())
            fix = f"so it needs its steps, in do. The printed one has {fields}"
            return f"replaces the whole printed {noun}, {fix}"
        known = [*printed, *(id for id, table in self.written.items() if "do" in table)]
        fix = f"List its steps in do. For example: {FIELDS['do'].example}"
        return f"is a new {noun} with no steps.{did_you_mean(self.id, known)} {fix}"

    @contextmanager
    def _reading(self, field: str, item: int | None = None) -> Iterator[Any]:
        key = f"{self.path}.{field}"
        try:
            yield self.table.get(field)
        except InputError as error:
            raise RuleError(key, f"{key}: {error}", item) from None

    def text(self) -> str:
        def number(named: re.Match[str]) -> str:
            return str(self.numbers.look_up(self.path, normal_key(named[1]), is_use=False))

        for field in ("text_fr", "text"):  # The French is only checked: see `in_language`.
            with self._reading(field) as text:
                filled = re.sub(r"\{([^{}]*)\}", number, text or "")
        return filled

    def _when(self) -> When:
        whens, one = {when.key.replace("_", " "): when for when in self.group.whens}, self.group.one
        example = 'when = "drawn"' if self.group is CARDS else FIELDS["when"].example
        with self._reading("when") as word:
            if word is None and self.group is HOUSE:
                raise with_example(f"a house rule must say when.{nearest('', whens)}", example)
            if word is None or (word == "played" and self.group is tables.ACTIONS):
                return self.group.whens[0]
            if len(whens) == 1:
                raise InputError(f"{one} happens when it is {min(whens)}. Remove this line.")
            if self.group is HOUSE and "round" in word:
                moment, seat = ("end", "players") if "end" in word else ("start", "1")
                raise InputError(
                    f'{shown(word)} is no time for a house rule. Write when = "turn {moment}", '
                    f'which comes for each player, and for once a round add if = "seat == {seat}".'
                )
            return _word(word, whens, f"time for {one}", example)

    def _target(self, when: When) -> Target:
        example = FIELDS["target"].example
        with self._reading("target_if") as condition:
            if condition is not None and "target" not in self.table:
                raise with_example(f"{self.path} has no target to test. Give it one.", example)
        with self._reading("target") as word:
            target = Target.NOBODY if word is None else _word(word, TARGETS, "target", example)
            others = nearest("", [name for name in TARGETS if name not in ("chosen", "attacker")])
            if target == Target.CHOSEN and when not in BY_CHOICE:
                message = "only a played card's or an action's target can be chosen."
                raise with_example(message + others, example)
            if target == Target.ATTACKER and when != When.ATTACKED:
                message = 'only a house rule with when = "attacked" has an attacker.'
                raise with_example(message + others, example)
            return target

    def _mirror(self, when: When, target: Target) -> bool:
        can_attack = when in BY_CHOICE and target != Target.NOBODY
        with self._reading("mirror") as mirror:
            if mirror is not None and not can_attack:
                message = "a Mirror answers only a played card or an action with a target."
                raise InputError(f"{message} Remove this line.")
            return can_attack and when == When.PLAYED if mirror is None else bool(mirror)

    def _condition(self, field: str, vocabulary: Vocabulary, bare: Who) -> Sum | None:
        with self._reading(field) as text:
            knows_target = field != "if" or self.group is OPTIONS
            return None if text is None else read_condition(text, vocabulary, bare, knows_target)

    def _steps(self, vocabulary: Vocabulary) -> Iterator[Step]:
        with self._reading("do") as texts:
            if len(texts) > MAX_STEPS:
                message = f"there are {len(texts)} steps, and the limit is {MAX_STEPS}."
                raise InputError(f"{message} Remove some.")
        for item, text in enumerate(texts):
            with self._reading("do", item):
                step = read_step(text, vocabulary)
            yield step


def _word(word: str, known: Mapping[str, T], what: str, example: str) -> T:
    if word not in known:
        raise with_example(f"{shown(word)} is no {what}.{nearest(word, known)}", example)
    return known[word]
