"""Takes the picture docs/explorer.png. docs/explorer.md has the command."""

from tests.browser.page import Page
from tools.paths import ROOT, scratch


def main() -> None:
    with scratch() as folder:
        page = Page(folder)
        try:
            page.resize(1600, 1000)
            page.explore("docs/labs/3-modulo-scheduling/solution.mir", "-mtune=textbook",
                         at="view=loops")
            page.driver.save_screenshot(str(ROOT / "docs/explorer.png"))
        finally:
            page.driver.quit()


if __name__ == "__main__":
    main()
