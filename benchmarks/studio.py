"""How soon the studio answers edits, and if its memory grows: python benchmarks/studio.py [EDITS]

It asks the server what the page would, and as often. Times are in T, as in waiting.py. CPU is that
of the server and its workers together, and says more than the wait does on a busy machine.
It needs a C compiler, and psutil. For Linux.
"""

import http.cookiejar
import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
from waiting import HERE, YARDSTICK_GAMES, timed

MOST_EDITS, EDITS_A_ROW = 200, 50
POLL_SECONDS = 0.1


def measure_edits(server: psutil.Process, address: str, yardstick: list[str], edits: int) -> None:
    origin = address.partition("/?")[0]
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()),
    )
    browser.open(address).close()

    def call(route: str, **given: object) -> dict:
        headers = {"Origin": origin, "Content-Type": "application/json"}
        request = urllib.request.Request(
            f"{origin}/api/{route}", json.dumps(given).encode(), headers
        )
        with browser.open(request) as response:
            return json.load(response)

    def cpu() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children()])

    def edit(number: int) -> tuple[float, float]:
        """No two edits give the same rules."""
        changes = {"start_berrys": number % 20, "launch.chance": 0.6 + number // 20 / 50}
        revision = call("state")["revision"]
        began, used = time.perf_counter(), cpu()
        state = call("change", changes=changes, revision=revision)
        while "result" not in state["figures"]:
            assert state["figures"]["state"] == "running", state["figures"]
            time.sleep(POLL_SECONDS)
            state = call("state", known=state["revision"])
        return time.perf_counter() - began, cpu() - used

    edit(MOST_EDITS)  # to warm up
    print("edits   wait  worst    CPU   T, s  server, MB  worker, MB", flush=True)
    for done in range(0, edits, EDITS_A_ROW):
        last = min(done + EDITS_A_ROW, edits)
        waits, cpus = zip(*map(edit, range(done, last)), strict=True)
        unit = timed(yardstick)[0].cpu
        times = statistics.median(waits), max(waits), statistics.median(cpus)
        megabytes = [each.memory_info().rss / 2**20 for each in (server, server.children()[0])]
        row = [f"{each / unit:6.2f}" for each in times] + [f"{unit:6.2f}"]
        print(f"{last:5}", *row, *(f"{mb:11.1f}" for mb in megabytes), flush=True)


def main(edits: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        program = str(Path(scratch) / "yardstick")
        flags = ["-O3", "-march=native", "-lm", "-o", program]
        subprocess.run(["cc", HERE / "yardstick.c", *flags], check=True)
        line = [sys.executable, "-m", "vm_sim", "studio", f"{scratch}/mine.toml", "--no-browser"]
        with psutil.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                measure_edits(server, address, [program, str(YARDSTICK_GAMES)], edits)
            finally:
                server.terminate()


if __name__ == "__main__":
    main(min(int(sys.argv[1]), MOST_EDITS) if sys.argv[1:] else MOST_EDITS)
