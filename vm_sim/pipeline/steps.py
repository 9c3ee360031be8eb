"""Runs any experiment: options, settings, plan, folder, runner, report, files, result."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from reports.measures.units import counted
from reports.wording.words import command_line
from simulator.basics.errors import InputError, RunError
from simulator.engine.bot_interface import BotError
from simulator.engine.faults import watching
from simulator.records.record import Record, Settings
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from simulator.running.addresses import check_cluster
from simulator.running.runner import Runner
from simulator.running.tasks import Pool
from simulator.running.threads import Threads, interruptibly, usable_cores
from simulator.storage.folder import Folder
from simulator.storage.games import GameRows
from simulator.storage.store import Store
from strategies.loading.binding import bind
from strategies.loading.trainer import Trainer
from vm_sim.pipeline.command import Experiment, Given, Plan
from vm_sim.pipeline.options import Shared
from vm_sim.pipeline.request import RUN, new_settings
from vm_sim.pipeline.result import Result, first_answer, written
from vm_sim.pipeline.resuming import resumed_settings
from vm_sim.pipeline.terminal import is_watched, progress_bar

log = logging.getLogger("vm_sim")


def run_experiment(experiment: Experiment[Any], given: Given, is_typed: bool) -> Result:
    """Nothing is compiled or written until every option has been checked."""
    began = time.perf_counter()
    if not is_typed:
        experiment.check_keywords(given)
    shared = experiment.parse_shared(given)
    resume, folder = shared.resume, None if shared.out is None else Folder(shared.out)
    if resume and shared.force:
        raise InputError("--resume goes on with a run, and --force replaces it. Choose one.")
    if resume and folder is None:
        raise InputError("--resume needs --out, to name the folder of the run.")
    with ExitStack() as stack:
        stack.enter_context(watching(limit=shared.decision_limit))
        if folder and resume:
            folder.settings()  # A mistyped name must not become a folder.
            stack.enter_context(folder.locked())
            settings = resumed_settings(experiment, given, shared, folder)
        else:
            settings = new_settings(experiment, given, shared)
        plan = experiment.plan(settings)
        replays = experiment.replay_maker(settings.options) if experiment.replay_maker else None
        if shared.cluster is not None:
            address = check_cluster(shared.cluster, shared.workers, settings.bots)
            shared = replace(shared, cluster=address)
        if folder is None and is_typed:
            folder = Folder.new(experiment.key)
        files = {"keep_games": settings.keep_games, "xlsx": shared.xlsx, "replays": replays}
        for name, is_asked in files.items():
            if is_asked and folder is None:
                raise InputError(f"{name} needs out=, to name a folder for its files.")
        if folder and not resume:
            _claim(stack, folder, shared.force)
        games = ("up to " if plan.at_most else "") + counted(plan.games, "game")
        playing = "Resuming a run of" if resume else "Playing"
        log.info(f"{playing} {games}, on seed {settings.seed}.")
        run = _Run(experiment, settings, shared, folder)
        # A refused bot or a missing cluster must show before --force has replaced anything.
        pool = stack.enter_context(closing(run.open_pool()))
        if folder:
            (folder.save if resume else folder.begin)(experiment.plain_settings(settings))
        try:
            record, seconds = run.play(plan, pool)
            pages = replays(record) if replays else {}
            report = replace(experiment.report(record), replay_pages=pages)
            # A user's program, or a cluster's client, is not ours to fork for drawing charts.
            cores = min(run.workers, usable_cores()) if is_typed and not shared.cluster else 1
            result = written(report, folder, shared, began, seconds, cores)
        except BotError as error:
            advice = run.replay_advice(error)
            raise BotError(f"{error}\n{advice}", error.arm, error.game) from error.__cause__
        except (KeyboardInterrupt, RunError) as error:
            if folder:
                how = resume_command(folder, settings, *run.not_remembered())
                error.add_note(f"What was saved is kept. To go on: {how}")
            raise
    if experiment.afterwards:
        experiment.afterwards(record)
    return result


def _claim(stack: ExitStack, folder: Folder, force: bool) -> None:
    if not force:
        folder.refuse_if_used()
    stack.enter_context(folder.locked())
    if not force:  # Another run may have come and gone in between.
        folder.refuse_if_used()


@contextmanager
def running(
    seed: int, pool: Pool, store: Store, rows: GameRows | None = None, workers: int | None = None
) -> Iterator[Runner]:
    """A runner that trains the experts it needs, and shows its progress. The store is closed."""
    with closing(store), progress_bar() as bar:
        trainer = Trainer(workers, bar.show_share if bar else None, store.experts)
        yield Runner(seed, bind, pool, store, rows, bar.show_games if bar else None, trainer)


class _Run:
    def __init__(
        self, experiment: Experiment[Any], settings: Settings, shared: Shared, folder: Folder | None
    ) -> None:
        self.experiment, self.settings, self.shared = experiment, settings, shared
        self.folder, self.workers = folder, shared.workers or usable_cores()

    def open_pool(self) -> Pool:
        from simulator.native.compiler import refuse_disabled_jit

        refuse_disabled_jit()
        interruptibly(lambda: [bind(bot) for bot in self.settings.bots if bot.origin != "builtin"])
        if self.shared.cluster is None:
            return Threads(bind, self.workers)
        from simulator.running.cluster import Cluster

        return Cluster(bind, self.shared.cluster, self.workers)

    def play(self, plan: Plan, pool: Pool) -> tuple[Record[Any, Any], float]:
        settings, folder, rows = self.settings, self.folder, None
        if folder and settings.keep_games:
            traits = ["age" if name == "ages" else name for name in settings.traits]
            rows = GameRows(folder.path, settings.command != RUN, traits)
        store = folder.store() if folder else Store()
        with running(settings.seed, pool, store, rows, self.shared.workers) as runner:
            runner.expect(plan.games)
            try:
                if plan.first and is_watched():
                    log.info(first_answer(self.experiment.report(plan.first(runner))))
                record: Record[Any, Any] = plan.play(runner)
            except BaseException:
                runner.checkpoint_if_possible()
                raise
            runner.finish()
            if folder:
                store.finish(replace(record, outcome=asdict(record.outcome)))
        return record, runner.seconds

    def not_remembered(self) -> Iterator[str | Path]:
        """The options, such as --cluster, --save and --replays, that resuming needs again."""
        if self.shared.cluster:
            yield from ("--cluster", self.shared.cluster)
        for name, option in self.experiment.own.items():
            if not option.stored and not option.argument:
                value = getattr(self.settings.options, name)
                if isinstance(value, Path):
                    yield from (option.flag(name), value)
                elif isinstance(value, bool) and value != bool(option.default):
                    yield option.flag(name)

    def replay_advice(self, error: BotError) -> str:
        """How to watch the game in which a bot failed."""
        settings, folder, is_run = self.settings, self.folder, self.settings.command == RUN
        if folder is None and not is_run:
            return "To watch that game, run this again with out=, and it will say how."
        if folder is None:
            call = f"game={error.game}, seed={settings.seed}, bots=..."
            if changes := differences(Rules(), settings.rules):
                call += f", rules={changes}"
            if settings.fixed_seats:
                call += ", fixed_seats=True"
            call += "".join(f", {name}={[*values]}" for name, values in settings.traits.items())
        elif any(bot.origin == "live" for bot in settings.bots):
            call = f"{str(folder.path)!r}, game={error.game}, arm={error.arm!r}, bots=..."
        else:
            arm = [] if is_run else ["--arm", error.arm]
            command = command_line("replay", folder.path, "--game", str(error.game), *arm)
            return f"To watch that game: {command}"
        return f"To watch that game, with the same bots: vm_sim.replay({call})"


def resume_command(folder: Folder, settings: Settings, *more: str | Path) -> str:
    if any(bot.origin == "live" for bot in settings.bots):
        return f"call it again with the same bots, out={str(folder.path)!r} and resume=True."
    return command_line("--resume", "--out", folder.path, *more)
