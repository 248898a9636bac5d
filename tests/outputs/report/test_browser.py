"""The report as a reader meets it, in headless Chromium and Firefox."""

import base64
import io
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from made_up import after, gps_track
from PIL import Image, ImageColor
from pyproj import Geod

import truepath as tp
from truepath.outputs.figures.colours import ANIMALS, FOREST, GOLD, LAND, RANGE, RED, SEA, SHORE
from truepath.simulation import simulate

pytestmark = pytest.mark.xdist_group("browser")
# Touch and printing are driven through Chromium's own protocol. What is only arithmetic needs one browser.
chromium_only = pytest.mark.parametrize("engine", ["chromium"])

# In the order of the page.
IDS = ["$$x$$ & {{ 1 }}", "</script><script>alert(1)</script>", "<b>", "harbour_seal_2014_2002"]
ANIMAL = ".animal:not([hidden])"
MAP, CHART = f"{ANIMAL} .map", f"{ANIMAL} .chart"
PHONE = {"width": 390, "has_touch": True}


def straight_track(lon, lat, bearing, metres, hours, name="a"):
    count = len(hours)
    along = np.linspace(0, metres, count) + np.random.default_rng(0).normal(0, metres / 2000, count)
    lon, lat, _ = Geod(ellps="WGS84").fwd(*np.outer([lon, lat, bearing], np.ones(count)), along)
    return pd.DataFrame({"id": name, "time": after(hours), "lon": lon, "lat": lat})


@pytest.fixture(scope="module")
def study(write):
    """In the Sahara, one animal walks 20 km north-east. The last takes the first half of the same way."""
    ways = [(10, 45, 20_000), (10.2, 0, 9000), (10.3, 0, 9000), (10, 45, 10_000)]
    tracks = [
        straight_track(lon, 25, *way, np.arange(48), name)
        for name, (lon, *way) in zip(IDS, ways, strict=True)
    ]
    return write(pd.concat(tracks))


