"""One language's phrases, from the TOML file of its code, and its way of writing numbers."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from math import isfinite
from string import Formatter
from typing import Any

from simulator.basics.toml_syntax import leaves_of


@dataclass(frozen=True)
class Catalogue(Formatter):
    """In a phrase, {n:# card|# cards} picks the singular or the plural, and # is the number."""

    code: str

    @cached_property
    def phrases(self) -> dict[str, str]:
        text = files(__package__).joinpath(f"{self.code}.toml").read_text("utf-8")
        return {name: _unbreakable(str(phrase)) for name, phrase in leaves_of(tomllib.loads(text))}

    def __call__(self, phrase: str, /, **blanks: object) -> str:
        return self.format(self.phrases[phrase], **blanks)

    def __contains__(self, phrase: str) -> bool:
        return phrase in self.phrases

    def format_field(self, value: Any, format_spec: str) -> str:
        singular, _, plural = (format_spec or "#").partition("|")
        if isinstance(value, str):
            return (plural or singular).replace("#", value)
        is_one = abs(value) < 2 if self("grammar.singular") == "under 2" else value == 1
        return (singular if is_one or not plural else plural).replace("#", self.number(value))

    def number(self, value: float, digits: int | None = None, signed: bool = False) -> str:
        """With no `digits`, as many as it needs. What rounds to zero has no sign."""
        if not isfinite(value):
            return self("grammar.undefined")
        value = round(value, 6 if digits is None else digits) + 0
        shape = ".12g" if digits is None else f".{digits}f"
        text = format(value or 0, f"{'+' if signed and value != 0 else ''},{shape}")
        marks = {",": self("grammar.thousands"), ".": self("grammar.decimal"), "-": "−"}
        return text.translate(str.maketrans(marks))

    def percent(self, share: float, digits: int | None = None) -> str:
        number = self.number(share * 100, digits)
        return self("grammar.percent", n=number) if isfinite(share) else number

    def listed(self, words: Iterable[str]) -> str:
        *others, last = [*words] or [""]
        return self("grammar.and", a=", ".join(others), b=last) if others else last

    def quoted(self, name: str) -> str:
        return self("grammar.quoted", name=name)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def _unbreakable(phrase: str) -> str:
    """French sets a space beside some marks, and no line may break there."""
    return re.sub(" (?=[:;?!%»])|(?<=«) ", "\u00a0", phrase)


LANGUAGES = {code: Catalogue(code) for code in ("en", "fr")}
ENGLISH = LANGUAGES["en"]
