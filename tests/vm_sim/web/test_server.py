import json
import signal
from contextlib import suppress

import psutil
import pytest

import vm_sim
from tests.vm_sim.processes import PATIENCE, run, wait_until
from tests.vm_sim.web.serving import ENDLESS, EXPERT_GAMES, GAMES, serving

SECRET = "not for the page"
FAMILY = [
    {"bot": "child", "age": 7, "dexterity": 0.7},
    {"bot": "allrounder", "age": 38},
    {"bot": "gunner", "age": 40},
]


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    (home := tmp_path_factory.mktemp("studio") / "home").mkdir()
    (home.parent / "secret.toml").write_text(SECRET)
    (home.parent / "bot.py").write_text(f"open({str(home.parent / 'ran')!r}, 'w')")
    with serving(home / "mine.toml", "expert") as studio:
        yield studio


def outside(studio):
    root, home = studio.file.parents[1], studio.file.parent
    own = (studio.file, home / "mine.studio")
    return {path.name for path in [*root.iterdir(), *home.iterdir()] if path not in own}


def test_the_token_becomes_a_cookie_that_scripts_and_other_sites_cannot_use(studio):
    cookie = studio.entry.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert studio.entry.headers["Location"] == "/"
    page = studio.request("GET", "/")
    assert page.status == 200
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]


def test_a_browser_that_comes_from_a_file_is_led_on_by_the_studios_own_page(studio):
    path = studio.address.removeprefix(studio.origin)
    entry = studio.request("GET", path, Cookie=None, **{"Sec-Fetch-Site": "cross-site"})
    assert (entry.status, entry.headers["Refresh"]) == (200, "0; url=/")
    assert entry.headers["Set-Cookie"].startswith(studio.cookie)


@pytest.mark.parametrize(
    "headers",
    [
        {"Cookie": None},
        {"Cookie": "vm-sim-{port}=é"},
        {"Origin": None},
        {"Origin": "null"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "example.test:{port}", "Origin": "http://example.test:{port}"},
    ],
    ids=str,
)
def test_a_request_from_anybody_else_is_refused(studio, headers):
    """Only the headers differ: every request goes to this test's own server."""
    headers = {name: value and value.format(port=studio.port) for name, value in headers.items()}
    edit = {"text": "players = 2", "revision": studio.call("state")["revision"]}
    before = studio.file.read_text()
    assert studio.request("POST", "/api/write", edit, **headers).status == 403
    assert studio.file.read_text() == before
    if headers.keys() != {"Origin"}:
        for path in ("/", "/static/studio.js", "/reports/0", "/?token=wrong"):
            assert studio.request("GET", path, **headers).status == 403


def test_nothing_outside_its_folder_is_read_or_written(studio):
    secret = studio.file.parents[1] / "secret.toml"
    for start in ("/static/", "/board/", "/reports/", "/reports/0/", "/"):
        for path in (f"{'../' * 12}{secret}", f"{'..%2f' * 12}{secret}", "../server.py"):
            assert studio.request("GET", start + path).status == 404
    for route, given in [
        ("restore", {"number": "../../../secret", "revision": ""}),
        ("name", {"number": "../../../new", "name": "x"}),
        ("pin", {"number": 999}),
        ("start_report", {"report": {"kind": "report"}}),
        ("start_report", {"report": {"kind": "kit", "lang": "../x"}}),
        ("preview", {"changes": {"rules": str(secret)}}),
    ]:
        answer = studio.call(route, **given)
        assert answer["refused"]["kind"] == "input" and SECRET not in json.dumps(answer)
    assert studio.request("POST", "/api/__init__", {}).status == 404
    assert outside(studio) == {"home", "secret.toml", "bot.py"}


def test_the_page_cannot_have_a_python_file_run(studio):
    bot = str(studio.file.parents[1] / "bot.py")
    for name in (bot, f"child,{bot}", "../bot.py"):
        seats = [{"bot": name}, {"is_person": True}]
        for answer in (
            studio.call("seat", table=seats, seed=1),
            studio.call("new_game", seats=seats),
        ):
            assert "built-in bots only" in answer["refused"]["message"]
    report = {"kind": "sweep", "vary": f"bots={bot}", "table": {"bots": [bot]}}
    studio.call("start_report", report=report)
    assert "no rule called" in studio.finished("report")["report"]["error"]["message"]
    assert "ran" not in outside(studio)


def test_a_request_that_is_too_large_is_refused(studio):
    assert studio.request("POST", "/api/write", **{"Content-Length": "2000000"}).status == 413


