"""The rules as the page shows them: keys with their meanings, and pieces as they are printed."""

from simulator.rules.building import explicit_values
from simulator.rules.edition import TARGETS, effects_of
from simulator.rules.effect_tables import GROUPS, WEIGHED, tables_in
from simulator.rules.effects import Effect, Role
from simulator.rules.goods import Good
from simulator.rules.ideas import all_ideas
from simulator.rules.keys import KEYS, TITLES, Key, keys_of, standing, value_of
from simulator.rules.language import VERBS
from simulator.rules.model import Rules
from simulator.rules.wording import ENGLISH, Catalogue, sentence
from simulator.rules.wording.effect_texts import counter_text, effect_name, effect_text, role_text
from simulator.rules.wording.rulebook import changes_in_words, rule_in_words
from vm_sim.web.workers import Json


def described(rules: Rules) -> Json:
    return {
        "edition": rules.edition,
        "players": rules.players,
        "confirmed": sorted(rules.confirmed),
        "keys": [_key(rules, key) for key in keys_of(rules).values()],
        "pieces": pieces_of(rules),
    }


def _key(rules: Rules, key: Key) -> Json:
    name = key.name
    has_sentence = name in KEYS and name.partition(".")[0] not in WEIGHED
    return {
        **{field: getattr(key, field) for field in ("name", "about", "default", "low", "high")},
        "kind": key.kind.__name__,
        "words": [*key.words],
        "value": value_of(rules, name),
        "standing": standing(rules, name),
        "sentence": sentence(rule_in_words(rules, name)) if has_sentence else "",
    }


def pieces_of(rules: Rules, say: Catalogue = ENGLISH) -> Json:
    """By group. `written` is the edition's own table, and `printed` the printed game's."""
    return {
        name: [
            printed(each, rules, say)
            | {"id": each.id, "written": written.get(each.id, {})}
            | {"printed": group.printed.get(each.id)}
            for each in getattr(effects_of(rules), name)
        ]
        for name, group in GROUPS.items()
        for written in [tables_in(dict(rules.tables), group)]
    }


def printed(piece: Effect | Good | Role, rules: Rules, say: Catalogue) -> Json:
    if isinstance(piece, Good):
        return {"name": piece.many, "text": counter_text(piece, say)}
    if isinstance(piece, Role):
        return {"name": piece.name, "text": role_text(piece, effects_of(rules), say)}
    return {"name": effect_name(piece, say), "text": effect_text(piece, say)}


def changes_between(before: Rules, after: Rules, say: Catalogue = ENGLISH) -> list[str]:
    sentences, pieces = changes_in_words(before, after, say)
    return [*sentences, *(piece.in_one_line(say) for piece in pieces)]


def language() -> Json:
    """What the editor of a piece offers."""
    return {
        "groups": [
            {
                **{field: getattr(group, field) for field in ("name", "noun", "weights")},
                "whens": [when.key.replace("_", " ") for when in group.whens],
                "fields": {
                    name: {"kind": field.kind.__name__, "about": field.about}
                    for name, field in group.fields.items()
                },
            }
            for group in GROUPS.values()
        ],
        "ideas": [
            {"name": name, "summary": idea.summary, "keys": [*explicit_values(idea.path)]}
            for name, idea in all_ideas().items()
        ],
        "titles": TITLES,
        "targets": [*TARGETS],
        "verbs": [
            {**phrase._asdict(), "things": [(good.key, good.kind.key) for good in phrase.goods]}
            for phrase in VERBS.values()
        ],
    }
