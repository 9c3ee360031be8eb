"""`vm-sim bots`, and its own commands."""

from typing import Any

import click

from vm_sim.cli.process import output_reserved
from vm_sim.cli.shared import shared_in, shared_options, show, single


@click.group()
def command() -> None:
    """Which bots exist? Start, check or train your own."""


@command.command(short_help="Search for a bot's best parameters.")
@click.argument("bot", required=False)
@single("--against", "A,B,...", "It plays alone at a table of each of these. Default: baseline.")
@click.option(
    "--vary",
    metavar="NAME[=LOW..HIGH]",
    multiple=True,
    help="Move only this parameter, within this range. It can be repeated. Default: all.",
)
@single("--generations", "N", "Rounds of the search. Default: 40.")
@single("--candidates", "N", "Bots tried in each generation. Default: 16.")
@single("--step", "SHARE", "The first step, as a share of each range. Default: 0.15.")
@single("--save", "FILE", "Also write the trained bot as this new TOML file.")
@shared_options(
    games="Games for each candidate, shared among the opponents. Default: 16k.",
    bots=None,
    without=("fixed_seats",),
)
def train(bot: str | None, against: str | None, save: str | None, **options: Any) -> None:
    """Search for BOT's best parameters, to learn whether the rules can be exploited.

    \b
    Examples:
      vm-sim bots train allrounder --against baseline,raider --rules my-box.toml
      vm-sim bots train mine.py --vary pull=0..2 --save better.toml
    """
    from vm_sim.experiments import train as training

    own = {name: options.pop(name) for name in training.TRAIN.options}
    with output_reserved():
        result = training.train(bot, against, save, own, shared_in(options), always_store=True)
    show(result, bool(options["json"]))
