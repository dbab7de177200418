"""Drives a browser as a reader would."""

import re
import zlib
from pathlib import Path
from typing import Any, Callable

import pytest
from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.ui import WebDriverWait

from support.browser_engines import Engine

WIDE, PHONE = 1280, 390
on_a_phone = pytest.mark.parametrize("tab", [PHONE], ids=["phone"], indirect=True)
at_both_widths = pytest.mark.parametrize("tab", [WIDE, PHONE], ids=["wide", "phone"], indirect=True)

# The page, and the reports in it.
ROOTS = "[document.body, ...[...document.querySelectorAll('.report')].map(e => e.shadowRoot)]"
FIND = f"(selector => {ROOTS}.flatMap(root => [...root.querySelectorAll(selector)]))"
VISIBLE = f"{FIND}(arguments[0]).filter(e => e.checkVisibility())"

# What sticks out of the screen or scrolls sideways, text that is drawn too small, numbers that
# are broken over lines, and words that are meant for programs.
MISFITS = f"const roots = {ROOTS}, find = {FIND};"
MISFITS += r"""
const faults = [];
const width = Math.min(arguments[0], document.documentElement.clientWidth);
if (document.documentElement.scrollWidth > width) faults.push("the page is too wide");
for (const table of find(".table")) {
  if (table.scrollWidth > table.clientWidth) faults.push("a table scrolls: " + table.innerText);
}
for (const text of find("svg text")) {
  if (!text.checkVisibility() || !text.getBoundingClientRect().width) continue;
  const {a, b} = text.getScreenCTM();
  const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
  const {left, right} = text.getBoundingClientRect();
  if (size < arguments[1]) faults.push(`${text.textContent} is ${size} px high`);
  // The box of a text is a little larger than its letters.
  if (left < -2 || right > width + 2)
    faults.push(`${text.textContent} is cut off: ${left}, ${right}`);
}
for (const root of roots) {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (!node.parentElement.checkVisibility()) continue;
    if (/undefined|NaN|`|_\w+=true/.test(node.data)) faults.push(`it says ${node.data}`);
    for (const number of node.data.matchAll(/\d+[.,]\d+/g)) {
      const range = new Range();
      range.setStart(node, number.index);
      range.setEnd(node, number.index + number[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => box.top));
      if (lines.size > 1) faults.push(`${number[0]} is broken`);
    }
  }
}
return faults;
"""

# Holds back the calls whose path has some text, until `release` lets them go or makes them fail.
HOLD = """
const [text, plain, held] = [arguments[0], window.fetch, []];
window.fetch = (path, options) =>
  path.includes(text)
    ? new Promise((resolve) => held.push((fails) =>
        resolve(fails ? Promise.reject(new TypeError()) : plain(path, options))))
    : plain(path, options);
window.release = (fails) => {
  if (held.length === 0) return false;
  window.fetch = plain;
  for (const go of held) go(fails);
  return true;
};
"""


def pressed(text: str) -> str:
    """Only Chromium's driver takes a new line for the Enter key."""
    return text.replace("\n", Keys.ENTER)


