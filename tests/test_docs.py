"""Runs the examples in the README and the manual, page by page, with few games."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from vm_sim.cli import vm_sim as command_line

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
FENCE = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
PLAYS_NOTHING = re.compile(r"kit|rules|replay|play\b|report|bots(?! check| train| learn)")


def shrunk(words):
    """The same command with few games, if it plays any."""
    if PLAYS_NOTHING.match(" ".join(words)):
        return words
    small = {"--games": "16" if "--resume" in words else "8"}
    small |= {"--generations": "1"} if "train" in words else {}
    small |= {"--effort": "0.02"} if "--effort" in words else {}
    pairs = zip(["", *words], words, strict=False)
    kept = [word for before, word in pairs if not small.keys() & {before, word}]
    return [*kept, *(word for pair in small.items() for word in pair), "--no-charts"]


def shorten_tune(monkeypatch):
    """Whatever --games says, it would try hundreds of candidates, and audit up to eight."""
    limits = {"MOST_PICKS": 1, "MOST_DROPPED": 1, "EXPLORING": 16, "CLIMBING": 16}
    for name, value in limits.items():
        monkeypatch.setattr(f"vm_sim.commands.tune.search.{name}", value)


def commands_in(text, left_out=("tcp://", " studio")):
    """The vm-sim commands, but for those that need a scheduler, or serve until stopped."""
    for line in text.replace("\\\n", "").splitlines():
        if line.startswith("vm-sim") and not any(word in line for word in left_out):
            yield shlex.split(line.partition(" | ")[0], comments=True)[1:]


def has_examples(page):
    return any(
        language == "python" or any(commands_in(text))
        for language, text in FENCE.findall(page.read_text("utf-8"))
    )


@pytest.mark.filterwarnings("error:The bot .* cannot be compiled")
@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.stem)
def test_every_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shorten_tune(monkeypatch)
    shutil.copytree(PROJECT / "seeds", "seeds")
    # The files that pages take the reader to have.
    shutil.copy("seeds/my-box.toml", "my-box.toml")
    shutil.copy("seeds/three-players.toml", "best.toml")
    for place, (language, text) in enumerate(FENCE.findall(page.read_text("utf-8"))):
        if file := re.match(r"# ([\w-]+\.(py|toml))\n", text):
            Path(file[1]).write_text(text, "utf-8")
        elif language == "python":
            # From a file, as compiling a bot may need its text.
            script = Path(f"example_{place}.py")
            script.write_text(re.sub(r"games=[\d_]+", "games=40", text), "utf-8")
            runpy.run_path(str(script), run_name="__main__")
        elif language == "sh":
            for words in commands_in(text):
                status = command_line.main(shrunk(words), standalone_mode=False)
                assert not status or "--strict" in words, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_ci_calls_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*", PAGES[0].read_text("utf-8"), re.MULTILINE)
    assert command in (PROJECT / ".ci" / "run").read_text("utf-8").splitlines()
