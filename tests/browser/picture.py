"""Takes the picture docs/explorer.png. docs/explorer.md has the command."""

from selenium.webdriver.common.keys import Keys

from tests.browser.page import Page
from tools.paths import ROOT, scratch


def main() -> None:
    with scratch() as folder:
        page = Page(folder, width=1600, height=720)
        try:
            page.explore("docs/labs/3-modulo-scheduling/tally.c", "-mtune=textbook",
                         at="pass=modulo-schedule")
            page.press(Keys.DOWN * 3)
            page.driver.save_screenshot(str(ROOT / "docs/explorer.png"))
        finally:
            page.driver.quit()


if __name__ == "__main__":
    main()
