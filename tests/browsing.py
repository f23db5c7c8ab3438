"""The demo, driven in Chromium at the width of a phone."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


class Phone:
    def __init__(self, page, urls):
        self.page = page
        self.urls = urls
        self.open("table")

    def open(self, channel):
        self.page.goto(self.urls[channel])
        self._settle()

    def _settle(self):
        self.page.wait_for_timeout(250)
        self.page.wait_for_function("() => window.simcordPreview?.ready && !window.simcordPreview.pendingAction")

    def be(self, viewer):
        self.page.select_option("#viewer-picker", label=viewer)
        self._settle()

    def use(self, command, **options):
        page = self.page
        page.fill("#channel-composer-input", f"/{command}")
        page.locator(".command-entry").filter(has=page.get_by_text(f"/{command}", exact=True)).click()
        for name, value in options.items():
            field = page.locator(f"input[data-option={name}]")
            if not field.count():
                page.locator(".command-ghost").dispatch_event("click")
                page.locator(".command-popup [role=option]").filter(has=page.get_by_text(name, exact=True)).click()
            field.fill(str(value))
            self._settle()
            if isinstance(value, bool):
                page.locator(".command-suggestion", has_text=str(value)).click()
        page.locator("#send-message").dispatch_event("click")
        self._settle()

    def tap(self, label):
        self.page.locator("#channel-message-list").get_by_role("button", name=re.compile(f"^{label}")).last.click()
        self._settle()

    def pick(self, prompt, label):
        self.page.locator("#channel-message-list").get_by_role("combobox").filter(has_text=prompt).last.click()
        self.page.locator(".select-option:visible").filter(has_text=label).first.click()
        self._settle()

    @property
    def latest(self):
        return self.page.locator("#channel-message-list .channel-message").last

    @property
    def channel(self):
        return self.page.inner_text("#channel-message-list")


@contextmanager
def demo_on_a_phone(command=(sys.executable, "bot.py", "demo"), folder=ROOT, scale=1):
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as demo:
        try:
            printed_urls = (line.strip() for line in demo.stdout if "http://127.0.0.1" in line)
            urls = {channel: next(printed_urls) for channel in ("table", "long-winter")}
            with sync_playwright() as playwright:
                chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
                browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
                page = browser.new_page(viewport={"width": 390, "height": 844}, device_scale_factor=scale)
                yield Phone(page, urls)
                browser.close()
        finally:
            demo.terminate()
    assert demo.returncode == 0
