"""The registry of built-in bots. A class's docstring is its description in `vm-sim bots`."""

from strategies.bot import Bot
from strategies.builtin import champion, expert, simple, styles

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
    simple.Baseline,
    simple.Random,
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
