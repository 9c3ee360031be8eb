from dataclasses import replace
from functools import partial
from math import nan

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from reports.charts.chart import Chart
from reports.charts.plots import heatmap, intervals, rows_height
from reports.charts.style import BOT_COLOURS
from reports.measures.statistics import Estimate
from reports.measures.units import PERCENT
from tests.reports.looking import flaws, written
from tests.reports.playing import AWKWARD_NAME, NOBODY_WINS, named, run_record
from vm_sim.commands import build_report

pytestmark = pytest.mark.filterwarnings("error")

NAMES = [
    AWKWARD_NAME,
    r"$\broken{$",
    "W" * 60,
    "ルフィ海賊",
    "Луффи",
    "homebody:pull=0.5:greed=0.125",
]


@pytest.fixture(scope="module")
def report():
    return build_report(run_record(2000, bots=[named(name) for name in "abcd"]))


def test_win_rates_are_drawn_with_their_intervals_and_the_fair_share(report):
    (ax,) = report.charts["win_rates"].figure().axes
    bots = report.tables["bots"].sort_values("win_rate", ascending=False)
    table = pd.concat([bots, report.tables["seats"], report.tables["ages"]])
    lines, dots, _ = ax.collections
    assert dots.get_offsets()[:, 0].compressed() == pytest.approx(100 * table["win_rate"].values)
    ends = np.array([line[:, 0] for line in lines.get_segments() if len(line)])
    assert np.allclose(ends, 100 * table[["low", "high"]])
    assert ax.lines[0].get_xdata()[0] == 25
    assert [label.get_text() for label in ax.get_yticklabels()][:5] == ["By bot", *bots["bot"]]


def test_a_bot_has_one_colour_on_every_chart(report):
    best_first = report.tables["bots"].sort_values("win_rate", ascending=False)["bot"]
    colours = to_rgba_array([BOT_COLOURS["abcd".index(name)] for name in best_first])
    dots = report.charts["win_rates"].figure().axes[0].collections[1]
    assert np.allclose(dots.get_facecolors()[1:5], colours)
    for name in ("profiles", "feel"):
        for bars in report.charts[name].figure().axes[0].collections:
            assert np.allclose(bars.get_colors()[:, :3], colours[:, :3])


def test_length_is_drawn_in_minutes_with_its_percentiles(report):
    (ax,) = report.charts["length"].figure().axes
    minutes = report.tables["length"].set_index("unit").loc["minutes"]
    marked = [line.get_xdata()[0] for line in ax.lines]
    assert marked == minutes[["p5", "p50", "p95"]].tolist()
    shares, edges, _ = ax.patches[0].get_data()
    assert 99 <= shares.sum() <= 100.001
    middles = (edges[1:] + edges[:-1]) / 2
    assert np.average(middles, weights=shares) == pytest.approx(minutes["mean"], abs=0.5)


def test_each_flow_of_berrys_is_as_thick_as_its_amount_and_none_is_of_nothing(report):
    berrys = report.charts["economy"].figure().axes[0]
    flows = report.tables["economy"].query("resource == 'berrys' and total > 0")
    amounts = [*flows["per_game"], *flows.query("kind == 'transfer'")["per_game"]]
    ribbons = berrys.collections[0].get_paths()[: len(amounts)]
    thick = [
        np.ptp(each.vertices[each.vertices[:, 0] == each.vertices[0, 0], 1]) for each in ribbons
    ]
    assert np.sort(thick) / sum(thick) == pytest.approx(np.sort(amounts) / sum(amounts))
    assert "at start" not in " ".join(text.get_text() for text in berrys.texts)


def test_odd_names_make_no_tall_chart_and_no_escapes():
    names = {"long": "W" * 199 + "Z", "flag": "Roi \U0001f3f4\u200d\u2620\ufe0f \U0001f9dc"}
    cards = {key: {"name": name, "do": "you gain 9 berrys"} for key, name in names.items()}
    charts = build_report(run_record(50, {"cards": cards})).charts
    for figure in (charts[name].figure() for name in ("economy", "cards")):
        words = " ".join(text for text, _ in written(figure))
        assert figure.get_figheight() < 7 and flaws(figure) == []
        assert "\\" not in words and "Roi" in words and "…" in words
    assert "Z" in words


def test_equal_charts_are_equal_files(report):
    chart = report.charts["length"]
    assert replace(chart).pictures == replace(chart).pictures


def test_holdings_show_winners_beside_losers(report):
    crew = report.charts["holdings"].figure().axes[-1]
    assert [line.get_label() for line in crew.lines] == ["winners", "losers"]
    for line in crew.lines:
        expected = report.tables["holdings"][f"{line.get_label()}_crew"][:30].tolist()
        assert line.get_ydata()[:30].tolist() == expected


@pytest.mark.parametrize(
    ("games", "changes", "names"),
    [(600, {"players": 6}, NAMES), (1, {}, []), (50, NOBODY_WINS, [])],
)
def test_no_words_overlap_or_are_cut_off(games, changes, names):
    record = run_record(games, changes, [named(name) for name in names], seed=2**64 - 1)
    for chart in build_report(record).charts.values():
        assert flaws(chart.figure()) == []


def test_overlapping_and_cut_off_words_would_be_seen():
    def clutter(ax):
        for words, x in (("one", 0.5), ("two", 0.5), ("far", 3)):
            ax.text(x, 0.5, words, in_layout=False)

    assert flaws(Chart("", "Title", "", "", [clutter]).figure()) == ["far", ("one", "two")]


def test_names_are_drawn_as_they_are_whatever_the_users_settings():
    estimates = [Estimate(0.2, 0.1, 0.3)] * len(NAMES)
    draw = partial(intervals, labels=NAMES, estimates=estimates, unit=PERCENT)
    chart = Chart("", NAMES[1], "", "", [draw], [rows_height(NAMES)])
    with matplotlib.rc_context({"text.usetex": True}):
        figure = chart.figure()
    assert {AWKWARD_NAME, NAMES[1], "Луффи"} <= {text for text, _ in written(figure)}
    assert not any(label.get_parse_math() for label in figure.axes[0].get_yticklabels())


def test_a_heatmap_centres_its_colours_and_leaves_gaps_blank():
    ax = Figure().add_subplot()
    heatmap(ax, [[nan, 0.35], [0.2, nan]], ["a", "b"], ["a", "b"], PERCENT, "%", centre=0.25)
    assert ax.images[0].get_clim() == pytest.approx((15, 35))
    assert [(text.get_position(), text.get_text()) for text in ax.texts] == [
        ((1, 0), "35.0"),
        ((0, 1), "20.0"),
    ]


def test_a_heatmap_makes_room_for_long_names():
    values = np.linspace(0, 1, 36).reshape(6, 6)
    draw = partial(heatmap, values=values, rows=NAMES, columns=NAMES, unit=PERCENT, scale_label="%")
    assert flaws(Chart("", "Title", "", "", [draw], [rows_height(NAMES, 2.8)], 9).figure()) == []
