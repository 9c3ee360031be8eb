"""What the studio keeps in its folder, and what the page may send. Neither can name a file."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from simulator.basics.errors import InputError
from simulator.basics.files import atomic_write
from simulator.basics.user_files import shown_path
from simulator.rules.pieces import MAX_PLAYERS
from strategies.builtin import BUILTINS, COMPETENT
from vm_sim.web.workers import Json


def _built_in(name: str) -> str:
    if name not in BUILTINS:
        raise ValueError("the studio takes built-in bots only")
    return name


Name = Annotated[str, Field(max_length=60)]
Language = Literal["en", "fr"]


class Player(BaseModel):
    bot: Annotated[str, AfterValidator(_built_in)] = COMPETENT
    age: float | None = Field(default=None, ge=1, le=120)
    dexterity: float = Field(default=1, ge=0, le=10)
    name: Name = ""
    is_person: bool = False  # in a game; its bot then only keeps the seat


Players = Annotated[list[Player], Field(max_length=MAX_PLAYERS)]


def lineup(players: list[Player]) -> Json:
    """As the commands' keywords. Ages count only once everybody has one."""
    bots, ages = [each.bot for each in players], [each.age for each in players]
    dexterity = [each.dexterity for each in players]
    return {
        "players": len(players),
        "bots": bots if len(set(bots)) > 1 else bots[:1],
        "ages": ages if all(ages) else None,
        "dexterity": dexterity if set(dexterity) != {1} else None,
    }


class Stored(BaseModel):
    format: Literal[1] = 1

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise InputError(
                f"{shown_path(path)} is damaged, or from a newer vm-sim. Move it away, or upgrade."
            ) from None

    def save(self, path: Path) -> None:
        with atomic_write(path) as file:
            file.write(self.model_dump_json(indent=1).encode())


class Version(Stored):
    number: int  # 0 is the printed game
    text: str
    rules: Json
    is_broken: bool = False  # Its text makes no game, and `rules` are those of the version before.
    name: Name = ""
    made: datetime = Field(default_factory=lambda: datetime.now().astimezone())
    changes: list[str] = []  # since the version before
    figures: dict[str, Any] = {}  # the latest, with the table that they are for


class Game(BaseModel):
    rules: Json
    seed: int
    seats: Players
    choices: list[int] = []  # the people's; the bots make theirs again


class Report(BaseModel):
    kind: Literal["audit", "sweep", "editions", "kit"]
    vary: Annotated[str, Field(max_length=200)] = ""
    lang: Language = "en"
    paper: Literal["a4", "letter"] = "a4"
    version: int = 0
    table: Json = {}


class Desk(Stored):
    """All else that must outlast the server."""

    seed: int = Field(default=1, ge=0, lt=2**53)
    table: Players = []
    pinned: int = 0
    game: Game | None = None
    reports: list[Report] = []  # Each has the folder of its place in this list.
