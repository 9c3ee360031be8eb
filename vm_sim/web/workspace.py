"""One edition's studio: its file, its versions, and the work that is due for them."""

import secrets
import shutil
from pathlib import Path

from simulator.basics.errors import InputError
from simulator.rules.building import rules_from_json, rules_to_json
from simulator.rules.keys import TITLES, differences
from simulator.rules.model import Rules
from strategies.builtin import COMPETENT, EXPERT
from vm_sim.pipeline.opinions import EXPERT_DEALS
from vm_sim.pipeline.request import DRAWN_SEEDS
from vm_sim.web.describing import changes_between
from vm_sim.web.edition_file import EditionFile
from vm_sim.web.saved import Desk, Game, Player, Report, Version, lineup
from vm_sim.web.workers import Json, Worker

LOOKS = [1_000, 8_000, 40_000]  # the games after which figures are shown
NEW_FILE = """\
# An edition of One Piece: En route pour Grand Line. What it leaves out is as printed.
edition = "My edition"
"""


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
            new = Version(
                number=latest.number + 1, text=file.text, rules=rules, is_broken=is_broken
            )
            self.change_version(new, changes=changes)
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
        job = figures.ensure("measure", **sides, table=table, looks=LOOKS, with_skill=True)
        measured = compared or (self.remember() if "result" in job else None)
        if measured and "result" in job:
            rows = {row["name"]: row["after"] for row in job["result"]["rows"]}
            kept = {"rows": rows, "table": table, "games": job["result"]["games"]}
            if kept != measured.figures:
                self.change_version(measured, figures=kept)
        experts = {"table": table | {"bots": EXPERT}, "looks": [EXPERT_DEALS], "with_skill": False}
        if job["state"] == "done":
            opinion = expert.ensure("measure", **sides, **experts)
        else:
            opinion = expert.ensure(None)
        heading, both = {"number", "name"}, (rules_from_json(pinned.rules), rules_from_json(after))
        return {
            "figures": job,
            "expert": opinion,
            "table": table,
            "pinned": pinned.model_dump(include=heading),
            "measured": measured and measured.model_dump(include=heading),
            "is_file": not compared,
            "is_same": not differences(*both).keys() - {*TITLES, "players"},
            "changes": changes_between(*both),
        }

    def sound_rules(self) -> Json:
        self.file.refresh()
        if self.file.mistake:
            raise InputError("The file has a mistake. Mend it first, under Text.")
        return rules_to_json(self.file.rules)

    def new_game(self, seats: list[Player], seed: int | None) -> None:
        if not any(seat.is_person for seat in seats):
            raise InputError("Give at least one seat to a person.")
        if self.workers["game"].job["state"] == "running":
            self.workers["game"].stop()
        seed = secrets.randbelow(DRAWN_SEEDS) if seed is None else seed
        self.change_desk(game=Game(rules=self.sound_rules(), seed=seed, seats=seats))

    def report_file(self, number: int) -> Path:
        is_kit = self.desk.reports[number].kind == "kit"
        return self.folder / f"reports/{number}" / ("kit.pdf" if is_kit else "report.html")

    def start_report(self, report: Report) -> None:
        rules, number = self.sound_rules(), len(self.desk.reports)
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
