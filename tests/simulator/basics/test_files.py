import os
import sys

import pytest

from simulator.basics.files import atomic_write


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_two_writers_at_once_never_mix(tmp_path):
    path = tmp_path / "a"
    with atomic_write(path) as slow:
        slow.write(b"slow")
        with atomic_write(path) as quick:
            quick.write(b"the quick one")
        assert path.read_bytes() == b"the quick one"
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"slow")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_others_may_read_it_as_they_may_any_new_file(tmp_path):
    before = os.umask(0o022)
    try:
        with atomic_write(tmp_path / "a"):
            pass
    finally:
        os.umask(before)
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o644
