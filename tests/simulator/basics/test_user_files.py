import codecs
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.basics.errors import InputError
from simulator.basics.user_files import read_text, read_toml

TEXT = '# Réglé à l’œil\nname = "rusé"\n'


def saved(folder, content):
    path = folder / "ma boîte.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_any_editors_file_gives_the_same_text(tmp_path, mark, encoding, line_end):
    path = saved(tmp_path, mark + TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path, "rules file") == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252", "mac_roman"])
@pytest.mark.parametrize("name", ["Épée dorée", "Déjà vu", "Trésor à 5 €", "À l’abordage"])
def test_a_short_name_keeps_its_accents(request, tmp_path, name, encoding):
    if (name, encoding) == ("Déjà vu", "mac_roman"):
        why = "charset_normalizer takes these two accents for Windows-1252's"
        request.applymarker(pytest.mark.xfail(reason=why))
    text = f'[cards.sword]\nname = "{name}"\n'
    assert read_text(saved(tmp_path, text.encode(encoding)), "rules file") == text


@pytest.mark.parametrize("content", [b"PK\x03\x04\0\0word/", b"{\\rtf1 a = 1}", b"\xff\xfea"])
def test_other_formats_are_refused(tmp_path, content):
    with pytest.raises(InputError, match="not plain text"):
        read_text(saved(tmp_path, content), "rules file")


def test_the_size_limit_is_one_megabyte(tmp_path):
    path = saved(tmp_path, "#" * 2**20)
    assert read_toml(path, "rules file").entries == {}
    os.truncate(path, 2**20 + 1)
    with pytest.raises(InputError, match="1 MB"):
        read_text(path, "rules file")


def test_a_text_may_fill_the_file(tmp_path):
    entries = read_toml(saved(tmp_path, f'net = "{"w" * 10**6}"'), "bot file").entries
    assert len(entries["net"].value) == 10**6


def test_paths_that_are_no_file(tmp_path):
    (tmp_path / "box.toml.txt").touch()
    for path, cause in [
        (tmp_path / "none.toml", "bot file .*none.toml does not exist"),
        (tmp_path / "box.toml", r"Did you mean .*box\.toml\.txt"),
        (tmp_path, "is a folder"),
        (Path("a\0b"), "Cannot read"),
        (Path("a" * 5000), "Cannot read"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_text(path, "bot file")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_a_writer(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="a pipe"):
        read_text(tmp_path / "pipe", "rules file")


def test_entries_are_flat_and_know_their_lines(tmp_path):
    text = (
        '# “a comment”\nName = "l’as # [1"\nfaces = [\n  1, # one\n  2,\n]\n\n'
        "[Parameters]\nShip-Pull\u00a0= 0.5\nbold = TRUE\nmore = {a = 1}\n[known]"
    )
    file = read_toml(saved(tmp_path, text), "bot file", sections=["known"])
    assert {key: (entry.value, entry.line) for key, entry in file.entries.items()} == {
        "name": ("l’as # [1", 2),
        "faces": ([1, 2], 3),
        "parameters.ship_pull": (0.5, 9),
        "parameters.bold": (True, 10),
        "parameters.more.a": (1, 11),
    }
    assert str(file.error("faces", "no")) == f"{file.path}, line 3: no"
    assert str(file.error("absent", "no")) == f"{file.path}: no"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("b = “x”", "curly quotes"),
        ('b = "x”', "curly quotes"),
        ('b = "x', "never closed"),
        ("b = [1, 2\nc = 3", "never closed"),
        ("a.x_y = 2", "twice, here and on line 1"),
        ("A.X-Y = 1", "twice"),
        ("a = {x_y = 1}", "twice"),
        ("b = {c = 1, c = 2}", "twice"),
        ("b = {c = 1, C = 2}", "twice"),
        ("b = 0,7", "decimal comma. Write b = 0.7"),
        ("b = 1,000", "Write 1000"),
        ("b = 70%", "percentage"),
        ("b = .5", "Write b = 0.5"),
        ("b = 1, 2, 3", r"\[1, 2, 3\]"),
        ("b = collect", 'Write b = "collect"'),
        ("b = [one, two]", "needs quotes"),
        ('b = "C:\\Users"', "backslash"),
        ("b =", "no value"),
        ("b: 3", "key = value"),
        ("[b] c = 1", "no heading"),
        ("[[b]]", "single brackets"),
        ("[b]", "empty"),
        ("b = {}", "empty"),
        pytest.param("b = " + "[" * 5000, "nested too deeply", id="deep list"),
        pytest.param("b." * 5000 + "b = 1", "nested too deeply", id="deep key"),
        pytest.param('"b".' * 2000 + "b = 1", "nested too deeply", id="deep quoted key"),
        pytest.param("b = " + "9" * 5000, "too large", id="huge number"),
        pytest.param("b = " + "9" * 500_000, "too long", id="huge line"),
        pytest.param("b = " + '"c" ' * 3000 + "d", "key = value", id="many texts"),
        pytest.param('b = "' + "{" * 500_000 + '" c', "key = value", id="huge text"),
    ],
)
@pytest.mark.versions
def test_a_fault_names_the_file_the_line_and_the_cause(tmp_path, fault, cause):
    path = saved(tmp_path, f"a.x_y = 1\n\n{fault}\n")
    with pytest.raises(InputError, match=f"ma boîte.toml, line 3: .*{cause}"):
        read_toml(path, "rules file")


def test_a_key_given_dotted_and_in_its_table_is_given_twice(tmp_path):
    with pytest.raises(InputError, match=r"line 3: a\.b is given twice, here and on line 1"):
        read_toml(saved(tmp_path, "a.b = 1\n[a]\nb = 1"), "rules file")


PIECES = [*"ab=.,[]{}\"'#\\ \n\r\t10-“é\x7f", '"""', "'''", "a = 1\n", "[a]\n", "true", "1e999"]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.binary(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_file_gives_entries_or_one_printable_message(tmp_path_factory, content):
    path = saved(tmp_path_factory.getbasetemp(), content)
    try:
        entries = read_toml(path, "rules file").entries
    except InputError as error:
        assert str(error).isprintable() and path.name in str(error)
    else:
        assert all(entry.line >= 1 for entry in entries.values())


@pytest.mark.parametrize(
    "note", ["Trésor à 5 €", "⚓", "≥ 3", "½ prix", "海賊", "# coding: cp1252 é"]
)
def test_a_short_utf8_file_is_never_taken_for_an_older_encoding(tmp_path, note):
    text = f"players;minutes;notes\n4;45;{note}\n3;30;\n"
    assert read_text(saved(tmp_path, text), "log") == text
