"""The studio's routes, and who may use them: only the browser that was given the address."""

import mimetypes
import secrets
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from flask import Flask, Response, abort, redirect, request, send_file, send_from_directory
from pydantic import ValidationError, validate_call
from waitress.server import create_server

import reports.output
from simulator.basics.errors import InputError
from simulator.basics.user_files import MAX_FILE_BYTES, read_text, shown_path
from simulator.rules.building import rules_to_json
from simulator.rules.ideas import changes_of_ideas
from simulator.rules.pieces import NOBODY
from vm_sim.pipeline.new_files import free_path, write_new
from vm_sim.pipeline.terminal import emit, say
from vm_sim.web.describing import described, language
from vm_sim.web.edition_file import Conflict
from vm_sim.web.saved import Language, Name, Players, Report
from vm_sim.web.workers import Json
from vm_sim.web.workspace import NEW_FILE, Workspace

LOOPBACK = "127.0.0.1"
BOARD_FILES = Path(reports.output.__file__).with_name("templates") / "replay"
CLOSED = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
OWN_POLICY = f"{CLOSED}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'"
# A report or a replay is one file. It can load nothing, and so cannot call the routes.
PAGE_POLICY = f"{CLOSED}; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
NO_TOKEN = "Open the whole address that vm-sim studio printed, with its token."
MOVE_SECONDS = 0.5  # A request waits this long for a move, and after that the page asks again.


class Routes:
    """Each method is POST /api/NAME, and its arguments are the request's JSON."""

    def __init__(self, space: Workspace) -> None:
        self._space, self._file = space, space.file

    def language(self) -> Json:
        return language()

    def state(self, known: str = "") -> Json:
        """The file is left out if the page has its revision."""
        space, file, desk = self._space, self._file, self._space.desk
        state = space.measure() | {"revision": file.revision, "latest": space.latest.number}
        if known != file.revision:
            mistake = file.mistake and {"message": str(file.mistake), "line": file.mistake.line}
            state["file"] = {"name": file.path.name, "text": file.text, "mistake": mistake}
            state["rules"] = described(file.rules)
        made = [space.report_file(number).exists() for number in range(len(desk.reports))]
        state["desk"] = desk.model_dump(exclude={"game": {"rules", "choices"}})
        state["is_game_current"] = not desk.game or desk.game.rules == rules_to_json(file.rules)
        return state | {"report": space.workers["report"].job, "reports_made": made}

    def write(self, text: str, revision: str, keep: bool = False) -> Json:
        """With `keep`, what it replaces becomes a version first."""
        self._space.measure()
        if keep:
            self._space.remember(exactly=True)
        self._file.write(text, revision)
        self._space.compared = None
        return self.state()

    def change(self, changes: Json, revision: str) -> Json:
        self._file.refresh()
        return self.write(self._file.with_changes(changes)[0], revision)

    def add_idea(self, name: str, revision: str) -> Json:
        return self.change(changes_of_ideas([name], self._file.rules), revision)

    def preview(self, changes: Json) -> Json:
        return described(self._file.with_changes(changes)[1])

    def seat(self, table: Players, seed: int) -> Json:
        self._space.change_desk(table=table, seed=seed)
        return self.state()

    def versions(self) -> Json:
        kept, left_out = map(self._space.version, self._space.numbers()), {"text", "rules"}
        return {"versions": [each.model_dump(mode="json", exclude=left_out) for each in kept]}

    def name(self, number: int, name: Name) -> Json:
        self._space.change_version(self._space.version(number), name=name)
        return self.state()

    def pin(self, number: int) -> Json:
        self._space.change_desk(pinned=number)
        return self.state()

    def compare(self, number: int | None) -> Json:
        self._space.compared = None if number is None else self._space.sound_version(number).number
        return self.state()

    def restore(self, number: int, revision: str) -> Json:
        return self.write(self._space.version(number).text, revision, keep=True)

    def start_report(self, report: Report) -> Json:
        self._space.start_report(report)
        return self.state()

    def cancel_report(self) -> Json:
        self._space.workers["report"].stop()
        return self.state()

    def new_game(self, seats: Players, seed: int | None = None) -> Json:
        self._space.new_game(seats, seed)
        return self.state()

    def play(
        self,
        choices: list[int] | None = None,
        looking: int = NOBODY,
        lang: Language = "en",
        hint: bool = False,
    ) -> Json:
        """`choices` are all that people have made, so one fewer is an undo."""
        if choices is not None and (game := self._space.desk.game):
            self._space.change_desk(game=game.model_copy(update={"choices": choices}))
        return self._of_game("play", looking=looking, lang=lang, hint=hint)

    def replay(self, expert: bool) -> Json:
        return self._of_game("replay", expert=expert) | {"result": None}

    def _of_game(self, task: str, **given: object) -> Json:
        game, worker = self._space.desk.game or abort(404), self._space.workers["game"]
        worker.ensure(task, game=game.for_worker(), **given)
        return worker.wait(MOVE_SECONDS)


