"""Gives each expert the net for the rules in front of it: from the cache, or by training one.

A new net then plays the other built-ins, on deals that it has not seen. Losing the cache costs only
time. A run with no expert imports this file too, and compiles nothing of it.
"""

import logging
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from simulator.basics.files import atomic_write, cache_root
from simulator.records.arms import Arm, Entrant, lineup_arm, one_against
from simulator.records.nets import Exam, Net, Score, net_from_text, net_to_text
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from simulator.running.runner import Runner
from simulator.running.threads import Threads, usable_cores
from simulator.storage.encoding import DAMAGE
from simulator.storage.store import Store
from strategies.builtin import BUILTINS, EXPERT
from strategies.builtin.expert.network import SHIPPED
from strategies.builtin.expert.training import (
    Checkpoint,
    TrainingJob,
    default_effort,
    rules_in_play,
    train_batches,
)
from strategies.loading.binding import bind
from strategies.loading.bot_files import from_toml_file
from strategies.loading.entrants import builtin, is_expert

log = logging.getLogger("vm_sim")

CHECKPOINT_SECONDS = 3.0
UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, *DAMAGE)
KEYS_TOLD = 3

CURVE_RIVAL = "champion"
# Games at each rival's table, at the hardest again, at each bot's own, and at each stage.
HEAT_GAMES, FINAL_GAMES, OWN_GAMES, STAGE_GAMES = 300, 3_000, 400, 600
# More learning earns more test games, up to this many times; long games get fewer.
MOST_TIMES, USUAL_TURNS = 8, 160
KEPT = frozenset({"games", "unfinished", "turns", "bot_wins"})

# Is told what the expert is doing, and the share of that which is done.
Progress = Callable[[str, float], None]


class Trainer:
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
        return self._net_from(TrainingJob(rules, start, default_effort()))

    def train(self, rules: Rules, effort: float | None, from_nothing: bool) -> Net:
        if effort is None and not from_nothing:
            return self.net_for(rules)
        start = None if from_nothing else shipped_net()
        return self._net_from(TrainingJob(rules, start, effort or default_effort()))

    @cached_property
    def _known(self) -> list[Net]:
        return list(self._stored())

    def _net_from(self, job: TrainingJob) -> Net:
        net = next(filter(job.gave, self._known), None)
        if net is None:
            self._known.append(net := self._cached_or_trained(job))
        return net

    def _cached_or_trained(self, job: TrainingJob) -> Net:
        net_file, checkpoint_file = (cache_root() / f"nets/{job.key}.{x}" for x in ("json", "npz"))
        with suppress(*UNREADABLE):
            if job.gave(net := net_from_text(net_file.read_text("ascii"))):
                return net
        net = self._tested(job, self._trained(job, checkpoint_file))
        _write(net_file, net_to_text(net).encode())
        with suppress(OSError):
            checkpoint_file.unlink()
        return net

    def _trained(self, job: TrainingJob, checkpoint_file: Path) -> list[Net]:
        """The net at each stage, and at the end. It goes on from where it was cut off."""
        state = Checkpoint.first(job)
        with suppress(*UNREADABLE):
            state = Checkpoint.from_bytes(checkpoint_file.read_bytes())
        log.info(f"The expert {'goes on' if state.batches else 'is'} learning {_subject(job)}.")
        saved_at = time.monotonic()
        for _ in train_batches(job, state, self._workers):
            done = min(state.work / job.work, 1)
            if done == 1 or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                _write(checkpoint_file, state.to_bytes())
                saved_at = time.monotonic()
            self._progress(f"The expert is learning: {state.games:,} games", done)
        return [job.net_of(*stage) for stage in [*state.stages, (state.games, state.weights)]]

    def _tested(self, job: TrainingJob, nets: Sequence[Net]) -> Net:
        """The last net, with its scores, and with the curve through them all."""

        def show(done: int, found: int, expected: int) -> None:
            self._progress(f"The expert plays the other bots: {done:,} games", done / expected)

        experts = [replace(builtin(EXPERT), net=net) for net in nets]
        # Learning that was cut short on purpose is not worth compiling a dozen bots for.
        rivals = [name for name in BUILTINS if name != EXPERT] if job.effort >= 1 else [CURVE_RIVAL]
        with closing(Threads(bind, self._workers)) as pool, closing(Store()) as store:
            games = _TestGames(Runner(job.seed, bind, pool, store, progress=show), job, experts[-1])
            exam = games.against([builtin(name) for name in rivals])
            pairs = [(expert, builtin(CURVE_RIVAL)) for expert in experts]
            scores = games.scores("curve", pairs, STAGE_GAMES)
        curve = {net.games: score for net, score in zip(nets, scores, strict=True)}
        return replace(nets[-1], exam=exam, curve=tuple(curve.items()))


@cache
def shipped_net() -> Net:
    """The printed game's, which all other learning starts from."""
    net = from_toml_file(SHIPPED).net
    assert net is not None
    return net


def _subject(job: TrainingJob) -> str:
    keys = list(job.changes)
    more = f" and {len(keys) - KEYS_TOLD} more" if keys[KEYS_TOLD:] else ""
    return f"rules that change {', '.join(keys[:KEYS_TOLD])}{more}" if keys else "the printed rules"


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, as another run may be reading it. The compiler warns of a bad cache."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(content)


class _TestGames:
    """A few games at the expert's own table first show how many of the others to play."""

    def __init__(self, runner: Runner, job: TrainingJob, expert: Entrant) -> None:
        self._runner, self._rules, self._expert = runner, job.rules, expert
        self._times = min(job.effort, MOST_TIMES)
        (trial,) = self._own_tables("trial", [expert], OWN_GAMES // 20)
        longest = job.rules.limits.rounds * job.rules.players
        turns = _total(trial, "turns") + _total(trial, "unfinished") * longest
        self._times *= min(USUAL_TURNS * trial.games / max(turns, 1), 1)

    def against(self, rivals: Sequence[Entrant]) -> Exam:
        """The hardest table is picked in heats, and played again on fresh deals."""
        heats = self.scores("heats", [(self._expert, rival) for rival in rivals], HEAT_GAMES)
        _, hardest = min(zip(heats, rivals, strict=True), key=lambda heat: heat[0].share)
        (score,) = self.scores("final", [(self._expert, hardest)], FINAL_GAMES)
        own, *others = self._own_tables("own", [self._expert, *rivals], OWN_GAMES)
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

    def scores(self, stage: str, pairs: list[tuple[Entrant, Entrant]], games: int) -> list[Score]:
        arms = [one_against(f"{stage} {n}", self._rules, *pair) for n, pair in enumerate(pairs)]
        return [*map(_score, self._play(stage, arms, games))]

    def _own_tables(self, stage: str, bots: Sequence[Entrant], games: int) -> list[Played]:
        arms = [lineup_arm(f"{stage} {bot.name}", self._rules, [bot]) for bot in bots]
        return self._play(stage, arms, games)

    def _play(self, stage: str, arms: Sequence[Arm], games: int) -> list[Played]:
        """A whole number of times round the table."""
        deals = max(round(games * self._times / self._rules.players), 1) * self._rules.players
        return self._runner.play([replace(arm, keep=KEPT) for arm in arms], deals, stage)


def _score(played: Played) -> Score:
    wins = int(played.tallies["bot_wins"][:, 0].sum())
    return Score(wins, played.games - _total(played, "unfinished"), played.games)


def _total(played: Played, name: str) -> int:
    return int(played.tallies[name].sum())
