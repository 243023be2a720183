"""One whole season, played by ten MCP clients against a real server that is killed on the way."""

import hashlib
import itertools
import json
import signal
from contextlib import ExitStack, closing

import pytest
from anyio.from_thread import start_blocking_portal
from server.harness import BOMBER, SITTER, User, refusal
from server.test_live import listening

import corewars
from corewars_server.operations import REGISTRY
from corewars_server.seasons.events import parse
from corewars_server.seasons.state import fold
from corewars_server.transports.openapi import ROUTES

TURNS = 20
WARRIORS = {
    "ann": BOMBER,
    "bo": "mov 0, 1\n",
    "cy": "spl #0\nmov 2, >1\ndat 0, 5\ndat 0\n",
    "di": SITTER,
}
TRADE_TURN, SEALED_TURN, TIMEOUT_TURN, RESTART_TURN = 2, 4, 9, 12
# After which turn, what is proposed, and whether the Judge approves.
PROPOSALS = {
    5: ({"kind": "core_size", "value": 800, "turns": 3}, True),
    13: ({"kind": "ban_opcode", "value": "SPL", "turns": 2}, False),
}
SECRET = f";name Zanzibar\n;author Quillon\n{BOMBER}xylophone dat #7321, #6543 ; marzipan\n"
SECRET_CODE = corewars.assemble(SECRET, "94nop")
SECRET_REASON = "a kumquat for my ally"
SOURCE_MARKS = (
    *("Zanzibar", "Quillon", "xylophone", "marzipan", "#7321", "#-679", "#6543", "#-1457"),
    SECRET_CODE.hash,
    hashlib.sha256(SECRET_CODE.listing.encode()).hexdigest(),
)
SEALED_MARKS = (
    *SOURCE_MARKS,
    "kumquat",
    '"break_alliance":',
    "alliance_broken",
    '"broken_by":["ann"]',
)

EVERY_SEAT = "whoami get_rules get_charter get_constitution get_state wait_for_turn"
OWN_TOOLS = {
    "contender": "check_entry submit_turn get_turn_report say get_diplomacy propose_trade "
    "propose_alliance answer_offer set_policy spar read_source",
    "director": "start_season close_phase open_evolution get_wake_list",
    "observer": "get_telemetry name_patterns",
    "difficulty": "get_telemetry rate_difficulty",
    "provocateur": "get_telemetry propose_change propose_nothing",
    "judge": "get_telemetry get_proposal judge_proposal",
    "evolution": "get_season_review propose_permanent_change propose_nothing",
}


