"""Starts headless Chromium or Firefox for Selenium, with downloads going to a folder."""

import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium.common.exceptions import WebDriverException
from selenium.webdriver import Chrome, ChromeOptions, FirefoxOptions, Remote
from selenium.webdriver.chrome.service import Service

CHROMIUM_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-sync", "--disable-background-networking", "--disable-component-update"]
START_SECONDS = 120
# Marionette's names for those of Selenium's commands that the tests use.
COMMANDS = {
    "newSession": "NewSession", "get": "Navigate", "refresh": "Refresh", "goBack": "Back",
    "goForward": "Forward", "getCurrentUrl": "GetCurrentURL", "getTitle": "GetTitle",
    "w3cExecuteScript": "ExecuteScript", "findElements": "FindElements",
    "clickElement": "ElementClick", "sendKeysToElement": "ElementSendKeys",
    "getElementRect": "GetElementRect", "getElementProperty": "GetElementProperty",
    "actions": "PerformActions", "setWindowRect": "SetWindowRect"}


def chromium(folder: Path) -> Remote:
    options = ChromeOptions()
    # Chromium's sandbox refuses to start as root.
    for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    service = Service(shutil.which("chromedriver") or "chromedriver")
    driver = Chrome(options=options, service=service)
    driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                           {"behavior": "allow", "downloadPath": str(folder)})
    return driver


class Marionette:
    """Debian has no geckodriver, so this passes Selenium's commands to Firefox itself."""

    def __init__(self, folder: Path) -> None:
        profile = folder / "profile"
        profile.mkdir()
        preferences = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
                       "browser.download.folderList": 2, "browser.download.dir": str(folder),
                       "browser.download.alwaysOpenPanel": False}
        (profile / "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                                 for name, value in preferences.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={**os.environ, "HOME": str(profile)},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + START_SECONDS
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.close()
                raise WebDriverException("Firefox did not start")
            time.sleep(0.1)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text()))).makefile("rwb")
        self.receive()  # its greeting

    def receive(self) -> Any:
        """A message is its length, a colon and JSON."""
        length = b""
        while (byte := self.stream.read(1)).isdigit():
            length += byte
        return json.loads(self.stream.read(int(length)))

    def execute(self, command: str, parameters: dict[str, Any]) -> dict[str, Any]:
        if command == "quit":
            return {"value": None}
        body = {} if command == "newSession" else parameters
        message = json.dumps([0, 0, f"WebDriver:{COMMANDS[command]}", body]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise WebDriverException(f"{command}: {error['message']}")
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()


def firefox(folder: Path) -> Remote:
    driver = Remote(Marionette(folder), options=FirefoxOptions())
    driver._is_remote = False  # or Selenium would try to upload keys that name a file
    return driver


BROWSERS: dict[str, Callable[[Path], Remote]] = {"chromium": chromium, "firefox": firefox}