def settle(page):
    page.wait_for_selector("body[aria-busy=false]")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def image_of(element):
    data = element.evaluate("(element) => element.querySelector('canvas').toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data.split(",")[1]))).convert("RGB"), int)


def having(image, colour, within=40):
    """The columns and rows of the pixels that have this colour."""
    return np.argwhere(np.abs(image - ImageColor.getrgb(colour)).sum(axis=2) < within)[:, ::-1]


def pixels_of(element, colour, within=40):
    return having(image_of(element), colour, within)


def metres_a_pixel(page):
    settle(page)
    bar = page.locator(f"{MAP} .scale")
    number, unit = bar.inner_text().split()
    return float(number.replace(",", "")) * {"m": 1, "km": 1000}[unit] / bar.bounding_box()["width"]


def corner_of(element):
    element.evaluate("(element) => element.scrollIntoView({block: 'center'})")
    box = element.bounding_box()
    return np.array([box["x"], box["y"]], float)


def drag(page, element, start, end):
    x, y = corner_of(element)
    page.mouse.move(x + start, y + 60)
    page.mouse.down()
    page.mouse.move(x + end, y + 60, steps=2)
    page.mouse.up()
    settle(page)


def shown(page):
    """The animal in view, which the picker must name too."""
    settle(page)
    (name,) = page.locator(".animal:visible h2").all_inner_texts()
    assert page.locator("#choice").input_value() == name
    assert len(pixels_of(page.locator(CHART).first, GOLD)) > 20
    return name


def labels_of(element):
    return element.locator(".labels span").all_inner_texts()


def key_of(page):
    return [
        label.split(" (")[0] for label in page.locator(f"{ANIMAL} .track .key > :visible").all_inner_texts()
    ]


@chromium_only
@pytest.mark.parametrize(
    ("lon", "lat", "bearing", "metres", "hours"),
    [
        pytest.param(178, -50, 90, 400_000, np.arange(600), id="over the antimeridian"),
        pytest.param(30, 88, 0, 500_000, np.arange(600), id="over the pole"),
        pytest.param(8, 47, 45, 300, np.arange(600) / 3600, id="a fix a second"),
    ],
)
def test_a_path_is_as_long_on_the_map_as_its_scale_says(write, open_page, lon, lat, bearing, metres, hours):
    page = open_page(write(straight_track(lon, lat, bearing, metres, hours)))
    drawn = pixels_of(page.locator(MAP), GOLD)
    # The marks at its ends hide a few pixels.
    assert (np.hypot(*np.ptp(drawn, axis=0)) + 11) * metres_a_pixel(page) == pytest.approx(metres, rel=0.02)


def test_the_map_pans_keeps_its_zoom_when_resized_and_leaves_the_wheel_to_the_page(study, open_page):
    page = open_page(study)
    chart = page.locator(MAP)
    scale, middle = metres_a_pixel(page), pixels_of(chart, GOLD).mean(axis=0)
    drag(page, chart, 300, 420)
    assert pixels_of(chart, GOLD).mean(axis=0) == pytest.approx(middle + np.array([120, 0]), abs=3)

    top = page.evaluate("scrollY")
    page.mouse.wheel(0, 40)
    page.wait_for_function(f"() => scrollY > {top}")
    assert metres_a_pixel(page) == pytest.approx(scale, rel=0.02)

    chart.get_by_label("Zoom in").click()
    page.set_viewport_size({"width": 800, "height": 850})
    assert metres_a_pixel(page) == pytest.approx(scale / 2, rel=0.02)
    assert image_of(chart).shape[1] < 800
    chart.dispatch_event("wheel", {"deltaY": -100, "ctrlKey": True})
    assert metres_a_pixel(page) < scale / 2.5
    chart.get_by_text("Reset").click()
    assert metres_a_pixel(page) == pytest.approx(scale, rel=0.02)


def test_a_selection_of_times_reaches_every_chart_and_layer_until_reset(study, open_page):
    page = open_page(study)
    chart, ground = page.locator(CHART).first, page.locator(MAP)
    whole, numbers = image_of(ground), labels_of(chart)
    assert "95% region" not in key_of(page)

    top = corner_of(chart)[1]
    drag(page, chart, 500, 600)
    assert chart.bounding_box()["y"] == pytest.approx(top, abs=1)
    first, last = map(
        pd.Timestamp,
        re.findall(r"\d+ Mar 2024 [\d:]+", page.locator(f"{ANIMAL} .selected").first.inner_text()),
    )
    assert (last - first) / pd.Timedelta("1h") == pytest.approx(47 * 100 / 994, rel=0.05)
    # In those hours it goes from about 6.3 to 7.7 km east.
    assert all(6 <= float(number) <= 8 for number in labels_of(chart))
    assert key_of(page) == ["Possible paths", "Fix", "Estimated path", "Land", "95% region"]
    for _ in range(2):
        ground.get_by_label("Zoom out").click()
    settle(page)
    for colour in (GOLD, FOREST):
        assert np.hypot(*np.ptp(pixels_of(ground, colour), axis=0)) * metres_a_pixel(page) < 2300

    ground.get_by_text("Reset").click()
    settle(page)
    assert labels_of(chart) == numbers
    assert np.array_equal(image_of(ground), whole)
    assert page.locator(".selected:visible").count() == 0


def test_pointing_near_a_fix_gives_its_time_and_the_region_of_that_time_alone(study, open_page):
    page = open_page(study)
    ground, region = page.locator(MAP), page.locator(f"{MAP} .region")
    assert "Point at or tap a fix" in page.locator(f"{ANIMAL} .track").inner_text()
    assert not region.is_visible()
    fixes = pixels_of(ground, GOLD)
    place = corner_of(ground) + fixes[len(fixes) // 2]
    page.mouse.move(*(place + 7))
    assert re.match(r"Fix, weight 1\n[12] Mar 2024 \d\d:00:00 UTC\n95%", ground.locator(".tip").inner_text())
    box = region.bounding_box()
    assert [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2] == pytest.approx(place, abs=12)
    assert page.locator(".cursor:visible").count() == page.locator(CHART).count()


def test_back_and_reload_show_the_right_animal_and_the_picker_moves_nothing(study, open_page):
    page = open_page(study)
    corner_of(page.locator(MAP))
    top = page.evaluate("scrollY")
    page.locator("#next").focus()
    for name in IDS[1:3]:
        page.keyboard.press("Enter")
        assert shown(page) == name
        assert page.evaluate("[document.activeElement.id, scrollY]") == ["next", top]
    page.evaluate("document.querySelector('nav a[href=\"#methods\"]').click()")
    page.reload()
    assert shown(page) == IDS[2]
    for name in (IDS[2], IDS[1], IDS[0]):
        page.evaluate("new Promise((done) => (addEventListener('popstate', () => done()), history.back()))")
        assert shown(page) == name


def test_a_click_on_the_overview_opens_the_path_on_top_and_ids_stay_text(study, open_page):
    page = open_page(study)
    overview = page.locator(".study .map")
    for number in (3, 0, 1):
        own = pixels_of(overview, ANIMALS[number], within=60)
        place = corner_of(overview) + own[len(own) * 2 // 3]
        page.mouse.move(*place)
        assert overview.locator(".tip").inner_text() == IDS[number]
        page.mouse.click(*place)
        assert shown(page) == IDS[number]
    assert page.locator(".cards .id").all_inner_texts() == IDS
    assert page.locator("main b").count() == 0
    assert not [url for url in page.asked_for if not url.startswith(("file:", "data:"))]


def test_a_phone_shows_every_number_and_no_label_over_another(study, open_page):
    page = open_page(study, width=390)
    boxes = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"

    def found(selector):
        return page.locator(selector).evaluate_all(boxes)

    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert max(box["right"] for box in found(".cards td, .halves td")) <= 390
    assert found(".cards .id")[3]["height"] < 30
    assert found(".sums dd")[0]["height"] < 70
    times = found(f"{CHART}:last-of-type .labels span")
    assert len(times) >= 5
    for a, b in combinations(times, 2):
        assert min(a["right"], b["right"]) <= max(a["left"], b["left"]) or abs(a["top"] - b["top"]) >= 14


@chromium_only
def test_one_finger_scrolls_the_page_and_taps_a_fix_and_two_zoom_the_map(study, open_page):
    page = open_page(study, **PHONE)
    session, ground = page.context.new_cdp_session(page), page.locator(MAP)

    def swipe(*moves):
        for step, fingers in enumerate(np.linspace(*moves, 6)):
            points = [{"x": x, "y": y} for x, y in fingers]
            session.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": points},
            )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    assert "two fingers" in page.locator(f"{ANIMAL} .track").inner_text()
    page.touchscreen.tap(*(corner_of(ground) + pixels_of(ground, GOLD)[40] + 12))
    assert ground.locator(".tip").inner_text().startswith("Fix")

    scale, top = metres_a_pixel(page), page.evaluate("scrollY")
    swipe([(160, 420), (220, 420)], [(130, 420), (250, 420)])
    assert metres_a_pixel(page) == pytest.approx(scale / 2, rel=0.05)
    assert page.evaluate("scrollY") == top

    before = image_of(ground)
    swipe([(200, 500)], [(200, 350)])
    page.wait_for_function(f"() => scrollY > {top + 50}")
    assert np.array_equal(image_of(ground), before)


def test_in_print_the_key_stays_with_its_map_and_no_gesture_is_named(study, open_page):
    page = open_page(study)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    # Not every driver can emulate print, so its rules are applied to the screen.
    page.evaluate("""for (const rule of document.styleSheets[0].cssRules)
        if (rule.media?.mediaText === "print") rule.media.mediaText = "all" """)
    assert not re.search(r"(?i)\b(drag|click|tap|scroll|zoom|reset)\b", page.locator("main").inner_text())
    figure = page.locator(f"{ANIMAL} .track")
    assert figure.evaluate("(figure) => getComputedStyle(figure).breakInside") == "avoid"
    assert len(pixels_of(figure.locator(".key > *", has_text="Fix"), GOLD)) > 20
    assert image_of(page.locator(MAP)).shape[1] == 3 * page.locator(MAP).bounding_box()["width"] <= 3 * 700


@chromium_only
def test_at_a_haul_out_the_shore_shows_through_and_the_water_is_not_washed_over(write, open_page):
    """An animal stays by Heligoland, with fixes that scatter over the whole island."""
    fixes = gps_track(hours=np.arange(600))
    fixes[["lon", "lat"]] = np.random.default_rng(0).normal([7.885, 54.182], [0.012, 0.007], (600, 2))
    page = open_page(write(fixes))
    image = image_of(page.locator(MAP))
    assert {"Land", "Shore"} <= set(key_of(page))
    assert len(having(image, SHORE, within=90)) > 300
    assert len(having(image, SEA, within=10)) > image.size / 3 / 2
    assert len(having(image, LAND, within=10)) > 300


def test_the_shore_stands_out_from_land_and_sea():
    def luminance(colour):
        return (((np.array(ImageColor.getrgb(colour)) / 255 + 0.055) / 1.055) ** 2.4) @ [
            0.2126,
            0.7152,
            0.0722,
        ]

    # WCAG asks for 3 to 1.
    assert all((luminance(each) + 0.05) / (luminance(SHORE) + 0.05) > 3 for each in (LAND, SEA, "white"))


@chromium_only
def test_an_inland_map_has_rivers_and_borders_and_no_word_of_a_shore(write, open_page):
    page = open_page(write(straight_track(7.7, 48.6, 90, 15_000, np.arange(48))))
    assert {"Land", "River", "Border"} <= set(key_of(page))
    page = open_page(write(straight_track(10, 25, 90, 15_000, np.arange(48))))
    assert "shore" not in page.locator("body").inner_text().lower()


@chromium_only
@pytest.mark.parametrize(("axes", "maps"), [("x", 0), ("xy", 1)])
def test_a_planar_track_has_a_map_only_if_it_has_two_axes(write, open_page, axes, maps):
    walk = np.random.default_rng(0).normal(size=(80, len(axes))).cumsum(axis=0).cumsum(axis=0)
    page = open_page(write(pd.DataFrame(walk, columns=list(axes)).assign(time=np.arange(80))))
    assert page.locator(".map:visible").count() == maps
    assert len(pixels_of(page.locator(CHART).first, GOLD)) > 50


@contextmanager
def tile_server(answer):
    """Gives the address of a server of plain red tiles, or of one that fails in the way named."""
    Image.new("RGB", (256, 256), RED).save(tile := io.BytesIO(), "png")
    finished = threading.Event()

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            if answer == "hangs":
                finished.wait()
                return
            self.send_response(404 if answer == "404" else 200)
            self.end_headers()
            self.wfile.write(tile.getvalue() * (answer == "tiles"))

    # A port that is bound but not listened on refuses.
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles, bind_and_activate=False) as server:
        server.server_bind()
        if answer != "refuses":
            server.server_activate()
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}" + "/{z}/{x}/{y}.png"
        finally:
            finished.set()
            if answer != "refuses":
                server.shutdown()


