"""The expert's learning, with its progress bar, for single games that no runner plays."""

from dataclasses import replace
from functools import lru_cache

from reports.wording.experts import failure_of
from simulator.basics.errors import warn
from simulator.records.arms import Arm, Entrant
from simulator.rules.model import Rules
from strategies.builtin import EXPERT
from strategies.builtin.expert.binding import Evaluator
from strategies.loading.entrants import builtin, is_expert
from strategies.loading.trainer import Trainer
from vm_sim.pipeline.terminal import progress_bar


def ready_to_play(arm: Arm) -> Arm:
    """The arm, with each expert holding a net for its rules."""
    return replace(arm, entrants=tuple(seated(bot, arm.rules) for bot in arm.entrants))


def seated(bot: Entrant, rules: Rules) -> Entrant:
    """It warns if an expert has failed to learn these rules."""
    if not is_expert(bot):
        return bot
    with progress_bar() as bar:
        bot = Trainer(progress=bar.show_share if bar else None).seat(bot, rules)
    if bot.net and (failure := failure_of(bot.net)):
        warn(failure)
    return bot


@lru_cache(maxsize=8)
def evaluator_for(rules: Rules) -> Evaluator:
    net = seated(builtin(EXPERT), rules).net
    assert net
    return Evaluator(net)
