import pytest

from simulator.game.choices import SHIP, STOP
from simulator.narration.choice_words import NO_SUCH_CHOICE, describe_choice, describe_choices
from simulator.rules.pieces import Card, Crew, Face
from tests.simulator.game.scene import arranged, launch, play


def test_actions_are_listed_by_number_and_meaning():
    scene = arranged({"players": 2}).give(0, berrys=4, cards=[Card.STORM, Card.VOUCHER])
    scene.give(0, launcher=True, meat=1, in_hand=[Crew.NAMI]).start()
    assert describe_choices(scene.view) == (
        f"0 (stop preparing), 1 (buy a card), 2 (buy meat), {launch(Crew.NAMI)} (launch Nami), "
        f"{play(Card.STORM, 1)} (play Storm on seat 2), {play(Card.VOUCHER)} (play Voucher)"
    )


def test_a_launch_together_is_of_the_whole_crew():
    scene = arranged({"ending": "launch-together", "start_berrys": 3}).start()
    assert describe_choice(scene.view, launch(Crew.ZORO)) == "launch the whole crew"


def test_goals_guesses_and_forfeits():
    scene = arranged().give(0, in_hand=[Crew.ZORO, Crew.NAMI]).rig_bag(0, Crew.ZORO).start()
    assert describe_choices(scene.view).endswith(
        f"11 (sail to island 12), {SHIP} (sail to the ship)"
    )
    scene.explore(Face.KURO)
    assert describe_choices(scene.view) == "0 (guess Zoro), 1 (guess Usopp), 2 (guess Nami)"
    assert describe_choices(scene.choose(Crew.NAMI).view) == "0 (give up Zoro), 2 (give up Nami)"


def test_mirrors_and_thefts():
    scene = arranged().give(0, cards=[Card.STEAL_CREW])
    scene.give(2, cards=[Card.MIRROR], in_hand=[Crew.ZORO, Crew.USOPP]).start()
    assert describe_choices(scene.choose(play(Card.STEAL_CREW, 2)).view) == (
        "0 (accept seat 1's Steal crew), 1 (mirror seat 1's Steal crew)"
    )
    assert describe_choices(scene.choose(False).view) == (
        "0 (take Zoro from seat 3), 1 (take Usopp from seat 3)"
    )


@pytest.mark.parametrize("choice", [-1, 62, 10**30])
def test_a_number_that_means_nothing_is_described_as_such(choice):
    scene = arranged({"start_berrys": 3}).start()
    assert describe_choice(scene.view, choice) == NO_SUCH_CHOICE
    assert describe_choice(scene.choose(STOP).view, choice) == NO_SUCH_CHOICE
    assert describe_choice(scene.explore(Face.KURO).view, choice) == NO_SUCH_CHOICE
