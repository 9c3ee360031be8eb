"""Plans second opinions: the main bot's games, played again by other kinds of player."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from reports.measures.variants import LEVELS, OTHER_HABITS, WEAKEST_FIRST, opinion_arm
from simulator.records.arms import Arm, Entrant
from simulator.records.loops import loop_in
from simulator.records.record import Settings
from simulator.records.tallies import Played
from simulator.running.early_stopping import Sized
from simulator.running.runner import Runner
from strategies.builtin import EXPERT
from strategies.loading.entrants import builtin

EXPERT_DEALS = 4_000  # It is over ten times as slow as the others.
# A bot with other habits only has to show a clear difference, so it plays a part of the deals.
CHECK_DIVISOR, FEWEST_CHECKED = 4, 2_000


def second_opinions(
    settings: Settings, sized: Iterable[Sized], bots: Sequence[str] = LEVELS
) -> list[Sized]:
    """Those of these arms that only the main bot plays, again for each other one of `bots`.

    There are none if the user chose the bots.
    """
    if not settings.second_opinions:
        return []
    main = settings.bots[0]
    own = [(arm, deals) for arm, deals in sized if all(b.kind == main.kind for b in arm.entrants)]
    others = [bot for bot in bots if bot != main.kind]
    return [(replayed_by(bot, arm), _deals(bot, deals)) for bot in others for arm, deals in own]


def played_in_step(
    runner: Runner, later: Sequence[Sized], first: Mapping[str, Played]
) -> dict[str, Played]:
    """Plays `later`. A second opinion of an arm in `first` stops as early as that one did."""
    if any(loop and loop.slowdown > 1 for loop in map(loop_in, first.values())):
        later = [each for each in later if each[0].entrants[0].kind != EXPERT]  # It takes minutes.
    bots = [bot for bot in WEAKEST_FIRST if bot != EXPERT]  # It stops before early stopping could.
    most = {opinion_arm(arm, bot): _deals(bot, first[arm].deals) for arm in first for bot in bots}
    shares = {opinion_arm(arm, bot): first[arm].error_share for arm in first for bot in bots}
    counts = [min(deals, most.get(arm.name, deals)) for arm, deals in later]
    played = runner.play([arm for arm, _ in later], counts)
    return {p.arm.name: replace(p, error_share=shares.get(p.arm.name, 1.0)) for p in played}


def replayed_by(bot: str, arm: Arm) -> Arm:
    """The same deals, seats and handicaps, with this built-in in every seat."""
    other = builtin(bot)

    def seated(old: Entrant) -> Entrant:
        return other.handicapped(bot + old.name.removeprefix(old.kind), old.handicap)

    return replace(arm, name=opinion_arm(arm.name, bot), entrants=tuple(map(seated, arm.entrants)))


def _deals(bot: str, deals: int) -> int:
    if bot in OTHER_HABITS:
        return min(deals, max(deals // CHECK_DIVISOR, FEWEST_CHECKED))
    return min(deals, EXPERT_DEALS) if bot == EXPERT else deals
