"""Whether other rules make a duller game. Fun cannot be measured, but these ways of being dull can.

Every command that sets two versions side by side asks it here. Light to import.
"""

from collections.abc import Iterable

from reports.measures.changes import Change
from reports.measures.thresholds import THRESHOLDS
from simulator.rules.wording import ENGLISH, Catalogue

SIGNS = ("empty_turns", "contact", "half_time_lead", "chores", "thinking")


def duller(changes: Iterable[Change]) -> list[Change]:
    """The signs that get noticeably worse, and so bad that the audit would flag them."""
    return [
        change
        for change in changes
        if change.name in SIGNS
        and change.effect == "worse"
        and THRESHOLDS[change.name].judge(*change.after.estimate[1:]) in ("watch", "problem")
    ]


def dullness(changes: Iterable[Change], say: Catalogue = ENGLISH) -> str:
    """The sentence for a front page, from all the changes of one variant. Empty if no duller."""
    by_name = {change.name: change for change in changes}
    signs = say.listed(say(f"duller.{each.name}") for each in duller(by_name.values()))
    length = by_name.get("minutes")
    is_shorter = length and length.matters == "yes" and length.difference.value < 0
    return signs and say("duller.shorter" if is_shorter else "duller.only", signs=signs)
