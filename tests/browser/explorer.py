"""The explorer, by real clicks and keys. tests/files/explorer/chromium.test and
firefox.test run this, and name the browser in BROWSER."""

import os
import re
import unittest
from xml.etree import ElementTree

from selenium.webdriver.common.keys import Keys

from tests.browser.page import Page
from tools.paths import minicc, scratch
from tools.process import check

INPUTS = "tests/files/explorer/inputs"
TAIL = "docs/labs/2-tail-duplication/start.mir"
SCHEDULE = "docs/labs/3-modulo-scheduling/solution.mir"
TOTAL = "docs/labs/4-allocation/total.c"


def contrast(first: str, second: str) -> float:
    """WCAG's ratio between two colours of the form rgb(1, 2, 3)."""
    def luminance(colour: str) -> float:
        channels = [int(number) / 255 for number in re.findall(r"\d+", colour)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return float(sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear))) + 0.05
    darker, lighter = sorted(map(luminance, (first, second)))
    return lighter / darker


class ExplorerTest(unittest.TestCase):
    page: Page

    @classmethod
    def setUpClass(cls) -> None:
        cls.page = Page(cls.enterClassContext(scratch()), os.environ.get("BROWSER", "chromium"))
        cls.addClassCleanup(cls.page.driver.quit)

    def tearDown(self) -> None:
        self.assertEqual(self.page.errors(), [])

    def current_pass(self) -> str:
        return self.page.text("#passes [aria-current] .name")

    def test_a_line_lights_up_in_all_three_panes(self) -> None:
        page = self.page
        page.explore(TOTAL)
        page.click("#source .gutter", "8")
        self.assertEqual(page.texts("#source .lit"), ["8 return sum * scale;"])
        self.assertRegex(page.text("#mir .lit"), " mul ")
        self.assertRegex(page.text("#assembly .lit"), "imul")
        self.assertNotRegex(page.text(".lit"), "weigh")
        page.press(Keys.UP, Keys.UP)
        self.assertRegex(page.text("#assembly .lit"), "call")
        page.press(Keys.ESCAPE)
        self.assertEqual(page.texts(".lit"), [])

    def test_a_value_lights_up_with_its_register(self) -> None:
        page = self.page
        page.explore(TAIL, "-O0")
        page.click("#mir .value", "%minus")
        self.assertEqual(page.texts("#mir span.lit"), ["%minus", "%minus"])
        self.assertRegex(page.text("#source .row.lit"), "%minus = neg")
        negation = next(line for line in page.texts("#assembly .row.lit") if "neg" in line)
        self.assertIn(negation.split()[1], page.texts("#assembly span.lit"))
        page.press("4")
        self.assertEqual(set(page.texts(".range.lit")), {"%minus"})

    def test_a_variable_stands_for_all_its_values(self) -> None:
        page = self.page
        page.explore(TOTAL, at="pass=build-ssa")
        page.click("#source .value", "sum")
        lit = page.text("#mir .row.lit:not(.removed)")
        for opcode in ("phi", "add", "mul"):
            self.assertRegex(lit, f"= {opcode} ")
        self.assertNotRegex(lit, "call")

        page.explore("docs/labs/1-ssa/highest.c", at="pass=build-ssa")
        page.click("#source .value", "peak")
        self.assertEqual(set(page.texts("#source span.lit")), {"peak"})

    def test_long_lines_stay_in_sight(self) -> None:
        page = self.page
        page.explore("docs/labs/3-modulo-scheduling/tally.c", "-mtune=textbook",
                     "-fstrict-aliasing", at="pass=modulo-schedule")
        self.assertRegex(page.text("#mir .added.row"), "alias .* stage")
        for scroller in page.find(":is(#source, #mir) .scroller"):
            self.assertEqual(*map(scroller.get_property, ("scrollWidth", "clientWidth")))

    def test_keys_step_through_passes_with_a_diff_and_remarks(self) -> None:
        page = self.page
        page.explore(TAIL, "--passes=tail-dup")
        self.assertEqual(self.current_pass(), "input")
        page.press(Keys.RIGHT)
        self.assertEqual(self.current_pass(), "tail-dup")
        self.assertIn("−join:", page.texts("#mir .removed.row"))
        self.assertRegex(page.text("#mir .added.row"), r"\+ %square\S* = phi")
        self.assertIn("branch slt i64 %x, 0, negative, positive", page.texts("#mir .same"))
        self.assertRegex(page.text("#mir .row:has(+ .remark)"), "branch ne i64 %sign")
        self.assertRegex(page.text("#mir .remark"), "✔threaded the jump from negative")
        page.press("n")
        self.assertEqual(len(page.find("#mir .visited")), 1)
        page.press(Keys.END)
        self.assertEqual(self.current_pass(), "frame")
        page.click("#passes .entry", "select")
        page.driver.refresh()
        self.assertEqual(self.current_pass(), "select")

    def test_the_mir_is_what_the_compiler_prints(self) -> None:
        page = self.page
        for name in ("build-ssa", "select", "regalloc"):
            page.explore(TOTAL, at=f"pass={name}")
            printed = check([minicc(), TOTAL, f"--stop-after={name}"])
            lines = printed[printed.index("function @total"):].splitlines()[:-1]
            expected = [" ".join(line.split()) for line in lines]
            kept = page.texts("#mir .row:is(.same, .added, .moved)")
            self.assertEqual([row.lstrip("+↕ ") for row in kept], expected)
            page.press("d")
            self.assertEqual(page.texts("#mir .row:not(.remark)"), expected)

    def test_the_graph_before_and_after_tail_duplication(self) -> None:
        page = self.page
        page.explore(TAIL, "--passes=tail-dup")
        page.click("#tabs button", "Graph")
        page.press(Keys.RIGHT)
        self.assertEqual([len(page.find(f"#before {part}")) for part in (".box", ".arrow")], [6, 7])
        self.assertRegex(page.text("#before .box.removed"), "join · line 13removed")
        self.assertRegex(page.text("#after .row.added"), "= mul ")
        self.assertNotRegex(page.text("#after .heading"), "join")
        page.press("i")
        self.assertEqual(page.texts(".box .row:not(.fate)"), page.texts(".box .heading"))

    def test_the_graph_frames_nested_loops(self) -> None:
        page = self.page
        page.explore(f"{INPUTS}/loops.c", "-O0", "--function=nested", at="view=graph")
        outer, inner = (frame.rect for frame in page.find(".group rect"))
        self.assertLess(outer["y"], inner["y"])
        self.assertGreater(outer["y"] + outer["height"], inner["y"] + inner["height"])
        self.assertEqual(len(page.find(".arrow.carried")), 2)
        page.press("3")
        self.assertEqual(len(page.find("#loops .entry")), 2)
        self.assertRegex(page.text("#loop .remark"), "modulo-schedule does not run")

    def test_a_loop_that_a_resource_bounds(self) -> None:
        page = self.page
        page.explore(SCHEDULE, "-mtune=textbook", at="view=loops")
        self.assertRegex(page.text(".card.binding"), r"^Resource bound = 3.*the memory unit.$")
        self.assertEqual(page.texts("#reservations th")[2], "memory unit×1 ▲")
        self.assertEqual(page.texts("#reservations td:nth-child(3)"), ["A", "B", "E"])
        parts = [sorted(page.texts(f"#overlap .{part} .chip"))
                 for part in ("prolog", "kernel", "epilog")]
        self.assertEqual(["".join(part) for part in parts], ["AABBCFFGG", "ABCDEFG", "CDDEE"])
        page.click("#dependences .chip", "D")
        self.assertEqual(set(page.texts(".chip.exact")), {"D"})
        self.assertEqual(len(page.find("#overlap .chip.exact")), 3)

    def test_loops_that_are_left_alone(self) -> None:
        page = self.page
        page.explore(f"{INPUTS}/loops.c", "-mtune=textbook", at="function=horner&view=loops")
        self.assertRegex(page.text("#loop .remark"), "✘not pipelined")
        self.assertRegex(page.text(".card.binding"), "^Recurrence bound = 5")
        self.assertEqual([box.split()[1] for box in page.texts(".box.critical")], ["fmul", "fadd"])
        self.assertEqual(len(page.find(".arrow.critical")), 2)
        page.press("]")
        self.assertRegex(page.text("#loop .remark"), "✘not pipelined.*call")

    def test_allocations_explain_their_spills_and_can_be_compared(self) -> None:
        page = self.page
        page.explore(TOTAL, "--registers=4", at="view=registers")
        rows = page.texts("#allocator .row")
        spills = [index for index, row in enumerate(rows) if " = spill " in row]
        self.assertEqual(page.texts("#allocator .cost strong")[0], str(len(spills)))
        for index in spills:
            self.assertRegex(rows[index + 1], "^└ ")
        self.assertRegex(page.text(".reason"), "call at line 6")

        # n, scale and sum outlive the call, in slots; the call's result is the fourth live value.
        call = page.find("#allocator .row:has(.clobber)")[0]
        self.assertEqual(page.text(".row:has(.clobber) .pressure"), "4")
        self.assertEqual(page.find(".pressure.over"), [])
        top, bottom = call.rect["y"], call.rect["y"] + call.rect["height"]
        crossing = [bar for bar in page.find(".range")
                    if bar.rect["y"] < top and bar.rect["y"] + bar.rect["height"] > bottom]
        self.assertEqual([bar.get_attribute("class") for bar in crossing], ["range slot"] * 3)

        page.press("c")
        self.assertEqual(page.texts("option:checked")[1:], ["fast (used)", "top-down"])
        self.assertEqual(*(each.rect["y"] for each in page.find(".row:has(.clobber)")))

    def test_a_compared_allocator_makes_the_code_that_it_would_alone(self) -> None:
        page = self.page
        page.explore(TOTAL, "--registers=4", at="view=registers")
        page.press("c", "c")
        compared = page.texts("#rival .row:not(:empty)")
        page.explore(TOTAL, "--registers=4", "--regalloc=global", at="view=registers")
        self.assertEqual(compared, page.texts("#allocator .row"))

    def test_source_stays_text(self) -> None:
        page = self.page
        lines = ["int f(const char **p) {",
                 '*p = "</script><script>document.title = 1</script><!-- {{record}} &lt;";',
                 "/* <img src=x onerror=alert(1)> \\u003c \u00e9 */", "return 0;", "}"]
        source = page.folder / "<b>&.c"
        source.write_bytes(b"\xef\xbb\xbf" + "\r\n".join(lines).encode() + b" // \xe9")
        lines[-1] += " // \ufffd"
        page.explore(source)
        self.assertEqual(page.texts("#source .row"),
                         [f"{n}{line}" for n, line in enumerate(lines, 1)])
        self.assertIn("<b>&.c", page.driver.title)
        page.press("2", "3", "4", "5", "6", "7")
        self.assertEqual((len(page.find("script")), page.find("img, b")), (3, []))

    def test_a_comment_may_span_lines(self) -> None:
        page = self.page
        source = page.folder / "comment.c"
        source.write_text('int f(int x) { /* one\nfor x\nend */ x += "/*"[x];\nreturn x;\n}\n')
        page.explore(source)
        self.assertEqual(page.texts("#source .comment"), ["/* one", "for x", "end */"])

    def test_text_is_legible_in_light_and_dark(self) -> None:
        page = self.page
        page.explore(TOTAL)
        papers = []
        for _ in range(2):
            inks = page.colours("ink faint accent opcode place constant good bad")
            grounds = page.colours("paper shade good-tint bad-tint note-tint lit")
            worst = min(contrast(ink, ground) for ink in inks for ground in grounds)
            self.assertGreater(worst, 4.5)
            papers.append(grounds[0])
            page.press("t")
        self.assertGreater(contrast(*papers), 10)
        height = page.find("#mir .row")[0].rect["height"]
        page.click("header button", "A+")
        self.assertGreater(page.find("#mir .row")[0].rect["height"], height)

    def test_a_large_file_gets_a_list_and_a_large_graph_a_neighbourhood(self) -> None:
        page = self.page
        source = page.folder / "large.c"
        tests = "".join(f"if (p[{i}] > x) x = g(x + {i});\n" for i in range(1000))
        source.write_text(f"int g(int);\nint large(int *p, int x) {{\n{tests}return x;\n}}\n"
                          "int omitted(void) { return 0; }\n")
        page.explore(source, "-O0")
        self.assertRegex(page.texts("#functions tr")[2], "--function=omitted")
        page.find("#functions input")[0].send_keys("lar")
        self.assertEqual(len(page.find("#functions tr:not([hidden])")), 2)
        page.click("#functions button", "large")
        page.press(Keys.UP, Keys.UP, Keys.UP, "2")
        self.assertEqual(len(page.find(".box")), 16)
        self.assertRegex(page.text(".heading.lit"), "line 1001")
        first = page.texts(".heading")[0]
        page.click(".heading")
        self.assertNotEqual(page.texts(".heading")[0], first)

    def test_back_a_reload_and_a_link_keep_the_choices(self) -> None:
        page = self.page
        page.explore(f"{INPUTS}/loops.c", "-O0", "--function=nested")
        page.press("3", Keys.DOWN)
        loop = page.text("#loops [aria-current]")
        page.press("4", "c", "t")
        rival, paper = page.texts("#rival option:checked"), page.colours("paper")
        for come_back in (page.driver.refresh, lambda: page.visit(page.driver.current_url)):
            come_back()
            self.assertEqual((page.texts("#rival option:checked"), page.colours("paper")),
                             (rival, paper))
        page.press("3")
        self.assertEqual(page.text("#loops [aria-current]"), loop)
        page.press("1", Keys.RIGHT)
        page.driver.back()
        self.assertEqual(self.current_pass(), "input")
        page.driver.back()
        self.assertEqual(page.text("#loops [aria-current]"), loop)
        page.driver.forward()
        self.assertEqual(self.current_pass(), "input")

    def test_a_link_to_what_is_not_there_says_so(self) -> None:
        page = self.page
        page.explore(TOTAL, at="function=<absent>&view=loops")
        self.assertEqual(page.text("#notice"), "This page has no function named <absent>.")
        page.click("#functions button", "total")
        self.assertEqual(page.text("#notice"), "")
        page.explore(TOTAL, at="function=total&pass=none&view=none&loop=9&allocator=none")
        self.assertRegex(page.text("#notice"), "No pass named none.*no view.*no loop 9")

    def test_a_projector_with_large_text(self) -> None:
        page = self.page
        page.resize(1024, 768)
        self.addCleanup(page.resize, 1600, 900)
        page.explore("examples/polynomial.c", "-mtune=textbook", at="size=22&pass=select")
        for key in "1234567":
            page.press(key)
            self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 1024)
            for pane in page.find(".pane:not(#passes, #loops) > .scroller"):
                if pane.is_displayed():
                    self.assertGreater(pane.rect["width"], 1000)
                    self.assertGreater(pane.rect["height"], 200 if key == "2" else 450)
            for button in page.find("header button, h2 button"):
                self.assertLessEqual(button.rect["x"] + button.rect["width"], 1024)
        page.press("1", "p")
        self.assertEqual([page.find(f"#{name}")[0].is_displayed() for name in ("mir", "assembly")],
                         [False, True])
        page.press("3")
        frame = page.find("#dependences")[0].rect
        self.assertLessEqual(frame["x"] + frame["width"], 1024)
        for part in (each.rect for each in page.find("#dependences :is(.box, .arrow text)")):
            for start, size in (("x", "width"), ("y", "height")):
                self.assertGreaterEqual(part[start], frame[start])
                self.assertLessEqual(part[start] + part[size], frame[start] + frame[size] + 1)

    def test_the_badge_marks_what_holds_ii_up(self) -> None:
        page = self.page
        page.explore("examples/classic_loops.c", "--function=polynomial", at="view=loops")
        self.assertRegex(page.text(".card.binding"), r"^II = \d+▲ above both.*stages.$")
        self.assertNotRegex(page.text("#loop"), "Zn4")
        page.explore("examples/classic_loops.c", "--function=iir", "-mtune=textbook",
                     at="view=loops")
        self.assertRegex(page.text(".card.binding"), r"^Recurrence bound = 5[^\n]*$")

    def test_iterations_in_time_before_and_after(self) -> None:
        page = self.page
        page.explore("examples/classic_loops.c", "--function=daxpy", "-mtune=textbook",
                     at="view=loops")
        self.assertEqual(page.texts("#iterations .title"),
                         ["Before: an iteration starts every 8 cycles",
                          "After: an iteration starts every 3 cycles"])
        starts = [bar.rect["x"] for bar in page.find("#iterations .span")]
        self.assertAlmostEqual((starts[1] - starts[0]) / (starts[5] - starts[4]), 8 / 3, 1)

    def test_remarks_sit_under_their_own_instructions(self) -> None:
        page = self.page
        for name, said, code in (("build-ssa", r"(%\S+) gets a phi", "{} = phi "),
                                 ("regalloc", r"spilled (%\S+):", r"\$\d+:{}[ ,:]")):
            page.explore(TOTAL, "-O2", "--registers=4", at=f"pass={name}")
            row, seen = "", 0
            for text in page.texts("#mir .row"):
                if found := re.search(said, text):
                    self.assertRegex(row + " ", code.format(re.escape(found[1])))
                    seen += 1
                row = row if text[0] in "✔✘" else text
            self.assertGreater(seen, 1)
        page.press("4")
        rows = page.texts("#allocator .row")
        for row, reason in zip(rows, rows[1:]):
            if found := re.search(r"\$\d+:(%\S+) = spill", row):
                self.assertRegex(reason, f"^└ {re.escape(found[1])}: ")

    def test_a_pass_that_touches_only_dead_code(self) -> None:
        page = self.page
        source = page.folder / "dead.mir"
        source.write_text("mir 1\nfunction @f(%x:i64) -> i64 {\n%y = mul %x, %x\nreturn %x\n}\n")
        page.explore(source, "--passes=fold")
        self.assertRegex(page.text("#mir .row.dead"), "%y = mul")
        self.assertRegex(page.text(".quiet[data-pass=fold]"), "dead code")
        page.press(Keys.RIGHT)
        self.assertEqual(self.current_pass(), "select")

    def test_the_graph_shows_the_jumps_that_late_tail_dup_copies(self) -> None:
        page = self.page
        page.explore(f"{INPUTS}/dispatch.c", at="view=graph&pass=late-tail-dup")
        copies = page.text("#after .fate").count("own indirect jump")
        self.assertGreater(copies, 1)
        self.assertEqual(len(page.find("#after .arrow.copied")), 3 * copies)
        self.assertEqual(page.find("#before .arrow.copied"), [])

    def test_the_focus_survives_a_change_of_view(self) -> None:
        page = self.page
        page.explore(TOTAL)
        page.click("#tabs button", "Graph")
        page.press(Keys.TAB, Keys.ENTER)
        self.assertEqual((page.focused(), len(page.find("#loop"))), ("Loops3", 1))
        page.press("1")
        page.click("#passes .entry", "select")
        page.press(Keys.HOME)
        self.assertEqual(page.focused(), "input")
        page.press("4")
        self.assertEqual(page.focused(), "Registers4")
        page.find("#allocator select")[0].send_keys(Keys.DOWN)
        page.press(Keys.DOWN)
        self.assertEqual(page.texts("#allocator option:checked"), ["global"])

    def test_the_filter_keeps_its_text_and_its_keys(self) -> None:
        page = self.page
        page.explore("examples/classic_loops.c", "-O0")
        page.press("/", " STENCIL")
        self.assertEqual(page.text("#functions h2"), "2 of 12 functions")
        page.press(Keys.ESCAPE, "t", "1", "5")
        self.assertEqual(page.texts("#functions tr:not([hidden]) button"), ["stencil3", "stencil5"])
        page.press("/", Keys.END, "5", Keys.ENTER)
        self.assertRegex(page.driver.title, "^stencil5")

    def test_dominators_and_their_frontiers(self) -> None:
        page = self.page
        page.explore(TAIL, at="view=dominators")
        self.assertEqual(page.texts("#dominators .box"),
                         ["entry", "negativefrontier: join", "positivefrontier: join", "join",
                          "flipfrontier: done", "done"])
        dot = page.save("dominators", "DOT")
        names = dict(re.findall(r'"(\d+)" \[label="(\w+)', dot))
        self.assertEqual({names[b]: names[a] for a, b in re.findall(r'"(\d+)" -> "(\d+)"', dot)},
                         {"negative": "entry", "positive": "entry", "join": "entry",
                          "flip": "join", "done": "join"})

    def test_interference(self) -> None:
        page = self.page
        page.explore("docs/labs/4-allocation/original.mir", "-O0", at="view=interference")
        dot = page.save("interference", "DOT")
        names = dict(re.findall(r'"(\d+)" \[label="%(\w+)', dot))
        edges = [{names[a], names[b]} for a, b in re.findall(r'"(\d+)" -- "(\d+)".*solid', dot)]
        self.assertEqual(set().union(*(edge for edge in edges if "weight" in edge)),
                         {"weight", "n", "sum", "scale"})
        self.assertEqual(len(page.find(".arrow:not(.affinity)")), len(edges))
        page.click("#interference .heading", "%weight")
        self.assertEqual(len(page.find(".arrow.lit")), 3)

    def test_every_drawing_can_be_saved(self) -> None:
        page = self.page
        page.explore(SCHEDULE, "-mtune=textbook", at="pass=modulo-expand")
        for key, figures in (("2", "before after"), ("4", "allocator"), ("6", "dominators"),
                             ("3", "operations dependences iterations reservations overlap"),
                             ("7", "interference")):
            page.press(key)
            for figure in figures.split():
                picture = ElementTree.fromstring(page.save(figure, "SVG"))
                tags = {element.tag.partition("}")[2] for element in picture.iter()}
                self.assertLessEqual(tags, {"svg", "marker", "path", "rect", "line", "text"})
                words = [each.text or "" for each in picture.iter() if each.tag.endswith("text")]
                shown = page.text(f"#{figure} :is(svg, table, .chart)")
                self.assertGreater(len(words), 4)
                self.assertEqual([word for word in words if word not in shown], [])
        page.press("2")
        self.assertEqual(page.save("after", "DOT").count(" -> "), len(page.find("#after .arrow")))
        page.press("3")
        self.assertEqual(page.save("dependences", "DOT").count(" -> "),
                         len(page.find("#dependences .arrow")))

    def test_the_page_carries_the_licences_of_its_graph_library(self) -> None:
        self.page.explore(TOTAL)
        text = (self.page.folder / "page.html").read_text()
        for words in ("Chris Pettitt", "Permission is hereby granted", "OpenJS Foundation"):
            self.assertIn(words, text)


if __name__ == "__main__":
    unittest.main()
