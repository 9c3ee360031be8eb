"""Turns the rules' effect tables, and the printed game's, into effects with their numbers in."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar, cast

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import shown
from simulator.rules.effect_tables import CARDS, FACES, FIELDS, GROUPS, Group, Table, tables_in
from simulator.rules.effects import Comparison, Effect, Effects, Step, Target, When
from simulator.rules.keys import ABOVE_HEADINGS, KEYS, UNDOTTED, RuleError, keys_of, spelt, value_of
from simulator.rules.language import VERBS, nearest, read_condition, read_step, with_example
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_STEPS

T = TypeVar("T")
TARGETS = {target.key: target for target in Target if target != Target.NOBODY}


@lru_cache(maxsize=256)
def effects_of(rules: Rules) -> Effects:
    """Every card, face and house rule. A table that makes no sense raises a `RuleError`."""
    numbers = _Numbers(rules)
    effects = Effects(*(tuple(_effects(rules, group, numbers)) for group in GROUPS.values()))
    numbers.refuse_unused()
    return effects


def _effects(rules: Rules, group: Group, numbers: "_Numbers") -> Iterator[Effect]:
    written = tables_in(dict(rules.tables), group)
    ids = list(dict.fromkeys([*group.printed, *written]))
    if len(ids) > group.most:
        printed = f", the {len(group.printed)} printed ones included" if group.printed else ""
        raise RuleError(
            f"{group.name}.{ids[group.most]}",
            f"There are {len(ids)} kinds of {group.noun}{printed}, and the limit is {group.most}. "
            f"Remove {len(ids) - group.most}.",
        )
    for id in ids:
        table = written.get(id, {})
        designed = id not in group.printed or bool(table.keys() - {"name"})
        if designed:
            _check_complete(group, id, written)
        reader = _Reader(group, id, table if designed else {**group.printed[id], **table}, numbers)
        weight = value_of(rules, f"{group.weights}.{id}") if group.weights else 0
        yield reader.effect(designed, cast(float, weight))


def _check_complete(group: Group, id: str, written: Mapping[str, Table]) -> None:
    path, table = f"{group.name}.{id}", written[id]
    if group is CARDS and id == "mirror":
        raise RuleError(
            path,
            "cards.mirror clashes with the printed Mirror, which can only be renamed. "
            'Give your card another ID, or keep only a name. For example: name = "Miroir"',
        )
    if "do" in table:
        return
    if id in group.printed:
        printed = "; ".join(f"{name} = {spelt(value)}" for name, value in group.printed[id].items())
        raise RuleError(
            path,
            f"{path} replaces the whole printed {group.noun}, so it needs its steps, in do. "
            f"The printed one has {printed}",
        )
    known = [*group.printed, *(other for other in written if "do" in written[other])]
    raise RuleError(
        path,
        f"{path} is a new {group.noun} with no steps.{did_you_mean(id, known)} "
        f"List its steps in do. For example: {FIELDS['do'].example}",
    )


class _Numbers:
    """What each {name} stands for, and which of the tables' own numbers have been used."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        keys = KEYS | keys_of(rules)
        self.whole = [name for name, key in keys.items() if key.kind is int]
        self.others = keys.keys() - self.whole
        self.unused = [name for name in self.whole if name.partition(".")[0] in GROUPS]

    def own(self, path: str) -> list[str]:
        return [key.removeprefix(f"{path}.") for key in self.whole if key.startswith(f"{path}.")]

    def look_up(self, path: str, name: str) -> int:
        for key in (f"{path}.{name}", name):
            if key in self.whole:
                if key in self.unused:
                    self.unused.remove(key)
                return cast(int, value_of(self.rules, key))
        if name in self.others:
            raise InputError(f"{name} is no whole number, so it cannot stand in braces.")
        fix = did_you_mean(name, self.own(path)) or did_you_mean(name, self.whole)
        fix = fix or f" Add it to [{path}], as a line such as amount = 2."
        raise InputError(f"there is no number called {shown(name)}.{fix}")

    def refuse_unused(self) -> None:
        for key in self.unused:
            raise RuleError(key, f"Nothing uses the number {key}.{self._why_unused(key)}")

    def _why_unused(self, key: str) -> str:
        path, _, name = key.rpartition(".")
        group, id = GROUPS[path.partition(".")[0]], path.partition(".")[2]
        if name in UNDOTTED:
            return f" Did you mean the rule {name}? {ABOVE_HEADINGS}"
        if group.weights and name in ("copies", "count", "weight", group.weights):
            return f" For how often it comes up, set {group.weights}.{id}."
        used = [other for other in self.own(path) if f"{path}.{other}" not in self.unused]
        return (
            f"{did_you_mean(name, [*used, *FIELDS])} Remove it, or write {{{name}}} in a step or "
            f'a condition. For example: "you gain {{{name}}} berrys"'
        )


