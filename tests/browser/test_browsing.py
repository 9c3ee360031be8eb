"""The check that all pages must pass can itself fail."""

from tests.browser.browsing import layout_faults

PAGE = """<!DOCTYPE html><style>.menu:hover p { display: block }</style>
<p title="Sound">Sound words</p>
<p style="width: 2em; overflow: hidden; white-space: nowrap">Cut short</p>
<div style="overflow-x: auto"><p style="width: 1000px; text-align: right">Far right</p></div>
<div id="first" style="overflow-x: auto"><p style="width: 500px; text-align: right">Cross</p></div>
<p style="position: relative">Underneath<i style="position: absolute; inset: 0"></i></p>
<p title="Secret" style="margin: 700px 0">Card</p>
<p style="position: sticky; bottom: 0; height: 200px">A bar</p>
"""


def test_each_kind_of_fault_is_found_where_it_shows_and_nothing_else(tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    always = ["clipped: Cut short", "covered: Underneath"]
    always += ["hover alone: Secret", "hover alone: .menu:hover p"]
    assert set(layout_faults(tmp_path / "page.html", whole="#first")) == {
        *(f"{medium}: {fault}" for medium in ("phone", "desktop", "print") for fault in always),
        "phone: clipped: Cross",
        "print: clipped: Far right",
    }
