"""Rule keys as a rulebook's sentences: what an edition changes, and what is assumed."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import CARDS, EFFECT_GROUPS, FACES, WEIGHED, Group, group_of
from simulator.rules.effects import Effect, Quantity, Target, When, variables_in
from simulator.rules.keys import KEYS, PROGRESS, TO_WIN, is_assumed, keys_of, value_of
from simulator.rules.model import Rules, TimeUp
from simulator.rules.wording import ENGLISH, Catalogue, effect_texts, sentence
from simulator.rules.wording.effect_texts import counter_text, effect_name, effect_text, role_text

# While these keep their defaults they are no rule that a player would be told.
UNSAID = ("hand_limit", TO_WIN, "limits.actions", PROGRESS, "clock.roll", "clock.choice")
# What is assumed of these sections is said as one list.
LISTED = ("islands", "deck", "wheel", "clock")
# Keys that are told in another's paragraph.
BESIDE = {"time_up": "limits", "seconds_per_turn": "clock", "islands": "board"}
BESIDE |= dict.fromkeys(("start_berrys", "start_meat", "start_launcher"), "players")
PRINTED_ISLANDS = [key for key in KEYS if key.startswith("islands.")]  # These are told as keys.
CARD_OF = {"rewards.theft": "steal_berrys", "rewards.voucher": "voucher"}


class Piece(NamedTuple):
    """A card, a face, a counter or the like that is new or rewritten."""

    group: str
    kind: str  # such as "New card"
    name: str
    text: str
    how_many: str  # such as "3 copies"; nothing for a house rule

    def in_one_line(self, say: Catalogue) -> str:
        name = say.quoted(self.name) + (f" ({self.how_many})" if self.how_many else "")
        return say("piece.line", kind=self.kind, name=name, text=self.text)


class Changes(NamedTuple):
    sentences: list[str]
    pieces: list[Piece]


def changes_in_words(before: Rules, after: Rules, say: Catalogue = ENGLISH) -> Changes:
    changed = [key for key in KEYS if value_of(before, key) != value_of(after, key)]
    changed.sort(key=lambda key: key == "time_up")  # It speaks of the last round, so it follows it.
    said = [_key_change(before, after, key, say) for key in changed if _is_told(key, after)]
    had, has, pieces = _counters_and_roles(before, say), _counters_and_roles(after, say), []
    for kind in ("counters", "roles"):
        if gone := [say.quoted(had[key][0]) for key in had if key[0] == kind and key not in has]:
            said.append(say(f"change.{kind}.removed", name=say.listed(gone), n=len(gone)))
    roles = (role for role in effects_of(after).roles if not role.text)  # Their texts tell these.
    powers = [power for role in roles for power in effect_texts.powers_of(role, effects_of(after))]
    for (group_name, id), words in has.items():
        if had.get((group_name, id)) != words:
            kind = say(f"piece.{group_name}.{'rewritten' if (group_name, id) in had else 'new'}")
            pieces.append(Piece(group_name, kind, *words, ""))
    for group in EFFECT_GROUPS.values():
        was, now = _in_play(before, group), _in_play(after, group)
        by_key = [id for id in was if f"{group.weights}.{id}" in PRINTED_ISLANDS]
        if gone := [_quoted(was[id], say) for id in was if id not in now and id not in by_key]:
            said.append(say(f"change.{group.name}.removed", name=say.listed(gone), n=len(gone)))
        for id, new in now.items():
            if id not in was or _is_rewritten(was[id], new):
                pieces += [] if new in powers else [_piece(was.get(id), new, after, say)]
            else:
                said += _small_changes(was[id], new, before, after, say)
    said += [order for order in house_orders(after, say) if order not in house_orders(before, say)]
    return Changes([*map(sentence, said)], pieces)


def _counters_and_roles(rules: Rules, say: Catalogue) -> dict[tuple[str, str], tuple[str, str]]:
    """The name and text of each counter and role, by its group and ID."""
    effects = effects_of(rules)
    counters = {("counters", c.id): (c.many, counter_text(c, say)) for c in effects.counters}
    return counters | {("roles", r.id): (r.name, role_text(r, effects, say)) for r in effects.roles}


def house_orders(rules: Rules, say: Catalogue = ENGLISH) -> list[str]:
    """For each moment that has several house rules, the order in which they apply."""
    house = effects_of(rules).house
    moments = ([say.quoted(rule.name) for rule in house if rule.when == when] for when in When)
    return [say("piece.order", names=", ".join(names)) for names in moments if len(names) > 1]


def _is_told(key: str, rules: Rules) -> bool:
    """Copies and weights are told with their effects, and so is a card that is not as printed."""
    if key in CARD_OF:
        card = _in_play(rules, CARDS).get(CARD_OF[key])
        return card is not None and not card.designed
    return _section(key) not in (CARDS.weights, FACES.weights)


def notes_on(rules: Rules, say: Catalogue = ENGLISH) -> list[str]:
    """What the texts of these rules' effects leave unsaid, such as who is picked in a tie."""
    effects = [each for each in effects_of(rules).all if each.is_live]
    targets = {each.target for each in effects}
    tested = {variable.quantity for each in effects for variable in variables_in(*each.sums)}
    by_progress = bool(targets & {Target.LEADER, Target.LAST})
    is_measured = by_progress or rules.time_up == TimeUp.LEADER
    is_measured |= bool(tested & {Quantity.BEHIND, Quantity.PROGRESS})
    needed = {
        "progress": is_measured and effects_of(rules).progress is None,
        "ties": by_progress or bool(targets & {Target.RICHEST, Target.POOREST}),
        "nobody_fits": any(map(_may_mislead, effects)),
        "mirrors": any(each.designed and each.mirror for each in effects),
    }
    return [say(f"piece.{note}") for note in needed if needed[note]]


