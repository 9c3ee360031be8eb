"""One edition's studio: its file, its versions, the work that is due, and all that a page does."""

import secrets
import shutil
from pathlib import Path

from simulator.basics.errors import InputError
from simulator.rules.building import rules_from_json, rules_to_json
from simulator.rules.ideas import changes_of_ideas
from simulator.rules.keys import TITLES, differences
from simulator.rules.model import Rules
from simulator.rules.pieces import NOBODY
from strategies.builtin import COMPETENT, EXPERT
from vm_sim.pipeline.opinions import EXPERT_DEALS
from vm_sim.pipeline.request import DRAWN_SEEDS
from vm_sim.web.describing import changes_between, described, language
from vm_sim.web.edition_file import EditionFile
from vm_sim.web.saved import Desk, Game, Language, Name, Player, Players, Report, Version, lineup
from vm_sim.web.workers import Json, Worker

GAME_COUNTS = [1_000, 8_000, 40_000]  # Figures are shown after each.
MOVE_SECONDS = 0.5  # A request waits this long for a move, and after that the page asks again.
NEW_FILE = """\
# An edition of One Piece: En route pour Grand Line. What it leaves out is as printed.
edition = "My edition"
"""


def _are_alike(one: Rules, other: Rules) -> bool:
    """Both sides are always measured at one table, so the player count is no difference."""
    return not differences(one, other).keys() - {*TITLES, "players"}


