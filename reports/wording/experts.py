"""What a reader must know about the experts that played, and how they play."""

from collections.abc import Iterator

from reports.measures.totals import names_in, ratio, total
from reports.measures.units import PERCENT, counted
from reports.wording.words import listed
from simulator.records.nets import MOST_EFFORT, Exam, Net
from simulator.records.record import Record
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import When
from simulator.rules.keys import spelt

MOST_FAILURES_TOLD, MOST_KEYS_TOLD = 3, 4
MORE_EFFORT = 4  # times what it had
EVENTS = ("cards_bought", "meat_bought", "launches", "hits", "attacks")
# A card is told apart when the shares of its copies that two bots play differ by this much.
CARD_GAP, MOST_CARDS_TOLD = 0.15, 3


def expert_caveats(record: Record) -> Iterator[str]:
    bots = [bot for played in record.arms.values() for bot in played.arm.entrants]
    nets = {bot.net.digest: bot.net for bot in reversed(bots) if bot.net}.values()
    failures = [*filter(None, map(failure_of, nets))]
    yield from failures[:MOST_FAILURES_TOLD]
    if more := failures[MOST_FAILURES_TOLD:]:
        yield f"The expert also failed under {counted(len(more), 'other set')} of rules."
    if efforts := [net.effort for net in nets if net.effort < 1]:
        yield _short_of_learning(min(efforts))
    for name, saved in {bot.name: bot.net for bot in record.settings.bots if bot.net}.items():
        if any(net.start == saved.digest for net in nets):
            yield (
                f"{name} had learned {rules_learned(saved)}. Under other rules it first learned "
                "on from there, for the usual time only."
            )


def failure_of(net: Net) -> str:
    """Empty if it passed its exam."""
    if not (net.exam and net.exam.failed):
        return ""
    longer = min(MORE_EFFORT * max(net.effort, 1), MOST_EFFORT)
    advice = (
        f" To let it learn for longer, run `vm-sim bots learn --effort {longer:g} --save "
        "master.toml` under those rules, and give that file to --bots."
    )
    return (
        f"The expert failed to learn {rules_learned(net)}: {shortcomings(net.exam)}. Do not take "
        f"its games for strong play.{advice if longer > net.effort else ''}"
    )


def doubts_about(net: Net) -> list[str]:
    """For a page that quotes one expert's opinions."""
    short = [_short_of_learning(net.effort)] if net.effort < 1 else []
    return [failure, *short] if (failure := failure_of(net)) else short


def _short_of_learning(effort: float) -> str:
    return f"The expert had only {100 * effort:g}% of its usual learning, so it is weaker."


def rules_learned(net: Net) -> str:
    changes = [f"{key}={spelt(value)}" for key, value in net.rules.items()]
    if len(changes) > MOST_KEYS_TOLD:
        return f"the rules with {changes[0]} and {len(changes) - 1} more changes"
    return f"the rules with {', '.join(changes)}" if changes else "the printed rules"


def shortcomings(exam: Exam) -> str:
    said = []
    if exam.is_weaker:
        said.append(
            f"alone at a table of {exam.rival} it won {PERCENT.show(exam.score.share)} of the "
            f"finished games, where a fair share is {PERCENT.show(1 / exam.players)}"
        )
    if exam.stalls:
        said.append(
            f"a table of experts left {PERCENT.show(exam.unfinished / exam.games)} of its games "
            f"unfinished, and one of {exam.finisher} "
            f"{PERCENT.show(exam.finisher_unfinished / exam.games)}"
        )
    return "; ".join(said)


def habits_of(played: Played) -> str:
    """What one player does in a game, as in "buys 70 cards and no meat, and attacks 52 times"."""
    seats = played.games * played.arm.rules.players
    cards, meat, launches, hits, attacks = (total(played, f"events.{e}") / seats for e in EVENTS)
    said = [f"buys {_about(cards)} cards and {_about(meat)} meat"]
    if _about(launches) != "no":
        said.append(f"launches {_about(launches)} times (hitting {hits / launches:.0%})")
    attacking = "never attacks" if _about(attacks) == "no" else f"attacks {_about(attacks)} times"
    return f"{', '.join(said)}, and {attacking}"


def cards_played_differently(played: Played, usual: Played) -> str:
    """As in "Recruit 64% (allrounder 93%)", of the copies drawn. Empty if none differs much."""
    told, other = [], usual.arm.entrants[-1].name
    for card in effects_of(played.arm.rules).cards:
        if card.when == When.PLAYED and card.id in names_in(played, "cards"):
            mine, theirs = (_share_played(each, card.id) for each in (played, usual))
            if abs(mine - theirs) >= CARD_GAP:
                told.append((abs(mine - theirs), f"{card.name} {mine:.0%} ({other} {theirs:.0%})"))
    return listed(words for _, words in sorted(told, reverse=True)[:MOST_CARDS_TOLD])


def _share_played(played: Played, card: str) -> float:
    return float(ratio(total(played, f"cards.{card}.played"), total(played, f"cards.{card}.drawn")))


def _about(mean: float) -> str:
    return "no" if mean < 0.05 else f"{mean:.1f}" if mean < 10 else f"{mean:,.0f}"