class Tab:
    """Finds things by what a reader sees of them, and waits until they are there."""

    def __init__(self, engine: Engine, width: int):
        self.engine, self.driver, self.width = engine, engine.driver, width
        engine.resize(width, is_phone=width == PHONE)

    def open(self, url: str) -> None:
        if self.driver.current_url != "about:blank":
            self.driver.get("about:blank")  # A change after "#" alone would load nothing.
        self.driver.get(url)

    def script(self, code: str, *arguments: Any) -> Any:
        return self.driver.execute_script(code, *arguments)

    def until(self, condition: Callable[[], Any]) -> Any:
        try:
            return WebDriverWait(self.driver, 60, 0.03).until(lambda _: condition())
        except TimeoutException as error:
            raise AssertionError(f"the page says: {self.text()}") from error

    def text(self) -> str:
        return self.script("return document.body.innerText")

    def shows(self, words: str) -> None:
        self.until(lambda: words in self.text())

    def titled(self, start: str) -> None:
        self.until(lambda: self.driver.title.startswith(start))

    def lacks(self, selector: str) -> None:
        self.until(lambda: not self.all(selector))

    def all(self, selector: str) -> list[WebElement]:
        return self.script(f"return {VISIBLE}", selector)

    def texts(self, selector: str) -> list[str]:
        return self.script(f"return {VISIBLE}.map(e => e.textContent)", selector)

    def one(self, selector: str) -> WebElement:
        return self.until(lambda: self.all(selector))[0]

    def named(self, selector: str, words: str) -> WebElement:
        find = f"return {VISIBLE}.find(e => e.textContent.trim() === arguments[1])"
        return self.until(lambda: self.script(find, selector, words))

    def press(self, words: str, selector: str = "button, summary, a") -> None:
        target = self.named(selector, words)
        self.script("arguments[0].scrollIntoView({block: 'center'})", target)
        target.click()

    def control(self, label: str) -> WebElement:
        return self.script("return arguments[0].control", self.named("label", label))

    def options(self, label: str) -> list[str]:
        return self.script("return [...arguments[0].options].map(o => o.text)", self.control(label))

    def choose(self, label: str, option: str) -> None:
        picker = self.control(label)
        find = """arguments[0].scrollIntoView({block: "center"});
            return [...arguments[0].options].find(each => each.text === arguments[1])"""
        self.until(lambda: self.script(find, picker, option)).click()

    def type(self, label: str, keys: Any) -> None:
        self.control(label).send_keys(pressed(str(keys)))

    def keys(self, *keys: str) -> None:
        webdriver.ActionChains(self.driver).send_keys(*map(pressed, keys)).perform()

    def focused(self) -> WebElement:
        return self.driver.switch_to.active_element

    def place_in(self, target: WebElement, share: float = 0.5) -> tuple[int, int]:
        """Scrolls to a point at a share of the target's width. Gives its place on the screen."""
        scroll = "arguments[0].scrollIntoView({block: 'center'});"
        box = self.script(scroll + "return arguments[0].getBoundingClientRect()", target)
        return round(box["x"] + share * box["width"]), round(box["y"] + box["height"] / 2)

    def hover(self, target: WebElement, share: float = 0.5) -> None:
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*self.place_in(target, share))
        actions.perform()

    def tap(self, target: WebElement, share: float = 0.5) -> None:
        """With a finger on a phone, and else with the mouse."""
        kind = "touch" if self.width == PHONE else "mouse"
        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, kind), duration=0)
        actions.pointer_action.move_to_location(*self.place_in(target, share))
        actions.pointer_action.pointer_down().pointer_up()
        actions.perform()

    def drop(self, target: WebElement, *files: Path) -> None:
        self.engine.drop(*self.place_in(target), [str(file) for file in files])

    def top_of(self, target: WebElement) -> int:
        """On the screen."""
        return self.script("return Math.round(arguments[0].getBoundingClientRect().top)", target)

    def hold_calls(self, text: str) -> None:
        self.script(HOLD, text)

    def release_calls(self, fail: bool = False) -> None:
        self.until(lambda: self.script("return release(arguments[0])", fail))

    def in_view(self, target: WebElement) -> bool:
        """Whether its first line is on the screen, with nothing over it."""
        return self.script(
            """const box = arguments[0].getBoundingClientRect();
            const topmost = document.elementFromPoint(box.x + box.width / 2, box.y + 8);
            return arguments[0].contains(topmost)""",
            target,
        )

    def refresh_now(self) -> None:
        """Saves the wait for the next update, as coming back to the tab does."""
        self.script("document.dispatchEvent(new Event('visibilitychange'))")

    def download(self, words: str, file_name: str) -> Path:
        (self.engine.downloads / file_name).unlink(missing_ok=True)
        self.press(words)
        return self.downloaded(file_name)

    def downloaded(self, file_name: str) -> Path:
        path = self.engine.downloads / file_name
        self.until(lambda: path.exists() and path.stat().st_size > 0)
        return path

    def printed_pages(self) -> int:
        pdf = self.engine.print()
        # Firefox compresses the objects that describe the pages.
        packed = re.findall(rb"/ObjStm.*?stream\r?\n(.*?)endstream", pdf, re.DOTALL)
        return len(re.findall(rb"/Type\s*/Page\b", pdf + b"".join(map(zlib.decompress, packed))))

    def assert_fits(self, smallest_text: float = 10.5) -> None:
        """`smallest_text` is in CSS pixels."""
        misfits = self.script(MISFITS, self.width, smallest_text)
        assert not misfits, misfits
