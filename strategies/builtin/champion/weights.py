"""The champion's weights, as `vm-sim bots train` found them. docs/bots.md has the command."""

from typing import Annotated

from simulator.rules.limits import MAX_PLAYERS
from strategies.bot import Bot
from strategies.fields import Between


def worth(about: str) -> Between:
    return Between(-4, 4, about)


class Weights(Bot):
    # Sailing: the worth of the cell where a move would end.
    land: Annotated[float, worth("Landing on an island")] = 1.5
    land_laden: Annotated[float, worth("... for each token in hand, which Kuro could take")] = -0.2
    land_set: Annotated[float, worth("... when set to launch")] = 0.0
    recall: Annotated[float, worth("... and what the island is known to hide")] = 0.1
    gap: Annotated[float, worth("The steps from there to the next island")] = -0.3
    company: Annotated[float, worth("Many islands near there")] = 0.1
    here: Annotated[float, worth("The chance of a hit from there")] = 0.3
    ahead: Annotated[float, worth("... once the ship has moved one berth")] = 0.5
    beyond: Annotated[float, worth("... two berths")] = 0.5
    far_beyond: Annotated[float, worth("... three berths")] = 0.2
    here_set: Annotated[float, worth("When set to launch, the chance of a hit from there")] = 1.5
    ahead_set: Annotated[float, worth("... once the ship has moved one berth")] = 1.0
    beyond_set: Annotated[float, worth("... two berths")] = 0.0

    # Launching: added to the chance of a hit. It launches when the sum is above zero.
    shoot: Annotated[float, worth("Launching now")] = -1.5
    shoot_early: Annotated[float, worth("... when the ship's next berth is nearer")] = -0.5
    shoot_rich: Annotated[float, worth("... for each further launch that it can pay for")] = 0.3
    shoot_laden: Annotated[float, worth("... for each token in hand")] = 0.1
    shoot_late: Annotated[float, worth("... for the best opponent's progress")] = 0.2
    shoot_last: Annotated[float, worth("... when a hit wins")] = 0.2

    # Buying.
    launcher: Annotated[float, worth("Buying a launcher before it is needed")] = -0.3
    launcher_crew: Annotated[float, worth("... for each token held, or card that gives one")] = 0.5
    meat: Annotated[float, worth("Buying meat before it is needed")] = -0.5
    meat_ready: Annotated[float, worth("... when ready to launch")] = 0.0
    card: Annotated[float, worth("Buying a card")] = 0.5
    card_missing: Annotated[float, worth("... for each token not yet obtained")] = 0.3
    card_ready: Annotated[float, worth("... when ready to launch")] = -1.0
    card_stocked: Annotated[float, worth("... for each card in hand that gives a token")] = -0.5
    card_surplus: Annotated[float, worth("... for Berrys beyond the next launch")] = 0.3
    card_launcher: Annotated[float, worth("... when it has a launcher")] = 0.0
    card_late: Annotated[float, worth("... for the best opponent's progress")] = 0.0

    # Cards. A token is safer as an unplayed card than in hand.
    recruit: Annotated[float, worth("Playing Recruit")] = -0.5
    recruit_odds: Annotated[float, worth("... for the chance of a new token")] = 1.5
    recruit_go: Annotated[float, worth("... when the token could be launched at once")] = 1.0
    recruit_ready: Annotated[float, worth("... when already ready to launch")] = -0.5
    kidnap: Annotated[float, worth("Playing Steal crew")] = -1.0
    kidnap_need: Annotated[float, worth("... on a token that it lacks")] = 1.0
    kidnap_go: Annotated[float, worth("... that could be launched at once")] = 1.0
    kidnap_ready: Annotated[float, worth("... when already ready to launch")] = 0.0
    kidnap_leader: Annotated[float, worth("... for the target's progress")] = 0.3
    kidnap_last: Annotated[float, worth("... on a target with its whole crew")] = 0.5
    kidnap_risk: Annotated[float, worth("... for the risk of a Mirror")] = -0.3
    kidnap_stake: Annotated[float, worth("... and the tokens that a Mirror would expose")] = -0.3
    storm: Annotated[float, worth("Playing Storm")] = 0.5
    theft: Annotated[float, worth("Playing Steal Berrys")] = 0.5
    theft_full: Annotated[float, worth("... for the full amount")] = 0.5
    current: Annotated[float, worth("Playing Current")] = 0.5
    current_risk: Annotated[float, worth("... for the risk of a Mirror")] = -0.5
    attack_leader: Annotated[float, worth("Any other attack, for the target's progress")] = 0.3
    attack_armed: Annotated[float, worth("... on a target that is set to launch")] = 0.2
    attack_risk: Annotated[float, worth("... for the risk of a Mirror")] = -0.3
    mirror_storm: Annotated[float, worth("Mirroring a Storm")] = 0.2
    mirror_theft: Annotated[float, worth("Mirroring Steal Berrys")] = 0.2
    mirror_spare: Annotated[float, worth("... for each further Mirror in hand")] = 0.5

    _waited: int = 0  # turns since it could first have launched
    # For each seat, the turn in which it was last attacked, and its hand's size just before.
    _probed_turn: list[int] = [0] * MAX_PLAYERS
    _probed_hand: list[int] = [0] * MAX_PLAYERS
