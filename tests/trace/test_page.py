"""Drives the viewer in headless Chromium."""

import pytest

from tests.support import library, tool
from tests.trace.samples import CYCLE, MODULE, chain, run

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]


@pytest.fixture(scope="module")
def browser():
    path = tool("chromium")
    with library("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens some HTML, and afterwards checks that it raised nothing and fetched nothing."""
    page, faults, path = browser.new_page(), [], tmp_path / "t.html"
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def visit(html):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert faults == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_stepping_shows_the_rule_the_diff_and_the_graph(visit):
    page = visit(run().trace.to_html())
    assert texts(page, ".row b") == ["add_zero", "multiply_by_shifting", "erase_unused"]
    assert texts(page, "#doc") == ["Adding zero changes nothing."]
    assert texts(page, "#after .updated title") == ["%1 = arith.muli %a, %c8 : i32"]
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#source").startswith("rule multiply_by_shifting:\n  arith.muli(")
    assert texts(page, "#bindings > *") == ["$x", "%a", "$c", "8", "$t", "i32"]
    erased = ["%c8 = arith.constant 8 : i32", "%1 = arith.muli %a, %c8 : i32"]
    built = ["%r0 = arith.constant 3 : i32", "%1 = arith.shli %a, %r0 : i32"]
    assert texts(page, ".code.erased > :last-child") == texts(page, "#before .matched.erased title") == erased
    assert texts(page, ".code.built > :last-child") == texts(page, "#after .built title") == built
    page.keyboard.press("End")
    page.keyboard.press("m")
    assert len(texts(page, ".code")) == len(str(run(max_firings=2).module).splitlines())


def test_search_and_filter(visit):
    page = visit(run().trace.to_html())
    page.keyboard.press("/")
    page.keyboard.type("SHLI")
    assert texts(page, ".row b") == texts(page, "h1") == ["multiply_by_shifting"]
    page.fill("#search", "#3")
    assert texts(page, "h1") == ["erase_unused"]
    page.fill("#search", "%c")
    assert page.inner_text("#empty") == "No firing matches the search."
    page.fill("#search", "")
    page.select_option("#rules", "add_zero")
    assert page.inner_text("#count") == "1 of 3 firings"


def test_light_and_dark(visit):
    page, colours = visit(run().trace.to_html()), []
    for change in (lambda: None, lambda: page.emulate_media(color_scheme="dark"), lambda: page.keyboard.press("t")):
        change()
        colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert colours[0] == colours[2] != colours[1]


def test_markup_stays_text(visit):
    markup = "</script><img src=x onerror=alert(1)><!--{{data}}"
    module = MODULE.replace("%a, %c0 :", f'%a, %c0 {{my.note = "{markup}"}} :')
    page = visit(run(module, f'/// {markup}\nrule r: arith.addi($x, _) {{"my.note" = $note}} => $x').trace.to_html())
    for selector in ("#doc", "#bindings", "#diff", "#before"):
        assert markup in page.text_content(selector)
    assert page.locator("img").count() == 0


def test_ten_thousand_firings_need_only_a_screenful_of_elements(visit):
    page = visit(run(chain(10_000)).trace.to_html())
    assert page.inner_text("#count") == "10,000 firings"
    page.keyboard.press("End")
    assert page.inner_text("#where").startswith("step 10,000")
    assert page.locator("*").count() < 1000


def test_a_failed_run_in_a_notebook(visit):
    with pytest.raises(Exception, match="cycle") as caught:
        run(MODULE, CYCLE, budget=100)
    frame = visit(caught.value.trace[3:]._repr_html_()).frame_locator("iframe")
    assert "one -> two -> three -> one" in frame.locator("#failure summary").inner_text()
    assert frame.locator("#where").inner_text().startswith("step 4 ")
