"""The champion's weights, as `vm-sim bots train` found them. docs/bots.md has the command."""

from typing import Annotated

from simulator.rules.limits import MAX_PLAYERS
from strategies.bot import Between, Bot


def worth(about: str) -> Between:
    return Between(-4, 4, about)


class Weights(Bot):
    # Sailing: the worth of the cell where a move would end.
    land: Annotated[float, worth("Landing on an island")] = 4.0
    land_laden: Annotated[float, worth("... for each token in hand, which Kuro could take")] = 1.07
    land_set: Annotated[float, worth("... when set to launch")] = -0.14
    recall: Annotated[float, worth("... and what the island is known to hide")] = 1.06
    gap: Annotated[float, worth("The steps from there to the next island")] = -0.48
    company: Annotated[float, worth("Many islands near there")] = 0.77
    here: Annotated[float, worth("The chance of a hit from there")] = 1.03
    ahead: Annotated[float, worth("... once the ship has moved one berth")] = 2.09
    beyond: Annotated[float, worth("... two berths")] = -0.41
    far_beyond: Annotated[float, worth("... three berths")] = 2.3
    here_set: Annotated[float, worth("When set to launch, the chance of a hit from there")] = 3.18
    ahead_set: Annotated[float, worth("... once the ship has moved one berth")] = 1.32
    beyond_set: Annotated[float, worth("... two berths")] = 2.5

    # Launching: added to the chance of a hit. It launches when the sum is above zero.
    shoot: Annotated[float, worth("Launching now")] = -2.49
    shoot_early: Annotated[float, worth("... when the ship's next berth is nearer")] = -0.91
    shoot_rich: Annotated[float, worth("... for each further launch that it can pay for")] = 0.88
    shoot_laden: Annotated[float, worth("... for each token in hand")] = 0.45
    shoot_late: Annotated[float, worth("... for the best opponent's progress")] = -0.32
    shoot_last: Annotated[float, worth("... when a hit wins")] = 1.6

    # Buying.
    launcher: Annotated[float, worth("Buying a launcher before it is needed")] = 0.41
    launcher_crew: Annotated[float, worth("... for each token held, or card that gives one")] = 2.28
    meat: Annotated[float, worth("Buying meat before it is needed")] = -0.5
    meat_ready: Annotated[float, worth("... when ready to launch")] = -0.95
    card: Annotated[float, worth("Buying a card")] = -1.44
    card_missing: Annotated[float, worth("... for each token not yet obtained")] = 3.0
    card_ready: Annotated[float, worth("... when ready to launch")] = -2.13
    card_stocked: Annotated[float, worth("... for each card in hand that gives a token")] = -3.2
    card_surplus: Annotated[float, worth("... for Berrys beyond the next launch")] = 1.26
    card_launcher: Annotated[float, worth("... when it has a launcher")] = -2.58
    card_late: Annotated[float, worth("... for the best opponent's progress")] = -0.17

    # Cards. A token is safer as an unplayed card than in hand.
    recruit: Annotated[float, worth("Playing Recruit")] = -1.43
    recruit_odds: Annotated[float, worth("... for the chance of a new token")] = -0.53
    recruit_go: Annotated[float, worth("... when the token could be launched at once")] = 3.82
    recruit_ready: Annotated[float, worth("... when already ready to launch")] = -0.87
    kidnap: Annotated[float, worth("Playing Steal crew")] = -3.38
    kidnap_need: Annotated[float, worth("... on a token that it lacks")] = -0.23
    kidnap_go: Annotated[float, worth("... that could be launched at once")] = 3.95
    kidnap_ready: Annotated[float, worth("... when already ready to launch")] = -0.4
    kidnap_leader: Annotated[float, worth("... for the target's progress")] = 1.39
    kidnap_last: Annotated[float, worth("... on a target with its whole crew")] = 0.55
    kidnap_risk: Annotated[float, worth("... for the risk of a Mirror")] = -1.1
    kidnap_stake: Annotated[float, worth("... and the tokens that a Mirror would expose")] = 0.4
    storm: Annotated[float, worth("Playing Storm")] = -3.44
    theft: Annotated[float, worth("Playing Steal Berrys")] = -3.06
    theft_full: Annotated[float, worth("... for the full amount")] = 0.1
    current: Annotated[float, worth("Playing Current")] = 4.0
    current_risk: Annotated[float, worth("... for the risk of a Mirror")] = 1.91
    attack_leader: Annotated[float, worth("Any other attack, for the target's progress")] = 1.76
    attack_armed: Annotated[float, worth("... on a target that is set to launch")] = 1.99
    attack_risk: Annotated[float, worth("... for the risk of a Mirror")] = -1.82
    mirror_storm: Annotated[float, worth("Mirroring a Storm")] = -1.39
    mirror_theft: Annotated[float, worth("Mirroring Steal Berrys")] = 1.94
    mirror_spare: Annotated[float, worth("... for each further Mirror in hand")] = 2.36

    _waited: int = 0  # turns since it could first have launched
    _hoarded: int = 0  # turns since it could first have launched, had it played a card
    # For each seat, the turn in which it was last attacked, and its hand's size just before.
    _probed_turn: list[int] = [0] * MAX_PLAYERS
    _probed_hand: list[int] = [0] * MAX_PLAYERS