class Seat:
    """Calls tools as methods, over an MCP session of its own."""

    def __init__(self, portal, server, seat):
        self.portal, self.role, self.player = portal, seat["role"], seat["player"]
        self.user = User(server, seat["token"], seat["name"])

    def connect(self, stack):
        self.client = stack.enter_context(self.portal.wrap_async_context_manager(self.user.mcp()))

    def tools(self):
        return {tool.name for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def refusal(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, (self.role, tool)
        return result.structured_content["error"]["code"]

    def __getattr__(self, tool):
        if tool not in REGISTRY:
            raise AttributeError(tool)

        def call(**arguments):
            result = self.call(tool, **arguments)
            assert not result.is_error, (tool, result.structured_content)
            return result.structured_content

        return call


class Story:
    """Plays the season, and keeps what the tests ask about."""

    def __init__(self, server, portal, sessions):
        self.server, self.sessions, self.outsider = server, sessions, server.player()
        created = server.admin.create_season(
            name="First",
            players=[{"name": name} for name in WARRIORS],
            window_seconds=3600,
            rounds=4,
            seed=8,
        )
        self.id = created["season_id"]
        self.seats = {seat["name"]: Seat(portal, server, seat) for seat in created["seats"]}
        vars(self).update(self.seats)
        self.rules, self.forecasts = {}, {}

    def play(self):
        self.connect()
        self.director.start_season()
        windows = {
            TRADE_TURN: self.trade,
            SEALED_TURN: self.betray,
            TIMEOUT_TURN: self.time_out,
            RESTART_TURN: self.restart,
        }
        for self.turn in range(1, TURNS + 1):
            self.rules[self.turn] = self.ann.get_state()["rules"]
            windows.get(self.turn, lambda: self.submit(*WARRIORS))()
            self.hold_council()
        self.evolve()
        self.view = self.server.spectator.get_season(season_id=self.id)
        exported = self.server.http.get(f"/api/seasons/{self.id}/export").text
        self.log = [json.loads(line)["data"] for line in exported.splitlines()]

    def connect(self):
        for seat in self.seats.values():
            seat.connect(self.sessions)

    def submit(self, *names):
        return [
            self.seats[name].submit_turn(turn=self.turn, source=WARRIORS[name], reason="as ever")
            for name in names
        ]

    def trade(self):
        want = {"sparring": 1, "source": True}
        offer = self.bo.propose_trade(to="ann", give={"length": 5}, want=want)
        self.ann.answer_offer(offer_id=offer["offer_id"], accept=True)
        self.sparring = self.bo.spar(rival="ann", source=WARRIORS["bo"])
        self.submit(*WARRIORS)

    def betray(self):
        with listening(self.server.spectator) as feed:
            entry = {"source": SECRET, "reason": SECRET_REASON, "break_alliance": True}
            self.ann.submit_turn(turn=self.turn, **entry)
            self.submit("bo", "cy")
            self.bought = self.bo.read_source(rival="ann")
            self.while_sealed = self.read_everything()
            # The feed is in order, so this match marks the end of what was said under the seal.
            own = self.outsider.submit(SITTER, "nano")
            self.outsider.challenge(warrior_id=own, opponent_id=own, rounds=1)
            self.heard = list(
                itertools.takewhile(lambda one: one["type"] != "match_finished", iter(feed.read, 0))
            )
        self.submit("di")
        self.observer.wait_for_turn(timeout=60)
        self.once_locked = self.read_everything()
        gift = self.ann.propose_trade(to="di", give={"source": True})
        self.di.answer_offer(offer_id=gift["offer_id"], accept=True)
        self.given = self.di.read_source(rival="ann")

    def time_out(self):
        self.submit("bo", "cy", "di")
        self.director.close_phase(turn=self.turn, phase="submitting")
        late = {"turn": self.turn, "source": BOMBER, "reason": "late"}
        self.too_late = self.ann.refusal("submit_turn", **late)

    def restart(self):
        self.submit("ann", "bo")
        self.before_kill = self.server.spectator.get_season(season_id=self.id)
        self.kill()
        self.after_kill = self.server.spectator.get_season(season_id=self.id)
        self.receipts = self.submit(*WARRIORS)

    def kill(self):
        self.server.stop(signal.SIGKILL)
        self.sessions.close()
        self.server.start()
        self.connect()

    def hold_council(self):
        assert self.observer.wait_for_turn(timeout=60)["phase"] == "council"
        telemetry = self.observer.get_telemetry(turns=1)
        self.observer.name_patterns(patterns=list(telemetry["turns"][0]["styles"].values()))
        self.difficulty.rate_difficulty(rating=3, reason="Nobody has had to adapt.")
        if self.turn in PROPOSALS:
            change, approve = PROPOSALS[self.turn]
            self.provocateur.propose_change(**change, reason="Play is stale.")
            self.forecasts[self.turn] = self.judge_it(approve)["forecast"]
        else:
            self.provocateur.propose_nothing(reason="Let it run.")
        if self.turn == TRADE_TURN:
            offer = self.ann.propose_alliance(to="cy")
            self.cy.answer_offer(offer_id=offer["offer_id"], accept=True)
        assert [seat["name"] for seat in self.director.get_wake_list()["seats"]] == ["director"]
        self.director.close_phase(turn=self.turn, phase="council")

    def judge_it(self, approve):
        proposal = self.judge.get_proposal()
        verdict = {"approve": approve, "legal": True, "fair": approve, "playable": True}
        self.judge.judge_proposal(proposal_id=proposal["proposal_id"], **verdict, reason="So.")
        return proposal

    def evolve(self):
        self.too_early = self.evolution.refusal("get_season_review")
        self.director.open_evolution()
        self.evolution.get_season_review()
        self.evolution.propose_permanent_change(kind="processes", value=64, reason="Fewer.")
        self.judge_it(approve=True)
        self.director.close_phase(turn=TURNS, phase="evolution")

    def read_everything(self):
        """Every read, as all who may call it but ann: (role, route, reply)."""
        server = self.server
        newest = server.spectator.list_matches(limit=1)["matches"][0]["id"]
        fought = server.spectator.get_match(match_id=newest)["warriors"]
        hers = next(one["id"] for one in fought if one["player"] == self.ann.player)
        highest = max(one["id"] for one in fought)
        # Where a sealed warrior or its match would be, if it had a row.
        choices = {
            "warrior_id": [hers, highest + 1],
            "match_id": [newest, newest + 1],
            "season_id": [self.id],
            "name": [self.ann.player],
            "rival": ["ann"],
            "timeout": [0],
            "detail": ["true"],
            "sources": ["true"],
            "cps": [0],
        }
        required = {"source": SITTER, "ranges": {}, "board": "players", "subject": self.ann.player}
        readers = [("admin", server.admin), ("player", self.outsider)]
        readers += [("spectator", server.spectator)]
        readers += [(seat.role, seat.user) for seat in self.seats.values() if seat is not self.ann]
        replies = []
        for route in (route for route in ROUTES if route.read_only):
            options = {
                name: choices.get(name) or [required.get(name, 1)]
                for name, field in route.arguments.model_fields.items()
                if name in choices or field.is_required()
            }
            for values in itertools.product(*options.values()):
                arguments = dict(zip(options, values, strict=True))
                path = route.path.format(hill="94nop", ruleset="94nop", **arguments)
                rest = {k: v for k, v in arguments.items() if f"{{{k}}}" not in route.path}
                sent = {"params" if route.method == "GET" else "json": rest}
                for role, user in (reader for reader in readers if reader[0] in route.roles):
                    reply = server.http.request(route.method, path, headers=user.headers, **sent)
                    replies.append((role, route.name, reply))
        return replies

    def events(self, type):
        return [event for event in self.log if event["type"] == type]


@pytest.fixture(scope="module")
def story(start_module_server):
    with start_blocking_portal() as portal, closing(ExitStack()) as sessions:
        story = Story(start_module_server(), portal, sessions)
        story.play()
        yield story


def leaks(replies, marks):
    return {(who, route, m) for who, route, reply in replies for m in marks if m in reply.text}


def test_ten_seats_play_twenty_turns(story):
    assert len({seat.user.token for seat in story.seats.values()}) == 10
    history = story.view["history"]
    assert (story.view["phase"], len(history)) == ("closed", TURNS)
    assert {len(turn["battles"]) for turn in history if not turn["timeouts"]} == {6 + 1}
    assert not any(turn["failed"] for turn in history)


def test_points_follow_from_the_matches(story):
    turn = story.view["history"][0]
    earned = dict.fromkeys(WARRIORS, 0)
    for battle in turn["battles"]:
        match = story.server.spectator.get_match(match_id=battle["match_id"])
        weight = 25 / (15 * 4) if battle["melee"] else 75 / (3 * 3 * 4)
        for name, score in zip(battle["seats"], match["scores"], strict=True):
            earned[name] += weight * score
    points = {name: score["points"] for name, score in turn["scores"].items()}
    assert points == pytest.approx(earned, abs=0.011)


def test_an_approved_change_holds_after_a_turns_notice(story):
    assert [turn for turn, rules in story.rules.items() if rules["core_size"] == 800] == [7, 8, 9]
    # An imp and a sitter always tie, so their rounds last as long as the rules allow.
    for turn, cycles in (6, 80_000), (7, 8000), (10, 80_000):
        battles = story.view["history"][turn - 1]["battles"]
        (tied,) = (one["match_id"] for one in battles if set(one["seats"]) == {"bo", "di"})
        assert set(story.server.spectator.get_match(match_id=tied, detail=True)["cycles"]) == {
            cycles
        }


def test_a_rejected_change_never_holds(story):
    effects = story.forecasts[13]["seats"]
    assert [name for name, effect in effects.items() if not effect["assembles"]] == ["cy"]
    assert [e["verdict"]["approved"] for e in story.events("proposal_judged")] == [1, 0, 1]
    assert not any("SPL" in rules["banned_opcodes"] for rules in story.rules.values())


def test_a_trade_is_settled(story):
    assert [event["turn"] for event in story.events("trade_settled")] == [TRADE_TURN, SEALED_TURN]
    assert story.sparring["uses_left"] == 0
    assert (story.bought["turn"], story.bought["source"]) == (1, BOMBER)


def test_an_alliance_counts_until_it_is_broken(story):
    history = story.view["history"]
    assert [turn["turn"] for turn in history if turn["alliances"]] == [3]
    assert history[2]["scores"]["ann"]["melee"] == history[2]["scores"]["cy"]["melee"]
    (broken,) = story.events("alliance_broken")
    assert (broken["turn"], broken["by"]) == (SEALED_TURN, ["ann"])


def test_a_timeout_scores_nothing_and_nobody_plays_in_its_place(story):
    assert [(e["turn"], e["seat"]) for e in story.events("timeout")] == [(TIMEOUT_TURN, "ann")]
    turn = story.view["history"][TIMEOUT_TURN - 1]
    assert (turn["scores"]["ann"]["points"], story.too_late) == (0, "turn_not_open")
    assert turn["scores"]["di"]["against"]["ann"]["wins"] == 4
    assert not any("ann" in battle["seats"] for battle in turn["battles"])


def test_a_killed_server_resumes_the_turn(story):
    assert story.after_kill == story.before_kill
    assert story.after_kill["history"][-1]["submitted"] == ["ann", "bo"]
    assert [receipt["repeat"] for receipt in story.receipts] == [True, True, False, False]
    assert len(story.events("submitted")) == 4 * TURNS - 1


def test_the_next_generation_inherits_the_permanent_change(story):
    assert story.too_early == "season_is_live"
    created = story.server.admin.create_season(name="Second", after_season_id=story.id)
    users = {seat["role"]: User(story.server, seat["token"]) for seat in created["seats"]}
    users["director"].start_season()
    assert created["generation"] == 2
    assert users["contender"].get_state()["rules"] == story.rules[1] | {
        "processes": 64,
        "rounds": 100,
    }


@pytest.mark.parametrize("role", OWN_TOOLS)
def test_a_role_is_refused_every_tool_that_is_not_its_own(story, role):
    seat = next(seat for seat in story.seats.values() if seat.role == role)
    own = {*EVERY_SEAT.split(), *OWN_TOOLS[role].split()}
    assert seat.tools() <= own
    others = REGISTRY.keys() - own
    assert {seat.refusal(tool) for tool in others} == {"forbidden"}
    query = {"player": seat.player, "outcome": "refused", "limit": len(others)}
    logged = story.server.admin.get_audit_log(**query)["calls"]
    assert {(call["operation"], call["role"], call["code"]) for call in logged} == {
        (tool, role, "forbidden") for tool in others
    }


def test_no_read_reveals_a_sealed_submission(story):
    assert leaks(story.while_sealed, SEALED_MARKS) == set()
    assert "season_updated" in {event["type"] for event in story.heard}
    assert not any(mark in json.dumps(story.heard) for mark in SEALED_MARKS)
    answered = {route for _, route, reply in story.while_sealed if reply.is_success}
    assert answered >= {
        *("get_season", "get_season_events", "export_season", "get_state", "get_turn_report"),
        *("get_diplomacy", "read_source", "get_telemetry", "get_wake_list", "get_audit_log"),
        *("get_warrior", "get_player", "get_match", "replay_round", "export_matches"),
    }


def test_the_lock_reveals_the_reason_and_only_a_trade_the_source(story):
    assert ("spectator", "get_season", "kumquat") in leaks(story.once_locked, SEALED_MARKS)
    assert leaks(story.once_locked, SOURCE_MARKS) == set()
    assert story.given["source"] == SECRET


def test_an_outsider_cannot_spar_with_a_seats_warrior(story):
    """Sparring is for sale, and anyone behind a seat might also be an ordinary player."""
    outsider = story.outsider
    hers = outsider.get_player(name=story.ann.player)["warriors"][0]["id"]
    own = outsider.submit(SITTER, "94nop")
    tries = {
        "challenge": {"opponent_id": hers, "rounds": 1},
        "benchmark": {"opponent_ids": [hers], "rounds": 2},
        "explain": {"opponent_ids": [hers], "rounds": 2},
        "trace": {"opponent_id": hers},
    }
    for name, rest in tries.items():
        refused = refusal(getattr(outsider, name), warrior_id=own, **rest)
        assert refused.code == "season_warrior"


def test_the_exported_log_folds_into_the_same_standings(story):
    season = fold(parse(event) for event in story.log)
    shown = {seat["name"]: seat["score"] for seat in story.view["seats"] if "score" in seat}
    assert season.totals == shown
    assert list(season.winners) == story.view["winners"] == [max(shown, key=shown.get)]
    assert season.council.permanent_change().model_dump() == story.view["permanent_change"]