def test_its_figures_are_those_of_diff(studio):
    studio.write("players = 3\ncrew.to_win = 2\n")
    studio.call("seat", table=FAMILY, seed=5)
    state = studio.finished("expert")
    people = {"ages": "7,38,40", "dexterity": "0.7,1,1", "seed": 5, "players": 3}
    for job, bots, games in (
        ("figures", "child,allrounder,gunner", GAMES),
        ("expert", "expert", EXPERT_GAMES),
    ):
        result = vm_sim.diff(against=studio.file, bots=bots, games=games, charts=False, **people)
        changes = result.tables["changes"].set_index("metric")
        rows = state[job]["result"]["rows"]
        assert {"minutes", "comeback"} < {row["name"] for row in rows}
        for row in rows:
            theirs = changes.loc[row["name"], ["before", "after", "difference", "low", "high"]]
            ours = [row["before"]["estimate"][0], row["after"]["estimate"][0]]
            expected = [None if value != value else value for value in theirs]
            assert [*ours, *row["change"]["estimate"]] == expected


def test_a_hand_is_sent_only_to_whoever_must_decide_and_is_looking(studio):
    studio.write(
        'deck.earthquake = 0\n[house.deal]\nwhen = "game start"\ndo = "you gain 3 cards"\n'
    )
    studio.call("new_game", seats=[{"is_person": True}, {"is_person": True}, {}], seed=1)
    for looking in (-1, 0, 1, 2):
        game = studio.finished(None, "play", looking=looking)["result"]
        frames = [game["frame"], *(step["frame"] for step in game["steps"] if "frame" in step)]
        shown = {
            at for frame in frames for at, each in enumerate(frame["players"]) if each["cards"]
        }
        assert (shown, "choices" in game) == (({0}, True) if looking == 0 else (set(), False))
        told = " ".join(each for step in game["steps"] for each in step["told"])
        assert told.count("Seat 2 draws a card") == 3
    studio.finished(None, "replay", expert=False)
    assert studio.request("GET", "/replay").status == 404  # It would show every hand.


def test_a_report_can_be_cancelled_and_another_one_read(studio):
    studio.write(ENDLESS)
    assert studio.call("start_report", report={"kind": "audit"})["report"]["state"] == "running"
    assert studio.call("play")["state"] in ("running", "done")  # It need not wait.
    state = studio.call("cancel_report")
    assert state["report"]["state"] == "idle" and not state["reports_made"][-1]
    studio.write('cards.lens.do = "you gain 7 aim"\n')
    studio.call("start_report", report={"kind": "kit", "lang": "fr"})
    state = studio.finished("report")
    assert "Lens" in state["report"]["result"]["warnings"][0]  # No table can play it.
    made = studio.request("GET", f"/reports/{len(state['reports_made']) - 1}")
    assert made.body.startswith(b"%PDF") and "connect-src" not in made.headers.as_string()
    assert "filename" not in made.headers.as_string()  # The page's link names each download.


def test_a_second_studio_on_the_file_is_refused(studio):
    second = run("studio", studio.file, "--no-browser")
    assert second.returncode == 2 and "open in another studio" in second.stderr


def test_a_killed_worker_is_replaced_and_a_killed_server_loses_nothing(tmp_path):
    def has_ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE  # An orphan may never be collected.
        return True

    with serving(tmp_path / "mine.toml") as first:
        server = psutil.Process(first.process.pid)
        first.write("start_berrys = 9\n")
        server.children()[0].kill()
        state = first.finished("figures")
        assert state["figures"]["state"] == "done" and state["figures"]["is_retry"]
        first.call("name", number=state["latest"], name="Rich")
        first.call("pin", number=state["latest"])
        first.call("new_game", seats=[{"is_person": True, "name": "Léa"}, {}])
        workers = server.children(recursive=True)
        first.process.kill()

    with serving(first.file) as second:
        wait_until(lambda: workers and all(map(has_ended, workers)), second.process)
        state = second.call("state")
        assert state["pinned"]["name"] == "Rich" and state["file"]["text"] == "start_berrys = 9\n"
        assert state["desk"]["game"]["seats"][0]["name"] == "Léa"
        server = psutil.Process(second.process.pid)
        wait_until(server.children, second.process)
        workers = server.children(recursive=True)
        second.process.send_signal(signal.SIGINT)
        assert second.process.wait(PATIENCE) == 130
        assert not any(each.is_running() for each in workers)
        assert "Traceback" not in second.process.stderr.read()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"file": "notes.txt"}, "ends in .toml"),
        ({"file": "nowhere/mine.toml"}, "no folder"),
        ({"port": 70_000}, "--port must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.studio(**options)
