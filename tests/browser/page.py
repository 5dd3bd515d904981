"""Opens a page of the explorer in headless Chromium, and works it as a reader does."""

import os
import shutil
from pathlib import Path
from typing import Any

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

from tools.paths import ROOT, minicc
from tools.process import check

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]


class Page:
    def __init__(self, folder: Path, width: int = 1600, height: int = 900) -> None:
        self.folder = folder
        options = Options()
        # Chromium's sandbox refuses to start as root.
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        service = Service(shutil.which("chromedriver") or "chromedriver")
        self.driver = WebDriver(options=options, service=service)
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def explore(self, source: Path | str, *flags: str, at: str = "") -> None:
        """Compiles the source, and opens its page at an address such as `view=loops`."""
        page = self.folder / "page.html"
        check([minicc(), "-c", "-o", os.devnull, "--explore", page, source, *flags], ROOT)
        self.driver.get("about:blank")
        self.driver.get(f"{page.as_uri()}#{at}")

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
        """What the console has reported since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
