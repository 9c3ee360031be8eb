"""Gives each expert the net for the rules in front of it: from the cache, or by training one.

It learns in rounds, until one has not made it play better. It then plays the other built-ins, on
deals that it has not seen. Losing the cache costs only time. A run with no expert imports this file
too, and compiles nothing of it.
"""

import logging
import math
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from simulator.basics.errors import InputError
from simulator.basics.files import atomic_write, cache_root
from simulator.records.arms import Arm, Entrant, lineup_arm, one_against
from simulator.records.nets import Exam, Net, Score, net_from_text, net_to_text
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from simulator.running.runner import Runner
from simulator.running.threads import Threads, usable_cores
from simulator.storage.encoding import DAMAGE
from simulator.storage.store import Store
from strategies.builtin import BUILTINS, EARLIER_EXPERT, EXPERT, hash_of_builtin
from strategies.builtin.expert import training
from strategies.builtin.expert.network import SHIPPED
from strategies.builtin.expert.training import ROUNDS, Checkpoint, TrainingJob, train_batches
from strategies.loading.binding import bind
from strategies.loading.bot_files import from_toml_file
from strategies.loading.entrants import builtin, is_expert

log = logging.getLogger("vm_sim")

CHECKPOINT_SECONDS = 3.0
UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, *DAMAGE)
KEYS_TOLD = 3
EARLIER_SHIPPED = "bbdc8f603aeaedca05cd"  # the digest of the net that version 2 came with

CURVE_RIVAL = "champion"
# Games at each rival's table, at the hardest again, at each bot's own, and at each stage.
HEAT_GAMES, FINAL_GAMES, OWN_GAMES, STAGE_GAMES = 300, 3_000, 400, 600
MATCH_GAMES = 1_500  # at a table of the net of the round before: a standard error of about a point
LARGE_LEAD = 4  # standard errors. So large a change may take a round with no gain to get further.
# More learning earns more test games, up to this many times; long games get fewer.
MOST_TIMES, USUAL_TURNS = 8, 160
KEPT = frozenset({"games", "unfinished", "turns", "bot_wins"})

# Is told what the expert is doing, and the share of that which is done.
Progress = Callable[[str, float], None]


class Trainer:
    """`stored` gives the experts of a resumed run, whose nets come before the cache's."""

    def __init__(
        self,
        workers: int | None = None,
        progress: Progress | None = None,
        stored: Callable[[], Iterable[Entrant]] = tuple,
    ) -> None:
        self._workers, self._stored = workers or usable_cores(), stored
        self._progress = progress or (lambda *_: None)

    def ready(self, arm: Arm) -> Arm:
        if not any(map(is_expert, arm.entrants)):
            return arm
        return replace(arm, entrants=tuple(self.seat(bot, arm.rules) for bot in arm.entrants))

    def seat(self, bot: Entrant, rules: Rules) -> Entrant:
        """The bot, ready for these rules. Any bot but an expert always is."""
        if not is_expert(bot):
            return bot
        if self._earlier:
            return replace(bot, net=self._earlier_net(rules, bot.net), source_hash=EARLIER_EXPERT)
        return replace(bot, net=self.net_for(rules, bot.net), source_hash=hash_of_builtin(EXPERT))

    def net_for(self, rules: Rules, start: Net | None = None) -> Net:
        """A net never plays rules that it has not learned: it first learns on from where it is."""
        start = start or shipped_net()
        if start.rules == training.rules_in_play(rules):
            return start
        return self._net_from(TrainingJob(rules, start, training.default_effort()))

    def train(self, rules: Rules, effort: float | None, from_nothing: bool) -> Net:
        if self._earlier:
            return self._earlier[0]
        if effort is None and not from_nothing:
            return self.net_for(rules)
        start = None if from_nothing else shipped_net()
        return self._net_from(TrainingJob(rules, start, effort or training.default_effort()))

    @cached_property
    def _known(self) -> list[Net]:
        return [bot.net for bot in self._stored() if bot.net]

    @cached_property
    def _earlier(self) -> list[Net]:
        """The nets of a run that the expert's version 2 began. They play as they did then."""
        return [bot.net for bot in self._stored() if bot.net and bot.source_hash == EARLIER_EXPERT]

    def _earlier_net(self, rules: Rules, start: Net | None) -> Net:
        digest = start.digest if start else EARLIER_SHIPPED
        for net in self._earlier:
            if net.rules == training.rules_in_play(rules) and digest in (net.digest, net.start):
                return net
        raise InputError(
            f"This run began with an earlier expert, which had yet to learn {_subject(rules)}. "
            "Today's learns in another way, and the two cannot be compared. Go on with the version "
            "of vm-sim that began the run, or start a new one."
        )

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
        net = self._trained(job, checkpoint_file)
        _write(net_file, net_to_text(net).encode())
        with suppress(OSError):
            checkpoint_file.unlink()
        return net

    def _trained(self, job: TrainingJob, checkpoint_file: Path) -> Net:
        """With its scores, and its curve. It goes on from where it was cut off."""
        state = Checkpoint.first(job)
        with suppress(*UNREADABLE):
            state = Checkpoint.from_bytes(checkpoint_file.read_bytes())
        verb = "goes on" if state.batches else "is"
        log.info(f"The expert {verb} learning {_subject(job.rules)}.")
        # Learning that was cut short on purpose is not worth compiling a dozen bots for.
        rivals = [name for name in BUILTINS if name != EXPERT] if job.effort >= 1 else [CURVE_RIVAL]
        rounds = job.fewest_rounds
        while True:
            self._learn(job, state, rounds, checkpoint_file)
            nets = [job.net_of(*stage) for stage in state.stages[: rounds + 1]]
            games = _TestGames(job, nets[-1], self._workers, self._progress)
            lead, is_last = games.lead_over(nets[-2]), rounds == len(ROUNDS)
            if lead > 1 and not is_last:
                rounds = max(rounds + 1, training.FEWEST_IF_NEW if lead > LARGE_LEAD else 0)
                continue
            if lead < -1 and rounds > 1:  # That round did harm.
                nets.pop()
                games = _TestGames(job, nets[-1], self._workers, self._progress)
            exam = games.against([builtin(name) for name in rivals])
            if is_last or not exam.failed:
                return replace(nets[-1], exam=exam, curve=games.curve(nets))
            rounds += 1

    def _learn(self, job: TrainingJob, state: Checkpoint, rounds: int, file: Path) -> None:
        saved_at = time.monotonic()
        for number in range(len(state.stages), rounds + 1):
            for done in train_batches(job, state, number, self._workers):
                if done == 1 or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                    _write(file, state.to_bytes())
                    saved_at = time.monotonic()
                self._progress(
                    f"The expert is learning, round {number}: {state.games:,} games", done
                )