def test_tiles_come_from_the_server_that_was_named(write, open_page):
    with tile_server("tiles") as address:
        page = open_page(write(gps_track(lon=10, lat=60), tiles=address))
        page.locator("[data-tiles=awaited]").wait_for(state="hidden")
        image = np.asarray(Image.open(io.BytesIO(page.locator(MAP).screenshot())).convert("RGB"), int)
    assert len(having(image, RED)) > 500_000
    assert not page.locator("[data-tiles=missing]").is_visible()
    asked = [url.removesuffix(".png").split("/")[3:] for url in page.asked_for if url.startswith("http")]
    zoom, column, row = np.array(asked, int).mean(axis=0) + np.array([0, 0.5, 0.5])
    assert column / 2**zoom * 360 - 180 == pytest.approx(10, abs=0.2)
    assert np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * row / 2**zoom)))) == pytest.approx(60, abs=0.1)


@pytest.mark.parametrize(
    ("engine", "answer"),
    [("chromium", "refuses"), ("chromium", "404"), ("chromium", "hangs"), ("firefox", "hangs")],
)
def test_without_its_tiles_the_map_is_drawn_and_says_so(write, open_page, answer):
    with tile_server(answer) as address:
        page = open_page(write(pd.concat([gps_track("a"), gps_track("b")]), tiles=address))
        page.locator("#choice").select_option("b")
        assert shown(page) == "b"
        assert len(pixels_of(page.locator(MAP), GOLD)) > 50
        page.locator(ANIMAL).get_by_text("drawn without them").wait_for()


