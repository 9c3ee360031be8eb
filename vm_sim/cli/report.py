"""`vm-sim report`."""

import click

from vm_sim.cli.shared import Explaining, show, single, with_options


@click.command(cls=Explaining)
@click.argument("folder", metavar="DIR")
@single("--lang", "en|fr", "The language of the brief, for a run of editions.")
@with_options("no_charts", "xlsx", "json")
def command(
    folder: str, lang: str | None, no_charts: bool | None, xlsx: bool | None, json: bool | None
) -> None:
    """Rebuild the tables, charts and page of a stored run. Nothing is played.

    \b
    Example:
      vm-sim report vm-sim-out/run-20260101-120000
    """
    from vm_sim.commands.report import report

    show(report(folder, charts=not no_charts, xlsx=bool(xlsx), lang=lang), bool(json))
