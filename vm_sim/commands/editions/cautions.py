"""What a brief's reader must know before trusting it."""

from collections.abc import Callable, Iterator

from reports.measures.judging import failed_to_learn, lengths_mislead, too_few
from reports.measures.totals import total
from reports.measures.variants import opinions_in, skill_arm
from simulator.records.tallies import CUT_SHORT, Played
from simulator.rules.keys import is_assumed
from simulator.rules.wording.rulebook import rule_in_words
from vm_sim.commands.editions.words import Words

FLAWS: dict[str, Callable[[Played], bool]] = {
    "unfinished": lengths_mislead,
    "too_few": lambda played: too_few(played) and not lengths_mislead(played),
    "cut_short": lambda played: CUT_SHORT in played.tallies and total(played, CUT_SHORT) > 0,
    "not_learned": failed_to_learn,
    "hurried": lambda played: any(bot.net and bot.net.effort < 1 for bot in played.arm.entrants),
}


def cautions(words: Words) -> Iterator[str]:
    comparison, say = words.comparison, words.say
    record = comparison.record
    rules = record.settings.rules
    if is_assumed(rules, "ending"):
        yield say("cautions.ending", ending=rule_in_words(rules, "ending", say))
    yield say("cautions.simulated")
    tables = list(opinions_in(record).values()) or [record]
    played = {
        arm: [at.arms[name] for at in tables for name in (arm, skill_arm(arm)) if name in at.arms]
        for arm in comparison.arms
    }
    for flaw, has_it in FLAWS.items():
        if arms := [arm for arm in played if any(map(has_it, played[arm]))]:
            yield say(f"cautions.{flaw}", names=words.named(arms))
    if arms := [arm for arm in played if record.arms[arm].arm.rules.players != rules.players]:
        yield say("cautions.players", names=words.named(arms))
