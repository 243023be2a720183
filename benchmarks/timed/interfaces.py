"""The interfaces of one server, as one caller uses them."""

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any

from anyio.from_thread import BlockingPortal
from arena import COREWARS
from common import seconds
from crowd import Caller, Refused, Reply, connected
from mcp import Client
from mcp.client.oauth import BearerAuth
from playwright.sync_api import Browser, Locator, Page

import corewars

# Does something once, and gives the seconds that it took.
Way = Callable[[], float]
Call = Callable[..., Reply]

# In the page, because Playwright's own waits poll too slowly. Gives seconds since the click or,
# with nothing to click, since the page was asked for.
SHOWN = """async ([button, selector, pattern]) => {
    const started = button ? performance.now() : 0, wanted = new RegExp(pattern);
    const shown = () => [...document.querySelectorAll(selector)]
        .some((one) => wanted.test(one.textContent));
    button?.click();
    while (!shown()) {
        if (performance.now() > started + 30000) throw new Error(document.body.innerText);
        await new Promise(requestAnimationFrame);
    }
    await new Promise((drawn) => setTimeout(drawn));
    return (performance.now() - started) / 1000;
}"""


def timed(work: Callable[..., object], /, *arguments: Any, **options: Any) -> Way:
    return partial(seconds, partial(work, *arguments, **options))


def command(*words: object, **environment: str) -> None:
    # An installed package has its bytecode.
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment
    done = subprocess.run([COREWARS, *map(str, words)], env=variables, capture_output=True)
    # 7 is a hill's verdict, not a failure.
    if done.returncode not in (0, 7):
        raise SystemExit(f"corewars {words[0]} failed: {done.stderr.decode()}")


class User:
    def __init__(
        self,
        stack: ExitStack,
        portal: BlockingPortal,
        browser: Callable[[], Browser],
        url: str,
        token: str,
    ) -> None:
        self._stack, self._portal, self._browser = stack, portal, browser
        self.url, self.token = url, token
        self.client = stack.enter_context(corewars.Client(url, token))

    def cli(self, *words: object) -> None:
        command(*words, COREWARS_URL=self.url, COREWARS_TOKEN=self.token)

    def rest(self, operation: str, /, **arguments: Any) -> Reply:
        return self._portal.call(partial(self._rest, operation, **arguments))

    def mcp(self, operation: str, /, **arguments: Any) -> Reply:
        result = self._portal.call(self._mcp.call_tool, operation, arguments)
        if result.is_error:
            raise Refused(result.content)
        reply: Reply = result.structured_content
        return reply

    def calling(self, way: Callable[[Call], float]) -> dict[str, Way]:
        return {"REST": partial(way, self.rest), "MCP": partial(way, self.mcp)}

    def calls(self, operation: str, /, **arguments: Any) -> dict[str, Way]:
        return self.calling(lambda call: timed(call, operation, **arguments)())

    def browsing(self, path: str, way: Callable[[Page], float]) -> float:
        self._page.goto(path, wait_until="commit")
        try:
            return way(self._page)
        finally:
            # A battle on screen would take a core from what is timed next.
            self._page.goto("about:blank")

    def opens(self, path: str, selector: str, pattern: str = "") -> Way:
        return partial(self.browsing, path, lambda page: shown(page, pattern, selector))

    @cached_property
    def _rest(self) -> Caller:
        http = self._portal.wrap_async_context_manager(connected(self.url))
        return Caller(self._stack.enter_context(http), self.token)

    @cached_property
    def _mcp(self) -> Client:
        client = Client(f"{self.url}/mcp", auth=BearerAuth(self.token))
        return self._stack.enter_context(self._portal.wrap_async_context_manager(client))

    @cached_property
    def _page(self) -> Page:
        credentials = json.dumps({"authorization": f"Bearer {self.token}"})
        stored = [{"name": "corewars.credentials", "value": credentials}]
        state: Any = {"origins": [{"origin": self.url, "localStorage": stored}]}
        return self._browser().new_page(base_url=self.url, storage_state=state)


def shown(page: Page, pattern: str, selector: str = "main", click: Locator | None = None) -> float:
    return float(page.evaluate(SHOWN, [click and click.element_handle(), selector, pattern]))


def pressed(page: Page, button: str, pattern: str) -> float:
    """Seconds from a click until the page has drawn that text."""
    return shown(page, pattern, click=page.get_by_role("button", name=button, exact=True))
