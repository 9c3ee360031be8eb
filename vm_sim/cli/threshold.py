"""The `--threshold` option, for the commands that give verdicts."""

import click

threshold = click.option(
    "--threshold",
    metavar="NAME=VALUE",
    multiple=True,
    help="Move a verdict's line, as in seat_edge.watch=3% or minutes.problem=60. "
    "A bare NAME moves both. It can be repeated.",
)
