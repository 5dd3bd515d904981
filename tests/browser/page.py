"""Opens a page of the explorer in a headless browser, and works it as a reader does."""

import os
from pathlib import Path
from typing import Any

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.browsers import BROWSERS
from tools.paths import ROOT, minicc
from tools.process import check


class Page:
    def __init__(self, folder: Path, browser: str = "chromium") -> None:
        self.folder = folder
        self.driver = BROWSERS[browser](folder)
        self.resize(1600, 900)

    def resize(self, width: int, height: int) -> None:
        """Sets the size of the page itself, which is the window's less its frame."""
        self.driver.set_window_size(width, height)
        inner = self.evaluate("[innerWidth, innerHeight]")
        self.driver.set_window_size(2 * width - inner[0], 2 * height - inner[1])

    def explore(self, source: Path | str, *flags: str, at: str = "") -> None:
        """Compiles the source, and opens its page at an address such as `view=loops`."""
        page = self.folder / "page.html"
        check([minicc(), "-c", "-o", os.devnull, "--explore", page, source, *flags], ROOT)
        self.visit(f"{page.as_uri()}#{at}")

    def visit(self, address: str) -> None:
        self.driver.get("about:blank")
        self.driver.get(address)
        self.evaluate("addEventListener('error', e => (window.errors ??= []).push(e.message))")

    def save(self, figure: str, kind: str) -> str:
        """Clicks a figure's button for SVG or DOT, and returns the file that arrives."""
        self.click(f"#{figure} .save button", kind)
        pattern = f"*-{figure}.{kind.lower()}"
        file = WebDriverWait(self.driver, 60, 0.05).until(lambda _: next(
            (each for each in self.folder.glob(pattern) if each.stat().st_size), None))
        text = str(file.read_text())
        file.unlink()
        return text

    def focused(self) -> str:
        return " ".join(self.evaluate("document.activeElement.textContent").split())

    def press(self, *keys: str) -> None:
        ActionChains(self.driver).send_keys(*keys).perform()

    def find(self, selector: str) -> list[WebElement]:
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def click(self, selector: str, text: str = "") -> None:
        """Clicks the first element that matches and holds the text."""
        index = next(i for i, each in enumerate(self.texts(selector)) if text in each)
        self.find(selector)[index].click()

    def texts(self, selector: str) -> list[str]:
        found = self.evaluate("[...document.querySelectorAll(arguments[0])]"
                              ".map(each => each.textContent)", selector)
        return [" ".join(text.split()) for text in found]

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def colours(self, names: str) -> list[str]:
        """What the style sheet's variables of these names come to, in the present theme."""
        return [self.evaluate("(document.body.style.caretColor = `var(--${arguments[0]})`,"
                              " getComputedStyle(document.body).caretColor)", name)
                for name in names.split()]

    def evaluate(self, expression: str, *arguments: str) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def errors(self) -> list[str]:
        """What scripts have thrown; in Chromium, all that the console has reported lately."""
        log = self.driver.get_log("browser") if self.driver.name != "firefox" else []
        return [*(entry["message"] for entry in log), *self.evaluate("window.errors ?? []")]