class Workspace:
    """Not for two threads at once."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.folder, self.file = folder, EditionFile(path, folder / "draft.toml")
        (folder / "versions").mkdir(exist_ok=True)
        self._desk_file = folder / "studio.json"
        self.desk = Desk.load(self._desk_file) if self._desk_file.exists() else Desk()
        self.latest = self.version(max(self.numbers()))
        self.compared: int | None = None  # a version that is measured in the file's place
        # Each has a process of its own, so that none waits behind another.
        self.workers = {name: Worker() for name in ("figures", "expert", "game", "report")}

    def close(self) -> None:
        for worker in self.workers.values():
            worker.stop()

    language = staticmethod(language)

    def state(self, known: str = "") -> Json:
        """The file is left out if the page has its revision."""
        state, file, desk = self.measure(), self.file, self.desk
        state |= {"revision": file.revision, "latest": self.latest.number}
        if known != file.revision:
            mistake = file.mistake and {"message": str(file.mistake), "line": file.mistake.line}
            state["file"] = {"name": file.path.name, "text": file.text, "mistake": mistake}
            state["rules"] = described(file.rules)
        made = [self.report_file(number).exists() for number in range(len(desk.reports))]
        state["desk"] = desk.model_dump(exclude={"game": {"rules", "choices"}})
        state["is_game_current"] = not desk.game or desk.game.rules == rules_to_json(file.rules)
        return state | {"report": self.workers["report"].job, "reports_made": made}

    def write(self, text: str, revision: str, keep: bool = False) -> None:
        """With `keep`, what it replaces becomes a version first."""
        self.measure()
        if keep:
            self.remember(exactly=True)
        self.file.write(text, revision)
        self.compared = None

    def change(self, changes: Json, revision: str) -> None:
        self.write(self.file.with_changes(changes)[0], revision)

    def add_idea(self, name: str, revision: str) -> None:
        self.change(changes_of_ideas([name], self.file.rules), revision)

    def preview(self, changes: Json) -> Json:
        return described(self.file.with_changes(changes)[1])

    def seat(self, table: Players, seed: int) -> None:
        self.change_desk(table=table, seed=seed)

    def versions(self) -> Json:
        kept, left_out = map(self.version, self.numbers()), {"text", "rules"}
        return {"versions": [each.model_dump(mode="json", exclude=left_out) for each in kept]}

    def name(self, number: int, name: Name) -> None:
        self.change_version(self.version(number), name=name)

    def pin(self, number: int) -> None:
        self.change_desk(pinned=number)

    def compare(self, number: int | None) -> None:
        self.compared = None if number is None else self.sound_version(number).number

    def restore(self, number: int, revision: str) -> None:
        self.write(self.version(number).text, revision, keep=True)

    def change_desk(self, **changes: object) -> None:
        desk = Desk.model_validate(dict(self.desk) | changes)
        self.sound_version(desk.pinned)
        desk.save(self._desk_file)
        self.desk = desk

    def numbers(self) -> list[int]:
        stems = (file.stem for file in self.folder.glob("versions/*.json"))
        return sorted({0, *map(int, filter(str.isdecimal, stems))})

    def version(self, number: int) -> Version:
        if (file := self.folder / f"versions/{number}.json").exists():
            return Version.load(file)
        if number:
            raise InputError(f"There is no version {number}.")
        rules = rules_to_json(Rules())
        return Version(number=0, text=NEW_FILE, rules=rules, name="Printed game")

    def sound_version(self, number: int) -> Version:
        if (version := self.version(number)).is_broken:
            raise InputError(f"Version {number} has a mistake. Restore it, and mend it under Text.")
        return version

    def change_version(self, version: Version, **changes: object) -> None:
        version = Version.model_validate(dict(version) | changes)
        version.save(self.folder / f"versions/{version.number}.json")
        if version.number >= self.latest.number:
            self.latest = version

    def remember(self, exactly: bool = False) -> Version:
        """The file's version: a new one if its rules are new or, with `exactly`, its text is."""
        file, latest, is_broken = self.file, self.latest, bool(self.file.mistake)
        rules = latest.rules if is_broken else rules_to_json(file.rules)
        is_new = (rules, is_broken) != (latest.rules, latest.is_broken)
        if is_new or (exactly and file.text != latest.text):
            changes = changes_between(rules_from_json(latest.rules), file.rules)
            changes = [f"It has a mistake: {file.mistake}"] if is_broken else changes
            new = Version(number=latest.number + 1, text=file.text, rules=rules)
            self.change_version(new, is_broken=is_broken, changes=changes)
        return self.latest

    def table(self, players: int) -> Json:
        seated = [*self.desk.table, *(Player() for _ in range(players))][:players]
        return {"seed": self.desk.seed, **lineup(seated)}

    def measure(self) -> Json:
        """Start what is due, cancel what is outdated, and give the figures of the moment."""
        self.file.refresh()
        figures, expert = self.workers["figures"], self.workers["expert"]
        compared = None if self.compared is None else self.version(self.compared)
        if self.file.mistake and not compared:
            return {"figures": figures.ensure(None), "expert": expert.ensure(None)}
        pinned = self.version(self.desk.pinned)
        after = compared.rules if compared else rules_to_json(self.file.rules)
        sides, table = {"before": pinned.rules, "after": after}, self.table(after["players"])
        job = figures.ensure("measure", **sides, table=table, counts=GAME_COUNTS, skill=True)
        measured = compared or (self.remember() if "result" in job else None)
        if measured and "result" in job:
            rows = {row["name"]: row["after"] for row in job["result"]["rows"]}
            kept = {"rows": rows, "table": table, "games": job["result"]["games"]}
            if kept != measured.figures:
                self.change_version(measured, figures=kept)
        experts = {"table": table | {"bots": EXPERT}, "counts": [EXPERT_DEALS], "skill": False}
        is_due = job["state"] == "done"
        opinion = expert.ensure("measure", **sides, **experts) if is_due else expert.ensure(None)
        heading, both = {"number", "name"}, (rules_from_json(pinned.rules), rules_from_json(after))
        return {
            "figures": job,
            "expert": opinion,
            "table": table,
            "pinned": pinned.model_dump(include=heading),
            "measured": measured and measured.model_dump(include=heading),
            "is_file": not compared,
            "is_same": _are_alike(*both),
            "changes": changes_between(*both),
        }

    def new_game(self, seats: Players, seed: int | None = None) -> None:
        if not any(seat.is_person for seat in seats):
            raise InputError("Give at least one seat to a person.")
        if self.workers["game"].job["state"] == "running":
            self.workers["game"].stop()
        seed = secrets.randbelow(DRAWN_SEEDS) if seed is None else seed
        rules = rules_to_json(self.file.sound_rules())
        self.change_desk(game=Game(rules=rules, seed=seed, seats=seats))

    def play(
        self,
        choices: list[int] | None = None,
        looking: int = NOBODY,
        lang: Language = "en",
        hint: bool = False,
    ) -> Json:
        """`choices` are all that people have made, so one fewer is an undo."""
        if choices is not None and self.desk.game:
            self.change_desk(game=self.desk.game.model_copy(update={"choices": choices}))
        return self._of_game("play", looking=looking, lang=lang, hint=hint)

    def replay(self, expert: bool) -> Json:
        return self._of_game("replay", expert=expert) | {"result": None}

    def _of_game(self, task: str, **given: object) -> Json:
        if self.desk.game is None:
            raise InputError("There is no game yet. Start one.")
        self.workers["game"].ensure(task, game=self.desk.game.model_dump(), **given)
        return self.workers["game"].wait(MOVE_SECONDS)

    def report_file(self, number: int) -> Path:
        is_kit = self.desk.reports[number].kind == "kit"
        return self.folder / f"reports/{number}" / ("kit.pdf" if is_kit else "report.html")

    def start_report(self, report: Report) -> None:
        rules, number = rules_to_json(self.file.sound_rules()), len(self.desk.reports)
        if report.kind == "editions" and _are_alike(Rules(), self.file.rules):
            raise InputError("Your edition is still the printed game. Change a rule for a brief.")
        report.version, report.table = self.remember().number, self.table(rules["players"])
        self.change_desk(reports=[*self.desk.reports, report])
        file = self.report_file(number)
        shutil.rmtree(file.parent, ignore_errors=True)
        file.parent.mkdir(parents=True)
        # Where no bots are named, a command gives its second opinions.
        table = report.table | ({"bots": None} if report.table["bots"] == [COMPETENT] else {})
        run = {**table, "out": str(file.parent)}
        options = {
            "audit": {"rules": rules, **run},
            "sweep": {"rules": rules, "vary": report.vary, **run},
            "editions": {"files": [rules], "lang": report.lang, **run},
            "kit": {"rules": rules, "lang": report.lang, "paper": report.paper, "out": str(file)},
        }
        self.workers["report"].ensure("command", name=report.kind, options=options[report.kind])

    def cancel_report(self) -> None:
        self.workers["report"].stop()
