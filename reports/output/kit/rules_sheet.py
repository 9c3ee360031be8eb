"""The rules sheet: the paragraphs of [kit.rules] that an edition needs, and its own pieces."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from reports.output.kit import contents
from reports.output.kit.contents import Piece, pieces_in
from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb, When
from simulator.rules.goods import Thing
from simulator.rules.keys import KEYS, is_assumed
from simulator.rules.model import EarthquakeReading, Ending, Rules
from simulator.rules.pieces import CREW_NAMES
from simulator.rules.uses import all_steps, live_effects, live_steps
from simulator.rules.wording import ENGLISH, Catalogue, sentence
from simulator.rules.wording.effect_texts import counter_text
from simulator.rules.wording.rulebook import house_orders, notes_on, rule_in_words

Paragraph = list[tuple[Literal["heading", "name", "plain", "assumed"], str]]
# House rules of these moments stand in the section that a player is reading just then.
MOMENTS = {
    "sailing": {When.AT_SEA, When.LANDING},
    "launch": {When.HIT, When.MISS},
    "fight": {When.FIGHT_WON, When.FIGHT_LOST},
}
OTHER_MOMENTS = set(When).difference(*MOMENTS.values())


def named(pieces: list[Piece]) -> list[Paragraph]:
    return [[("name", f"{piece.name}. "), ("plain", piece.text)] for piece in pieces]


def rules_sheet(rules: Rules, say: Catalogue) -> Iterator[Paragraph]:
    needed, listed = _needed(rules), _listed(rules, say)
    paths = (phrase.split(".")[2:] for phrase in say.phrases if phrase.startswith("kit.rules."))
    for section, members in groupby(paths, lambda path: path[0]):
        names = [name for _, name in members if name != "title" and needed.get(name, True)]
        said = [_paragraph(f"kit.rules.{section}.{name}", rules, say) for name in names]
        if needed.get(section, True) and (said := said + listed.get(section, [])):
            yield [("heading", say(f"kit.rules.{section}.title"))]
            yield from said


def _needed(rules: Rules) -> dict[str, object]:
    """By the name of a section or a paragraph. One that is not here is always printed."""
    effects, steps = effects_of(rules), live_steps(rules)
    things, verbs = {step.thing for step in steps}, {step.verb for step in steps}
    needed: dict[str, object] = {each.key: each in verbs for each in Verb}
    needed |= {each.key: each in things for each in (Thing.STORM, Thing.CURRENT, Thing.WIND)}
    needed |= {when.key: any(rule.when == when for rule in effects.house) for when in When}
    return needed | {
        "aim": Thing.AIM in things,
        "rounds": contents.counts_rounds(rules),
        "progress": effects.progress is not None,
        "any_places": not rules.board.places,
        "fixed_places": rules.board.places,
        "face_up": rules.board.face_up,
        "face_down": not rules.board.face_up,
        "roles": effects.roles,
        "launch": rules.ending != Ending.COLLECT,
        "together": rules.ending == Ending.LAUNCH_TOGETHER,
        "mirror": rules.deck.mirror,
        "turned_storm": rules.deck.mirror and Thing.STORM in things,
        "aboard": rules.ending != Ending.COLLECT,
        "lifts_current": rules.deck.mirror and Thing.CURRENT in things,
        "moved_islands": Verb.EARTHQUAKE in verbs
        and rules.readings.earthquake == EarthquakeReading.PLACES
        and not rules.board.places,
        "most_actions": rules.limits.actions != KEYS["limits.actions"].default,
        "actions": pieces_in("actions", rules, ENGLISH),
        "applies": pieces_in("house", rules, ENGLISH, *OTHER_MOMENTS),
    }


def _paragraph(phrase: str, rules: Rules, say: Catalogue) -> Paragraph:
    """In a phrase, *this* is assumed, and <key> is that key's own sentence."""
    blanks = {
        "crew": say.listed(CREW_NAMES[: rules.crew.kinds]),
        "die": contents.launch_die(rules),
        "pip": contents.aim_in_a_pip(rules),
    }
    said: Paragraph = []
    for part in filter(None, re.split(r"(\*.*?\*|<.*?>)", say.phrases[phrase])):
        if part[0] == "<":
            is_ours, text = is_assumed(rules, part[1:-1]), rule_in_words(rules, part[1:-1], say)
            said.append(("assumed" if is_ours else "plain", sentence(text)))
        else:
            text = say.format(part.strip("*"), **blanks)
            said.append(("assumed" if part[0] == "*" else "plain", text))
    return said


def _listed(rules: Rules, say: Catalogue) -> dict[str, list[Paragraph]]:
    """What follows each section's paragraphs."""

    def plain(lines: Iterable[str]) -> list[Paragraph]:
        return [[("plain", line)] for line in lines]

    groups = ("cards", "faces", "secrets", "actions")
    listed = {group: named(pieces_in(group, rules, say)) for group in groups}
    for section, whens in (MOMENTS | {"house": OTHER_MOMENTS}).items():
        listed[section] = named(pieces_in("house", rules, say, *whens))
    listed["house"] += plain(map(sentence, house_orders(rules, say)))
    winning = [
        contents.piece_of(effect, rules, say)
        for effect in live_effects(rules)
        if effect not in effects_of(rules).options
        and any(step.verb == Verb.WIN for step in all_steps(effect, rules))
    ]
    counters = [Piece(c.many, "", text=counter_text(c, say)) for c in effects_of(rules).counters]
    return listed | {
        "goal": named(winning),
        "launch": plain(_launch_rolls(rules, say)) + listed["launch"],
        "characters": named([*contents.characters(rules, say)]),
        "counters": named(counters),
        "reading": plain(notes_on(rules, say)),
        "unplayable": plain(contents.not_for_a_table(rules, say)),
    }


def _launch_rolls(rules: Rules, say: Catalogue) -> Iterator[str]:
    die, chances = contents.launch_die(rules), enumerate(contents.launch_chances(rules), 1)
    for roll, same in groupby(chances, lambda each: round(each[1] * die)):
        first, *more = (distance for distance, _ in same)
        cells = say("kit.from_to", a=first, b=more[-1]) if more else first
        yield say("kit.launch_roll" if roll else "kit.launch_fails", cells=cells, n=roll)
