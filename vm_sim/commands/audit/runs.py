"""The games that each of the audit's questions rests on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from reports.measures.metrics import FEEL_METRICS, METRICS, WINS_ONLY, tallies_for
from reports.measures.variants import LEVELS
from simulator.basics.errors import InputError
from simulator.records.arms import Arm, Entrant, Handicap, lineup_arm, one_against
from simulator.records.record import Settings
from simulator.rules.building import change_rules
from simulator.rules.edition import effects_of
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from strategies.builtin import COMPETENT, EXPERT, STYLE_NAMES
from strategies.loading.entrants import builtin
from vm_sim.commands.audit.options import (
    BLANK_CARD,
    EXPERT_AMONG,
    EXPERTS,
    FOLLOWED,
    GUESS_AT_RANDOM,
    LADDER,
    MAIN_ARM,
    NEVER_ATTACK,
    NEVER_BUY_CARDS,
    PLAYER_COUNTS,
    PLAYERS,
    PRINTED_AMONG,
    SAIL_AT_RANDOM,
    STYLES,
    USUAL_TABLE,
    WITHOUT,
)
from vm_sim.commands.audit.questions.players import SHOWN
from vm_sim.commands.audit.questions.skill import STRONGEST
from vm_sim.commands.audit.suspects import suspects
from vm_sim.pipeline.opinions import EXPERT_DEALS, Sized
from vm_sim.pipeline.people import with_people

RESTRICTIONS = {
    NEVER_BUY_CARDS: Handicap(forbidden=("buy_card",)),
    NEVER_ATTACK: Handicap(forbidden=("attack",)),
    SAIL_AT_RANDOM: Handicap(at_random=("sail",)),
    GUESS_AT_RANDOM: Handicap(at_random=("guess",)),
}


# Taking a rule away changes so much that this many deals measure it.
SUSPECT_DEALS = 20_000


class Run(NamedTuple):
    arm: Arm
    split: int = 1  # it plays one of this many parts of --games
    most: int | None = None  # deals, whatever --games says
    opinions: tuple[str, ...] = ()  # the bots that may play it again

    def sized(self, settings: Settings, games: int) -> Sized:
        deals = -(-games // self.split)
        return with_people(self.arm, settings), min(deals, self.most or deals)


def runs_for(questions: Iterable[str], rules: Rules, bot: Entrant) -> list[Run]:
    """Questions that ask for an arm of one name share its games."""
    runs = (run for name in questions for run in RUNS.get(name, _main)(rules, bot))
    return list({run.arm.name: run for run in runs}.values())


def _table_of(name: str, rules: Rules, bot: Entrant) -> Arm:
    return one_against(name, rules, bot.handicapped(f"{bot.name} (control)", Handicap()), bot)


def _main(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield Run(_table_of(MAIN_ARM, rules, bot), opinions=LEVELS)


def _alone(name: str, rules: Rules, lone: Entrant, others: Entrant, split: int = 1) -> Run:
    return Run(replace(one_against(name, rules, lone, others), keep=WINS_ONLY), split)


def _handicapped(name: str, rules: Rules, bot: Entrant, handicap: Handicap) -> Run:
    """The games of the main arm, but for one player's handicap."""
    lone = bot.handicapped(f"{bot.name} ({name})", handicap)
    return _alone(name, rules, lone, bot)._replace(opinions=LEVELS)


def _frustration(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield from _main(rules, bot)
    keep = tallies_for(METRICS[name] for name in FEEL_METRICS)
    for name, suspect in suspects(rules).items():
        try:
            other = change_rules(rules, suspect.changes)
        except InputError:
            continue  # Such as the only face of a wheel.
        if differences(rules, other):
            yield Run(replace(_table_of(WITHOUT + name, other, bot), keep=keep), most=SUSPECT_DEALS)


def _styles(rules: Rules, _: Entrant) -> Iterator[Run]:
    for lone, rest in permutations(map(builtin, STYLE_NAMES), 2):
        yield _alone(f"{STYLES}{lone.name}-{rest.name}", rules, lone, rest, len(STYLE_NAMES) - 1)


def _exploits(rules: Rules, _: Entrant) -> Iterator[Run]:
    expert, printed = builtin(EXPERT), change_rules(Rules(), {"players": rules.players})
    for prefix, each in ((EXPERT_AMONG, rules), (PRINTED_AMONG, printed)):
        for style in STYLE_NAMES:
            arm = one_against(prefix + style, each, expert, builtin(style))
            yield Run(replace(arm, keep=WINS_ONLY | {"bot_seats", "bot_games"}), most=EXPERT_DEALS)
    # These are the games of the main arm and of its second opinion, where those are played.
    yield Run(_table_of(EXPERTS, rules, expert), most=EXPERT_DEALS)
    yield Run(_table_of(USUAL_TABLE, rules, builtin(COMPETENT)), most=EXPERT_DEALS)


def _tension(rules: Rules, _: Entrant) -> Iterator[Run]:
    arm = replace(lineup_arm(FOLLOWED, rules, [builtin(EXPERT)]), followed=True)
    yield Run(arm, most=EXPERT_DEALS)


def _skill(rules: Rules, _: Entrant) -> Iterator[Run]:
    for rung in ("random", "child", COMPETENT, STRONGEST):
        yield _alone(LADDER + rung, rules, builtin(rung), builtin("baseline"))


def _cards(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield from _main(rules, bot)
    for card in effects_of(rules).cards:
        if card.weight:
            yield _handicapped(BLANK_CARD + card.id, rules, bot, Handicap(blank_cards=(card.id,)))


def _choices(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield from _main(rules, bot)
    for name, handicap in RESTRICTIONS.items():
        yield _handicapped(name, rules, bot, handicap)


def _players(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield from _main(rules, bot)
    keep = tallies_for(METRICS[name] for name in SHOWN)
    for players in (count for count in PLAYER_COUNTS if count != rules.players):
        try:
            other = change_rules(rules, {"players": players})
        except InputError:
            continue  # The report says why.
        arm = replace(lineup_arm(f"{PLAYERS}{players}", other, [bot]), keep=keep)
        # An expert would have to learn each count.
        yield Run(arm, opinions=tuple(level for level in LEVELS if level != EXPERT))


# By question. One that is not listed rests on the main arm alone.
RUNS: dict[str, Callable[[Rules, Entrant], Iterable[Run]]] = {
    "frustration": _frustration,
    "styles": _styles,
    "exploits": _exploits,
    "skill": _skill,
    "tension": _tension,
    "cards": _cards,
    "choices": _choices,
    "players": _players,
}
