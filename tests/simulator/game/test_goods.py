"""Every row of the table of goods, with every verb: a missing case fails here."""

import pytest

from simulator.game.conditions import held, quantity_of
from simulator.narration.narrator import Narrator
from simulator.rules.effects import VARIABLES, Verb
from simulator.rules.goods import GOODS, Kind, Thing
from simulator.rules.language import VERBS
from simulator.rules.wording import ENGLISH, LANGUAGES
from strategies.appraisal import best_designed_play
from tests.simulator.game.editions import holding
from tests.simulator.game.scene import Face, arranged, play

# What happens to the player's and the target's amounts.
CHANGES = {Verb.GAIN: (1, 0), Verb.LOSE: (-1, 0), Verb.STEAL: (1, -1), Verb.GIVE: (-1, 1)}


def test_each_thing_has_a_row_and_each_verb_a_phrase():
    assert set(GOODS) == set(Thing) - {Thing.NOTHING}
    assert set(VERBS) == set(Verb)


@pytest.mark.parametrize("say", [say for say in LANGUAGES.values() if say != ENGLISH])
def test_each_counted_thing_is_translated(say):
    assert all(f"things.{good.key}" in say for good in GOODS.values() if good.kind != Kind.SWITCH)


@pytest.mark.parametrize("quantity", [each.quantity for each in VARIABLES.values()])
def test_each_quantity_has_a_value(quantity):
    assert 0 <= quantity_of(arranged().view, 0, quantity) <= 8


@pytest.mark.parametrize(
    ("verb", "key"), [(verb, good.key) for verb in CHANGES for good in VERBS[verb].goods]
)
def test_each_verb_moves_each_of_its_things_and_tells_of_it(verb, key):
    good = GOODS[Thing[key.upper()]]
    one = key if good.kind == Kind.SWITCH else f"1 {key}"
    giver = {Verb.GAIN: 3, Verb.STEAL: 2}.get(verb, 1)
    supply = {"when": "game start", "if": f"seat == {giver}", "do": f"you gain {one}"}
    rules = {"house.supply": supply, "deck.earthquake": 0, "start_berrys": 9}
    scene = holding(f"you {verb.key} {one}", rules, target="next", mirror=False)
    narrator = Narrator(scene.game, scene.rules)
    before = [held(player, good.thing) for player in scene.start().players]
    before[0] -= key == "cards"  # the one that is played
    best_designed_play(scene.view, True)
    narrator.take_steps()
    scene.choose(play(scene.card("new")))
    assert (
        tuple(held(scene.players[seat], good.thing) - before[seat] for seat in (0, 1))
        == CHANGES[verb]
    )
    assert len(narrator.take_steps()[0].sentences()) > 1


@pytest.mark.parametrize("verb", [verb for verb in Verb if not VERBS[verb].kinds])
def test_each_other_verb_is_done(verb):
    steps = [VERBS[verb].example, "do dive"]
    rule = {
        "when": "landing",
        "if": "wind == 0",
        "target": "next",
        "do": ["you gain 1 wind", *steps],
    }
    scene = arranged({"house.rule": rule, "options.dive.do": "you gain 1 aim"}).start()
    scene.explore(Face.BONES)
    while scene.view.active == 0 and not scene.over:
        scene.choose(min(scene.choices))
    assert scene.winner == 0 if verb == Verb.WIN else scene.players[0].aim >= 1
