"""Starts Chromium or Firefox, and does what WebDriver has no common way to do."""

import base64
import contextlib
import os
import shutil
from pathlib import Path
from typing import Iterator, Union

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromiumService
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.firefox.service import Service as FirefoxService

SCREEN_HEIGHT = 800
# The text area of a printed A4 sheet, in CSS pixels.
SHEET_WIDTH, SHEET_HEIGHT = 657, 1001


class Chromium:
    def __init__(self, downloads: Path):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in (
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ):
            options.add_argument(flag)
        service = ChromiumService(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)
        self.downloads, self._send = downloads, self.driver.execute_cdp_cmd
        saving = {"behavior": "allow", "downloadPath": str(downloads)}
        self._send("Browser.setDownloadBehavior", saving)

    def resize(self, width: int, is_phone: bool = False) -> None:
        size = {"width": width, "height": SCREEN_HEIGHT, "deviceScaleFactor": 1}
        self._send("Emulation.setDeviceMetricsOverride", {**size, "mobile": is_phone})

    def drop(self, x: int, y: int, files: list[str]) -> None:
        """As if they were dragged in from another window."""
        data = {"items": [], "files": files, "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self._send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": data})

    def print(self) -> bytes:
        a4 = {"paperWidth": 8.27, "paperHeight": 11.69, "preferCSSPageSize": True}
        return base64.b64decode(self._send("Page.printToPDF", a4)["data"])

    @contextlib.contextmanager
    def as_on_paper(self) -> Iterator[None]:
        self.resize(SHEET_WIDTH)
        self._send("Emulation.setEmulatedMedia", {"media": "print"})
        try:
            yield
        finally:
            self._send("Emulation.setEmulatedMedia", {"media": ""})


class Firefox:
    def __init__(self, downloads: Path, programs: Path):
        options = webdriver.FirefoxOptions()
        options.binary_location = str(programs / "FirefoxApp/firefox")
        # The toolbars would keep the window wider than a phone.
        styles = downloads / "profile" / "chrome" / "userChrome.css"
        styles.parent.mkdir(parents=True, exist_ok=True)
        styles.write_text(":root { min-width: 0 !important } toolbar { display: none !important }")
        for argument in ("--headless", "--profile", str(styles.parents[1])):
            options.add_argument(argument)
        for name, value in {
            "browser.download.dir": str(downloads),
            "browser.download.folderList": 2,
            "browser.download.alwaysOpenPanel": False,
            "network.dns.disabled": True,
            "ui.useOverlayScrollbars": 1,  # As on a phone.
            "toolkit.legacyUserProfileCustomizations.stylesheets": True,
        }.items():
            options.set_preference(name, value)
        service = FirefoxService(str(programs / "geckodriver"), log_path=os.devnull)
        self.driver = webdriver.Firefox(service=service, options=options)
        self.downloads = downloads

    def resize(self, width: int, is_phone: bool = False) -> None:
        bars = self.driver.execute_script("return outerHeight - innerHeight")
        self.driver.set_window_size(width, SCREEN_HEIGHT + bars)

    def drop(self, x: int, y: int, files: list[str]) -> None:
        """Firefox cannot be told to drag from outside, so a script sends the events."""
        source = self.driver.execute_script(
            """const traits = {type: "file", multiple: true, hidden: true};
            const input = Object.assign(document.createElement("input"), traits);
            return document.body.appendChild(input)"""
        )
        source.send_keys("\n".join(files))
        self.driver.execute_script(
            """const [source, x, y] = arguments, dataTransfer = new DataTransfer();
            for (const file of source.files) dataTransfer.items.add(file);
            source.remove();
            const options = {dataTransfer, bubbles: true, cancelable: true};
            for (const kind of ["dragenter", "dragover", "drop"])
              document.elementFromPoint(x, y).dispatchEvent(new DragEvent(kind, options));""",
            source,
            x,
            y,
        )

    def print(self) -> bytes:
        a4 = PrintOptions()
        a4.page_width, a4.page_height = 21, 29.7
        return base64.b64decode(self.driver.print_page(a4))

    @contextlib.contextmanager
    def as_on_paper(self) -> Iterator[None]:
        """Swaps the styles for print and for the screen, until the next page is opened."""
        self.resize(SHEET_WIDTH)
        self.driver.execute_script(
            """const swap = {print: "screen", screen: "print"};
            const roots = [...document.querySelectorAll(".report")].map(e => e.shadowRoot);
            for (const sheet of [document, ...roots].flatMap(root => [...root.styleSheets]))
              for (const {media} of [sheet, ...sheet.cssRules].filter(each => each.media))
                media.mediaText = media.mediaText.replace(/print|screen/, word => swap[word]);"""
        )
        yield


Engine = Union[Chromium, Firefox]


def start(downloads: Path) -> Engine:
    """Firefox if RANKBOUND_FIREFOX names a conda environment that has it, and else Chromium."""
    environment = os.environ.get("RANKBOUND_FIREFOX")
    return Firefox(downloads, Path(environment) / "bin") if environment else Chromium(downloads)