def _may_mislead(effect: Effect) -> bool:
    """If no opponent fits, a reader would still do its other steps, which the engine does not."""
    return effect.target_condition is not None and not all(s.involves_target for s in effect.steps)


def assumed_in_words(rules: Rules, say: Catalogue = ENGLISH) -> Iterator[str]:
    """The keys that nobody vouches for, the ending first."""
    keys = [key for key in keys_of(rules) if is_assumed(rules, key)]
    keys = [key for key in keys if key not in UNSAID or value_of(rules, key) != KEYS[key].default]
    sections = {section: [*members] for section, members in groupby(keys, _section)}
    paragraphs = dict.fromkeys(BESIDE.get(section, section) for section in ["ending", *sections])
    for paragraph in paragraphs:
        together = [paragraph, *(section for section in BESIDE if BESIDE[section] == paragraph)]
        said = [_said(rules, each, sections[each], say) for each in together if each in sections]
        if said:
            yield " ".join(said)


def _section(key: str) -> str:
    return key.partition(".")[0]


def _said(rules: Rules, section: str, keys: list[str], say: Catalogue) -> str:
    if section not in LISTED:
        return " ".join(sentence(rule_in_words(rules, key, say)) for key in keys)
    items = say.listed(_item(rules, key, say) for key in keys)
    return sentence(say(f"lists.{section}", items=items))


def rule_in_words(rules: Rules, key: str, say: Catalogue = ENGLISH) -> str:
    """A sentence without its capital and its full stop."""
    value: Any = value_of(rules, key)
    crew = {"crew": rules.crew.to_win}
    # Words, switches and some numbers have a sentence for each value.
    special = f"keys.{key}.{str(value if value != [] else 0).lower().replace('-', '_')}"
    if special in say:
        return say(special, **crew)
    if key == PROGRESS and (score := effects_of(rules).progress) is not None:
        value = effect_texts.sum_text(score, say)
    return say(f"keys.{key}.is", n=_number(key, value, say), **crew)


def _number(key: str, value: Any, say: Catalogue) -> Any:
    if key == "board.places":
        return ", ".join(say("grammar.cell", x=x + 1, y=y + 1) for x, y in value)
    if isinstance(value, list):
        return say.listed(map(say.number, value))
    if key == "launch.falloff":
        return round(value * 100, 6)
    return say.percent(value) if key in ("launch.chance", "launch.floor") else value


def _key_change(before: Rules, after: Rules, key: str, say: Catalogue) -> str:
    now, old = rule_in_words(after, key, say), value_of(before, key)
    has_own_words = any(f"keys.{key}.{value_of(rules, key)}" in say for rules in (before, after))
    was_no_limit = key.startswith("limits.") and old == KEYS[key].default
    if KEYS[key].kind not in (int, float, tuple) or has_own_words or was_no_limit:
        return now
    return say("change.instead", now=now, old=_number(key, old, say))


def _item(rules: Rules, key: str, say: Catalogue) -> str:
    section, _, id = key.partition(".")
    if f"keys.{key}.item" in say:
        return say(f"keys.{key}.item", n=value_of(rules, key))
    group = WEIGHED[section]
    effect = next(each for each in getattr(effects_of(rules), group.name) if each.id == id)
    name = _quoted(effect, say)
    return say(f"lists.{group.name}_item", name=name, n=_how_often(effect, rules, say))


def _in_play(rules: Rules, group: Group) -> dict[str, Effect]:
    return {each.id: each for each in getattr(effects_of(rules), group.name) if each.is_live}


def _quoted(effect: Effect, say: Catalogue) -> str:
    return say.quoted(effect_name(effect, say))


def _is_rewritten(old: Effect, new: Effect) -> bool:
    """A printed effect that only follows a changed key, such as a reward, is told by that key."""
    return (old.designed or new.designed) and effect_text(old) != effect_text(new)


def _how_often(effect: Effect, rules: Rules, say: Catalogue) -> int | str:
    if effect.when != When.SPUN:
        return int(effect.weight)
    share = effect.weight / sum(face.weight for face in effects_of(rules).faces)
    return say.percent(share, 0 if share > 0.02 else 1)


def _piece(old: Effect | None, new: Effect, rules: Rules, say: Catalogue) -> Piece:
    group = group_of(new)
    kind = say(f"piece.{group.name}.new")
    if old:
        state = "rewritten" if _quoted(old, say) == _quoted(new, say) else "replaces"
        kind = say(f"piece.{group.name}.{state}", name=_quoted(old, say))
    how_many = group.weights and say(f"piece.{group.name}.how_many", n=_how_often(new, rules, say))
    return Piece(group.name, kind, effect_name(new, say), effect_text(new, say), how_many)


def _small_changes(
    old: Effect, new: Effect, before: Rules, after: Rules, say: Catalogue
) -> Iterator[str]:
    """To an effect whose text stays: it gets another name, or comes up more or less."""
    group, name = group_of(new), _quoted(new, say)
    if name != _quoted(old, say):
        yield say(f"change.{group.name}.renamed", name=_quoted(old, say), new=name)
    if new.weight != old.weight and f"{group.weights}.{new.id}" not in PRINTED_ISLANDS:
        now = say(f"change.{group.name}.is", name=name, n=_how_often(new, after, say))
        yield say("change.instead", now=now, old=_how_often(old, before, say))
