"""The registry of built-in bots. A class's docstring is its description in `vm-sim bots`."""

import hashlib

from strategies.bot import Bot
from strategies.builtin import champion, expert, styles

STYLES: tuple[type[Bot], ...] = (
    styles.Gunner,
    styles.Homebody,
    styles.Sniper,
    styles.Raider,
    styles.Gambler,
    styles.Pauper,
    styles.Navigator,
    styles.Allrounder,
)
_ALL: tuple[type[Bot], ...] = (
    styles.Baseline,
    styles.Random,
    styles.Child,
    *STYLES,
    champion.Champion,
    expert.Expert,
)
BUILTINS = {bot.__name__.lower(): bot for bot in _ALL}
STYLE_NAMES = tuple(bot.__name__.lower() for bot in STYLES)
DEFAULT_LINEUP = STYLE_NAMES[:6]
# The bot that sits in every seat for questions about the rules.
COMPETENT = "allrounder"
EXPERT = "expert"


# A bot that is not listed is at version 1.
VERSIONS: dict[str, int] = {"expert": 3}

# Stored runs know version 1 of these bots by the hash that its source then had.
_STYLES = "child gunner homebody sniper raider gambler pauper navigator allrounder"
_FIRST_HASHES = {
    "baseline": "1eff108e090be5c6ccf162114006a8169bf03af6350bd7bf4f1c8c5dab44b480",
    "random": "e7c6f58df955dab45701b968b1972751746589ef5d363ff48b7892525efbcd81",
    "champion": "e6d23566f0a2903094f87cc68453d5f2e95786999dbdd47c47135bcf305a55c9",
} | dict.fromkeys(
    _STYLES.split(), "9cafb314135d436187b881612061cca49e3d3f36d63ce7a42a46d8efdfd9c187"
)


def version_of(name: str) -> int:
    return VERSIONS.get(name, 1)


def hash_of_builtin(name: str, version: int = 0) -> str:
    """What a run stores as the bot's `source_hash`."""
    version = version or version_of(name)
    if version == 1 and name in _FIRST_HASHES:
        return _FIRST_HASHES[name]
    return hashlib.sha256(f"{name}, version {version}".encode()).hexdigest()


# A run that this one began goes on with the nets that it stored.
EARLIER_EXPERT = hash_of_builtin(EXPERT, 2)
