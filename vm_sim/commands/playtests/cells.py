"""A length or a count, as people write it. An error's words follow "the cell is X,"."""

import re
import unicodedata
from collections.abc import Sequence

from simulator.basics.errors import InputError

# No game of this box lies outside these, so such a length is in another unit, or a slip.
FEWEST_MINUTES, MOST_MINUTES = 3, 600
# In 1:05 the 1 is hours, and in 45:30 the 45 is minutes. Between these, either may be meant.
MOST_CLOCK_HOURS, FEWEST_CLOCK_MINUTES = 4, 10

BLANK = re.compile(r"[-–—?/]*|n/?a|n\.a\.|null|none|(?-i:nan|NaN)", re.IGNORECASE)
NUMBER = r"\+?\d{1,9}(?:\.\d+)?(?:e[+-]?\d\d?)?"
HOURS, MINUTES = r"(?:h|hrs?|hours?|heures?)\.?", r"(?:m|mn|mins?|minutes?|'|’)\.?"
SECONDS = r"""(?:s|secs?|seconds?|secondes?|"|'')\.?"""
# The last part may leave out its unit, if it has two digits: "1h5" could mean an hour and a half.
WITH_UNITS = [
    (re.compile(rf"({NUMBER}) ?{HOURS}"), (60,)),
    (re.compile(rf"({NUMBER}) ?{MINUTES}"), (1,)),
    (re.compile(rf"({NUMBER}) ?{SECONDS}"), (1 / 60,)),
    (re.compile(rf"(\d\d?) ?{HOURS} ?([0-5]\d)"), (60, 1)),
    (re.compile(rf"(\d\d?) ?{HOURS} ?(?:and |et )?([0-5]?\d) ?{MINUTES}"), (60, 1)),
    (re.compile(rf"(\d{{1,3}}) ?{MINUTES} ?([0-5]\d)"), (1, 1 / 60)),
    (re.compile(rf"(\d{{1,3}}) ?{MINUTES} ?([0-5]?\d) ?{SECONDS}"), (1, 1 / 60)),
    (re.compile(rf"(\d) ?{HOURS} ?([0-5]?\d) ?{MINUTES} ?([0-5]?\d) ?{SECONDS}"), (60, 1, 1 / 60)),
    (re.compile(r"(\d\d?):([0-5]\d):([0-5]\d)"), (60, 1, 1 / 60)),
]
CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)")
HUNDREDTHS = re.compile(rf"\d\.(?!00)[0-5]\d ?(?P<hours>{HOURS})?")
COUNTS = {
    "players": re.compile(rf"({NUMBER})(?: ?(?:p|j|players?|joueurs?|joueuses?))?"),
    "hours": re.compile(rf"({NUMBER})(?: ?{HOURS})?"),
    "turns": re.compile(rf"({NUMBER})(?: ?(?:turns?|tours?))?"),
    "winner_seat": re.compile(rf"(?:(?:seat|player|siège|place|joueur|p|j|#) ?)?({NUMBER})"),
}
TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3])(?: ?[:h.] ?[0-5]\d(?::[0-5]\d)?| ?h)")
YES = re.compile(r"1|y|yes|o|oui|true|vrai|x|✓|✔")
NO = re.compile(r"0|n|no|non|false|faux")
# A name starts with a letter, and is no word for several people.
SEVERAL = "kids|children|enfants|parents|friends|amis|family|famille|others|autres|twins|guests"
NAME = re.compile(rf"(?!.*\b({SEVERAL}|invités|jumeaux|cousins|two|deux|three|trois)\b)[^\W\d].*")


def is_blank(cell: str) -> bool:
    return bool(BLANK.fullmatch(cell))


def is_somebody(cell: str) -> bool:
    return not is_blank(cell) and _tidy(cell) not in ("x", "0", "nobody", "aucun", "personne")


def is_yes(cell: str) -> bool:
    if not (YES.fullmatch(text := _tidy(cell)) or NO.fullmatch(text)):
        raise InputError("but must be yes or no.")
    return bool(YES.fullmatch(text))


def number_in(cell: str) -> float | None:
    """Without its unit. 0 for an empty cell."""
    match = re.fullmatch(rf"({NUMBER}) ?(?:{HOURS}|{MINUTES})?", _tidy(cell) or "0")
    return float(match[1]) if match else None


def number_between(cell: str, least: int, most: int) -> float:
    match = re.fullmatch(rf"({NUMBER}) ?(?:/ ?{most}|ans|years)?", _tidy(cell))
    if match is None or not least <= float(match[1]) <= most:
        raise InputError(f"but must be a number from {least} to {most}.")
    return float(match[1])


