from functools import partial
from math import nan

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

from reports.charts.chart import Chart
from reports.charts.plots import heatmap, intervals, rows_height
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
    axes = report.charts["win_rates"].figure().axes
    for ax, name in zip(axes, ("bots", "seats", "ages"), strict=True):
        table, (bars, dots) = report.tables[name], ax.collections
        assert dots.get_offsets()[:, 0].tolist() == pytest.approx(100 * table["win_rate"])
        assert np.allclose(np.array(bars.get_segments())[:, :, 0], 100 * table[["low", "high"]])
        assert ax.lines[0].get_xdata()[0] == 25


def test_length_is_drawn_in_minutes_with_its_percentiles(report):
    (ax,) = report.charts["length"].figure().axes
    minutes = report.tables["length"].set_index("unit").loc["minutes"]
    marked = [line.get_xdata()[0] for line in ax.lines]
    assert marked == minutes[["p5", "p50", "p95"]].tolist()
    shares, edges, _ = ax.patches[0].get_data()
    assert 99 <= shares.sum() <= 100.001
    middles = (edges[1:] + edges[:-1]) / 2
    assert np.average(middles, weights=shares) == pytest.approx(minutes["mean"], abs=0.5)


def test_the_economys_bars_balance(report):
    for ax in report.charts["economy"].figure().axes:
        labels = [label.get_text() for label in ax.get_yticklabels()]
        gained = np.array([label.startswith(("Gained", "Bought")) for label in labels])
        widths = np.array([bar.get_width() for bar in ax.patches])
        assert widths[gained].sum() == pytest.approx(widths[~gained].sum())
        assert widths.any()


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
