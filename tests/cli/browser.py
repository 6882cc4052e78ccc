"""Loads a report in headless Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager


@contextmanager
def open_page(path, width=1280):
    """Yields the Playwright page. Fails if it logs an error, opens a dialog or asks for any other file."""
    from playwright.sync_api import sync_playwright  # the first tier does not install it

    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium: install Debian's package"
    url = path.resolve().as_uri()
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        page.on("console", lambda message: problems.append(f"console: {message.text}"))
        page.on("dialog", lambda dialog: (problems.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda request: request.url == url or problems.append(f"request: {request.url}"))
        page.goto(url)
        yield page
        browser.close()
    assert not problems
