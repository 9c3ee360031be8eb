"""Stop when the answer is known: arms play in steps, each of which doubles their deals.

The counts are fixed beforehand, so a seed stops at the same step on any workers and after any
interruption. Each step has its own share of an interval's chance of error, and the shares add up
to one. So an interval holds as often as it says, whichever step is the last.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from simulator.records.arms import Arm
from simulator.records.tallies import Played
from simulator.running.runner import Runner

# The largest arm has at least this many deals at the first step.
FIRST_DEALS = 5_000
# The hardest questions reach the last step, so its intervals are widened least.
LAST_SHARE = 0.5

Sized = tuple[Arm, int]  # an arm, and its deals in full
# Is shown every arm by name. For each question still open, it names the arms that that rests on.
OpenQuestions = Callable[[Mapping[str, Played]], Iterable[Collection[str]]]


def play_until_settled(
    runner: Runner, sized: Sequence[Sized], still_open: OpenQuestions | None, stage: str = ""
) -> dict[str, Played]:
    """Without `still_open`, every arm is played in full.

    An open question takes its arms on to the step after the earliest that any of them is at.
    """
    arms = {arm.name: arm for arm, _ in sized}
    full = {arm.name: deals for arm, deals in sized}
    most = max(full.values(), default=0) if still_open else 0
    last = max((most // FIRST_DEALS).bit_length() - 1, 0)
    steps, due, played = dict.fromkeys(arms, 0), list(arms), dict[str, Played]()
    while due:
        deals = [-(-full[name] // 2 ** (last - steps[name])) for name in due]
        for each in runner.play([arms[name] for name in due], deals, stage):
            name = each.arm.name
            played[name] = replace(each, error_share=_share(steps[name], last))
        before = dict(steps)
        for names in still_open(played) if still_open and min(steps.values()) < last else ():
            following = min(min(before[name] for name in names) + 1, last)
            steps |= {name: max(steps[name], following) for name in names}
        due = [name for name in arms if steps[name] > before[name]]
    return played


def _share(step: int, last: int) -> float:
    if not last:
        return 1.0
    return LAST_SHARE if step == last else (1 - LAST_SHARE) / last
