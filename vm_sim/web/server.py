"""The studio's routes, and who may use them: only the browser that was given the address."""

import mimetypes
import secrets
import threading
import webbrowser
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from flask import Flask, Response, abort, redirect, request, send_file, send_from_directory
from pydantic import ValidationError, validate_call
from waitress.server import create_server

import reports.output
from simulator.basics.errors import InputError
from simulator.basics.user_files import MAX_FILE_BYTES, read_text, shown_path
from vm_sim.pipeline.new_files import free_path, write_new
from vm_sim.pipeline.terminal import emit, say
from vm_sim.web.edition_file import Conflict
from vm_sim.web.workspace import NEW_FILE, Workspace

LOOPBACK = "127.0.0.1"
BOARD_FILES = Path(reports.output.__file__).with_name("templates") / "replay"
CLOSED = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
OWN_POLICY = f"{CLOSED}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'"
# A report or a replay is one file. It can load nothing, and so cannot call the routes.
PAGE_POLICY = f"{CLOSED}; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
# The methods of `Workspace` that POST /api/NAME calls, with the request's JSON as their arguments.
ROUTES = (
    *("language", "state", "write", "change", "add_idea", "preview", "seat"),
    *("versions", "name", "pin", "compare", "restore"),
    *("start_report", "cancel_report", "new_game", "play", "replay"),
)
LEAD_ON = '<!doctype html><meta http-equiv="refresh" content="0; url={}">'
NO_TOKEN = "Open the whole address that vm-sim studio printed, with its token."


def create_app(space: Workspace, token: str) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise.
    app, lock = Flask(__name__), threading.Lock()
    app.config["MAX_CONTENT_LENGTH"] = MAX_FILE_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    calls = {name: validate_call(getattr(space, name)) for name in ROUTES}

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
            # A Strict cookie follows no redirect that began elsewhere, as from `LEAD_ON`.
            response = Response(headers={"Refresh": "0; url=/"})
        response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        return response

    @app.after_request
    def protect(response: Response) -> Response:
        is_page = request.endpoint in ("report", "replay")
        response.headers["Content-Security-Policy"] = PAGE_POLICY if is_page else OWN_POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        response.headers.remove("Content-Disposition")  # or every download would be report.html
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
        """A method that returns nothing answers with the state. A refusal is an answer too."""
        given = request.get_json()
        if name not in calls or not isinstance(given, dict):
            abort(404)
        try:
            with lock:
                return calls[name](**given) or space.state()
        except ValidationError as error:
            fault = error.errors()[0]
            kind, message = "input", f"{fault['loc'][-1]}: {fault['msg']}."
        except InputError as error:
            kind, message = "conflict" if isinstance(error, Conflict) else "input", str(error)
        except OSError as error:
            kind, message = "disk", f"Cannot save: {error.strerror}. Your edit is not on disk."
        return {"refused": {"kind": kind, "message": message}}

    return app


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
        if opens_browser:
            # Other users can read a browser's command line, but not a file that leads it on.
            (page := folder / "open.html").unlink(missing_ok=True)
            page.touch(0o600, exist_ok=False)
            stack.callback(page.unlink, missing_ok=True)
            page.write_text(LEAD_ON.format(address))
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        server.run()
    raise KeyboardInterrupt  # Waitress returns on nothing else, and swallows it.
