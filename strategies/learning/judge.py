"""The expert's opinion of one table at a time, for pages, hints and `Game.win_chances`."""

from functools import cached_property

from simulator.game.choices import Decision
from simulator.game.legal import each_choice
from simulator.game.state import Phase, View
from simulator.native.calling import call_compiled
from simulator.records.nets import Net
from simulator.running.threads import interruptibly
from strategies.builtin.expert.describing import stage_of, work_out_scales
from strategies.builtin.expert.judging import open_odds
from strategies.builtin.expert.layout import Stage
from strategies.loading.expert_binding import BoundExpert, choose_address


class Judge:
    """For the rules that its net has learned, and for one thread."""

    def __init__(self, net: Net) -> None:
        self.net, self._bound = net, BoundExpert(net)
        self._mind = self._bound.new_mind()
        self._mind.explains = True

    def win_chances(self, table: View) -> list[float]:
        """By seat, from the open table of a game that is not over. It needs no compiling."""
        if not self._mind.scales.longest_spin:
            work_out_scales(self._mind.scales, table)
        has_spun = table.phase == Phase.SAILING and table.decision == Decision.SAIL
        stage = Stage.SPINNING if has_spun else stage_of(table)
        odds = [open_odds(self._mind, table, seat, stage) for seat in range(len(table.players))]
        return [each / sum(odds) for each in odds]

    @cached_property
    def _choose(self) -> int:
        return interruptibly(choose_address)

    def values(self, view: View) -> dict[int, float]:
        """For each legal choice, the deciding player's chance after it, knowing its own hand."""
        self._mind.knows_rules = False
        call_compiled(self._choose, self._mind, view)
        return {choice: self._mind.values[choice] for choice in each_choice(view)}
