"""Starts the studio as its user would, and talks to it as its page does."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.vm_sim.processes import command_line, started, wait_until

GAMES, EXPERT_GAMES = 400, 24
FEW_GAMES = (
    "import vm_sim.web.workspace as w; "
    f"w.GAME_COUNTS, w.EXPERT_DEALS = [{GAMES // 2}, {GAMES}], {EXPERT_GAMES}"
)
# Nobody can win, and each of 40,000 turns runs dozens of steps: minutes for the first figures.
ENDLESS = """launch = { chance = 0, floor = 0 }
limits.rounds = 10000
""" + "".join(
    f'[house.r{n}]\nwhen = "turn end"\ndo = {json.dumps(["earthquake"] * 8)}\n' for n in range(16)
)


class Studio:
    def __init__(self, process, file):
        self.process, self.file = process, file
        self.address = process.stdout.readline().strip()
        parts = urlsplit(self.address)
        assert parts.hostname == "127.0.0.1", process.stderr.read()
        self.port, self.origin = parts.port, f"http://{parts.netloc}"
        self.entry = self.request("GET", f"/?{parts.query}", Cookie="")
        self.cookie = self.entry.headers["Set-Cookie"].partition(";")[0]

    def request(self, method, path, body=None, **headers):
        """A header that is None is left out."""
        usual = {"Origin": self.origin, "Content-Type": "application/json"}
        headers = usual | {"Cookie": getattr(self, "cookie", "")} | headers
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            sent = {name: value for name, value in headers.items() if value is not None}
            connection.request(method, path, None if body is None else json.dumps(body), sent)
            response = connection.getresponse()
            response.body = response.read()
        return response

    def call(self, route, /, **given):
        response = self.request("POST", f"/api/{route}", given)
        assert response.status == 200, response.body
        return json.loads(response.body)

    def write(self, text):
        return self.call("write", text=text, revision=self.call("state")["revision"])

    def finished(self, job, route="state", **given):
        """The answer once its job is over. With no `job`, the answer is one."""
        answers = []

        def is_over():
            answers.append(self.call(route, **given))
            return (answers[-1][job] if job else answers[-1])["state"] in ("done", "failed")

        wait_until(is_over, self.process)
        return answers[-1]


@contextmanager
def serving(file, expert="baseline"):
    """The second opinion comes from a bot that need not learn, unless a test is about it."""
    prelude = f"{FEW_GAMES}; w.EXPERT = {expert!r}"
    with started(command_line("studio", file, "--no-browser", prelude=prelude)) as process:
        yield Studio(process, file)
