"""Reading an edition: what its words mean, and what a mistake is told."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.basics.errors import InputError, VmSimWarning
from simulator.rules.assumptions import unkeyed_assumptions
from simulator.rules.building import load_rules, rules_from_json, rules_to_json
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import CARDS, HOUSE
from simulator.rules.effects import (
    VARIABLES,
    Opcode,
    Operation,
    Step,
    Target,
    Verb,
    When,
    Who,
)
from simulator.rules.goods import GOODS, Kind, Thing
from simulator.rules.keys import differences, standing
from simulator.rules.language import VERBS
from simulator.rules.model import Rules
from simulator.rules.printing import rules_file

PROJECT = Path(__file__).parents[3]
TRIBUTE = PROJECT / "seeds" / "editions" / "tribute.toml"
EDITIONS = sorted([*PROJECT.glob("seeds/editions/*.toml"), *PROJECT.glob("tests/editions/*.toml")])


@pytest.fixture
def loaded(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return load_rules(tmp_path / "mine.toml")

    return load


def test_a_card_means_what_it_says():
    card = effects_of(load_rules(TRIBUTE, {"cards.tribute.amount": 5})).cards[-1]
    assert (card.name, card.weight, card.target, card.mirror) == ("Tribute", 3, Target.LEADER, True)
    assert card.target_condition == Operation(
        Opcode.MORE, replace(VARIABLES["berrys"], whose=Who.TARGET), 0
    )
    assert card.steps == (Step(Who.YOU, Verb.STEAL, GOODS[Thing.BERRYS], 5),)


@pytest.mark.parametrize(
    "do", ['["you gain 4 berrys"]', '"You  Gains 4 BERRIES."', "'you gain {rewards.voucher} berry'"]
)
def test_a_step_may_be_spelt_in_many_ways(loaded, do):
    card = effects_of(loaded(f"[cards.gift]\ndo = {do}")).cards[-1]
    assert (card.weight, card.steps) == (4, (Step(Who.YOU, Verb.GAIN, GOODS[Thing.BERRYS], 4),))


def test_new_ids_go_from_a_to_z_and_a_name_alone_only_renames(loaded):
    rules = loaded('cards = {b.do = [], a.do = [], storm.name = "Avis de Tempête"}', "cp1252")
    storm, *_, a, b = effects_of(rules).cards
    assert (a.id, b.id, storm.name, storm.designed) == ("a", "b", "Avis de Tempête", False)
    assert storm.steps == (Step(Who.TARGET, Verb.GAIN, GOODS[Thing.STORM]),)


CARD = '[cards.toll]\ndo = ["you gain 1 meat"]\n'


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('[cards.toll]\ndo = [\n"you gian 1 meat"]', 'Did you mean gain. For example: "you gain'),
        ('[cards.toll]\n\ndo = "you gain 2 berys"', "Did you mean berrys. For example"),
        ('[cards.toll]\n\ndo = "you gain two berrys"', "Write digits"),
        ('[cards.toll]\n\ndo = "gain 2 berrys"', "say who does it"),
        ('[cards.toll]\n\ndo = "you fight and you gain 1 meat"', "each step in its own quotes"),
        ('[cards.toll]\n\ndo = "target loses 1 card"', 'needs a target.*target = "leader"'),
        ('[cards.toll]\n\ndo = "you gain 1001 meat"', "from 0 to 1000"),
        ('[cards.toll]\namount = 2\ndo = "you gain {amont} meat"', "Did you mean amount"),
        ("[cards.toll]\n\ndo = you gain 1 meat", 'Write do = "you gain 1 meat"'),
        ("[cards.toll]\n\ndo = [" + '"you fight", ' * 13 + "]", "13 steps, and the limit is 12"),
        (CARD + 'if = "berys > 2"', "Did you mean berrys. For example"),
        (CARD + 'if = "berrys = 2"', "Did you mean =="),
        (CARD + 'if = "meat > 2 & crew > 0"', "Did you mean and"),
        (CARD + 'when = "drawen"', "Did you mean drawn. For example"),
        (CARD + 'target = "leeder"', "Did you mean leader"),
        (CARD + 'targte = "leader"', "Did you mean target"),
        (CARD + "price = 2", "Only an action has a price"),
        ('[cards.calm]\n\ndo = "you lose 1 wind"', "nobody can lose wind. Use berrys"),
        (CARD + "amount = 2", "Nothing uses the number cards.toll.amount"),
        (CARD + "copies = 2", "set deck.toll"),
        (CARD + "hand_limit = 2", r"above the first \[heading\]"),
        (CARD + "deck.toll = 2", r"above the first \[heading\]"),
        (CARD + "[Cards.Toll]", "clashes with the table of that name on line 1"),
        ("[deck]\n\ntol = 2\n" + CARD, "Did you mean deck.toll"),
        ('\n\n[cards.mirror]\ndo = "you fight"', "can only be renamed"),
        ('\n\n[cards.storm]\ntarget = "next"', 'The printed one has.*"target gains storm"'),
        ('\n\n[house.tax]\ndo = "you lose 1 berry"', 'must say when.*when = "turn start"'),
        ('[house.tax]\ndo = []\nwhen = "turn begin"', "Did you mean turn"),
        ('\n[card.toll]\ndo = "you fight"', "Did you mean cards"),
        ('\n[cards."épée"]\ndo = "you fight"', "cannot be an ID"),
        (CARD + 'if = "1 < meat < 3"', "cannot be chained"),
        (CARD + 'if = "(meat > 1) + 1"', "cannot be used as a number"),
        (CARD + 'if = "min(meat) > 1"', "take two sums"),
        (CARD + 'if = "meat ** 2"', "no sign"),
        (CARD + 'if = "meat >"', "is missing"),
        (CARD + 'if = "has_sanji"', "Sanji is not in the game"),
        (CARD + 'if = "target.meat"', "Test opponents in target_if"),
        (CARD + 'target = "attacker"', 'when = "attacked"'),
        (CARD + 'text = "Take {amount}."', "no number called"),
        ('[cards.toll]\ntarget = "next"\ndo = "target loses (meat) meat"', "unclear whose meat"),
        ('[cards.toll]\n\ndo = "if meat you fight"', "a colon"),
        ('[cards.toll]\n\ndo = "if meat: if crew: you fight"', "only one if"),
        ('[cards.toll]\n\ndo = "you gain (meat + 1 meat"', "bracket is missing"),
        ('[cards.toll]\n\ndo = "you choose dive or nothing"', r"Add a table for it"),
        ('[cards.toll]\n\ndo = "you choose nothing"', "2 to 4 options"),
        ('[cards.toll]\n\ndo = "cancel"', "nothing to cancel in cards.toll"),
        ('cards.a.do = "do b"\n[options.b]\ndo = "you swap places"', "cards.a has none"),
        ('cards.a.do = "do b"\noptions.b.do = []\noptions.b.target = "next"', "has no target"),
        (
            'options.b = {if = "target.meat", do = []}\n'
            'cards.a.target = "next"\ncards.a.do = "do b"',
            "involves no target",
        ),
        ('ending = "collect"\n[cards.a]\ndo = "you board 1 crew"', "needs ending"),
        ('\n\n[options.loop]\ndo = "do loop"', "Nothing calls the option loop"),
        ("\n\n[counters.pearls]", "Nothing uses the counter pearls"),
        ("\n\n[counters.berry]", "too like the word berrys"),
        ("[counters.cooks]\n\n[roles.cook]", "too like counters.cooks"),
        ("[counters.rum]\nmax = 2\nstart = 3", "more than its max"),
        ("[counters.rum]\n\nmaximum = 3", "no numbers of its own"),
        ('counters.a.shared = true\n[cards.b]\ndo = "you give 1 a"', "a is shared"),
        ("\n[roles.cook]\n[roles.doctor]", "4 players needs a different role"),
        ("\n[actions.a]\nper_turn = 51\ndo = []", "from 0 to 50"),
        ('[cards.toll]\n\ndo = "you gain roll berrys"', r"Write \(roll\)"),
        ('[cards.toll]\n\ndo = "you gain 1 meat if roll > 2"', "a condition comes first"),
        ('[cards.toll]\n\ndo = "you gain 1 gold"', r"needs a table, such as \[counters"),
        ('\n\nprogress = "gold"', r"needs a table, such as \[counters"),
        ('[roles.cook]\n\ndo = "you gain 1 meat"', "Its power is a house rule"),
        ('\n\nroles = ["cook"]', r"\[roles.gift\], with name ="),
        ('\n\nending = "own"', "nobody could win"),
        ('\n\nprogress = "berrys - behind"', "not behind or progress"),
    ],
)
def test_a_mistake_gets_its_line_and_its_fix(loaded, text, told):
    with pytest.raises(InputError, match=rf"mine\.toml, line 3: .*{told}"):
        loaded(text)


@pytest.mark.parametrize(
    ("group", "room"),
    [("cards", 32 - 9), ("faces", 16 - 7), ("house", 32), ("actions", 8)],
)
def test_one_table_too_many_is_refused(group, room):
    table = {"do": []} | ({"when": "hit"} if group == "house" else {})
    load_rules({group: {f"new{n}": table for n in range(room)}})
    with pytest.raises(InputError, match="Remove 1"):
        load_rules({group: {f"new{n}": table for n in range(room + 1)}})


@pytest.mark.parametrize(
    ("changes", "meant"),
    [({"cards.tribute.amont": 1}, "amount"), ({"cards.tribut.amount": 1}, "tribute")],
)
def test_a_misspelt_change_to_an_edition(changes, meant):
    with pytest.raises(InputError, match=f"Did you mean {meant}"):
        load_rules(TRIBUTE, changes)


@pytest.mark.parametrize("separator", "\x0b\x0c\x85\u2028\u2029")
@pytest.mark.filterwarnings("ignore:.*part of a comment")
def test_only_a_line_end_ends_a_comment(loaded, separator):
    rules = loaded(f"# old value:{separator}players = 5\nstart_meat = 1\n")
    assert differences(Rules(), rules) == {"start_meat": 1}
    with pytest.raises(InputError, match="line 2"):
        loaded(f"# one{separator}two\nplayers = 9")


def test_a_setting_that_an_editor_shows_outside_its_comment_gets_a_warning(loaded):
    with pytest.warns(VmSimWarning, match="line 1: players = .* part of a comment"):
        loaded("# old value:\u2028players = 5\nstart_meat = 1\n")


def test_toml_1_1(loaded):
    rules = loaded('edition = "Caf\\xe9"\nprices = {\n  card = 2, # cheaper\n  meat = 3,\n}\n')
    assert differences(Rules(), rules) == {"edition": "Café", "prices.card": 2, "prices.meat": 3}
    with pytest.raises(InputError, match=r"line 3: prices\.meat must be"):
        loaded("prices = {\n  card = 2,\n  meat = 0,\n}\n")


@pytest.mark.parametrize("path", EDITIONS, ids=lambda path: path.stem)
def test_an_edition_survives_printing_storing_and_any_editor(loaded, path):
    rules = load_rules(path)
    assert loaded(rules_file(rules)) == rules
    assert rules_from_json(json.loads(json.dumps(rules_to_json(rules)))) == rules
    assert loaded(path.read_text("utf-8").replace("\n", " \r\n"), "utf-16") == rules


def test_any_name_survives_printing(loaded):
    name = 'ルフィ "\\ # \n\u2028 \x1b[0m 🏴 {x}'
    rules = load_rules({"edition": name, "cards.gift": {"name": name, "do": []}})
    assert effects_of(loaded(rules_file(rules))).cards[-1].name == name


def test_the_printed_examples_load_once_they_are_uncommented(loaded):
    text = re.sub(r'^# (\[\w+\.\w+\]|\w+ = ["\[\d].*)$', r"\1", rules_file(Rules()), flags=re.M)
    text = text.replace('confirmed = ["board.size", "ending"]', "")
    effects = effects_of(loaded(text))
    assert [len(effects.cards), len(effects.faces), len(effects.house)] == [9 + 2, 7 + 1, 1]


def test_only_a_named_edition_is_designed():
    rules = load_rules(TRIBUTE)
    keys = ("hand_limit", "deck.current", "cards.tribute.amount", "deck.storm", "prices.card")
    assert [standing(rules, key) for key in keys] == ["designed"] * 3 + ["assumed", "stated"]
    unnamed = load_rules(TRIBUTE, {"edition": ""})
    assert [standing(unnamed, key) for key in keys[:3]] == ["assumed", "assumed", "changed"]


def test_an_assumption_that_the_edition_outdates_is_no_longer_listed():
    def listed(changes):
        return {text for _, text in unkeyed_assumptions(load_rules(changes))}

    gone = listed({}) - listed({"cards.steal_meat.do": "you gain 1 meat"})
    assert gone == {"Steal meat needs a target with meat."}


def steps_table_markdown():
    rows = ["| Step | Followed by | Meaning | Example |", "|---|---|---|---|"]
    for phrase in VERBS.values():
        things = (f"`{'' if g.kind == Kind.SWITCH else 'N '}{g.key}`" for g in phrase.goods)
        rows.append(
            f"| `{phrase.form}` | {', '.join(things)} | {phrase.meaning} | `{phrase.example}` |"
        )
    return "\n".join(rows) + "\n"


def test_the_manual_has_every_word_of_the_language():
    manual = (PROJECT / "docs" / "editions.md").read_text("utf-8")
    assert steps_table_markdown() in manual
    for word in [
        *VARIABLES.values(),
        *list(Target)[1:],
        *(when for when in When if when in CARDS.whens + HOUSE.whens),
    ]:
        assert re.search(f'`"?{word.key.replace("_", "[_ ]")}"?`', manual), word


PIECES = re.findall(r"\w+|\W", TRIBUTE.read_text("utf-8").partition("line.\n")[2])
NOISE = [*"[]{}\"'=.,#\n\\-é\x00", "1001", "-1", "2.5", "true", "and", "mirror", "house", "{}", ""]


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(
    st.dictionaries(st.integers(0, len(PIECES) - 1), st.sampled_from(PIECES + NOISE), max_size=3)
)
def test_a_mangled_edition_loads_and_prints_back_or_gets_one_message(tmp_path_factory, slips):
    path = tmp_path_factory.getbasetemp() / "mangled.toml"
    path.write_text("".join(slips.get(n, piece) for n, piece in enumerate(PIECES)), "utf-8")
    try:
        rules = load_rules(path)
    except InputError as error:
        assert str(error).isprintable() and path.name in str(error)
    else:
        path.write_text(rules_file(rules), "utf-8")
        assert load_rules(path) == rules


WORDS = "you target ship gain lose steal moves spin again 0 7 {n} {players} { berrys storm and >= ="
TEXTS = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=2), max_size=5).map(" ".join)
VALUES = st.recursive(
    TEXTS | st.integers() | st.floats() | st.booleans() | st.none(), st.lists, max_leaves=4
)
FIELDS = st.sampled_from(["do", "if", "when", "target", "target_if", "mirror", "name", "n"])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from(["cards.x", "cards.storm", "faces.x"]), FIELDS, TEXTS | VALUES)
def test_any_value_in_any_field_loads_or_is_refused(table, field, value):
    with suppress(InputError):
        rules = load_rules({table: {"do": "you fight", field: value}})
        assert rules_from_json(rules_to_json(rules)) == rules


def test_no_assumption_denies_given_ages_or_an_earthquake_that_is_played():
    rules = load_rules({"cards.earthquake.do": "earthquake"})
    texts = [text for _, text in unkeyed_assumptions(rules)]
    assert not any("Earthquake" in text and "action" in text for text in texts)
    assert next(text for text in texts if " ages " in text).startswith("Unless they are given")


@pytest.mark.parametrize(
    ("when", "step", "advice"),
    [
        ("turn end", "target gives 1 meat", 'Write "you steal"'),
        ("turn end", "target steals 1 meat", 'Write "you give"'),
        ("round start", "earthquake", '"turn start".* each player.* "seat == 1"'),
        ("end of round", "earthquake", '"turn end".* each player.* "seat == players"'),
    ],
)
def test_advice_keeps_the_designers_meaning(when, step, advice):
    with pytest.raises(InputError, match=advice):
        load_rules({"house.rule": {"when": when, "target": "next", "do": step}})


WIN = "you win"
GEMS = {"counters.gems.max": 3, "faces.mine.do": "you gain 1 gem"}


@pytest.mark.parametrize(
    ("edition", "spoiler"),
    [
        ({"cards.a.do": WIN}, {"deck.a": 0}),
        ({"cards.a.do": WIN}, {"limits.actions": 0}),
        ({"faces.a.do": WIN}, {"wheel.a": 0}),
        ({"actions.a.do": WIN}, {"actions.a.per_turn": 0}),
        ({"secrets.a.do": WIN}, {"islands.a": 0}),
        ({"secrets.a.do": WIN}, {"wheel.fruit": 0}),
        ({"options.a.do": WIN, "options.b.do": "do a", "cards.c.do": "do b"}, {"deck.c": 0}),
        ({"house.a": {"when": "fight won", "do": WIN}}, {"wheel.kuro": 0, "islands.kuro": 0}),
        (GEMS | {"actions.a": {"if": "gems >= 3", "do": WIN}}, {"wheel.mine": 0}),
        (GEMS | {"actions.a.do": "if gems == 3: you win"}, {"counters.gems.max": 2}),
        ({"actions.a.do": "if aboard >= 4: you win", "crew.kinds": 4}, {"crew.kinds": 3}),
        (
            {"actions.a.do": ["you roll {n}", "if roll > 5: you win"], "actions.a.n": 6},
            {"actions.a.n": 5},
        ),
        (
            {"counters.flag.start": 1, "actions.a.target": "next"}
            | {"actions.a.do": ["you steal 1 flag", "if you.flag >= 2: you win"]},
            {"counters.flag.start": 0},
        ),
    ],
)
def test_a_win_that_nothing_in_play_can_reach_is_refused(edition, spoiler):
    rules = load_rules(edition, {"ending": "own"})
    with pytest.raises(InputError, match=r"nobody could win.* the win in \w+\.a into play"):
        load_rules(rules, spoiler)
    load_rules(rules, spoiler | {"time_up": "leader"})
    load_rules(rules, spoiler | {"house.z": {"when": "hit", "do": WIN}})
