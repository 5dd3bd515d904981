"""The explorer, by real clicks and keys. tests/files/explorer/browser.test runs this."""

import re
import unittest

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
        cls.page = Page(cls.enterClassContext(scratch()))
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
        self.assertRegex(page.text(".card.binding"), r"^Resource bound = 3.*memory[^\n]*$")
        self.assertEqual(page.texts("#reservations th")[2], "memory×1 ▲")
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
        page.press("2", "3", "4", "5")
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


if __name__ == "__main__":
    unittest.main()
