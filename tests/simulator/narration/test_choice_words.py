import pytest

from simulator.game.choices import SHIP, STOP
from simulator.narration.words import NO_SUCH_CHOICE, describe_choice, describe_choices
from simulator.rules.pieces import Card, Crew
from tests.simulator.game.scene import Face, arranged, launch, play


def words(scene):
    return describe_choices(scene.view, scene.rules)


def word(scene, choice):
    return describe_choice(scene.view, choice, scene.rules)


def test_actions_are_listed_by_number_and_meaning():
    scene = arranged({"players": 2}).give(0, berrys=4, cards=[Card.STORM, Card.VOUCHER])
    scene.give(0, launcher=True, meat=1, in_hand=[Crew.NAMI]).start()
    assert words(scene) == (
        f"0 (stop preparing), 1 (buy a card), 2 (buy meat), {launch(Crew.NAMI)} (launch Nami), "
        f"{play(Card.STORM, 1)} (play Storm on seat 2), {play(Card.VOUCHER)} (play Voucher)"
    )


def test_a_launch_together_is_of_the_whole_crew():
    scene = arranged({"ending": "launch-together", "start_berrys": 3}).start()
    assert word(scene, launch(Crew.ZORO)) == "launch the whole crew"


def test_goals_guesses_and_forfeits():
    scene = arranged().give(0, in_hand=[Crew.ZORO, Crew.NAMI]).rig_bag(0, Crew.ZORO).start()
    assert words(scene).endswith(f"11 (sail to island 12), {SHIP} (sail to the ship)")
    scene.explore(Face.KURO)
    assert words(scene) == "0 (guess Zoro), 1 (guess Usopp), 2 (guess Nami)"
    assert words(scene.choose(Crew.NAMI)) == "0 (give up Zoro), 2 (give up Nami)"


def test_mirrors_and_thefts():
    scene = arranged().give(0, cards=[Card.STEAL_CREW])
    scene.give(2, cards=[Card.MIRROR], in_hand=[Crew.ZORO, Crew.USOPP]).start()
    assert words(scene.choose(play(Card.STEAL_CREW, 2))) == (
        "0 (accept seat 1's Steal crew), 1 (mirror seat 1's Steal crew)"
    )
    assert words(scene.choose(False)) == ("0 (take Zoro from seat 3), 1 (take Usopp from seat 3)")


@pytest.mark.parametrize("choice", [-1, 62, 10**30])
def test_a_number_that_means_nothing_is_described_as_such(choice):
    scene = arranged({"start_berrys": 3}).start()
    assert word(scene, choice) == NO_SUCH_CHOICE
    assert word(scene.choose(STOP), choice) == NO_SUCH_CHOICE
    assert word(scene.explore(Face.KURO), choice) == NO_SUCH_CHOICE
