import pytest

from reports.wording.words import quoted_for_cmd


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"vm-sim-out\run-1", r"vm-sim-out\run-1"),
        ("--out", "--out"),
        ("R&D", '"R&D"'),
        *((f"a{mark}b", f'"a{mark}b"') for mark in " |<>^(),;'"),
        ("", '""'),
        ("my runs\\", '"my runs\\\\"'),  # Or the backslash would escape the quote.
        ("%TEMP%", '""^%"TEMP"^%""'),  # Variables are expanded even inside quotes.
        ('name="a&b"', '"name=""a&b"""'),
    ],
)
def test_a_word_reaches_vm_sim_whole_from_the_windows_shell(word, quoted):
    assert quoted_for_cmd(word) == quoted
