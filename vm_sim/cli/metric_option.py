"""The options of the commands that try other rules."""

import click

from vm_sim.cli.shared import BOTS_HELP

RULES_BOTS_HELP = f"{BOTS_HELP} Default: one competent bot in every seat."

metric_option = click.option(
    "--metric",
    metavar="A,B,...",
    multiple=True,
    help="What to measure, such as minutes or skill. Default: all but skill, which is slow.",
)
