"""Who wins, how long does it take, and where does the money go?"""

from reports.contents import Report
from reports.subjects import counts, economy, feel, length, profiles, race, wins
from reports.wording.captions import footer
from reports.wording.replays import games_to_watch
from vm_sim.commands.run import ARM, RunRecord

FIXED_SEATS = (
    "Different players kept their seats, so each one's win rate includes its seat's edge. "
    "Leave out --fixed-seats to tell them apart."
)


def build(record: RunRecord) -> Report:
    played, credit = record.arms[ARM], footer(record)
    pairs = {
        "Who wins, and why": (wins.section, profiles.section),
        "How long it takes, and on what": (length.section, length.by_activity),
        "Where the money and the cards go": (economy.section, counts.section),
    }
    sections = [
        first(played, credit).joined(second(played, credit), title)
        for title, (first, second) in pairs.items()
    ]
    sections += [
        race.arc({"": played}, credit).joined(race.section(played, credit)),
        feel.section(played, credit),
        counts.of_an_edition(played),
    ]
    return Report(
        record,
        "Who wins, how long it takes, and where the money goes",
        [sentence for section in sections for sentence in section.findings],
        [section for section in sections if section.tables],
        warnings=[FIXED_SEATS] if wins.seats_follow_bots(played) else [],
        worth_watching=games_to_watch(played),
        notable_games=record.outcome.replays,
        glance=True,
        bots={played.arm.entrants[bot].name: "" for bot in profiles.best_first(played)},
    )
