"""A user's bot finds an edition's cards, and reads them."""

import pytest

import vm_sim

EDITION = {
    "crew.kinds": 4,
    "cards": {
        "curse": {"do": ["you gain 1 wind", "you lose 2 berrys"]},
        "tribute": {"target": "next", "do": ["you steal 3 berrys"]},
    },
}
CAREFUL = """
from vm_sim import *

class Careful(Bot):
    def prepare(self, view):
        for action in legal_choices(view):
            card = card_played_by(action)
            if card != NO_CARD:
                harm = 0
                for step in card_steps(view, card):
                    if step.who == Who.YOU and step.verb == Verb.LOSE:
                        harm += step.amount * (step.thing == Thing.BERRYS)
                if harm == 0 and card != find_card(view, "voucher"):
                    return action
        return BUY_CARD if can(view, BUY_CARD) else STOP
"""


def test_cards_are_numbered_as_printed_and_then_by_their_ids():
    view = vm_sim.Game(rules=EDITION, seed=1).view
    ids = ("voucher", "curse", "tribute", "absent")
    assert [vm_sim.find_card(view, id) for id in ids] == [vm_sim.Card.VOUCHER, 9, 10, -1]
    assert (len(vm_sim.all_cards(view)), len(vm_sim.all_tokens(view))) == (11, 4)
    (step,) = vm_sim.card_steps(view, 10)
    assert (step.verb, step.amount, step.thing) == (vm_sim.Verb.STEAL, 3, vm_sim.Thing.BERRYS)
    with pytest.raises(IndexError, match="no such card"):
        vm_sim.card_steps(view, vm_sim.NO_CARD)


@pytest.mark.filterwarnings("error::simulator.basics.errors.VmSimWarning")
def test_a_compiled_bot_plays_by_what_it_reads(tmp_path):
    (file := tmp_path / "careful.py").write_text(CAREFUL)
    rules = EDITION | {"ending": "collect"}
    result = vm_sim.simulate(bots=file, rules=rules, games=200, seed=1, charts=False)
    per_game = result.tables["events"].set_index("event")["per_game"]
    assert per_game["uses_of_card_curse"] == 0
    cards = result.tables["card_use"].set_index("card")
    assert cards["played"]["voucher"] == 0 < cards["drawn"]["voucher"]
    assert per_game["uses_of_card_tribute"] > 0