@chromium_only
def test_ranges_are_mapped_and_tabled_only_when_asked_for(study, open_page, tmp_path):
    hours, rng = np.arange(200.0), np.random.default_rng(0)
    law = {"sigma": 0.01, "tau_position": 1, "tau_velocity": 0.3}
    residents = [
        pd.DataFrame({"id": name, "time": after(hours), "lon": lon + path.real, "lat": 25 + path.imag})
        for name, lon in (("<b>", 10), ("neighbour", 10.01))
        for path in [simulate("ouf", law, hours, rng).points]
    ]
    leaver = straight_track(10.2, 25, 0, 9000, hours, "leaver")
    fit = tp.fit(pd.concat([*residents, leaver]).assign(sensor="gps"), model="ctcrw")
    fit.report(tmp_path / "report.html", ranges=True)
    page = open_page(tmp_path / "report.html", **PHONE)
    assert shown(page) == "<b>"
    assert {"50% core", "95% home range"} <= set(key_of(page))
    assert len(pixels_of(page.locator(MAP), RANGE)) > 100
    assert len(pixels_of(page.locator("#ranges .map"), ANIMALS[2], within=150)) > 20

    resident, unsettled, _ = page.locator(".areas tbody tr").all_inner_texts()
    core, home, _ = map(float, re.findall(r"([\d.]+) km²", resident))
    assert [core, home] == pytest.approx(fit.home_ranges().table["area"][:2] / 1e6, rel=0.01)
    assert "or more" in unsettled
    assert "or more" not in resident
    assert not re.search(r"\b(inf|nan)\b|∞", page.locator("#ranges").inner_text())
    assert page.locator(".overlaps tbody th").first.inner_text().strip() == "<b> and neighbour"
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert "home range" not in study.read_text("utf-8").lower()
