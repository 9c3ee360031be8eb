"""What to check against a real copy of the game, in a designer's words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reports.measures.findings import Answer
from simulator.rules.keys import KEYS
from vm_sim.commands.readings.claims import Claim

QUESTIONS = {
    "ending": "How is the game won: by launching the crew one by one, all at once, or just by "
    "collecting it?",
    "start_berrys": "How many Berrys does a player start with?",
    "start_meat": "Does a player start with any meat?",
    "start_launcher": "Does a player start with a launcher?",
    "seconds_per_turn": "How many seconds does a turn take at a real table?",
    "board.size": "How many cells are there along a side of the board?",
    "islands.kuro": "How many islands hide Kuro?",
    "deck.steal_crew": "How many Steal crew cards are in the deck?",
    "deck.recruit": "How many Recruit cards are in the deck?",
    "spinner.faces": "Which numbers are on the spinner?",
    "wheel.berrys": "How much of the exploration wheel gives Berrys?",
    "wheel.cards": "How much of the exploration wheel gives cards?",
    "wheel.flag": "How much of the exploration wheel is the flag, which draws a crew token?",
    "wheel.kuro": "How much of the exploration wheel starts a fight?",
    "launch.meat": "How much meat does a launch use up?",
    "launch.per_turn": "How many launches may a player try in a turn?",
    "launch.chance": "How often does a launch hit from next to the ship?",
    "launch.falloff": "How much harder is a launch from further away?",
    "readings.path": "May a pawn change direction in the middle of a move?",
    "readings.earthquake": "Does an Earthquake move the islands, or only shuffle what they hide?",
    "readings.storm": "Does a Storm stop only sailing, or the whole turn?",
    "readings.forfeit": "Who picks the token that is lost in a fight?",
    "readings.mirror_chain": "Can a Mirror answer a Mirror?",
    "readings.mirror_lifts_current": "Can a Mirror lift a Current that was played earlier?",
    "readings.miss": "Does a token that misses the ship go back to its owner, or into the bag?",
    "readings.launcher": "Is a launcher kept, or used up by each launch?",
}
TOPICS = {
    "first_seat_edge": "turn order",
    "youngest_edge": "age",
    "minutes": "the length",
    "length_shift": "the length",
    "unfinished": "whether games end",
    "skill": "skill",
    "best_strategy": "the best style",
}


class Question(NamedTuple):
    key: str
    words: str
    overturns: list[str]  # the findings that another answer would overturn
    unsettles: list[str]  # those that it might
    largest_shift: float  # of any finding's figure, beyond luck, in noticeable differences


def questions(claims: Sequence[Claim], keys: Mapping[str, str]) -> list[Question]:
    """`keys` has each reading's key. The more findings hang on a key, the earlier it comes."""
    made = [claim for claim in claims if claim.is_made]

    def question(key: str) -> Question:
        readings = [name for name in keys if keys[name] == key]

        def findings(answer: Answer) -> list[str]:
            return [c.name for c in made if any(c.holds(name) == answer for name in readings)]

        overturns = findings("no")
        return Question(
            key,
            QUESTIONS.get(key, f"{KEYS[key].about}?"),
            overturns,
            [name for name in findings("undecided") if name not in overturns],
            max(claim.sure_shift(name) for claim in claims for name in readings),
        )

    asked = map(question, dict.fromkeys(keys.values()))
    return sorted(asked, key=lambda each: (-len(each.overturns), -each.largest_shift))
