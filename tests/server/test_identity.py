import json
import stat

import pytest
from server.harness import BOMBER, User, cli, refusal


@pytest.fixture(scope="module")
def trusted(start_module_server):
    return start_module_server("--trusted")


def named(server, name):
    return User(server, headers={"X-Player": name})


def test_a_spectator_reads_but_does_not_play(server):
    assert server.spectator.whoami() == {"name": None, "role": "spectator"}
    assert server.spectator.residents("cw88lite")
    assert refusal(server.spectator.submit, BOMBER).status == 401
    for headers in ({}, {"X-Player": "alice"}, {"Authorization": "Bearer nope"}):
        reply = server.http.post("/mcp", json={}, headers=headers)
        assert reply.status_code == 401
        assert reply.headers["WWW-Authenticate"].startswith("Bearer")


def test_only_a_token_names_a_player(server, alice, bob):
    assert named(server, alice.name).whoami()["role"] == "spectator"
    assert User(server, alice.token, headers={"X-Player": bob.name}).whoami()["name"] == alice.name
    assert refusal(alice.whoami, player=bob.name).status == 400
    for header in ("Bearer nope", "Basic abc", "Bearer"):
        assert refusal(User(server, headers={"Authorization": header}).whoami).status == 401


def test_tokens_can_be_revoked_and_replaced(server, alice):
    warrior = alice.submit(BOMBER)
    assert server.admin.revoke_tokens(name=alice.name)["revoked"] == 1
    assert refusal(alice.whoami).status == 401
    again = User(server, server.admin.issue_token(name=alice.name)["token"])
    assert again.list_my_warriors()["warriors"][0]["id"] == warrior
    for name in ("HOUSE", "ADMIN"):
        assert refusal(server.admin.issue_token, name=name).status == 403


def test_secrets_on_disk_are_private_and_tokens_hashed(server, alice):
    for name in ("admin.token", "arena.db", "arena.db-wal"):
        assert stat.S_IMODE((server.data / name).stat().st_mode) == 0o600
    stored = b"".join(path.read_bytes() for path in server.data.glob("arena.db*"))
    assert alice.name.encode() in stored
    for token in (alice.token, server.admin.token):
        assert token.encode() not in stored + server.log.read_bytes()


@pytest.mark.parametrize(
    "name", ["house", "Admin", "a b", "a\n", "\x1b[2J", "\u042cob", "x" * 41, ""]
)
def test_names_that_could_mislead_are_refused(server, name):
    refused = refusal(server.admin.create_player, name=name)
    assert refused.status in (400, 409)
    assert refused.message.isprintable()


def test_invite_prints_a_token_and_a_working_configuration(server):
    invited = cli("invite", "carol", "--data", server.data)
    config = json.loads(invited.stdout[invited.stdout.index("{") :])["mcpServers"]["corewars"]
    assert config["url"] == f"{server.url}/mcp"
    assert User(server, headers=config["headers"]).whoami()["name"] == "carol"
    again = cli("invite", "carol", COREWARS_DATA=str(server.data))
    assert again.returncode == 1
    assert "already a player" in again.stderr
    assert "/tokens" in again.stderr


def test_invite_says_when_no_server_is_running(seated_data):
    result = cli("invite", "carol", "--data", seated_data)
    assert result.returncode == 1
    assert "no server is running" in result.stderr


def test_a_trusted_server_takes_a_name_from_a_header_or_an_argument(trusted):
    warrior = named(trusted, "dana").submit(BOMBER)
    listed = trusted.spectator.tool("list_my_warriors", player="Dana").structured_content
    assert [row["id"] for row in listed["warriors"]] == [warrior]
    nameless = trusted.spectator.tool("list_my_warriors").structured_content
    assert "player argument" in nameless["error"]["message"]
    assert refusal(named(trusted, "dana").whoami, player="erin").status == 400
    assert refusal(trusted.spectator.submit_warrior, source=BOMBER, player=[1]).status == 400


def test_trust_never_grants_more_than_a_tokenless_player(trusted):
    holder, revoked = trusted.player(), trusted.player()
    trusted.admin.revoke_tokens(name=revoked.name)
    for name in ("HOUSE", "house", "ADMIN", holder.name.upper(), revoked.name):
        assert refusal(named(trusted, name).whoami).code == "name_protected"
        assert trusted.spectator.tool("whoami", player=name).is_error
    assert refusal(named(trusted, "dana").create_player, name="x").status == 403
    assert holder.whoami(player="dana")["name"] == holder.name
    assert refusal(User(trusted, "nope", headers={"X-Player": "dana"}).whoami).status == 401


def test_the_environment_names_the_default_player_and_the_public_url(start_server):
    server = start_server(
        COREWARS_TRUSTED="1", COREWARS_PLAYER="solo", COREWARS_PUBLIC_URL="https://arena.test"
    )
    assert server.spectator.tool("whoami").structured_content == {"name": "solo", "role": "player"}
    assert named(server, "guest").whoami()["name"] == "guest"
    proxied = {"Host": "arena.test", "Origin": "https://arena.test"}
    assert server.http.get("/api", headers=proxied).json()["mcp"] == "https://arena.test/mcp"
