"""`vm-sim audit`."""

from pkgutil import iter_modules
from typing import Any

import click

from vm_sim.cli.process import DONE, FAILED
from vm_sim.cli.shared import Explaining, carry_out, shared_options, single
from vm_sim.cli.threshold import threshold
from vm_sim.commands.audit import questions
from vm_sim.pipeline.terminal import say

NAMES = ", ".join(module.name for module in iter_modules(questions.__path__))


@click.command(cls=Explaining)
@click.option("--only", metavar="A,B,...", multiple=True, help=f"Ask only these: {NAMES}.")
@threshold
@single("--audience", "WHO", "family (the default) or children: sets thresholds and the main bot.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if any verdict is a problem.")
@shared_options(
    games="Games for each run, such as 20000 or 1M. Default: 300k.",
    bots="The one bot that fills every seat: NAME, NAME:PARAMETER=VALUE, FILE.py or FILE.toml. "
    "Default: a competent one, with second opinions from a child and an expert.",
    without=("fixed_seats",),
)
def command(strict: bool, **options: Any) -> int:
    """Is the game balanced? Each question gets a verdict (problem, watch, undecided or fine),
    and the page holds the evidence.

    \b
    Examples:
      vm-sim audit
      vm-sim audit --rules my-box.toml --strict --threshold minutes.problem=60
      vm-sim audit --audience children
      vm-sim audit --only cards,choices --bots baseline --seed 1
    """
    from vm_sim.commands.audit.plan import AUDIT

    if carry_out(AUDIT, options).failed and strict:
        say("The audit found a problem, so --strict exits with status 1.")
        return FAILED
    return DONE