def create_app(space: Workspace, token: str) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise.
    app, routes, lock = Flask(__name__), Routes(space), threading.Lock()
    app.config["MAX_CONTENT_LENGTH"] = MAX_FILE_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    calls = {name: validate_call(getattr(routes, name)) for name in dir(routes) if name[0] != "_"}

    @app.before_request
    def admit() -> Any:
        port = request.environ["SERVER_PORT"]
        if request.headers.get("Host") not in (f"{LOOPBACK}:{port}", f"localhost:{port}"):
            abort(403, "The studio answers only at its own address.")
        if request.method not in ("GET", "HEAD") and request.origin != f"http://{request.host}":
            abort(403, "The studio takes changes only from its own page.")
        cookie = f"vm-sim-{port}"  # Cookies know no ports, and two studios may be open.
        given = request.args.get("token", request.cookies.get(cookie, ""))
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, NO_TOKEN)
        if "token" not in request.args:
            return None
        response = redirect("/")
        if request.headers.get("Sec-Fetch-Site") == "cross-site":
            # A Strict cookie follows no redirect that began elsewhere, as in `_opening_page`.
            response = Response(headers={"Refresh": "0; url=/"})
        response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        return response

    @app.after_request
    def protect(response: Response) -> Response:
        is_page = request.endpoint in ("report", "replay")
        response.headers["Content-Security-Policy"] = PAGE_POLICY if is_page else OWN_POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/board/<name>")
    def board(name: str) -> Response:
        return send_from_directory(BOARD_FILES, name)

    @app.get("/reports/<int:number>")
    def report(number: int) -> Response:
        is_made = number < len(space.desk.reports) and space.report_file(number).exists()
        return send_file(space.report_file(number)) if is_made else abort(404)

    @app.get("/replay")
    def replay() -> Any:
        return space.workers["game"].job.get("result", {}).get("page") or abort(404)

    @app.post("/api/<name>")
    def call(name: str) -> Any:
        """A refusal is an answer like any other, with an `error` of some kind."""
        given = request.get_json()
        if name not in calls or not isinstance(given, dict):
            abort(404)
        try:
            with lock:
                return calls[name](**given)
        except ValidationError as error:
            fault = error.errors()[0]
            kind, message = "input", f"{fault['loc'][-1]}: {fault['msg']}."
        except InputError as error:
            kind, message = "conflict" if isinstance(error, Conflict) else "input", str(error)
        except OSError as error:
            kind, message = "disk", f"Cannot save: {error.strerror}. Your edit is not on disk."
        return {"refused": {"kind": kind, "message": message}}

    return app


@contextmanager
def _opening_page(path: Path, address: str) -> Iterator[str]:
    """Leads to the address. Other users can read a browser's command line, but not this file."""
    path.unlink(missing_ok=True)
    path.touch(0o600, exist_ok=False)
    try:
        path.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
        yield path.as_uri()
    finally:
        path.unlink(missing_ok=True)


def serve(path: Path, port: int, opens_browser: bool) -> None:
    if not path.exists():
        write_new(free_path(path, [".toml"]), NEW_FILE)
    read_text(path, "rules file")
    path, token = path.resolve(), secrets.token_urlsafe(24)
    folder = path.with_suffix(".studio")
    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            stack.enter_context(FileLock(folder / "lock", timeout=0))
            space = stack.enter_context(closing(Workspace(path, folder)))
        except Timeout:
            raise InputError(f"{shown_path(path)} is open in another studio. Use that.") from None
        except OSError as error:
            raise InputError(f"Cannot use {shown_path(folder)}: {error.strerror}.") from None
        try:
            app, limit = create_app(space, token), MAX_FILE_BYTES
            server: Any = create_server(
                app, host=LOOPBACK, port=port, threads=8, max_request_body_size=limit
            )
        except OSError as error:
            raise InputError(f"Cannot use port {port}: {error.strerror}. Try --port 0.") from None
        stack.callback(server.close)
        space.measure()
        emit(address := f"http://{LOOPBACK}:{server.effective_port}/?token={token}")
        say(f"The studio is open at that address, on {shown_path(path)}. Ctrl-C stops it.")
        if opens_browser:  # Some browsers do not return until they are closed.
            page = stack.enter_context(_opening_page(folder / "open.html", address))
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
        server.run()
    raise KeyboardInterrupt  # Waitress returns on nothing else, and swallows it.
