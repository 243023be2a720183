"""Time the dashboard's match view in Chromium, and weigh the script that its views load.

python benchmarks/dashboard.py [--chromium PATH] [--ratio 2]
"""

import argparse
import gzip
import random
from statistics import median, quantiles

from arena import arena
from playwright.sync_api import Browser, Page, sync_playwright

import corewars

# Two of these fill their process queues, spread them all over the core, and tie.
SWARM = """;name {name}
      spl 1
      spl 1
silk  spl @0, {step}
      mov.i }}silk, >silk
      mov.i {{silk, <again
again jmp @0, 1871
"""
PLAY_MS = 2000
SEEKS = 40

COUNT_FRAMES = """async (span) => {
    const frame = () => new Promise(requestAnimationFrame);
    const times = [await frame()];
    while (times.at(-1) - times[0] < span) times.push(await frame());
    return times.slice(1).map((time, index) => time - times[index]);
}"""
# From the slider's event until the frame that shows it has been drawn.
SEEK = """async (slider, cycle) => {
    const started = performance.now();
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(slider, cycle);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    const status = document.querySelector(".battle-status").textContent;
    if (!status.startsWith(`Cycle ${cycle.toLocaleString("en")} `)) throw new Error(status);
    return performance.now() - started;
}"""


def swarms(player: corewars.Client, ruleset: str) -> int:
    first, second = (
        player.submit(SWARM.format(name=name, step=step), ruleset)["id"]
        for name, step in (("Locusts", 2365), ("Hornets", 3039))
    )
    return player.challenge(first, second, rounds=1, seed=1)["id"]


def frames(page: Page) -> str:
    """The main thread's work for each frame: script, style, layout and paint."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def busy() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(float(one["value"]) for one in metrics if one["name"] == "TaskDuration")

    page.get_by_role("button", name="Play", exact=True).click()
    before = busy()
    gaps = page.evaluate(COUNT_FRAMES, PLAY_MS)
    work = (busy() - before) * 1000 / len(gaps)
    if not page.get_by_role("button", name="Pause").count():
        raise SystemExit("the round ended while it was being timed")
    slow = quantiles(gaps, n=20)[-1]
    return f"{work:.1f} ms of work; {median(gaps):.1f} ms apart, {slow:.1f} at the 95th centile"


def watch(page: Page, label: str, url: str) -> None:
    page.goto(f"{url}?cycle=0")
    slider = page.get_by_role("slider", name="Cycle")
    cycles = int(slider.get_attribute("max") or 0)
    seeks = [slider.evaluate(SEEK, at) for at in random.Random(1).sample(range(cycles), SEEKS)]
    slider.evaluate(SEEK, cycles // 2)
    processes = " and ".join(page.locator(".warrior .facts div:first-child dd").all_inner_texts())
    print(f"{label}: {cycles:,} cycles, {processes} processes")
    print(f"  seek: median {median(seeks):.0f} ms, worst {max(seeks):.0f} ms")
    print(f"  frame: {frames(page)}")


def script_size(browser: Browser, url: str) -> float:
    """In KB, gzipped, until the view has a battle on screen."""
    with browser.new_page() as page:
        responses = []
        page.on("response", lambda response: responses.append(response))
        page.goto(url)
        page.locator("canvas").first.wait_for()
        scripts = [one for one in responses if one.request.resource_type == "script"]
        return sum(len(gzip.compress(one.body())) for one in scripts) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chromium", default="/usr/bin/chromium")
    parser.add_argument("--ratio", type=float, default=1, help="device pixels to a CSS pixel")
    options = parser.parse_args()
    with arena() as server, sync_playwright() as playwright:
        with corewars.Client(server.url, server.invite("swarms")) as player:
            matches = {ruleset: swarms(player, ruleset) for ruleset in ("94nop", "94x")}
        browser = playwright.chromium.launch(executable_path=options.chromium)
        for path in ("/", f"/matches/{matches['94nop']}"):
            print(f"script for {path}: {script_size(browser, server.url + path):.0f} KB gzipped")
        page = browser.new_page(
            viewport={"width": 1440, "height": 900}, device_scale_factor=options.ratio
        )
        for ruleset, match in matches.items():
            watch(page, ruleset, f"{server.url}/matches/{match}")
        browser.close()


if __name__ == "__main__":
    main()
