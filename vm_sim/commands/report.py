"""`report`: tables, charts and the page from a stored run. It plays nothing, and runs no bot."""

import time
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, cast

from simulator.basics.errors import InputError, warn
from simulator.basics.values import as_bool
from simulator.storage.folder import Folder
from vm_sim.commands import build_report, experiment_called
from vm_sim.pipeline.command import Command, Given, option
from vm_sim.pipeline.parsing import parse_language
from vm_sim.pipeline.result import Result, show, written
from vm_sim.pipeline.steps import resume_command


@dataclass(frozen=True)
class ReportOptions:
    folder: str | PathLike[str] = option(
        "DIR",
        argument=True,
        in_python=False,
        required="Name the folder of a stored run, as in `vm-sim report DIR`.",
    )
    lang: str | None = option(
        "en|fr", "The language of the brief, for a run of editions.", parse=parse_language
    )


def _main(given: Given) -> None:
    show(_rebuilt(given, write=True), bool(given["json"]))


REPORT = Command(
    name="report",
    place=200,
    summary="Rebuild the tables, charts and page of a stored run.",
    help="""Rebuild the tables, charts and page of a stored run. Nothing is played.

    Example:
      vm-sim report vm-sim-out/run-20260101-120000
    """,
    options=ReportOptions,
    shared=["charts", "xlsx", "json"],
    main=_main,
)


@REPORT.function
def report(folder: str | PathLike[str], *, write: bool = True, **options: Any) -> Result:
    """Rebuild the results of a stored run. With `write=False`, the folder is only read.

    `lang` gives the brief of `editions` in another language.
    """
    REPORT.check_keywords(options)
    return _rebuilt({"folder": folder, **options}, as_bool(write, "write"))


def _rebuilt(given: Given, write: bool) -> Result:
    options, shared = REPORT.parse(given)
    began, stored = time.perf_counter(), Folder(options.folder)
    if shared.xlsx and not write:
        raise InputError("xlsx=True writes a workbook, and write=False forbids it. Choose one.")
    settings = stored.settings()
    with closing(stored.store()) as store:
        record = store.record(settings)
    if record is None:
        raise InputError(f"The run in {stored.shown} is not finished. {_advice(stored, 'Finish')}")
    if record.settings.games != settings.games:
        message = (
            f"This reports the run as it was with --games {record.settings.games}. "
            + _advice(stored, "To finish extending")
        )
        warn(message)
    record = experiment_called(settings.command).record_from(record)
    if options.lang and not hasattr(record.settings.options, "lang"):
        raise InputError(
            f"--lang is only for the brief of editions, and this is a run of {settings.command}. "
            "Leave it out."
        )
    if options.lang:
        translated = replace(cast(Any, record.settings.options), lang=options.lang)
        record = replace(record, settings=replace(record.settings, options=translated))
    if not write:
        return written(build_report(record), None, shared, began)
    with stored.locked():
        if stored.settings() != settings:
            raise InputError(f"Another vm-sim has just changed {stored.shown}. Try again.")
        pages = stored.replay_pages()  # To make them afresh would be to play.
        rebuilt = replace(build_report(record), replay_pages=pages)
        return written(rebuilt, stored, shared, began, drop_others=shared.charts)


def _advice(unfinished: Folder, finish: str) -> str:
    if unfinished.is_in_use():
        return "Another vm-sim is still playing it. Wait for that to end."
    return f"{finish} it: {resume_command(unfinished, unfinished.settings())}"