class _Reader:
    """Reads one table."""

    def __init__(self, group: Group, id: str, table: Table, numbers: _Numbers) -> None:
        self.group, self.id, self.table, self.numbers = group, id, table, numbers
        self.path = f"{group.name}.{id}"

    def effect(self, designed: bool, weight: float) -> Effect:
        when = self._when()
        target = self._target(when)
        return Effect(
            id=self.id,
            name=self.table.get("name", self.group.usual_name(self.id)),
            when=when,
            steps=self._steps(target),
            condition=self._condition("if"),
            target=target,
            target_condition=self._condition("target_if"),
            mirror=self._mirror(when, target),
            designed=designed,
            weight=weight,
        )

    @contextmanager
    def _reading(self, field: str, item: int | None = None) -> Iterator[Any]:
        key = f"{self.path}.{field}"
        try:
            yield self.table.get(field)
        except InputError as error:
            raise RuleError(key, f"{key}: {error}", item) from None

    def _number(self, name: str) -> int:
        return self.numbers.look_up(self.path, name)

    def _when(self) -> When:
        whens = {when.key.replace("_", " "): when for when in self.group.whens}
        example = 'when = "drawn"' if self.group is CARDS else FIELDS["when"].example
        with self._reading("when") as word:
            if self.group is FACES and word is not None:
                raise InputError("a face happens whenever it is spun. Remove this line.")
            if word is None and self.group in (CARDS, FACES):
                return self.group.whens[0]
            if word is None:
                raise with_example(f"a house rule must say when.{nearest('', whens)}", example)
            return _word(word, whens, f"time for a {self.group.noun}", example)

    def _target(self, when: When) -> Target:
        example = FIELDS["target"].example
        with self._reading("target_if") as condition:
            if condition is not None and "target" not in self.table:
                raise with_example(f"{self.path} has no target to test. Give it one.", example)
        with self._reading("target") as word:
            target = Target.NOBODY if word is None else _word(word, TARGETS, "target", example)
            if target == Target.CHOSEN and when != When.PLAYED:
                others = nearest("", [name for name in TARGETS if name != word])
                raise with_example(f"only a played card's target can be chosen.{others}", example)
            return target

    def _mirror(self, when: When, target: Target) -> bool:
        is_attack = when == When.PLAYED and target != Target.NOBODY
        with self._reading("mirror") as mirror:
            if mirror is not None and not is_attack:
                raise InputError(
                    "a Mirror answers only a played card with a target. Remove this line."
                )
            return is_attack and mirror is not False

    def _condition(self, field: str) -> tuple[Comparison, ...]:
        with self._reading(field) as text:
            return () if text is None else read_condition(text, self._number)

    def _steps(self, target: Target) -> tuple[Step, ...]:
        with self._reading("do") as texts:
            if len(texts) > MAX_STEPS:
                raise InputError(
                    f"there are {len(texts)} steps, and the limit is {MAX_STEPS}. Remove some."
                )
        return tuple(self._step(item, target) for item in range(len(texts)))

    def _step(self, item: int, target: Target) -> Step:
        with self._reading("do", item) as texts:
            step = read_step(texts[item], self._number)
            if step.involves_target and target == Target.NOBODY:
                raise with_example(
                    f"{shown(texts[item])} needs a target, and {self.path} has none. Give it one.",
                    FIELDS["target"].example,
                )
            if VERBS[step.verb].faces_only and self.group is not FACES:
                raise InputError(
                    f"only a face of the wheel can do {shown(texts[item])}. "
                    "Remove the step, or put it in a table such as [faces.bones]."
                )
            return step


def _word(word: str, known: Mapping[str, T], what: str, example: str) -> T:
    if word not in known:
        raise with_example(f"{shown(word)} is no {what}.{nearest(word, known)}", example)
    return known[word]
