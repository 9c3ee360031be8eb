"""`kit`: what do I print, to try these rules at a real table?"""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError, warn
from simulator.basics.files import atomic_write
from simulator.basics.user_files import shown_path
from simulator.basics.values import one_of, shown
from simulator.rules.building import RulesSource, in_language, load_rules
from simulator.rules.wording import ENGLISH, LANGUAGES
from vm_sim.pipeline.command import Command, Given, option
from vm_sim.pipeline.new_files import free_path
from vm_sim.pipeline.parsing import parse_language
from vm_sim.pipeline.terminal import emit

NO_FONT = "Some letters are printed as codes, as no font here has them. Install one that does."


@dataclass(frozen=True)
class KitOptions:
    out: str | PathLike[str] = option("FILE.pdf", "Default: kit.pdf.", default="kit.pdf")
    lang: str = option("en|fr", "Its language. Default: en.", parse=parse_language, default="en")
    paper: str = option(
        "a4|letter",
        "The size of its pages. Default: a4.",
        parse=lambda given: one_of(str(given).lower(), ["a4", "letter"], "paper size"),
        default="a4",
    )


def _main(given: Given) -> None:
    emit(f"Wrote {shown_path(kit(**given))}. Print it at actual size.\n")


KIT = Command(
    name="kit",
    place=145,
    help="""What do I print, to try these rules at a real table?

    Writes a PDF with the rules, cards, wheel, board, islands, tokens and a playtest sheet.

    Example:
      vm-sim kit --rules seeds/second-edition.toml --out kit.pdf --lang fr
    """,
    options=KitOptions,
    shared=["rules", "set", "players", "force"],
    shared_help={"force": "Replace the file, if there is one of that name."},
    main=_main,
)


@KIT.function
def kit(rules: RulesSource = None, **options: Any) -> Path:
    """Write a PDF of all that it takes to play these rules at a table, and return its path."""
    KIT.check_keywords(options)
    own, shared = KIT.parse(options)
    path, played = free_path(own.out, [".pdf"], shared.force), load_rules(rules, shared.changes)
    from reports.charts.style import style
    from reports.output.kit.contents import not_for_a_table
    from reports.output.kit.pages import Kit

    with style():
        pages = Kit(in_language(played, own.lang), LANGUAGES[own.lang], own.paper)
    try:
        with atomic_write(path) as file:
            file.write(pages.output())
    except OSError as error:
        raise InputError(f"Cannot write {shown_path(path)}: {error.strerror}.") from None
    advice = "is cut short, and whole only in the rules sheet. Give it a shorter name or text."
    cut = (f"What is printed on {shown(name)} {advice}" for name in pages.cut_short)
    lacking = [NO_FONT] if pages.lacks_letters else []
    for message in (*not_for_a_table(played, ENGLISH), *cut, *lacking):
        warn(message)
    return path
