"""The shelf of ideas, and `rules --idea`."""

import re
from pathlib import Path

import pytest

import vm_sim
from simulator.rules.building import explicit_values, load_rules
from simulator.rules.ideas import all_ideas
from simulator.rules.keys import value_of

MANUAL = (Path(__file__).parents[3] / "docs" / "editions.md").read_text("utf-8")


@pytest.fixture
def printed(tmp_path):
    def printed(*rules, **options):
        (path := tmp_path / "printed.toml").write_text(vm_sim.rules(*rules, **options), "utf-8")
        return path

    return printed


@pytest.mark.parametrize("name", all_ideas())
def test_an_idea_is_printed_as_its_file_has_it(name, printed):
    assert load_rules(printed(idea=name)) == load_rules(all_ideas()[name].path)


@pytest.mark.parametrize("name", all_ideas())
def test_an_idea_has_french_for_every_name_and_text(name):
    keys = {key for key in explicit_values(all_ideas()[name].path) if key.count(".") == 2}
    worded = {f"{key.rpartition('.')[0]}.name" for key in keys}
    worded |= {key for key in keys if key.endswith(".text")}
    assert {f"{key}_fr" for key in worded} <= keys


def test_all_ideas_combine_and_each_comes_into_play(printed):
    rules = printed(idea=list(all_ideas()))
    result = vm_sim.simulate(rules=rules, bots="random", games=300, seed=1, charts=False)
    uses = result.tables["events"].set_index("event").total.filter(like="uses_of_")
    assert result.unfinished == 0 and len(uses) > len(all_ideas()) and uses.all()


def test_set_wins_over_an_idea_and_the_rules_in_force_stay(printed):
    given = {"idea": "Handicap", "set": "house.head_start.amount=9"}
    rules = load_rules(printed({"prices.card": 2}, **given))
    assert (value_of(rules, "house.head_start.amount"), rules.prices.card) == (9, 2)


@pytest.mark.parametrize(
    ("own", "idea", "place"),
    [
        ({"ending": "collect"}, "points", "ending"),
        ({"cards.duel.do": "you fight"}, "duel", "[cards.duel]"),
    ],
)
def test_an_idea_never_replaces_what_the_designer_wrote(own, idea, place):
    with pytest.raises(vm_sim.InputError, match=re.escape(f"would replace {place}")):
        vm_sim.rules(own, idea=idea)


def test_a_misspelt_idea_gets_a_suggestion():
    with pytest.raises(vm_sim.InputError, match="Did you mean tavern"):
        vm_sim.rules(idea="taverne")


def test_the_list_and_the_manual_name_every_idea():
    listed = re.findall(r"^\S+", vm_sim.rules(idea="list"), re.MULTILINE)
    assert len(listed) >= 16 and all(f"`{name}`" in MANUAL for name in listed)


def test_the_manuals_recipes_are_the_ideas_files():
    recipes = re.findall(r"`--idea (\S+)`:\n\n```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert len(recipes) >= 3
    for name, text in recipes:
        file = all_ideas()[name].path.read_text("utf-8")
        assert text in re.sub(r"^\w+_fr = .*\n", "", file, flags=re.MULTILINE)
