"""What keeps a bot from being compiled, in its author's words."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

# What Numba says, and what that means to a bot's author.
_CAUSES = (
    (r"Unknown attribute '(\w+)'", r"compiled code does not know .\1 here"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use \1"),
    (r"Cannot cast list.* to Row_", "it replaces a list in memory; set its items one by one"),
    (r"(getitem|getiter).{0,40}\(Tuple\(", "a tuple must hold one type here, such as all floats"),
    (r"setitem.{0,40}\((Uni)?Tuple\(", "it changes a tuple, or a list that is not one row in self"),
    (r"as_choice", "it can return something that is not a whole number"),
    (r"read-only|Cannot resolve setattr", "it assigns to something that is read-only"),
    (r"Cannot unify|Can't unify|Cannot cast", "a value here is sometimes of another type"),
)
# As `passes.py` words its reasons. Numba wraps them when the function is a helper.
_OUR_REASON = r"unlike Python: (.+), line (\d+): (.+)"


class Obstacle(NamedTuple):
    file: str
    line: int
    reason: str

    def is_part_of(self, other: "Obstacle") -> bool:
        return self != other and self[:2] == other[:2] and other.reason.endswith(self.reason)


class Uncompilable(Exception):
    def __init__(self, obstacles: Iterable[Obstacle]) -> None:
        found = sorted(set(obstacles))
        self.obstacles = [each for each in found if not any(map(each.is_part_of, found))]

    def warning(self, bot: str) -> str:
        listed = "".join(f"\n  {file}, line {line}: {why}." for file, line, why in self.obstacles)
        return (
            f"The bot {bot} cannot be compiled:{listed}\n"
            "It plays as plain Python, which gives the same games 10 to 100 times more slowly."
        )


def obstacles_in(message: str, files: Iterable[str], otherwise: tuple[str, int]) -> list[Obstacle]:
    """Reads an error of Numba's."""
    message = re.sub(r"\x1b\[\d*m", "", message)
    if ours := re.findall(_OUR_REASON, message):
        return [Obstacle(file, int(line), re.sub(r"__vm\d+", "", why)) for file, line, why in ours]
    places = []
    for file in files:
        if found := re.search(rf'\b{re.escape(PurePath(file).name)}(?:", line | \()(\d+)', message):
            places.append((found.start(), file, int(found[1])))
    file, line = min(places)[1:] if places else otherwise
    for pattern, meaning in _CAUSES:
        if match := re.search(pattern, message):
            return [Obstacle(file, line, match.expand(meaning))]
    return [Obstacle(file, line, "compiled code cannot do this")]
