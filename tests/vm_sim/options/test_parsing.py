import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from simulator.basics.errors import InputError
from vm_sim.pipeline.options import parse_games, parse_seed
from vm_sim.pipeline.parsing import (
    parse_bot,
    parse_settings,
    parse_span,
    parse_target,
    parse_vary,
    split_bots,
)


def parse_setting(text):
    return parse_settings([text])


def target(text):
    return parse_target(text, ["minutes", "first_seat_edge"])


@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        *[
            (parse_games, million, 10**6)
            for million in ("1e6", "1_000_000", "1M", "1000k", "1 000 000", "1,000,000", 1e6, 10**6)
        ],
        (parse_games, "100,000", 100_000),
        (parse_seed, "12,345", 12_345),
        (parse_games, "1.5M", 1_500_000),
        (parse_games, "1,1k", 1100),
        (parse_games, "1e12", 10**12),
        (parse_seed, "0", 0),
        (parse_seed, "18446744073709551615", 2**64 - 1),
        (parse_setting, " Launch.Chance = 0,7 ", {"launch.chance": 0.7}),
        (parse_setting, "launch.chance=70%", {"launch.chance": 0.7}),
        (parse_setting, 'ending="Launch_Together"', {"ending": "launch-together"}),
        (parse_setting, "spinner.faces=[1, 2,3]", {"spinner.faces": [1, 2, 3]}),
        (parse_setting, "spinner.faces=1,2,3", {"spinner.faces": [1, 2, 3]}),
        (parse_settings, ["players=3", "PLAYERS=3.0"], {"players": 3}),
        (parse_span, "Prices.Card", ("prices.card", None, None)),
        (parse_span, "launch.chance = 0,5..0,9", ("launch.chance", 0.5, 0.9)),
        (target, "Minutes = 20..30", ("minutes", 20, 30)),
        (target, "first-seat-edge=-1%..1%", ("first_seat_edge", -0.01, 0.01)),
        (target, "first_seat_edge=−0,02..-0,01", ("first_seat_edge", -0.02, -0.01)),
        (split_bots, "a, b ,c", ["a", "b", "c"]),
        (split_bots, "a:pull=0,5,random", ["a:pull=0,5", "random"]),
        (split_bots, "a:x=-0,5:y = 2,5%,b", ["a:x=-0,5:y = 2,5%", "b"]),
        (split_bots, "a:x=1,2.py,3rd/b.toml", ["a:x=1", "2.py", "3rd/b.toml"]),
        (split_bots, ",".join(["a:x=0,5"] * 100), ["a:x=0,5"] * 100),
        (parse_bot, " a ", ("a", None, {})),
        (parse_bot, "a:Ship-Pull = 0,5:y=2", ("a", None, {"ship_pull": "0,5", "y": "2"})),
        (parse_bot, "mes bots/rusé.PY:Rusé", ("mes bots/rusé.PY", "Rusé", {})),
        (parse_bot, r"C:\a.py\b.py:B:x=1", (r"C:\a.py\b.py", "B", {"x": "1"})),
        (parse_bot, "D:/x=1/b.Toml:x=1", ("D:/x=1/b.Toml", None, {"x": "1"})),
    ],
)
def test_accepted(parse, text, expected):
    assert parse(text) == expected


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("players", "2..6", [2, 3, 4, 5, 6]),
        ("prices.card", "2 .. 7 : 2", [2, 4, 6]),
        ("prices.card", "5, 1,3", [5, 1, 3]),
        ("launch.chance", "0.5..0.9:0.1", [0.5, 0.6, 0.7, 0.8, 0.9]),
        ("launch.chance", "0,1..0,3:0,1", [0.1, 0.2, 0.3]),
        ("launch.chance", "10%..30%:10%", [0.1, 0.2, 0.3]),
        ("launch.chance", "0..1", [tenth / 10 for tenth in range(11)]),
        ("launch.chance", "0.5,1", [0.5, 1.0]),
        ("wheel.flag", "0,1,2", [0.0, 1.0, 2.0]),
        ("wheel.flag", "0,5;1,5", [0.5, 1.5]),
        ("ending", "launch, Collect", ["launch", "collect"]),
        ("start_launcher", "false,true", [False, True]),
        ("spinner.faces", "[1,2], [3]", [[1, 2], [3]]),
        ("spinner.faces", "[[1,2],[3]]", [[1, 2], [3]]),
        ("spinner.faces", "1,2;3", [[1, 2], [3]]),
        ("limits.rounds", "1..10000", list(range(1, 10_001))),
    ],
)
def test_varied_values(key, text, expected):
    name, values = parse_vary(f"{key}={text}")
    assert (name, values, type(values[0])) == (key, expected, type(expected[0]))


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        *[(parse_games, games, "whole number") for games in (0, "-5", 1.5, True, "x", "1.0001k")],
        (parse_games, 10**12 + 1, r"10\^12"),
        (parse_games, "100.000", "could mean 100000 or 100"),
        (parse_games, "1,500k", "could mean 1500 or 1.5"),
        (parse_games, "100,5", "whole number"),
        (parse_seed, -1, "from 0"),
        (parse_seed, 2**64, "from 0"),
        (parse_seed, 1e19, "lost digits"),
        (parse_setting, "players", "KEY=VALUE"),
        (parse_setting, "player=3", "--set .*Did you mean players"),
        (parse_setting, "wheel.flag=20%", "Only chances"),
        (parse_setting, "confirmed=players", "rules file"),
        (parse_setting, "spinner.faces=1,000", "without one"),
        (parse_settings, ["players=3", "Players=4"], "twice"),
        (parse_vary, "players=6..2", r"reversed. Write 2\.\.6"),
        (parse_vary, "players=3..3", "empty"),
        (parse_vary, "players=2..", "both ends"),
        (parse_vary, "launch.chance=0...5", "both ends"),
        (parse_vary, "players=2..7", "from 2 to 6"),
        (parse_vary, "players=2..6:0", "above 0"),
        (parse_vary, "players=2..6:0.5", "whole number"),
        (parse_vary, "players=2,3,2.0", "2 more than once"),
        (parse_vary, "players=2,,3", "missing"),
        (parse_vary, "launch.chance=0..1:0.0001", "10,000 points"),
        (parse_vary, "launch.chance=0..1:1e-300", "10,000 points"),
        (parse_vary, "launch.chance=0,7", "decimal commas"),
        (parse_vary, "wheel.flag=0,5,1", "decimal commas"),
        (parse_vary, "wheel.flag=1,5, 6", "decimal commas"),
        (parse_vary, "wheel.flag=0,5,1.5", "decimal commas"),
        (parse_vary, "start_berrys=500,1,000", "without one"),
        (parse_vary, "ending=launch..collect", "no range"),
        (parse_vary, "spinner.faces=1,2,3", "brackets"),
        (parse_span, "prices.card=5..2", "reversed"),
        (parse_span, "prices.card=2,3", r"LOW\.\.HIGH"),
        (parse_span, "prices.card=2..6:2", "no step"),
        (target, "minuts=1..2", "Did you mean minutes"),
        (target, "minutes=30..20", "reversed"),
        (target, "minutes=25", r"LOW\.\.HIGH"),
        (target, "first_seat_edge=-1..1%", "every number"),
        (split_bots, "a,,b", "missing"),
        (split_bots, "a," * 100 + "a", "at most 100"),
        (split_bots, ",".join(["a:x=0,5"] * 101), "at most 100"),
        (parse_bot, "", "name or file"),
        (parse_bot, "a:x", "name=value"),
        (parse_bot, "a.toml:Name", "name=value"),
        (parse_bot, "a:x=1:X=2", "twice"),
        (parse_bot, r"C:\bots\mine", r"\.py or \.toml"),
    ],
    ids=lambda value: str(getattr(value, "__name__", value))[:30],
)
def test_refused(parse, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


STARTS = ["", "players=", "wheel.flag=", "launch.chance=", "spinner.faces=", "ending=", "minutes="]
PIECES = [*'01259.,;:=%[]-_ ek"\n\x1b²٣', "..", "0.5", "1e9999", "1e-9999", "9" * 50, "a.py"]
TEXTS = st.text() | st.builds(
    str.__add__, st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
)


@pytest.mark.parametrize(
    ("parse", "kind"),
    [
        (parse_games, int),
        (parse_seed, int),
        (parse_setting, dict),
        (parse_vary, tuple),
        (parse_span, tuple),
        (target, tuple),
        (split_bots, list),
        (parse_bot, tuple),
    ],
)
@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(text=TEXTS)
@example(text="9" * 100_000)
@example(text="players=" + "1," * 100_000)
@example(text="spinner.faces=[" + " " * 100_000 + "1")
@example(text="wheel.flag=0..5e-324")
def test_any_text_gives_a_value_or_a_short_printable_message(parse, kind, text):
    try:
        value = parse(text)
    except InputError as error:
        assert str(error).isprintable() and len(str(error)) < 1500
    else:
        assert type(value) is kind