def time_of_day(column: Sequence[str]) -> str | None:
    """One that looks like it. Among other lengths, 1:05 and 2h do not."""
    found = {cell: TIME_OF_DAY.fullmatch(_tidy(cell)) for cell in column if not is_blank(cell)}
    hours = {cell: int(match[1]) for cell, match in found.items() if match}
    least = 0 if len(hours) == len(found) and all(hours.values()) else MOST_CLOCK_HOURS
    return next((cell for cell in hours if hours[cell] > least), None)


def doubtful_hours(column: Sequence[str]) -> str | None:
    """One such as 1.30, unless another such as 0.75 shows that they are decimals."""
    if any(re.match(r"\d\.[6-9]", _tidy(cell)) for cell in column):
        return None
    return next((cell for cell in column if HUNDREDTHS.fullmatch(_tidy(cell))), None)


def players_in(cell: str, most: int) -> int:
    """A count, or a list of names."""
    text = re.sub(r"\([^()]*\)", "", cell)
    between = r"[;|]" if re.search(r"[;|]", text) else r"[,/+&]| and | et | - "
    names = [name.strip() for name in re.split(between, text) if name.strip()]
    are_names = all(NAME.fullmatch(name.casefold()) for name in names)
    if are_names and 2 <= len(names) <= most and len({"," in name for name in names}) == 1:
        return len(names)
    return whole_number_in(cell, "players", 2, most)


def minutes_in(cell: str, minutes_per_unit: float, more: float = 0) -> float:
    """`minutes_per_unit` is what a bare number stands for. `more` comes from another cell."""
    minutes = more + _length(_tidy(cell), minutes_per_unit)
    if not FEWEST_MINUTES <= minutes <= MOST_MINUTES:
        raise InputError(
            f"or {minutes:,.4g} minutes, but a game must take {FEWEST_MINUTES} to {MOST_MINUTES}. "
            "Write it with its unit, as in 45 min or 1h05."
        )
    return round(minutes, 3)


def chosen_reading(cell: str, minutes_per_unit: float) -> str:
    """How a length was read, if its writer may have meant it otherwise."""
    if match := CLOCK.fullmatch(_tidy(cell)):
        reading = "hours:minutes" if int(match[1]) <= MOST_CLOCK_HOURS else "minutes:seconds"
        return f"A length with a colon is read as {reading}"
    match = HUNDREDTHS.fullmatch(_tidy(cell))
    if match and (match["hours"] or minutes_per_unit == 60):
        return "Hours such as 1.30 are read as a decimal (78 minutes), and not as 1h30"
    return ""


def whole_number_in(cell: str, column: str, least: int, most: int) -> int:
    text = re.sub(r"(?<=\d) (?=\d{3}$)", "", _tidy(cell))
    if re.fullmatch(r"[1-9]\d?\.\d{3}", text) and most >= 1_000:
        raise InputError("whose mark may be for decimals or thousands. Write digits alone.")
    match = COUNTS[column].fullmatch(text)
    if match is None or not float(match[1]).is_integer() or not least <= float(match[1]) <= most:
        raise InputError(f"but must be a whole number from {least} to {most:,}.")
    return int(float(match[1]))


def _tidy(cell: str) -> str:
    """A spreadsheet may write a number that it holds as text as '45 or as ="45"."""
    text = unicodedata.normalize("NFKC", cell).casefold().replace(",", ".")
    return re.sub(r"""^'|^="(.*)"$""", r"\1", text)


def _length(text: str, minutes_per_unit: float) -> float:
    if re.fullmatch(NUMBER, text):
        return float(text) * minutes_per_unit
    for pattern, sizes in WITH_UNITS:
        if match := pattern.fullmatch(text):
            return sum(float(part) * size for part, size in zip(match.groups(), sizes, strict=True))
    if match := CLOCK.fullmatch(text):
        if MOST_CLOCK_HOURS < int(match[1]) < FEWEST_CLOCK_MINUTES:
            fix = f"Write {match[1]}h{match[2]} or {match[1]} min {match[2]}."
            raise InputError(f"which may be hours or minutes. {fix}")
        amount = int(match[1]) + int(match[2]) / 60
        return amount * 60 if int(match[1]) <= MOST_CLOCK_HOURS else amount
    raise InputError("which is not a length. Write it as 45, 45 min or 1h05.")
