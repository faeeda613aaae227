"""People at browsers."""

import os
import re
import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)


def program(*names):
    places = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    found = next(filter(None, (shutil.which(name, path=places) for name in names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


class Person:
    """Someone at a keyboard, with a browser profile of their own."""

    def __init__(self, context, address):
        self.page, self.complaints, self.asked = context.new_page(), [], 0
        self.page.on("pageerror", self.complaints.append)
        self.page.on("console", self._hear)
        self.page.on("dialog", self._answer)
        self.page.set_default_timeout(60_000)
        self.page.on(
            "request", lambda r: r.url.startswith(address) or self.complaints.append(r.url)
        )
        self.page.goto("/")
        self.main = self.page.locator("main")

    def _hear(self, message):
        """Chromium also logs the status of a page that refuses something."""
        if message.type == "error" and not re.search(r"status of 4\d\d", message.text):
            self.complaints.append(message.text)

    def _answer(self, dialog):
        self.asked += 1
        dialog.accept()

    def click(self, name, role="button", within=None):
        """Click what leads to another page."""
        with self.page.expect_navigation():
            (within or self.page).get_by_role(role, name=name).first.click()

    def go(self, name):
        self.click(name, "link")

    def back(self):
        """A page from the browser's cache reloads at once, which can abort `page.go_back`."""
        self.page.evaluate("setTimeout(() => history.back())")

    def fill(self, label, text):
        self.page.get_by_label(label).locator("visible=true").first.fill(text)

    def work_as(self, name, password=None):
        self.page.goto("/sign-in")
        self.fill("Name", name)
        if password:
            self.fill("Password", password)
        self.send()

    def upload(self, *files):
        self.page.goto("/sources")
        self.page.get_by_label("One or more files").set_input_files(files)
        self.click("Upload")
        self.sees("Discard the upload")

    def download(self, name):
        with self.page.expect_download() as saved:
            self.page.get_by_role("link", name=name).click()
        return saved.value.path()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def send(self, key="Enter"):
        """Press a key that leads to another page."""
        with self.page.expect_navigation():
            self.press(key)

    def tab_to(self, selector):
        target = self.page.locator(selector).first.element_handle()
        key = target.evaluate(
            "e => e.compareDocumentPosition(document.activeElement) & 4 ? 'Shift+Tab' : 'Tab'"
        )
        for _ in range(200):
            if target.evaluate("e => e === document.activeElement"):
                return
            self.press(key)
        pytest.fail(f"The Tab key does not reach {selector}")

    def follow(self, selector):
        self.tab_to(selector)
        self.send()

    def search(self, text):
        self.press("Escape", "/")
        self.type(text)
        self.send()

    def open(self, form):
        self.search(form)
        self.press("ArrowDown")
        self.send()

    def sees(self, text):
        expect(self.main).to_contain_text(text)
