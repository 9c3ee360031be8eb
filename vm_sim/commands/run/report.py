"""Who wins, how long does it take, and where does the money go?"""

from reports.contents import Report
from reports.measures.metrics import feel_metrics
from reports.subjects import counts, economy, feel, length, race, wins
from reports.wording.captions import footer
from reports.wording.replays import games_to_watch
from vm_sim.commands.run import ARM, RunRecord

FIXED_SEATS = (
    "Different players kept their seats, so each one's win rate includes its seat's edge. "
    "Leave out --fixed-seats to tell them apart."
)


def build(record: RunRecord) -> Report:
    played, credit = record.arms[ARM], footer(record)
    sections = [subject.section(played, credit) for subject in (wins, length, economy)]
    if feel_metrics(played):
        sections.append(feel.section(played))
    sections += [race.section(played, credit), counts.section(played)]
    return Report(
        record,
        "Who wins, how long it takes, and where the money goes",
        [sentence for section in sections for sentence in section.findings],
        sections,
        warnings=[FIXED_SEATS] if wins.seats_follow_bots(played) else [],
        worth_watching=games_to_watch(played),
        notable_games=record.outcome.replays,
    )
