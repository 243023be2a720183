"""The chat driver, between a real arena and an endpoint that is as strict as the published API."""

import asyncio
import json
import logging
import re
import shlex
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner
from server.harness import BOMBER, variant

from corewars import SettingsError, UnreachableError
from corewars._agents.chat import MAX_CALLS, ChatAgent, ModelError
from corewars._agents.climb import connect
from corewars._agents.endpoint import MAX_REPLY_BYTES, TRIES
from corewars.cli import app

KEY = "sk-test-4f9Qz/81LmXw7Rb2Tc"
HANG_UP = object()


def says(content, *calls):
    message = {"role": "assistant", "content": content} | ({"tool_calls": calls} if calls else {})
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return 200, {"choices": [{"index": 0, "message": message}], "usage": usage}, {}


def call(name, arguments="{}", id="call_1"):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": id, "type": "function", "function": {"name": name, "arguments": text}}


def fails(status, message, code=None, retry_after=None):
    headers = {"Retry-After": retry_after} if retry_after else {}
    return status, {"error": {"message": message, "type": "error", "code": code}}, headers


WHOAMI = says(None, call("whoami"))
OVERFLOW = fails(400, "Too many tokens.", "context_length_exceeded")


def check_request(request):
    for tool in request["tools"]:
        assert tool["type"] == "function"
        assert tool["function"]["parameters"]["type"] == "object"
    roles = [message["role"] for message in request["messages"] if message["role"] != "system"]
    assert roles[0] == "user" and roles[-1] != "assistant"
    unanswered = []
    for message in request["messages"]:
        if message["role"] == "tool":
            assert message["tool_call_id"] == unanswered.pop(0)
            continue
        assert not unanswered
        assert message["content"] or message["tool_calls"]
        for made in message.get("tool_calls", []):
            assert re.fullmatch(r"[\w-]{1,64}", made["function"]["name"])
            assert isinstance(json.loads(made["function"]["arguments"]), dict)
            assert made["id"] not in unanswered
            unanswered.append(made["id"])
    assert not unanswered


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        provider = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        provider.requests.append(request)
        provider.seen.add((self.path, self.headers["Authorization"]))
        reply = provider.script.pop(0) if provider.script else fails(400, "the script is over")
        reply = reply(request) if callable(reply) else reply
        if reply is HANG_UP:
            return
        status, body, headers = reply
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("MODEL_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as provider:
        provider.url = f"http://127.0.0.1:{provider.server_port}/v1"
        provider.script, provider.requests, provider.seen = [], [], set()
        threading.Thread(target=provider.serve_forever, args=[0.002]).start()
        yield provider
        provider.shutdown()
    for request in provider.requests:
        check_request(request)
    assert KEY not in json.dumps(provider.requests)


@pytest.fixture(scope="module")
def player(server):
    return server.player()


def arena_of(player):
    return connect(player.server.url, player.headers)


class Seat:
    def __init__(self, provider, player, **options):
        self.provider, self.player, self.events = provider, player, []
        self.agent = ChatAgent(
            provider.url, "m", "MODEL_KEY", backoff=0.001, on_event=self.events.append, **options
        )

    def wake(self, *script, prompt="Play.", **options):
        async def run():
            async with arena_of(self.player) as client:
                return await self.agent.wake(client, prompt, **options)

        self.provider.script[:] = script
        return asyncio.run(run())

    def shown(self, kind):
        return [event.text for event in self.events if event.kind == kind]

    def heard(self, role):
        messages = self.provider.requests[-1]["messages"]
        return [message["content"] for message in messages if message["role"] == role]


@pytest.fixture
def seat(provider, player):
    return Seat(provider, player, system="Be brief.")


def test_tools_become_functions_and_the_conversation_lasts(seat, provider, player):
    assert seat.wake(WHOAMI, says("I know who I am."), prompt="First.") == "done"
    assert seat.wake(says([{"type": "text", "text": "Still."}]), prompt="Second.") == "done"
    assert seat.heard("system") + seat.heard("user") == ["Be brief.", "First.", "Second."]
    assert json.loads(*seat.heard("tool"))["name"] == player.name
    assert seat.shown("said") == ["I know who I am.", "Still."]
    assert provider.seen == {("/v1/chat/completions", f"Bearer {KEY}")}
    functions = {
        tool["function"]["name"]: tool["function"] for tool in provider.requests[0]["tools"]
    }
    assert functions["submit_warrior"]["parameters"]["required"] == ["source"]
    assert "create_player" not in functions
    assert "tool_choice" not in provider.requests[0]


def test_a_wake_ends_when_it_is_done_or_out_of_steps(seat, provider):
    async def done():
        return len(seat.shown("result")) == 2

    assert seat.wake(says("Hm."), WHOAMI, WHOAMI, WHOAMI, done=done) == "done"
    assert len(provider.requests) == 3
    assert seat.wake(*[WHOAMI] * 5, steps=2) == "out_of_steps"
    assert len(provider.requests) == 5


def test_bad_calls_are_explained_to_the_model(seat):
    bad = {
        "Unterminated string": call("check", '{"source": "mov'),
        "other value": call("check", "[1]"),
        "float": call("check", '{"source": NaN}'),
        "surrogates": call("check", '{"source": "\\ud800"}'),
        "recursion": call("check", "[" * 100_000),
        "no tool named 'win now!'": call("win now!"),
        "no tool named ''": None,
        "source": call("check", {"sauce": 1}),
    }
    lenient = [call("whoami", "", id=None), {"function": {"name": "whoami", "arguments": {}}}]
    assert seat.wake(says(None, *bad.values(), *lenient), says("Sorry.")) == "done"
    for words, answer in zip(bad, seat.heard("tool")[:-2], strict=True):
        assert words in answer
    assert (len(seat.shown("error")), len(seat.shown("result"))) == (len(bad), 2)


def test_only_offered_tools_run_and_only_so_many(provider, player):
    seat = Seat(provider, player, tools=["whoami"])
    seat.wake(says(None, *[call("declare_model", {"model": "x"})] * 100), says("Oh."))
    assert len(seat.shown("error")) == MAX_CALLS
    assert "model" not in player.whoami()
    with pytest.raises(SettingsError, match="'whoareyou' is not one of the tools"):
        Seat(provider, player, tools=["whoareyou"]).wake()


def test_empty_replies_are_prompted_again_but_not_for_ever(seat, provider):
    no_choice = (200, {"choices": []}, {})
    assert seat.wake(says(None), says(" "), WHOAMI, *[no_choice] * 9) == "stopped"
    assert len(provider.requests) == 6


def test_passing_failures_are_retried_without_using_steps(seat, provider):
    troubles = [
        fails(429, "Slow down.", retry_after="0.1"),
        fails(503, "Busy.", retry_after="soon"),
        (502, "<html>Bad gateway</html>", {}),
        fails(200, "Upstream failed."),
        HANG_UP,
    ]
    assert seat.wake(*troubles, says("Here."), steps=1) == "done"
    assert seat.shown("note")[0].endswith("HTTP 429: Slow down.; trying again in 0.1 s")
    assert provider.requests == provider.requests[:1] * 6


TOMORROW = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)


