"""An edition's pitch, and its names in French."""

import pytest

from simulator.basics.errors import InputError
from simulator.rules.building import in_language, load_rules, rules_from_json, rules_to_json
from simulator.rules.edition import effects_of
from simulator.rules.printing import rules_file
from strategies.builtin.expert.training import rules_in_play

WORDED = {
    **{"edition": "Gales", "edition_fr": "Rafales", "pitch": "Wet.", "pitch_fr": "Mouillé."},
    "cards.storm": {"name_fr": "Grain", "text_fr": "Volez {rewards.theft} Berrys."},
}


def test_french_words_take_the_place_of_the_others_only_in_french():
    rules = load_rules(WORDED)
    french = in_language(rules, "fr")
    storm = effects_of(french).cards[0]
    assert (french.edition, storm.name, storm.text) == ("Rafales", "Grain", "Volez 2 Berrys.")
    assert not storm.designed and rules_in_play(french) == {}
    assert in_language(rules, "en") == rules


def test_they_survive_a_rules_file_and_a_stored_run(tmp_path):
    rules = load_rules(WORDED)
    (tmp_path / "again.toml").write_text(rules_file(rules), "utf-8")
    assert load_rules(tmp_path / "again.toml") == rules_from_json(rules_to_json(rules)) == rules


def test_a_slip_in_the_french_text_is_found_in_any_language():
    with pytest.raises(InputError, match=r"cards\.storm\.text_fr: there is no number called"):
        load_rules({"cards.storm.text_fr": "Volez {montant} Berrys."})
