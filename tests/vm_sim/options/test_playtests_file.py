"""A file of playtests, as people keep it."""

import re
import shlex
from pathlib import Path

import pytest

from vm_sim import InputError
from vm_sim.commands.playtests.log import read_playtests

FRENCH = """\
Parties de test, hiver;;;;
;;;;
Date;Durée (min);Nb de joueurs;Nombre de tours;Siège du gagnant;Remarques
03/01;1h05;4;150;2;"Léa a gagné; enfin,
sur deux lignes"

04/01;37,5;3 joueurs;;;
05/01;45 min;2;1 020;-;très long
Moyenne;49;3;;;
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "notes.csv").write_bytes(text.encode(encoding))
        return read_playtests(tmp_path / "notes.csv", **options)

    return read


def figures(playtests):
    return [tuple(vars(game).values())[:5] for game in playtests.games]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac_roman", "cp850"]
)
def test_a_french_sheet_is_read_and_what_is_left_out_is_said(read, encoding, line_end):
    playtests = read(FRENCH.replace("\n", line_end), encoding)
    assert figures(playtests) == [
        (4, 65, 4, 150, 2),
        (7, 37.5, 3, None, None),
        (8, 45, 2, 1020, None),
    ]
    assert playtests.notices == (
        'Columns left out: "Date", "Remarques".',
        "Left out, as a note or a total and no game: line 9.",
    )


@pytest.mark.parametrize(
    "text",
    [
        "minutes,players\n45,4",
        "sep=;\nPlayers;Game length\n4;45\n",
        "Minutes and players, 2026\n\nNumber of players\tDuration (hours)\n4.0\t0,75\n",
        'time, "playerCount", MINUTES\n20:30, 4, "45,0",\n',
        "Joueurs;Nb joueurs;Temps de jeu;Gagnant\nLéa et Tom;4;45';Léa\n",
        "minutes|players\n# a remark\nminutes|players\n45|4\n",
    ],
)
def test_headings_and_separators(read, text):
    assert [game[1:] for game in figures(read(text))] == [(45, 4, None, None)]


@pytest.mark.parametrize(
    ("written", "minutes"),
    {
        "1h": 60,
        "1 H 05": 65,
        "1h 5min": 65,
        "1,5 h": 90,
        "1 heure 20": 80,
        "45mn": 45,
        "45\u00a0minutes": 45,
        "45 min 30": 45.5,
        "01:05:30": 65.5,
        "'45": 45,
    }.items(),
)
def test_lengths(read, written, minutes):
    playtests = read(f"minutes;players\n{written};4")
    assert (playtests.games[0].minutes, playtests.notices) == (minutes, ())


def test_how_a_colon_was_read_is_said(read):
    playtests = read("minutes,players\n1:05,4\n0:40,3\n45:30,2\n")
    assert [game.minutes for game in playtests.games] == [65, 40, 45.5]
    assert "hours:minutes: lines 2, 3." in playtests.notices[0]
    assert "minutes:seconds: line 4." in playtests.notices[1]


def test_how_hours_with_two_decimals_were_read_is_said(read):
    playtests = read("Durée (h);joueurs\n1,30;4\n1,5;4\n0,75;4\n1,00;4\n1.15 h;4\n")
    assert [game.minutes for game in playtests.games] == [78, 90, 45, 60, 69]
    assert playtests.notices[0].endswith("and not as 1h30: lines 2, 6.")


def test_games_above_the_headings_are_not_dropped_in_silence(read):
    playtests = read("Hiver 2026;\nlong;combien\n40;3\n50;4\n\nminutes;players\n45;4\n")
    assert playtests.notices == ("Left out, as above the headings: lines 3, 4.",)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("long,4,,", '"minutes" is "long", which is not a length'),
        ("40-50,4,,", "not a length"),
        ("1h5,4,,", "not a length"),
        ("-45,4,,", "not a length"),
        ("#REF!,4,,", "not a length"),
        ("7:30,4,,", "Write 7h30 or 7 min 30"),
        ("1.5,4,,", "a game must take 3 to 600"),
        ("45:30:00,4,,", "2,730 minutes"),
        (",4,,", '"minutes" is missing'),
        ("45", '"players" is missing'),
        ("45,7,,", "from 2 to 6"),
        ("45,3.5,,", "whole number"),
        ("45,3,,4", "from 1 to 3"),
        ("45,3,,Léa", '"winner_seat" is "Léa"'),
        ("45,3,1.020,", "decimals or thousands"),
        ("45,5,4,,", "5 cells, under 4 headings"),
        ('45,4,,"1', "a quote is never closed"),
    ],
)
def test_a_bad_row_gets_its_line_number(read, row, words):
    with pytest.raises(InputError, match=r"notes\.csv: line 4: ") as refusal:
        read(f"minutes,players,turns,winner_seat\n40,4,100,1\n\n{row}\n50,4,,\n")
    assert words in str(refusal.value)


def test_all_bad_rows_are_told_at_once(read):
    with pytest.raises(InputError, match=r"(?s)2 rows cannot be read.*line 2: .*line 4: "):
        read("minutes,players\nx,4\n40,4\n40,9\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no row has the headings"),
        ("45,4\n50,3\n", "no row has the headings"),
        ("Title\nminutes;people\n45;4\n", "line 2 has no heading for the players"),
        ("minutes,players\n", "no game under the headings"),
        ("minutes,durée,players\n45,50,4\n", 'both "minutes" and "durée"'),
    ],
)
def test_a_file_with_no_clear_table_is_refused(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def log(name):
    return (Path(__file__).parent / "logs" / f"{name}.csv").read_text("utf-8")


def lengths_and_players(playtests):
    return [(game.minutes, game.players) for game in playtests.games]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        (log("time-of-day"), [(65, 4), (48, 3), (30, 2), (72, 4), (51, 3)]),
        (log("hours-minutes"), [(65, 4), (48, 4), (80, 4), (52, 3), (70, 3), (31, 2)]),
        (log("summary-rows"), [(45, 4), (55, 4), (62, 4), (38, 4)]),
        (log("players-by-name"), [(45, 3), (30, 2), (52, 3)]),
        ("h,min,players\n1,,2\n,40,3\n1 h,5 min,4", [(60, 2), (40, 3), (65, 4)]),
        ('notes,minutes,players\n"two\nlines",40,2', [(40, 2)]),
        ("hours,minutes,players\n0.75,45,2\n1.5,90,3", [(45, 2), (90, 3)]),
        ("Heure;Durée;Joueurs\n19h30;45;2", [(45, 2)]),
        ("Time,Players\n1:05,2\n0:40,3", [(65, 2), (40, 3)]),
        ("host,minutes,players\nAnn,40,2\nBob,50,3\nMax,45,4", [(40, 2), (50, 3), (45, 4)]),
        ("minutes,players,notes\n40,2,\n50,4,\n45,3,overall average", [(40, 2), (50, 4)]),
        ("minutes,players,fun\n40,2,\n45,3,average\n50,4,", [(40, 2), (45, 3), (50, 4)]),
        ('minutes,players\n40,"Ann, Bob and Cy"\n50,"Léa\nTom"', [(40, 3), (50, 2)]),
        ('minutes,players\n40,"Roy, Ann (red; won); Roy, Bob"', [(40, 2)]),
        ("length,players,incomplete\n40,2,0\n9,3,1\n0,3,0\n50,4,", [(40, 2), (50, 4)]),
        ("durée;joueurs;Terminée ?\n40;2;oui\n;3;non", [(40, 2)]),
        ("minutes,players,status\n40,2,done\n12,3,Abandoned", [(40, 2)]),
        ("minutes,players,finished\n40,2,20:35", [(40, 2)]),
        ("game,minutes,players\nTest 1,40,2\nTest 2,50,3", [(40, 2), (50, 3)]),
        ('minutes,players,notes\n38,4,"Zoe" won\n41,3,a 5" ship', [(38, 4), (41, 3)]),
    ],
)
def test_what_is_unmistakable_is_read(read, text, games):
    assert lengths_and_players(read(text)) == games


@pytest.mark.parametrize(
    ("text", "settled_by", "games"),
    [
        (log("not-our-games"), '--where "game name=Grand Line"', [(45, 3), (55, 4), (30, 2)]),
        ("what,minutes,players\nUno,9,2\nOne Piece,40,3", '--where "what=One Piece"', [(40, 3)]),
        ("game,minutes,players\nfirst,30,2\nlast,40,3", "--column game=", [(30, 2), (40, 3)]),
        ("Time,Players\n19:30,4\n45:00,3", "--column minutes=Time", [(19.5, 4), (45, 3)]),
        ("Time,Players\n2:30,4\n1:15,3", "--column minutes=Time", [(150, 4), (75, 3)]),
        ("Length,Duration,Players\n40,50,2", "--column minutes=Length", [(40, 2)]),
        ("Durée (h);joueurs\n1,30;4", '--column "hours=Durée (h)"', [(78, 4)]),
        ("Hours,Mins,Players\n19,30,4", "--column minutes=Mins", [(30, 4)]),
        ("Hours,Mins,Players\n1,65,4", "--column hours=Hours --column minutes=Mins", [(125, 4)]),
        ("length,players,quantity\n90,2,2\n40,3,1", "--where quantity=1", [(40, 3)]),
    ],
)
def test_what_could_mean_two_things_is_settled_by_the_option_shown(read, text, settled_by, games):
    with pytest.raises(InputError, match=re.escape(settled_by)):
        read(text)
    words, options = shlex.split(settled_by), {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        options.setdefault(flag.removeprefix("--"), []).append(value)
    assert lengths_and_players(read(text, **options)) == games


def test_rows_are_picked_by_any_value_of_a_column_and_by_all_columns(read):
    text = "box,club,took,heads\nv1,A,30,2\nv2,A,40,3\nv3,A,50,4\nv2,B,60,4"
    where, column = ["box=v1", "BOX=V2", "club=a"], ["minutes=Took", "players=heads"]
    playtests = read(text, where=where, column=column)
    assert lengths_and_players(playtests) == [(30, 2), (40, 3)]
    assert playtests.notices == ("Left out, by --where: lines 4, 5.",)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (log("stray-quote"), {}, "line 2: a quote is never closed"),
        ('notes,minutes,players\n"fun,30,4\n5",45,3', {}, "line 2: a quote is never closed"),
        ("minutes,players\n40,Tom and the kids", {}, "whole number from 2 to 6"),
        ("minutes,players\n40,2 adults + 2 girls", {}, "whole number from 2 to 6"),
        ("h,min,players\n1,5,2\n0,40,2\n,20,2", {}, 'line 4: "h" is missing'),
        ("h,min,players\none,5,2", {}, "may be a part of each length"),
        ("minutes,p1,p2\n40,Tom,", {}, "it names 1"),
        ("minutes,players,incomplete\n40,2,partly", {}, "must be yes or no"),
        ("minutes,players\n40,2", {"column": ["minutes=Took"]}, 'no heading "Took", only "min'),
        ("minutes,players\n40,2", {"column": ["Took=minutes"]}, "must be one of minutes"),
        ("minutes,players\n40,2", {"column": ["minutes"]}, "takes OURS=THEIRS"),
        ("minutes,players\n40,2", {"where": ["box=1"]}, 'no heading "box"'),
        ("minutes,players\n40,2", {"where": ["players=3"]}, 'no row has "3" in "players"'),
    ],
)
def test_what_cannot_be_read_is_refused(read, text, options, words):
    with pytest.raises(InputError, match=words):
        read(text, **options)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("minutes,players\n45,4\n55,4\n62,4\n38,4\n50,4", 6),
        ("minutes,players\n45,2\n55,4\n61,3\n53.67,3", 5),
        ("date,minutes,players,score\n3/1,45,2,7\n4/1,55,3,9\n5/1,62,2,2\n,54,4,6", 5),
        ("minutes,players\n45,4\n55,4\n71,4\n\n55,4", 6),  # the median
        ("minutes,players\n45,4\n55,4\n62,4\n54,4\n45,4\n62,4", 5),  # then the least and most
        ("game no,minutes,players\n1,45,4\n2,55,4\n,50,4\nMax,55,4", 4),
    ],
)
def test_a_summary_with_no_label_is_never_taken_for_a_game(read, text, line):
    with pytest.raises(InputError, match=f"line {line} .* an average .* delete it.* to the top"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "minutes,players\n50,4\n45,4\n55,4\n62,4\n38,4",  # moved to the top
        "date,minutes,players\n3/1,45,4\n4/1,55,4\n\n5/1,50,4",
        "minutes,players\n45,2\n55,2\n50,4",
        "minutes,players\n45,4\n55,4\n45,4",
        "minutes,players\n45,4\n45,4\n45,4",
        "minutes,players\n45,Ann & Bo\n55,Ann & Cy\n50,Bo & Cy",
    ],
)
def test_a_last_game_that_is_no_summary_is_read(read, text):
    assert len(read(text).games) == len([line for line in text.splitlines()[1:] if line])


DATED = "Date,Minutes,Players\n1/3,45,4\n2/3,55,4\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('Game,Minutes,Players\nGrand Line,45,2\nCatan,95,"Max, Ann"', "several games"),
        ("Game,Minutes,Players\nGrand Line,45,4\nGrand Line,41,4\nMad Max,10,3", "several games"),
        ("Hour,Players,Duration\n2,4,45\n3,3,50", "may be a part of each length"),
        ("Players,Length,Time (min)\n4,28,65", "could be the minutes"),
        (DATED + "March average,50,4\n3/4,30,2", 'line 4 has "March average"'),
        (DATED + "3/3,62,4\n\nLowest,45,4", 'line 6 has "Lowest"'),
        ('Minutes,Players,Notes\n45,4,\n15,3,"abandoned, bedtime"', "line 3: .* cut short"),
        ("Minutes,Players,Status\n45,4,done\n15,3,stopped early", "line 3: .* cut short"),
        ('Minutes,Players\n45,"Ann, Bob and two others"', "whole number"),
        ('Minutes,Players\n45,"Ann, Bob; Zoe"', "whole number"),
    ],
)
def test_what_could_mean_two_things_stops_the_command(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


@pytest.mark.parametrize(
    ("text", "games"),
    [
        (
            "Date,Minutes,Players,Who won\n1/3,45,4,Ann\n2/3,60,3,Bob\n4/3,60,4,Max",
            [(45, 4), (60, 3), (60, 4)],
        ),
        ("Minutes,Players,Did we finish?,Notes\n45,4,yes,stopped for tea\n12,4,no,", [(45, 4)]),
        ("Minutes,Player 1,Player 2,Player 3\n45,Ann,Bob,x\n30,Ann,Nan,Zoe", [(45, 2), (30, 3)]),
    ],
)
def test_names_and_remarks_are_not_taken_for_something_else(read, text, games):
    assert [(game.minutes, game.players) for game in read(text).games] == games
