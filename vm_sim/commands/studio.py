"""`studio`: let me edit, measure and play in one place."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

from simulator.basics.errors import InputError
from simulator.basics.user_files import expanded
from simulator.basics.values import as_count, shown
from vm_sim.pipeline.command import Command, option


def _parse_file(given: object) -> str | PathLike[str]:
    if not isinstance(given, str | PathLike) or expanded(given).suffix.lower() != ".toml":
        raise InputError(f"Name a rules file that ends in .toml, not {shown(given)}.")
    return given


@dataclass(frozen=True)
class StudioOptions:
    file: str = option("[FILE]", parse=_parse_file, argument=True, default="my-edition.toml")
    port: int = option(
        "N",
        "Default: 0, which picks a free one.",
        parse=lambda given: as_count(given, "--port", 0, 65_535),
        default=0,
    )
    browser: bool = option(help="Only print the address.", default=True)


STUDIO = Command(
    name="studio",
    place=12,
    help="""Let me edit, measure and play in one place.

    Opens a page in your browser, on which you change a rule and see what it does. Edits are saved
    in FILE (default: my-edition.toml, made if need be), and its versions in a folder beside it.
    Only this computer can reach the page. Ctrl-C stops it.

    Examples:
      vm-sim studio
      vm-sim studio my-box.toml --port 8000 --no-browser
    """,
    options=StudioOptions,
)


@STUDIO.function
def studio(file: str | PathLike[str] | None = None, **options: Any) -> None:
    """Serve the studio for a rules file, until it is interrupted. It prints its address."""
    STUDIO.check_keywords(options)
    own, _ = STUDIO.parse({"file": file, **options})
    from vm_sim.web.server import serve

    serve(expanded(own.file), own.port, own.browser)
