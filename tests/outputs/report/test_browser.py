"""The report as a reader meets it, in headless Chromium."""

import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from made_up import after, gps_track, herd
from PIL import Image, ImageColor
from pyproj import Geod

import truepath as tp
from truepath.outputs.figures.colours import ANIMALS, FOREST, GOLD

pytestmark = pytest.mark.xdist_group("browser")

AWKWARD_IDS = ["<b>", "</script><script>alert(1)</script>", "=1+1", "$$x$$ & {{ 1 }}"]
MAP = ".animal:not([hidden]) .map"


@pytest.fixture
def report(tmp_path, open_page):
    def make(fixes, **options):
        tp.fit(fixes, model="ctcrw").report(tmp_path / "report.html", **options)
        return open_page(tmp_path / "report.html")

    return make


def pixels_of(element, colour, within=40):
    """The columns and rows of the element's pixels that have this colour."""
    image = np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB"), int)
    return np.argwhere(np.abs(image - ImageColor.getrgb(colour)).sum(axis=2) < within)[:, ::-1]


def metres_a_pixel(page):
    bar = page.locator(f"{MAP} .scale")
    number, unit = bar.inner_text().split()
    return float(number.replace(",", "")) * {"m": 1, "km": 1000}[unit] / bar.bounding_box()["width"]


def drag(page, element, start, end):
    """On a busy machine a slow drag is taken for a long press, so it is repeated until a range has moved."""
    starts = "views.animal.map((view) => view.model.x_range.start)"
    before = page.evaluate(starts)
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    for _ in range(8):
        page.mouse.move(box["x"] + start, box["y"] + 80)
        page.mouse.down()
        page.mouse.move(box["x"] + end, box["y"] + 80, steps=3)
        page.mouse.up()
        page.wait_for_timeout(700)
        if page.evaluate(starts) != before:
            return


def straight_track(lon, lat, bearing, metres, hours):
    count = len(hours)
    along = np.linspace(0, metres, count) + np.random.default_rng(0).normal(0, metres / 2000, count)
    lon, lat, _ = Geod(ellps="WGS84").fwd(*np.outer([lon, lat, bearing], np.ones(count)), along)
    return pd.DataFrame({"time": after(hours), "lon": lon, "lat": lat})


@pytest.mark.parametrize(
    ("lon", "lat", "bearing", "metres", "hours"),
    [
        pytest.param(178, -50, 90, 400_000, np.arange(600), id="over the antimeridian"),
        pytest.param(30, 88, 0, 500_000, np.arange(600), id="over the pole"),
        pytest.param(8, 47, 45, 300, np.arange(600) / 3600, id="a fix a second"),
    ],
)
def test_a_path_is_as_long_on_the_map_as_its_scale_says(report, lon, lat, bearing, metres, hours):
    page = report(straight_track(lon, lat, bearing, metres, hours))
    drawn = pixels_of(page.locator(MAP), GOLD, within=100)
    # The marks at its ends hide a few pixels.
    assert (np.hypot(*np.ptp(drawn, axis=0)) + 11) * metres_a_pixel(page) == pytest.approx(metres, rel=0.02)


def test_the_map_zooms_pans_and_goes_back(report):
    page = report(gps_track())
    chart = page.locator(MAP)
    scale, middle = metres_a_pixel(page), pixels_of(chart, FOREST).mean(axis=0)
    drag(page, chart, 300, 420)
    assert pixels_of(chart, FOREST).mean(axis=0)[0] > middle[0] + 30
    page.get_by_label("Zoom in").click()
    assert metres_a_pixel(page) == pytest.approx(scale / 2, rel=0.01)
    page.get_by_text("Reset").click()
    assert metres_a_pixel(page) == pytest.approx(scale, rel=0.01)


def test_dragging_across_a_chart_picks_out_those_times_on_the_map(report):
    page = report(gps_track())
    chart = page.locator(".series > div").first
    drag(page, chart, 500, 600)
    assert page.evaluate("views.animal.slice(1, 5).map((view) => view.model.x_range.span / 3.6e6)") == (
        pytest.approx([47 * 100 / 948] * 4, rel=0.1)
    )
    assert 0.25 in page.evaluate(
        "views.animal[0].model.renderers.map((each) => each.glyph.line_alpha?.value)"
    )
    chart.dblclick()
    assert page.evaluate("views.animal[4].model.x_range.span / 3.6e6") == 47


def test_a_path_on_the_overview_names_its_animal_and_leads_to_it(report):
    page = report(pd.concat([gps_track("a"), gps_track("z <b>", lon=10.3)]))
    overview = page.locator("#overview .map")
    x, y = np.median(pixels_of(overview, ANIMALS[1], within=10), axis=0)
    overview.hover(position={"x": x, "y": y})
    page.wait_for_selector(".bk-tooltip-content:has-text('z <b>')")
    overview.click(position={"x": x, "y": y})
    page.wait_for_selector(".animal:not([hidden]):has-text('z <b>')")


def test_ids_stay_text_and_nothing_is_fetched(report):
    page = report(herd(*AWKWARD_IDS))
    assert sorted(page.locator(".animals .id").all_inner_texts()) == sorted(AWKWARD_IDS)
    assert page.locator("main b").count() == 0
    page.locator(".animals").get_by_text("alert(1)").click()
    page.wait_for_selector(".animal:not([hidden]):has-text('alert(1)') .checks canvas")
    page.wait_for_selector("body[aria-busy=false]")
    assert page.locator(".animal:visible h2").all_inner_texts() == [AWKWARD_IDS[1]]
    assert [url.split(":")[0] for url in page.asked_for] == ["file"]


@pytest.mark.parametrize(("axes", "maps"), [("x", 0), ("xy", 1)])
def test_a_planar_track_has_a_map_only_if_it_has_two_axes(report, axes, maps):
    walk = np.random.default_rng(0).normal(size=(80, len(axes))).cumsum(axis=0).cumsum(axis=0)
    page = report(pd.DataFrame(walk, columns=list(axes)).assign(time=np.arange(80)))
    assert page.locator(".map:visible").count() == maps
    assert len(pixels_of(page.locator(".series"), GOLD)) > 50


def test_tiles_come_from_the_server_that_was_named(report):
    Image.new("RGB", (256, 256), "#00ffff").save(tile := io.BytesIO(), "png")

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            self.wfile.write(tile.getvalue())

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        page = report(gps_track(lon=10, lat=60), tiles=origin + "/{z}/{x}/{y}.png")
        page.wait_for_load_state("networkidle")
        page.wait_for_timeout(500)
        covered = len(pixels_of(page.locator(MAP), "#00ffff"))
        page.goto("about:blank")
        server.shutdown()
    assert covered > 100_000
    tiles = np.array([url.removesuffix(".png").split("/")[3:] for url in page.asked_for[1:]], int)
    zoom, column, row = tiles[tiles[:, 0] == tiles[:, 0].max()].mean(axis=0) + np.array([0, 0.5, 0.5])
    assert column / 2**zoom * 360 - 180 == pytest.approx(10, abs=0.2)
    assert np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * row / 2**zoom)))) == pytest.approx(60, abs=0.1)
