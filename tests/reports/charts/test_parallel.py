import os
import sys

import pytest

from reports.charts.chart import Chart
from reports.charts.parallel import draw_ahead

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def charts(draw):
    return [Chart(name, name, "", "", [draw], [1.0]) for name in "abc"]


def test_another_process_draws_the_same_pictures():
    drawn_here = []
    shared = charts(drawn_here.append)
    draw_ahead(shared, 2)
    pictures = [chart.pictures.png for chart in shared]
    assert len(drawn_here) == 2
    assert pictures == [chart.pictures.png for chart in charts(drawn_here.append)]


def test_a_chart_that_fails_elsewhere_is_drawn_here():
    here = os.getpid()
    shared = charts(lambda _: 1 / (os.getpid() == here))
    draw_ahead(shared, 2)
    assert all(chart.pictures.png.startswith(b"\x89PNG") for chart in shared)
