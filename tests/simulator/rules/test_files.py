import json
import tomllib
from pathlib import Path

import pytest

from simulator.basics.errors import InputError, VmSimWarning
from simulator.rules.building import explicit_values, load_rules, rules_from_json, rules_to_json
from simulator.rules.keys import KEYS, differences
from simulator.rules.model import Rules
from simulator.rules.printing import rules_file

PROJECT = Path(__file__).parents[3]
UNUSUAL = {
    "prices.card": 2,
    "ending": "launch-together",
    "start_launcher": True,
    "launch.falloff": 1e-7,
    "launch.chance": 0.1 + 0.2,
    "spinner.faces": [1000] * 64,
    "confirmed": [key for key in KEYS if key.startswith(("deck", "spinner"))],
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "règles maison.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return save


def test_an_untidy_file(saved):
    text = 'PLAYERS = "3"\r\nEnding = "COLLECT"\r\n[Deck]\r\nsteal-crew = 2.0\r\n[wheel]\r\n'
    rules = load_rules(str(saved(text, "utf-16")))
    assert differences(Rules(), rules) == {"players": 3, "ending": "collect", "deck.steal_crew": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nplayer = 3", "Did you mean players"),
        ("[prices]\nplayers = 3", "above the first"),
        ('[prices]\nconfirmed = ["players"]', "above the first"),
        ("\n[price]", "Did you mean prices"),
        ("\nplayers = true", "whole number"),
        ("\nplayers = 2024-01-02", "whole number"),
        ("\nstart_berrys = 1.000", "could mean 1000 or 1"),
        ('\nlaunch.chance = "0,7"', "decimal comma"),
        ("\nlaunch.chance = nan", "must be a number"),
        ("\nconfirmed = true", "lists keys"),
    ],
)
def test_a_bad_setting_is_reported_with_its_line(saved, text, cause):
    with pytest.raises(InputError, match=f"règles maison.toml, line 2: .*{cause}"):
        load_rules(saved(text))


def test_changes_win_and_can_complete_a_file(saved):
    path = saved('confirmed = ["players", "ending"]\nplayers = 6\nislands = {berrys=0, cards=0}')
    with pytest.raises(InputError, match=r"règles maison\.toml: .*at least 7"):
        load_rules(path)
    rules = load_rules(path, {"players": 5})
    assert (rules.players, rules.islands.berrys, rules.confirmed) == (5, 0, {"ending"})


@pytest.mark.parametrize("source", [3, "", ["players"]])
def test_what_is_no_source_of_rules(source):
    with pytest.raises(InputError, match="path or a dict"):
        load_rules(source)


def test_an_empty_file_gives_the_defaults_and_says_so(saved):
    with pytest.warns(VmSimWarning, match="sets nothing"):
        assert load_rules(saved("")) == Rules()


def test_explicit_values(saved):
    assert explicit_values(saved('Players = 4\nconfirmed = ["ending"]')).keys() == {"players"}
    assert explicit_values({"prices": {"card": 3}}).keys() == {"prices.card"}
    assert explicit_values(Rules(players=3)).keys() == {"players"}
    assert explicit_values(None).keys() == set()


@pytest.mark.parametrize("changes", [{}, UNUSUAL])
def test_rules_survive_printing_json_and_reloading(saved, changes):
    rules = load_rules(changes)
    text = rules_file(rules)
    assert load_rules(saved(text)) == rules
    assert load_rules(tomllib.loads(text)) == rules
    assert load_rules(rules) == rules
    assert rules_from_json(json.loads(json.dumps(rules_to_json(rules)))) == rules
    assert text.isascii() and max(map(len, text.splitlines())) <= 80


def test_the_printed_file_marks_each_key_and_lists_other_assumptions():
    lines = rules_file(load_rules(UNUSUAL)).splitlines()
    assert "prices.meat = 4  # stated" in lines
    assert "prices.card = 2  # changed" in lines
    assert 'ending = "launch-together"  # assumed' in lines
    assert "deck.storm = 4  # confirmed" in lines
    assert "# Rule 20: With an empty bag there is no fight." in lines


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("three-players", "players", 3),
        ("collect", "ending", "collect"),
        ("launch-together", "ending", "launch-together"),
        ("my-box", "spinner.faces", [1, 2, 2, 3, 3, 4]),
    ],
)
def test_the_example_files_load(name, key, value):
    assert differences(Rules(), load_rules(PROJECT / "seeds" / f"{name}.toml"))[key] == value


def test_the_manual_names_every_key():
    manual = (PROJECT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if key not in manual] == []
