"""The cards and events of a stored run, which need not be those of today's engine.

They are sorted, so that tables do not depend on the order in which tallies were stored.
"""

from simulator.records.tallies import Played


def _names(played: Played, group: str) -> list[str]:
    return sorted({name.split(".")[1] for name in played.tallies if name.startswith(f"{group}.")})


def card_names(played: Played) -> list[str]:
    return _names(played, "cards")


def event_names(played: Played) -> list[str]:
    return _names(played, "events")
