"""Chromium, from the PATH or `COREWARS_CHROMIUM`, driven against a real server."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=30_000)


# Not for the whole session: Playwright runs an event loop, inside which asyncio.run fails.
@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("COREWARS_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, filter(None, names))), None)
    if found is None:
        pytest.skip("no Chromium: install it, or name it in COREWARS_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a page, signed in as `user` if given. Any console error fails the test, but for
    those that hold one of the `expected` texts."""
    contexts, errors = [], []

    def open_page(server, path, user=None, expected=(), **options):
        if user:
            headers = {name.lower(): value for name, value in user.headers.items()}
            stored = [{"name": "corewars.credentials", "value": json.dumps(headers)}]
            options["storage_state"] = {"origins": [{"origin": server.url, "localStorage": stored}]}
        contexts.append(browser.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()

        def note(text):
            if not any(one in text for one in expected):
                errors.append(text)

        page.on("console", lambda message: message.type == "error" and note(message.text))
        page.on("pageerror", lambda error: note(str(error)))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
