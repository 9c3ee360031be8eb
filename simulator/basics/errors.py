"""The errors that users see. Each message names the cause and the fix."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches


class VmSimError(Exception):
    """A failure that is explained to the user, without a traceback."""


class InputError(VmSimError, ValueError):
    """Bad options, rules or files."""


class RunError(VmSimError, RuntimeError):
    """The run failed: a bot, the disk or the cluster."""


class VmSimWarning(UserWarning):
    """The run goes on, but the user should know."""


def warn(message: str) -> None:
    warnings.warn(message, VmSimWarning, stacklevel=2)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that suggests the nearest known word; or nothing."""
    matches = get_close_matches(word[:100].lower(), list(known), n=1)
    return f" Did you mean {matches[0]}?" if matches else ""


def with_example(message: str, example: str) -> InputError:
    return InputError(f"{message} For example: {example}")


def nearest(word: str, known: Iterable[str], hint: str = "") -> str:
    """A sentence, with a leading space: the nearest known word, or else all of them and a hint."""
    *others, last = known = list(known)
    choices = f"{', '.join(others)} or {last}" if others else last
    return did_you_mean(word, known) or f" Use {choices}.{hint}"
