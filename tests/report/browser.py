"""Chromium from the PATH, or Firefox with LAGWIRE_BROWSER=firefox, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager

NAME = os.environ.get("LAGWIRE_BROWSER", "chromium")
PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FIREFOX = {
    # This channel speaks WebDriver BiDi, and so needs no patched Firefox.
    "channel": "moz-firefox",
    # The panel would take the keyboard from the page.
    "firefox_user_prefs": {"browser.download.alwaysOpenPanel": False},
}


def find_browser():
    return next(filter(None, map(shutil.which, PROGRAMS[NAME])), None)


@contextmanager
def launched(downloads=None):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        options = FIREFOX if NAME == "firefox" else {"args": FLAGS}
        browser = getattr(playwright, NAME).launch(
            executable_path=find_browser(), downloads_path=downloads, **options
        )
        try:
            yield browser
        finally:
            browser.close()