@cache
def shipped_net() -> Net:
    """The printed game's, which all other learning starts from."""
    net = from_toml_file(SHIPPED).net
    assert net is not None
    return net


def _expert_with(net: Net) -> Entrant:
    return replace(builtin(EXPERT), net=net)


def _subject(rules: Rules) -> str:
    keys = list(training.rules_in_play(rules))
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

    def __init__(self, job: TrainingJob, net: Net, workers: int, progress: Progress) -> None:
        self._rules, self._seed, self._expert = job.rules, job.seed, _expert_with(net)
        self._workers, self._progress, self._times = workers, progress, min(job.effort, MOST_TIMES)
        (trial,) = self._own_tables("trial", [self._expert], OWN_GAMES // 20)
        longest = job.rules.limits.rounds * job.rules.players
        turns = _total(trial, "turns") + _total(trial, "unfinished") * longest
        self._times *= min(USUAL_TURNS * trial.games / max(turns, 1), 1)

    def lead_over(self, earlier: Net) -> float:
        """Over a fair share, in standard errors, alone at a table of that net."""
        (score,) = self._scores("match", [(self._expert, _expert_with(earlier))], MATCH_GAMES)
        fair = 1 / self._rules.players
        error = math.sqrt(max(score.finished, 1) * fair * (1 - fair))
        return (score.wins - fair * score.finished) / error

    def against(self, rivals: Sequence[Entrant]) -> Exam:
        """The hardest table is picked in heats, and played again on fresh deals."""
        heats = self._scores("heats", [(self._expert, rival) for rival in rivals], HEAT_GAMES)
        _, hardest = min(zip(heats, rivals, strict=True), key=lambda heat: heat[0].share)
        (score,) = self._scores("final", [(self._expert, hardest)], FINAL_GAMES)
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

    def curve(self, nets: Sequence[Net]) -> tuple[tuple[int, Score], ...]:
        pairs = [(_expert_with(net), builtin(CURVE_RIVAL)) for net in nets]
        scores = self._scores("curve", pairs, STAGE_GAMES)
        return tuple((net.games, score) for net, score in zip(nets, scores, strict=True))

    def _scores(self, stage: str, pairs: list[tuple[Entrant, Entrant]], games: int) -> list[Score]:
        arms = [one_against(f"{stage} {n}", self._rules, *pair) for n, pair in enumerate(pairs)]
        return [*map(_score, self._play(stage, arms, games))]

    def _own_tables(self, stage: str, bots: Sequence[Entrant], games: int) -> list[Played]:
        arms = [lineup_arm(f"{stage} {bot.name}", self._rules, [bot]) for bot in bots]
        return self._play(stage, arms, games)

    def _play(self, stage: str, arms: Sequence[Arm], games: int) -> list[Played]:
        """A whole number of times round the table."""
        deals = max(round(games * self._times / self._rules.players), 1) * self._rules.players
        with closing(Threads(bind, self._workers)) as pool, closing(Store()) as store:
            runner = Runner(self._seed, bind, pool, store, progress=self._show)
            return runner.play([replace(arm, keep=KEPT) for arm in arms], deals, stage)

    def _show(self, done: int, found: int, expected: int) -> None:
        self._progress(f"The expert is being tested: {done:,} games", done / expected)


def _score(played: Played) -> Score:
    wins = int(played.tallies["bot_wins"][:, 0].sum())
    return Score(wins, played.games - _total(played, "unfinished"), played.games)


def _total(played: Played, name: str) -> int:
    return int(played.tallies[name].sum())
