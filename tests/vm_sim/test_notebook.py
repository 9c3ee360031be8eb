"""What a notebook is sent by a real, fresh kernel, and what a browser makes of it."""

import sys
from base64 import b64decode

import pytest

from tests.browser.browsing import opened

CELLS = [
    "import vm_sim; result = vm_sim.simulate(games=50, seed=1, bots='baseline'); result",
    "result.charts['win_rates']",
]


@pytest.fixture(scope="module")
def outputs():
    jupyter = pytest.importorskip("jupyter_client")
    kernel = jupyter.KernelManager(ip="127.0.0.1")
    kernel.kernel_spec.argv[0] = sys.executable
    kernel.start_kernel()
    client, messages = kernel.client(), []
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        for cell in CELLS:
            client.execute_interactive(cell, output_hook=messages.append, timeout=300)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    return [each["content"]["data"] for each in messages if each["msg_type"] == "execute_result"]


def test_a_chart_shows_as_a_picture(outputs):
    assert b64decode(outputs[1]["image/png"]).startswith(b"\x89PNG")


def test_a_link_in_the_report_stays_in_the_report(outputs, tmp_path):
    host = tmp_path / "notebook.html"
    host.write_text(f"<link rel=icon href=data:,>{outputs[0]['text/html']}", encoding="utf-8")
    with opened(host, 1280) as tab:
        frame = tab.frames[1]
        frame.locator("a[href^='#']").last.click()
        frame.wait_for_function("scrollY > 0", timeout=10_000)
        assert frame.url.startswith("about:srcdoc")
