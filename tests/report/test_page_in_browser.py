import os
import shutil
from contextlib import contextmanager

import pytest
from report.grids import CORE, matrix, result

from vsmeval.api.leaderboard import leaderboard
from vsmeval.report.results import Results

pytestmark = pytest.mark.extended

HOSTILE = "<script>alert(1)</script><img src=x> & [red]_"
FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="module")
def board():
    rows = matrix(["posmi", "mi", "okapi"], ["cosine", "correlation", "jsd"], window=[1, 2, 10])
    origin = {"label": HOSTILE, "author": HOSTILE, "link": 'https://example.org/"onclick="alert(1)'}
    rows += [result({"vectors": "mine", "metric": "cosine"}, name, covered=0.4, **origin) for name in CORE]
    return leaderboard(Results(rows))


@pytest.fixture(scope="module")
def file(board, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "board.html"
    board.save(path)
    return path


@contextmanager
def visit(browser, path, **options):
    """The open page. It must log nothing, ask for nothing and raise no alert."""
    page, events = browser.new_page(offline=True, **options), []
    page.set_default_timeout(20_000)
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(event))
    page.on("request", lambda request: events.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert events == [path.as_uri()]


@pytest.fixture
def page(browser, file):
    with visit(browser, file) as page:
        yield page


def names(page):
    return page.locator("#board tbody button").all_text_contents()


def test_it_opens_on_the_ranking_and_shows_more_on_request(page, board):
    assert names(page) == [entry.name for entry in board.entries[:20]]
    page.click("#more")
    assert names(page) == [entry.name for entry in board.entries]
    assert page.is_hidden("#more")
    assert page.locator("#board tbody tr").last.inner_text().count("Not ranked") == 1
    assert page.locator("#figures svg").count() == 3


def test_sorting_keeps_missing_scores_last_in_both_directions(page, board):
    scores = {entry.name: entry.standing.results["men"].score_all for entry in board.entries}
    order = sorted((name for name in scores if scores[name] is not None), key=scores.get)
    for direction, want in (("descending", order[::-1]), ("ascending", order)):
        page.get_by_role("button", name="men", exact=True).click()
        assert names(page) == want[:20]
        assert page.inner_text(f"[aria-sort={direction}]") == "men"


def test_filters_and_search_combine_and_clear(page, board):
    assert page.locator("[data-key=window] option").all_text_contents() == ["All", "1", "2", "10"]
    page.select_option("[data-key=window]", "1")
    page.fill("#search", "POSMI  metric=co")
    assert [name.removesuffix(", window=1").split(", ")[-2:] for name in names(page)] == [
        ["posmi", "correlation"],
        ["posmi", "cosine"],
    ]
    page.fill("#search", "no such thing")
    assert page.inner_text("#count") == "No model matches"
    page.get_by_role("button", name="Clear").click()
    page.get_by_text("Showing 20 of 28").wait_for()
    page.check("#tied")
    assert names(page) == [entry.name for entry in board.entries if entry.place and entry.place.tied]


def test_the_keyboard_sorts_opens_details_and_comes_back(page):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    best = names(page)[0]
    tab_to("thead button")
    page.keyboard.press("Space")
    worst = names(page)[0]
    assert "okapi" in worst and "posmi" in best
    tab_to("tbody button")
    page.keyboard.press("Enter")
    assert page.inner_text("#details-title") == worst
    assert "--weight okapi" in page.text_content("dialog pre")
    page.keyboard.press("Escape")
    assert page.is_hidden("#details")
    assert page.evaluate("document.activeElement.textContent") == worst


def test_a_submitted_name_and_link_stay_text(page):
    page.fill("#search", "<script>")
    assert names(page) == [HOSTILE]
    assert "only 40%" in page.inner_text("#board tbody")
    page.click("#board tbody button")
    assert page.inner_text("#details-title") == HOSTILE
    assert page.locator("dialog a").evaluate("a => [a.protocol, a.onclick]") == ["https:", None]
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_needs_no_sideways_scrolling_in_either_theme(browser, file, scheme):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    with visit(browser, file, viewport={"width": 360, "height": 740}, color_scheme=scheme) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert is_dark() == (scheme == "dark")
        page.click("#theme")
        assert is_dark() != (scheme == "dark")


def test_without_scripts_the_first_rows_are_there(browser, file, board):
    with visit(browser, file, java_script_enabled=False) as page:
        assert board.entries[0].name in page.inner_text("noscript tbody tr")


def test_five_thousand_models_are_all_searched_but_few_are_drawn(browser, tmp_path):
    rows = matrix(["posmi", "none"], ["cosine", "correlation"], ["rg65"], window=range(25), dim=range(50))
    board = leaderboard(Results(rows), out=tmp_path / "board.html", resamples=100)
    with visit(browser, tmp_path / "board.html") as page:
        assert page.inner_text("#count") == "Showing 20 of 5,000"
        page.get_by_role("button", name="Rank").click()
        assert names(page)[0] == board.entries[-1].name
        page.fill("#search", "window=24 dim=49")
        assert len(names(page)) == 4
