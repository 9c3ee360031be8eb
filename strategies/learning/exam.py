"""After learning, the expert plays the other built-ins, on deals that it has not seen."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from simulator.records.arms import Entrant, lineup_arm, one_against
from simulator.records.nets import Exam, Net, Score
from simulator.records.tallies import Played
from simulator.running.runner import Runner
from simulator.running.threads import Threads
from simulator.storage.store import Store
from strategies.builtin import BUILTINS, EXPERT
from strategies.learning.lessons import Lesson, Progress
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin

YARDSTICK = "champion"  # of the learning curve
# Games at each rival's table, at the hardest again, at each bot's own, and at each stage.
HEAT_GAMES, FINAL_GAMES, OWN_GAMES, STAGE_GAMES = 300, 3_000, 400, 600
# More learning earns a longer exam, up to this many times; long games get a shorter one.
MOST_TIMES, USUAL_TURNS = 8, 160
KEPT = frozenset({"games", "unfinished", "turns", "bot_wins"})


def examined(
    net: Net, stages: Sequence[Net], lesson: Lesson, workers: int, progress: Progress
) -> Net:
    """The net, with its exam and with the curve through its earlier stages."""

    def show(done: int, found: int, expected: int) -> None:
        progress(f"The expert plays the other bots: {done:,} games", done / expected)

    with closing(Threads(bind, workers)) as pool, closing(Store()) as store:
        hall = _Hall(Runner(lesson.seed, bind, pool, store, progress=show), lesson)
        expert = replace(builtin(EXPERT), net=net)
        hall.allow_for_length(expert)
        # Learning that was cut short on purpose is not worth compiling a dozen bots for.
        names = [name for name in BUILTINS if name != EXPERT] if lesson.effort >= 1 else [YARDSTICK]
        exam = hall.examine(expert, [builtin(name) for name in names])
        nets = [*stages, net]
        pairs = [(replace(expert, net=each), builtin(YARDSTICK)) for each in nets]
        scores = hall.scores("curve", pairs, STAGE_GAMES)
    curve = {each.games: score for each, score in zip(nets, scores, strict=True)}
    return replace(net, exam=exam, curve=tuple(curve.items()))


class _Hall:
    def __init__(self, runner: Runner, lesson: Lesson) -> None:
        self._runner, self._rules = runner, lesson.rules
        self._times = min(lesson.effort, MOST_TIMES)

    def allow_for_length(self, expert: Entrant) -> None:
        (trial,) = self._own_tables("trial", [expert], OWN_GAMES // 20)
        longest = self._rules.limits.rounds * self._rules.players
        turns = _total(trial, "turns") + _total(trial, "unfinished") * longest
        self._times *= min(USUAL_TURNS * trial.games / max(turns, 1), 1)

    def examine(self, expert: Entrant, rivals: Sequence[Entrant]) -> Exam:
        """The hardest table is picked in heats, and played again on fresh deals."""
        heats = self.scores("heats", [(expert, rival) for rival in rivals], HEAT_GAMES)
        _, hardest = min(zip(heats, rivals, strict=True), key=lambda heat: heat[0].share)
        (score,) = self.scores("final", [(expert, hardest)], FINAL_GAMES)
        own, *others = self._own_tables("own", [expert, *rivals], OWN_GAMES)
        finisher = min(others, key=lambda table: _total(table, "unfinished"))
        return Exam(
            players=self._rules.players,
            rival=hardest.name,
            score=score,
            finisher=finisher.arm.entrants[0].name,
            games=own.games,
            finisher_unfinished=_total(finisher, "unfinished"),
            unfinished=_total(own, "unfinished"),
        )

    def scores(
        self, stage: str, pairs: Sequence[tuple[Entrant, Entrant]], games: int
    ) -> list[Score]:
        arms = [
            replace(one_against(f"{stage} {number}", self._rules, *pair), keep=KEPT)
            for number, pair in enumerate(pairs)
        ]
        return [
            Score(
                int(played.tallies["bot_wins"][:, 0].sum()),
                played.games - _total(played, "unfinished"),
                played.games,
            )
            for played in self._runner.play(arms, self._deals(games), stage)
        ]

    def _own_tables(self, stage: str, bots: Sequence[Entrant], games: int) -> list[Played]:
        arms = [lineup_arm(f"{stage} {bot.name}", self._rules, [bot]) for bot in bots]
        kept = [replace(arm, keep=KEPT) for arm in arms]
        return self._runner.play(kept, self._deals(games), stage)

    def _deals(self, games: int) -> int:
        """A whole number of times round the table."""
        return max(round(games * self._times / self._rules.players), 1) * self._rules.players


def _total(played: Played, name: str) -> int:
    return int(played.tallies[name].sum())
