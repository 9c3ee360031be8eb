"""Tallies: arrays of whole numbers, by name, that merge exactly in any order.

B stands for BATCHES, P for the players and E for the arm's entrants. An axis of turns or rounds is
only as long as the games needed. "Finished" tallies leave out unfinished games.

    games, unfinished                    [B]
    turns, turns_squared                 [B]         summed over finished games
    lengths                              [B, turns]  finished games of each length
    milliseconds                         [B]         by the clock, before the pace; finished
    durations                            [B, bins]   finished games, by DURATION_EDGES
    longest_milliseconds                 [1]         of a finished game; merged by its maximum
    dry_turns, hobbled                   [B]         turns: see engine/recording.py
    droughts, shut_out, setbacks         [B]         players, players and tokens
    seat_wins, age_wins                  [B, P]      seat 1 and the youngest come first
    person_wins                          [B, persons]  only if the arm has people
    bot_wins, bot_seats, bot_games       [B, E]      wins, appearances, games with an appearance
    comebacks                            [B]         won from strictly behind the leader at half
    behind_at_half                       [B]         players who were so behind; finished
    lead_changes                         [B]         from one sole leader to another; finished
    berrys_left, meat_left               [B]         held at the end
    <counter>_left                       [B]         the same; a shared counter counts once
    events.<event>                       [B]         see game/events.py
    bot_events.<event>                   [B, E]      those of `events.PROFILED`
    players.<see workspace.PlayerSums>   [B, P]      by `Arm.player_places`
    time.<activity>                      [B]         milliseconds; finished
    firsts.<milestone>.<players|turns>   [B]         those who got there, and the sum of the turns
    arc                                  [B, 10]     wins of the leaders at each tenth, in sixtieths
    cards.<card>.<drawn|played|mirrored|held>  [E]   copies; held is in hand at the end
    cards.<card>.<drawers|drawer_wins>   [E]         appearances that drew a copy, and their wins
    rounds.games                         [rounds]    finished games that went on after that round
    rounds.<winners|losers>.<berrys|meat|cards|crew>  [rounds]  held after it, summed
    rounds.led, rounds.leader_wins       [rounds]    games with a sole leader then, and its wins
    examples.turns                       [turns]     the first finished game of each length
    examples.deficit                     [progress]  and the first won from so far behind
    visits                               [y, x]      turns that a pawn ended on each cell

Only an arm that `counts_gains`, or whose `keep` names one of them, has these: see engine/gains.py.

    empty_turns, empty_streaks           [B]         turns and players; players.<name> is [B, P]
    fortune.<own|others>[_squared]       [B]         changes in a player's own turn, and between two
    cards_left, cards_played, chores     [B]

Only an arm that is `followed` has these, by the expert's chances of winning, over finished games:

    chances.turns                        [B, 20]     by the winner's lowest chance from then on
    chances.luck, chances.choices        [B]         the movers' swings, in millionths
    chances.given, chances.won           [B, 10]     players at a turn's start, by their chance
    chances.promised                     [B, 10]     the sum of those chances, in millionths
    chances.called_at_half               [B]         games that the favourite at half won
    chances.led_at_half                  [B]         the same for the leaders, in sixtieths

Round 1 comes first; place KEPT_ROUNDS, if present, sums all later rounds. A player's progress,
which says who leads, is one for each token in hand and two for each aboard.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.game.events import PROFILED, Milestone
from simulator.records.arms import Arm

# Deals are spread evenly over the batches; a deal is in the same batch in every arm.
BATCHES = 64
KEPT_ROUNDS = 200
TENTHS, TWENTIETHS, SIXTIETHS, MILLIONTHS = 10, 20, 60, 1_000_000
# Larger totals are held as Python integers. The margin lets readers sum an array without overflow.
LARGEST_INT64 = 1 << 46
LONGEST = "longest_milliseconds"
BY_TURNS, BY_DEFICIT = "examples.turns", "examples.deficit"
MERGED_BY_MAXIMUM = (LONGEST, BY_TURNS, BY_DEFICIT)
# An example is held as this less its game's number: so 0 is none, and the first is the largest.
PAST_ALL_GAMES = 1 << 45
# Kept by every arm of an edition, whatever its `keep`, so that any report can warn of it.
CUT_SHORT = "events.effects_cut_short"
ACTIVITIES = ("sailing", "exploring", "buying", "cards", "launches", "fights", "dice", "choosing")
MILESTONES = tuple(milestone.key for milestone in Milestone)
PROFILE_TALLIES = frozenset(f"bot_events.{event.key}" for event in PROFILED)
FORTUNE = ("fortune.own", "fortune.own_squared", "fortune.others", "fortune.others_squared")
GAIN_TALLIES = frozenset(
    {"empty_turns", "empty_streaks", "cards_left", "cards_played", "chores", *FORTUNE}
)


def _duration_edges() -> list[int]:
    edges = [0]
    while edges[-1] < 1 << 50:
        edges.append(edges[-1] + max(1000, edges[-1] // 100))
    return edges


# In milliseconds: each bin is a second or 1% wide, whichever is more. Stored runs rest on these.
DURATION_EDGES = np.array(_duration_edges())

Tally = NDArray[Any]
Tallies = dict[str, Tally]


@dataclass(frozen=True)
class Played:
    """The tallies of an arm's first `deals` deals on a seed."""

    arm: Arm
    seed: int
    deals: int
    tallies: Tallies
    # Of an interval's chance of error: under 1 if play could have stopped at another count.
    error_share: float = 1.0

    @property
    def games(self) -> int:
        return self.deals * self.arm.games_per_deal


def widened(tally: Tally) -> Tally:
    return tally.astype(object) if tally.size and tally.max() > LARGEST_INT64 else tally


def first_game(examples: Tally, place: int) -> int:
    return PAST_ALL_GAMES - int(examples[place])


def merge(first: Tallies, second: Tallies) -> Tallies:
    """The sum of two sets of tallies. Either may be empty; neither is changed."""
    merged = dict(first)
    for name, tally in second.items():
        combine = np.maximum if name in MERGED_BY_MAXIMUM else np.add
        merged[name] = _combined(merged[name], tally, combine) if name in merged else tally
    return merged


def _combined(first: Tally, second: Tally, combine: np.ufunc) -> Tally:
    if first.shape == second.shape:
        return widened(combine(first, second))
    total = np.zeros(np.maximum(first.shape, second.shape), np.result_type(first, second))
    for part in (first, second):
        within = tuple(slice(length) for length in part.shape)
        total[within] = combine(total[within], part)
    return widened(total)
