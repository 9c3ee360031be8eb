"""Gives each expert the net for the rules in front of it, learning them first if need be.

A run with no expert imports this file too, so it leaves the expert's own code for later.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from simulator.records.arms import Arm, Entrant
from simulator.records.nets import Net
from simulator.rules.model import Rules
from simulator.running.threads import usable_cores
from strategies.builtin.expert.weights import SHIPPED
from strategies.learning.lessons import Lesson, Progress, rules_in_play, unasked_effort
from strategies.loading.bot_files import from_toml_file
from strategies.loading.entrants import is_expert

if TYPE_CHECKING:
    from strategies.learning.judge import Judge


class Coach:
    """`stored` gives the nets of a run that is being resumed, which come before the cache's."""

    def __init__(
        self,
        workers: int | None = None,
        progress: Progress | None = None,
        stored: Callable[[], Iterable[Net]] = tuple,
    ) -> None:
        self._workers, self._stored = workers or usable_cores(), stored
        self._progress = progress or (lambda *_: None)

    def ready(self, arm: Arm) -> Arm:
        if not any(map(is_expert, arm.entrants)):
            return arm
        return replace(arm, entrants=tuple(self.seat(bot, arm.rules) for bot in arm.entrants))

    def seat(self, bot: Entrant, rules: Rules) -> Entrant:
        """The bot, ready for these rules. Any bot but an expert always is."""
        return replace(bot, net=self.net_for(rules, bot.net)) if is_expert(bot) else bot

    def net_for(self, rules: Rules, start: Net | None = None) -> Net:
        """A net never plays rules that it has not learned: it first learns on from where it is."""
        start = start or shipped_net()
        if start.rules == rules_in_play(rules):
            return start
        return self._net_from(Lesson(rules, start, unasked_effort()))

    def teach(self, rules: Rules, effort: float | None, from_nothing: bool) -> Net:
        if effort is None and not from_nothing:
            return self.net_for(rules)
        start = None if from_nothing else shipped_net()
        return self._net_from(Lesson(rules, start, effort or unasked_effort()))

    def _net_from(self, lesson: Lesson) -> Net:
        from strategies.learning.schooling import learned

        net = next(filter(lesson.gave, self._known), None)
        if net is None:
            self._known.append(net := learned(lesson, self._workers, self._progress))
        return net

    @cached_property
    def _known(self) -> list[Net]:
        return list(self._stored())


@cache
def shipped_net() -> Net:
    """The printed game's, which all other learning starts from."""
    net = from_toml_file(SHIPPED).net
    assert net is not None
    return net


def judge_for(rules: Rules, progress: Progress | None = None) -> "Judge":
    from strategies.learning.judge import Judge

    return Judge(Coach(progress=progress).net_for(rules))
