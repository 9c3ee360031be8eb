"""The base of the game's enums."""

from enum import EnumType, IntEnum


class GameEnumType(EnumType):
    """Lets the compiler recognise a `GameEnum` class."""


class GameEnum(IntEnum, metaclass=GameEnumType):
    """An enum that compiles to plain integers, so that no function is compiled once per enum."""

    @property
    def key(self) -> str:
        """The name as tables and rule keys spell it."""
        return self.name.lower()