@pytest.mark.parametrize(
    ("reply", "words", "tries"),
    [
        (fails(500, "Down."), f"tried {TRIES} times", TRIES),
        (fails(429, "Later.", retry_after="3600"), "try again in 3,600 s", 1),
        (fails(429, "Later.", retry_after=TOMORROW), r"try again in 8\d,\d+ s", 1),
        (fails(429, "Pay up.", "insufficient_quota"), "Pay up", 1),
        (fails(404, "No such model."), "HTTP 404: No such model", 1),
        ((307, "", {"Location": "/elsewhere"}), "HTTP 307", 1),
        ((200, " " * (MAX_REPLY_BYTES + 1), {}), "over 4 MiB", 1),
        (OVERFLOW, "offer fewer tools", 1),
    ],
    ids=["down", "hour", "date", "quota", "model", "redirect", "huge", "overflow"],
)
def test_lasting_failures_name_their_cause(seat, provider, reply, words, tries):
    with pytest.raises(ModelError, match=words):
        seat.wake(*[reply] * 10)
    assert len(provider.requests) == tries


def test_a_silent_endpoint_times_out(provider, player):
    released = threading.Event()
    try:
        with pytest.raises(ModelError, match="did not answer in"):
            Seat(provider, player, timeout=0.02).wake(*[lambda _: released.wait() and HANG_UP] * 9)
    finally:
        released.set()


def test_the_oldest_exchanges_are_forgotten_whole(provider, player):
    seat = Seat(provider, player, system="Charter.", memory=1500)
    pair = says(None, call("whoami"), call("whoami", id="call_2"))
    for prompt in ("One.", "Two."):
        seat.wake(*[pair] * 5, prompt=prompt, steps=5)
    assert max(len(json.dumps(request["messages"])) for request in provider.requests) < 1600
    assert seat.heard("system") + seat.heard("user") == ["Charter.", "Two."]
    assert len(seat.heard("tool")) == 6


def test_an_overflow_drops_history_and_then_cuts_results(seat):
    def small_context(request):
        return OVERFLOW if len(json.dumps(request["messages"])) > 1200 else says("Read it.")

    assert seat.wake(WHOAMI, says(None, call("get_rules")), *[small_context] * 9) == "done"
    (result,) = seat.heard("tool")
    assert "cw88lite" in result and result.endswith("(cut short)")


