"""`report`: tables, charts and the page from a stored run. It plays nothing, and runs no bot."""

import time
import warnings
from contextlib import closing
from dataclasses import replace
from os import PathLike
from typing import Any

from simulator.basics.errors import InputError, VmSimWarning
from simulator.basics.values import as_bool
from simulator.records.record import Record
from simulator.storage.folder import Folder
from vm_sim.commands import experiment_called
from vm_sim.pipeline.advice import resume_command
from vm_sim.pipeline.parsing import parse_language
from vm_sim.pipeline.result import Result, reported


def report(
    folder: str | PathLike[str],
    *,
    charts: bool = True,
    write: bool = True,
    xlsx: bool = False,
    lang: str | None = None,
) -> Result:
    """Rebuild the results of a stored run. With `write=False`, the folder is only read.

    `lang` gives the brief of `editions` in another language.
    """
    began, stored = time.perf_counter(), Folder(folder)
    charts, write = as_bool(charts, "charts"), as_bool(write, "write")
    if (xlsx := as_bool(xlsx, "xlsx")) and not write:
        raise InputError("xlsx=True writes a workbook, and write=False forbids it. Choose one.")
    settings = stored.settings()
    with closing(stored.store()) as store:
        record = store.record(settings)
    resume = resume_command(stored)
    if record is None:
        raise InputError(f"The run in {stored.shown} is not finished. Finish it: {resume}")
    if record.settings.games != settings.games:
        message = (
            f"This reports the run as it was with --games {record.settings.games}. "
            f"To finish extending it: {resume}"
        )
        warnings.warn(message, VmSimWarning, stacklevel=2)
    experiment = experiment_called(settings.command)
    record = experiment.record_from(record)
    if lang is not None:
        record = _in_language(record, lang)
    if not write:
        return reported(experiment.report(record), None, charts, began)
    with stored.locked():
        if stored.settings() != settings:
            raise InputError(f"Another vm-sim has just changed {stored.shown}. Try again.")
        pages = stored.replay_pages()  # To make them afresh would be to play.
        return reported(
            experiment.report(record),
            stored,
            charts,
            began,
            drop_others=charts,
            xlsx=xlsx,
            replay_pages=pages,
        )


def _in_language(record: Record[Any, Any], lang: str) -> Record:
    settings = record.settings
    if not hasattr(settings.options, "lang"):
        raise InputError(
            f"--lang is only for the brief of editions, and this is a run of {settings.command}. "
            "Leave it out."
        )
    options = replace(settings.options, lang=parse_language(lang))
    return replace(record, settings=replace(settings, options=options))
