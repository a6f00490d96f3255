"""Drives the viewer in headless Chromium."""

import os
import random
import re

import pytest

from rewrite_engine import engine
from tests.support import library, rwr, shared, tool
from tests.trace.samples import CYCLE, LOCATED, MODULE, RULES, chain, moved, rebuilt, run

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
LAPTOP = {"width": 1366, "height": 700}
FITS = "(selector) => document.querySelector(selector).scrollWidth <= document.querySelector(selector).clientWidth"


@pytest.fixture(scope="module")
def tab():
    path = tool("chromium")
    with library("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--no-first-run", "--disable-smooth-scrolling", *(f"--disable-{feature}" for feature in QUIET)]
        yield playwright.chromium.launch(executable_path=path, args=flags).new_page(viewport=LAPTOP)


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a trace or some HTML from a file, and afterwards checks that it raised nothing and fetched nothing."""
    faults, paths = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url.startswith(tmp_path.as_uri()) or faults.append(request.url),
    }

    def visit(shown, address="", size=LAPTOP):
        paths.append(tmp_path / f"{len(paths)}.html")
        paths[-1].write_text(shown if isinstance(shown, str) else shown.to_html(), encoding="utf-8")
        tab.set_viewport_size(size)
        tab.goto(paths[-1].as_uri() + address)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture(scope="module")
def model():
    return engine.apply(engine.load_module(shared("corpus/jax/transformer.loc.mlir")), "stablehlo_fuse")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def failed(module, rules, **options):
    with pytest.raises(engine.Error) as caught:
        run(module, rules, **options)
    return caught.value.trace


def test_stepping_shows_the_rule_the_diff_and_the_graph(visit):
    page = visit(run().trace)
    assert texts(page, ".row b") == ["add_zero", "multiply_by_shifting", "erase_unused"]
    assert texts(page, "#doc") == ["Adding zero changes nothing."]
    assert texts(page, "#after .updated title") == ["%1 = arith.muli %a, %c8 : i32"]
    press(page, "ArrowDown")
    assert page.inner_text("#source").startswith("rule multiply_by_shifting:\n  arith.muli(")
    assert texts(page, "#bindings > *") == ["$x", "%a", "$c", "8", "$t", "i32"]
    erased = ["%c8 = arith.constant 8 : i32", "%1 = arith.muli %a, %c8 : i32"]
    built = ["%r0 = arith.constant 3 : i32", "%1 = arith.shli %a, %r0 : i32"]
    assert texts(page, ".code.erased .text") == texts(page, "#before .matched.erased title") == erased
    assert texts(page, ".code.built .text") == texts(page, "#after .built title") == built
    assert texts(page, ".code.built mark") == ["arith.shli", "%r0"]


def test_the_module_at_every_step_with_each_op_leading_to_its_history(visit):
    trace = run().trace
    page = visit(trace)
    press(page, "i")
    for step in range(len(trace) + 1):
        page.fill("#scrub", str(step))
        shown = [line.replace("func.return", "return").replace("builtin.", "") for line in texts(page, ".line .text")]
        assert shown == str(trace.module_at(step)).splitlines()
    page.locator(".line", has_text="arith.xori").locator(".value", has_text="%1").click()
    assert texts(page, "#made b") == ["add_zero", "multiply_by_shifting"]
    page.click("#made button")
    assert texts(page, "h1") == texts(page, "#made [aria-current=true] b") == ["add_zero"]
    page.click("#inputs button >> nth=2")
    assert texts(page, "h1") + texts(page, "#later button") == ["Input", "1add_zeroerases it"]
    assert texts(page, ".line[aria-selected=true] .text") == ["    %0 = arith.addi %a, %c0 : i32"]


def test_a_value_of_the_output_has_the_firings_that_why_gives(visit, model):
    page, output = visit(model.trace), str(model.module).splitlines()
    values = [number for number, line in enumerate(output, 1) if line.lstrip().startswith("%")]
    press(page, "o")
    for line in random.Random(0).sample(values, min(len(values), int(os.environ.get("RWR_SEEDS", "5")))):
        page.fill("#find", f"line {line}")
        press(page, "ArrowDown", "Enter")
        while page.locator("#made .more, #inputs .more").count():
            page.click("#made .more, #inputs .more")
        origin = model.trace.why(line)
        assert page.text_content("#story pre").split()[0] == output[line - 1].split()[0]
        assert list(map(int, texts(page, "#made .step"))) == list(origin.firings.steps)
        inputs = [int(text.split()[1]) for text in texts(page, "#inputs small")]
        assert inputs == [op.location.line for op in origin.inputs if origin.firings]


def test_python_places(visit):
    page = visit(run(LOCATED).trace)
    assert "model.py:7" in page.inner_text("#where")
    assert texts(page, ".code.erased .place") == ["model.py:7", "model.py:8"]
    press(page, "o")
    page.locator(".line", has_text="arith.xori").click()
    assert texts(page, "#stacks .stack > *") == ["linear.py:90 in dot", "model.py:9 in layer", "main.py:3 in <module>"]
    assert texts(page, ".line[aria-selected=true] .place") == ["model.py:9"]
    page.fill("#search", "model.py:7")
    assert texts(page, ".row b")[0] == "add_zero"


def test_a_fusion_is_marked_and_legible_on_a_laptop_and_zooms_and_pans(visit, model):
    firing = model.trace.filter(rule="fuse_attention")[0]
    page = visit(model.trace, f"#step={firing.step}")
    ops = {op.text for op in (*firing.matched, *firing.erased)}
    assert set(texts(page, "#before .matched title")) == ops
    assert len(ops) >= 11
    measure = """() => [...document.querySelectorAll("#before .matched")].map((node) => {
        const box = node.getBoundingClientRect(), text = node.lastChild;
        const corners = [[box.left + 4, box.top + 4], [box.right - 4, box.bottom - 4]];
        const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
        return [corners.every((at) => node.contains(document.elementFromPoint(...at))), size, box.x, box.y];
    })"""
    assert page.evaluate(FITS, "#bindings")
    opened = page.evaluate(measure)
    assert all(visible and size >= 10 for visible, size, *_ in opened)
    press(page, "+", "+", "+")
    _, size, x, y = page.evaluate(measure)[0]
    assert size > 1.9 * opened[0][1]
    page.hover("#before")
    page.mouse.down()
    box = page.locator("#before").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2 + 30, box["y"] + box["height"] / 2 + 50)
    page.mouse.up()
    assert page.evaluate(measure)[0][2:] == pytest.approx([x + 30, y + 50], abs=2)
    assert page.locator("aside").is_hidden()
    page.click("#fit")
    assert all(visible for visible, *_ in page.evaluate(measure))
    press(page, "g")
    assert page.locator("#dataflow").bounding_box()["width"] > 1000


def test_many_updated_ops_are_all_there_or_counted(visit):
    users = "\n".join(f'"t.keep"(%0) {{n = {n}}} : (i32) -> ()' for n in range(200))
    page = visit(run(MODULE.replace("  %1 =", f"{users}\n%1 =")).trace)
    assert page.inner_text("#tally") == "203 removed, 201 added"
    assert page.inner_text("#undrawn") == "Not drawn: 197 more users."
    left = int(re.match(r"(\d+) more changed lines not shown", page.inner_text("#diff .more"))[1])
    assert page.locator(".code.erased, .code.built").count() + left == 404
    page.click("#diff .more")
    assert page.locator(".code.built").count() == 201


LONG = "x" * 5000
SETS = '"t.op"() {{{}}} : () -> ()'
WIDE = f'"t.keep"({"%a, " * 40}%0) : ({"i32, " * 40}i32) -> ()'


@pytest.mark.parametrize(
    ("op", "rule", "old", "new"),
    [
        (WIDE, RULES, "operand 40: %0", "operand 40: %a"),
        (SETS.format(f's = "{LONG} one"'), f'{{s = "{LONG} one"}} => t.op() {{s = "{LONG} two"}}', 'x one"', 'x two"'),
        (SETS.format(f'a = "{LONG[:900]}", n = 1'), "{a = $a, n = 1} => t.op() {a = $a, n = 2}", "n = 1", "n = 2"),
    ],
    ids=["operand", "attribute", "line"],
)
def test_a_change_far_into_a_long_line_shows(visit, op, rule, old, new):
    rules = rule if rule is RULES else f"op t.op\nrule r: t.op() {rule}"
    page = visit(run(MODULE.replace("  %1 =", f"{op}\n%1 ="), rules).trace)
    erased, built = texts(page, ".code.erased .text"), texts(page, ".code.built .text")
    assert any(old in line for line in erased)
    assert any(new in line for line in built)
    assert not set(erased) & set(built)
    assert page.locator("#cut").is_visible() or "characters" in page.inner_text(".code.built .fold")


def test_an_op_that_only_moves_is_shown_so_and_keeps_its_history(visit, tmp_path):
    page = visit(moved(tmp_path), "#step=4")
    assert texts(page, ".code.erased, .code.built") == []
    assert texts(page, ".code.moved .text") == ["%r0 = arith.constant 3 : i32"]
    page.click(".code.moved .sign")
    assert texts(page, "#made .step") == ["1", "2", "4"]


def test_a_rebuilt_region_shows_only_what_differs(visit, tmp_path):
    page = visit(rebuilt(tmp_path), "#step=4")
    assert texts(page, ".code:is(.erased, .built, .moved) .text") == ['%q = "t.q"() : () -> i32']
    page.locator(".code", has_text="t.r").click()
    assert "Unchanged since the input." in texts(page, "#story p")


def test_the_address_holds_the_step_the_filter_and_the_view(visit):
    def seen():
        controls = page.input_value("#search"), page.input_value("#rules"), page.inner_text("#count")
        selected = texts(page, ".row[aria-selected=true] .step")
        return *controls, page.inner_text("#heading"), selected, page.is_visible("aside")

    page = visit(run(chain(20)).trace)
    states = [seen()]
    for change in (
        lambda: page.select_option("#rules", "add_zero"),
        lambda: page.fill("#search", "addi"),
        lambda: page.click("#next"),
        lambda: press(page, "m"),
        lambda: press(page, "w"),
    ):
        change()
        assert seen() not in states
        states.append(seen())
    address = page.url
    page.reload()
    for state in states[:0:-1]:
        assert seen() == state
        page.go_back()
    assert seen() == states[0]
    page.goto("about:blank")
    page.goto(address)
    assert seen() == states[-1]
    page.goto(address.partition("#")[0] + "#step=999&rule=constructor&op=x&at=-1&view=%")
    assert seen()[1:3] == ("", "20 firings")
    page.goto(address.partition("#")[0] + "#rule=add_zero")
    assert seen()[4] == ["2"]


def test_every_pane_takes_the_focus_visibly_and_scrolls_by_keyboard(visit, model):
    def tab_through():
        scrolled = set()
        for _ in range(26):
            press(page, "Tab")
            name, outline, overflows = page.evaluate("""() => {
                const pane = document.activeElement;
                pane.scrollTop = 0;
                const overflows = pane.matches("[tabindex]") && pane.scrollHeight > pane.clientHeight;
                return [pane.id || pane.tagName, getComputedStyle(pane).outlineStyle, overflows];
            }""")
            assert outline == "solid" or name == "BODY"
            if overflows and name != "list":
                press(page, "ArrowDown")
                page.wait_for_function("() => document.activeElement.scrollTop > 0", timeout=10_000)
                scrolled.add(name)
            if name == "story":
                break
        return scrolled

    step = model.trace.filter(rule="fuse_attention")[0].step
    page = visit(model.trace, f"#step={step}", {"width": 1100, "height": 420})
    press(page, "w", *"+++++++")
    assert tab_through() >= {"definition", "bindings", "diff", "before", "story"}
    assert page.inner_text("#where").startswith(f"step {step} ")
    press(page, "i", "End")
    assert page.evaluate("document.activeElement.id == 'text' && document.activeElement.scrollTop") > 1000
    press(page, "/", "Enter", "End")
    assert page.locator(".row[aria-selected=true] .step").inner_text() == str(len(model.trace))


def test_a_page_with_a_filter_has_true_counts(visit):
    trace = run(chain(20)).trace
    page = visit(trace.filter(line=4))
    options = [
        "All rules",
        "multiply_by_shifting (1 of 10)",
        "add_zero (filtered out, 10)",
        "subtract_self (never fired)",
    ]
    assert (page.inner_text("#count"), texts(page, "option")) == ("1 of 20 firings", options)
    page.select_option("#rules", "add_zero")
    assert (page.inner_text("#count"), page.is_checked("#narrowed input")) == ("10 of 20 firings", False)
    page = visit(trace.filter(rule="subtract_self"))
    assert page.inner_text("#empty p") == "The filter leaves none of the 20 firings."
    page.click("#empty button")
    assert page.inner_text("#count") == "20 firings"
    page = visit(run(max_firings=0).trace)
    assert page.inner_text("#summary").startswith("0 firings")
    assert page.locator(".line").count() == 11


def test_a_cycle_shows_once_and_numbered_as_in_the_error(visit):
    trace = failed(MODULE, RULES + CYCLE, budget=2000)
    page = visit(trace)
    assert len(trace) > 1000
    assert len(page.content()) < 150_000
    notes = re.findall(r"note: step (\d+): '(\w+)'", trace.error)
    numbers = texts(page, ".row.failed .step")
    assert list(zip(numbers, texts(page, ".row.failed b"), strict=True)) == notes
    assert texts(page, ".row b") == ["add_zero", "multiply_by_shifting", "three", "one", "two", "three"]
    assert page.inner_text("#heading").startswith(f"one step {notes[0][0]} · in the cycle")
    assert "repeat the cycle" in page.inner_text("#held")
    page.click("#failure summary")
    page.click("#failure .link >> nth=2")
    assert texts(page, "h1") == ["three"]


def test_other_failures_open_at_their_step_or_op(visit):
    wrong = RULES.replace("log2($c)", "log2($c) + 1")
    trace = failed(MODULE, wrong, validate=True)
    assert "(firing 2)" in trace.error
    assert visit(trace).inner_text("#where").startswith("step 2 ")
    page = visit(failed(MODULE, RULES + 'rule refuse: arith.xori($x, _) where error("no xor") => $x'))
    assert texts(page, "h1") == ["Where the run failed"]
    assert texts(page, ".line.erased[aria-selected=true] .text") == ["    %2 = arith.xori %1, %a : i32"]


def test_a_run_that_never_had_a_module(visit, tmp_path):
    (tmp_path / "m.mlir").write_text("%0 = nonsense")
    rwr("apply", "-r", "cse", "m.mlir", "--trace", "t.jsonl", cwd=tmp_path)
    page = visit(engine.load_trace(tmp_path / "t.jsonl"))
    press(page, *"m+0ojwf")
    assert page.inner_text("#failure summary").startswith("m.mlir:1:")


def test_search_finds_what_the_page_prints(visit):
    page = visit(run(chain(1240)).trace, "#step=1234")
    where, row = page.inner_text("#where"), page.inner_text(".row[aria-selected=true] small")
    assert (where, row) == ("step 1,234 · line 1,237 of the input · @f", "arith.addi · line 1,237")
    line = page.text_content(".code.erased .text")
    for query in ("1234", "1,234", "#1234", "step 1,234", "line 1237", where, row, line):
        page.fill("#search", "#1")
        page.fill("#search", query)
        assert page.inner_text("#where") == where, query
    page.fill("#search", "SHLI")
    assert page.inner_text("#count") == "620 of 1,240 firings"
    page.fill("#search", "%c")
    assert page.inner_text("#empty p") == "No firing matches the search."


def test_a_narrow_window(visit, model):
    page = visit(model.trace, "#step=180", {"width": 380, "height": 700})
    for key, panes in (("w", "#list, #definition, #diff, #before, #after, #story"), ("m", "#text")):
        press(page, key)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert all(pane.bounding_box()["width"] > 320 for pane in page.locator(panes).all())
        assert all(pane.bounding_box()["height"] > 100 for pane in page.locator(panes).all())
    assert 0 < page.locator(".line[aria-selected=true]").bounding_box()["y"] < page.locator("aside").bounding_box()["y"]
    assert page.evaluate(FITS, "#summary")


def test_strings_are_as_mlir_spells_them_and_markup_stays_text(visit):
    markup = "</script><img src=x onerror=alert(1)><!--{{data}}"
    spelled = rf'"{markup} \22hi\22\0A\F0\9F\98\80"'
    module = MODULE.replace("%a, %c0 :", f'%a, %c0 {{my.note = "{markup} \\"hi\\"\\n😀"}} :')
    module = module.replace(": i32\n  %1", f': i32 loc("{markup.replace("/", "")}":1:1)\n  %1')
    page = visit(run(module, f'/// {markup}\nrule r: arith.addi($x, _) {{"my.note" = $note}} => $x').trace)
    assert texts(page, "#doc") == [markup]
    for selector in ("#bindings", "#diff", "#before"):
        assert spelled in page.text_content(selector)
    page.click(".code.erased.matched .sign")
    assert "<img" in page.text_content("#stacks")
    assert page.locator("img").count() == 0


def test_light_and_dark(visit):
    page, colours = visit(run().trace), []
    for change in (lambda: None, lambda: page.emulate_media(color_scheme="dark"), lambda: press(page, "t")):
        change()
        colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    page.emulate_media(color_scheme="light")
    assert colours[0] == colours[2] != colours[1]


def test_a_long_run_needs_only_a_screenful_of_elements(visit):
    page = visit(run(chain(3000)).trace)
    for key in ("End", "o", "End", "w"):
        press(page, key)
        assert page.locator("*").count() < 2000
    assert page.inner_text("#where").startswith("after step 3,000")


def test_in_a_notebook(visit, monkeypatch):
    monkeypatch.setattr("rewrite_engine.trace.trace.NOTEBOOK_FIRINGS", 10)
    page = visit(run(chain(30)).trace[3:]._repr_html_())
    frame, address = page.frame_locator("iframe"), page.url
    assert frame.locator("#where").inner_text().startswith("step 4 ")
    assert frame.locator("#held").inner_text().startswith("This view holds steps 4 to 13.")
    frame.locator("#next").click()
    press(page, "j", "m", "w")
    assert frame.locator("#where").inner_text().startswith("after step 6")
    assert frame.locator("#story").is_visible()
    assert page.url == address