def test_a_cancelled_wake_leaves_no_call_unanswered(provider, player):
    def cancel(event):
        if event.kind == "call":
            asyncio.current_task().cancel()

    async def run():
        agent = ChatAgent(provider.url, "m", on_event=cancel)
        async with arena_of(player) as client:
            with pytest.raises(asyncio.CancelledError):
                await asyncio.create_task(agent.wake(client, "One."))
            return await agent.wake(client, "Two.")

    provider.script[:] = [WHOAMI, says("Back.")]
    assert asyncio.run(run()) == "done"
    assert "Interrupted" in provider.requests[-1]["messages"][-2]["content"]
    assert provider.seen == {("/v1/chat/completions", None)}


def test_an_echoed_key_goes_nowhere(seat, player, caplog):
    caplog.set_level(logging.DEBUG)
    escaped = json.dumps({"source": f";name {KEY}\n{BOMBER}"}).replace("/", "\\/")
    with pytest.raises(ModelError, match=r"Bad key: \(key\) or \(key\)") as raised:
        seat.wake(
            (500, f"<p>Bearer {KEY}</p>", {}),
            says(f"Your key is {KEY}", call("submit_warrior", escaped), call(KEY)),
            fails(401, f"Bad key: {KEY} or {KEY[:10]}***{KEY[-4:]}"),
        )
    (warrior,) = player.list_my_warriors()["warriors"]
    assert warrior["name"] == "(key)"
    assert KEY[:10] not in f"{seat.events} {raised.value!r} {caplog.text}"


@pytest.mark.parametrize(
    ("url", "variable", "words"),
    [
        ("localhost/v1", None, "must look like"),
        (f"http://127.0.0.1/v1?key={KEY}", None, "must look like"),
        ("http://127.0.0.1/v1", "NO_SUCH_KEY", "NO_SUCH_KEY holds no key"),
        ("http://127.0.0.1/v1", KEY, "holds no key"),
        ("http://127.0.0.1/v1", "TWO_LINES", "one line of ASCII"),
    ],
)
def test_bad_settings_are_refused_without_quoting_a_key(monkeypatch, url, variable, words):
    monkeypatch.setenv("TWO_LINES", f"{KEY}\n{KEY}")
    with pytest.raises(SettingsError, match=words) as raised:
        ChatAgent(url, "m", variable)
    assert KEY not in str(raised.value)


def test_an_arena_that_hangs_up_is_unreachable(provider):
    async def run():
        async with connect(provider.url, {}):
            pass

    provider.script[:] = [HANG_UP] * 3
    with pytest.raises(UnreachableError, match="lost the arena"):
        asyncio.run(run())
    provider.requests.clear()


def run_the_manuals_example(provider, player, *options):
    page = (Path(__file__).parents[2] / "docs/agents.md").read_text()
    example = re.search(r"```sh\ncorewars (.*?)```", page, re.DOTALL)[1].replace("\\\n", "")
    values = {"URL": player.server.url, "TOKEN": player.token, "ENDPOINT": provider.url}
    words = shlex.split(re.sub(r"\$(\w+)", lambda name: values[name[1]], example))
    return CliRunner().invoke(app, [*words, *options])


def test_a_model_climbs_a_hill(provider, server, alice):
    def enter(request):
        warrior = json.loads(request["messages"][-1]["content"])["id"]
        return says(None, call("enter_hill", {"warrior_id": warrior, "hill": hill, "timeout": 60}))

    hill = server.admin.create_hill(name="climbed", ruleset="cw88lite")["name"]
    submit = call("submit_warrior", {"source": variant(BOMBER, "Climber")})
    provider.script[:] = [says("\x1b[2Jfirst\nplace\u202e", submit), enter]
    result = run_the_manuals_example(provider, alice, "--hill", hill, "--force-calls")
    assert result.exit_code == 0, result.output
    assert provider.requests[0]["tool_choice"] == "required"
    lines = result.stdout.splitlines()
    assert lines[0] == r"said   \x1b[2Jfirst\nplace\u202e"
    assert "It read 200 tokens and wrote 20." in lines
    assert lines[-1] == f"{alice.name} is ranked 1 of 1 on climbed."
    assert alice.whoami()["model"] == provider.requests[0]["model"] == "my-model"


def test_the_command_says_why_a_model_has_no_place(provider, alice):
    standing = f"{alice.name} has no place on cw88lite.\n"
    provider.script[:] = [says("I would rather not.")] * 3
    idle = run_the_manuals_example(provider, alice)
    assert idle.exit_code == 7 and "stopped calling tools" in idle.stdout
    provider.script[:] = [fails(401, "Bad key.")]
    refused = run_the_manuals_example(provider, alice)
    assert isinstance(refused.exception, ModelError)
    assert idle.stdout.endswith(standing) and refused.stdout.endswith(standing)
    lost = run_the_manuals_example(provider, alice, "--hill", "everest")
    assert lost.exit_code == 5 and "not one of the hills" in lost.stderr
