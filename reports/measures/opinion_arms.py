"""Second opinions: some of a command's arms, played again by other kinds of player."""

from dataclasses import replace

from simulator.records.record import OptionsT, OutcomeT, Record

# A weak player, a fair one and a strong one.
LEVELS = ("child", "allrounder", "expert")
# Where there are too many rules to learn: a bot with other habits, as it saves for gear first.
OTHER_HABITS = ("gunner",)
_WEAKEST_FIRST = ("child", "allrounder", "gunner", "expert")


def opinion_arm(arm: str, bot: str) -> str:
    return f"{arm}@{bot}"


def _bot_of(arm: str) -> str | None:
    return next((bot for bot in _WEAKEST_FIRST if arm.endswith(opinion_arm("", bot))), None)


def first_opinion(record: Record[OptionsT, OutcomeT]) -> Record[OptionsT, OutcomeT]:
    """Without the second opinions."""
    return replace(record, arms={name: a for name, a in record.arms.items() if not _bot_of(name)})


def opinions_in(record: Record[OptionsT, OutcomeT]) -> dict[str, Record[OptionsT, OutcomeT]]:
    """What each kind of player played, as if it were the only one. The main bot is among them.

    So a report can put the same questions to each. Without second opinions, there are none.
    """
    found = {}
    for bot in _WEAKEST_FIRST:
        mark = opinion_arm("", bot)
        arms = {
            name.removesuffix(mark): a for name, a in record.arms.items() if name.endswith(mark)
        }
        if arms:
            seated = replace(next(iter(arms.values())).arm.entrants[-1], name=bot)
            found[bot] = Record(replace(record.settings, bots=(seated,)), arms, record.outcome)
        elif bot == record.settings.bots[0].name:
            found[bot] = first_opinion(record)
    return found if len(found) > 1 else {}
