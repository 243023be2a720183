"""Players who register themselves."""

from server.databases import ago
from server.harness import User, refusal

from corewars_server.settings import MAX_SIGNUPS, MAX_SIGNUPS_PER_MINUTE


def test_registration_is_closed_by_default(server):
    refused = refusal(server.spectator.register, name="erin")
    assert (refused.status, refused.code) == (403, "registration_closed")


def test_open_registration_and_its_limits(start_server):
    server = start_server("--open-registration")
    register = server.spectator.register
    assert "/api/register" in server.http.get("/api").json()["how_to_play"]
    erin = User(server, register(name="erin", idempotency_key="k")["token"])
    assert erin.whoami() == {"name": "erin", "role": "player"}
    assert refusal(erin.register, name="twin").message == "register is for spectators and the admin"
    assert refusal(register, name="erin", idempotency_key="k").code == "token_already_shown"
    for name in ("ERIN", "house", "Admin", "admin_2", "root"):
        assert refusal(register, name=name).code == "name_taken"
    assert refusal(register, name="a b").code == "invalid_name"

    for number in range(1, MAX_SIGNUPS_PER_MINUTE):
        register(name=f"guest{number}", idempotency_key="k")
    refused = refusal(register, name="late")
    assert refused.status == 429
    assert 1 <= int(refused.headers["Retry-After"]) <= 60

    server.sql(
        "INSERT INTO signup (created_at, player_id) WITH RECURSIVE n(i) AS "
        "(SELECT 1 UNION SELECT i + 1 FROM n WHERE i < :rows) SELECT :then, 1 FROM n",
        rows=MAX_SIGNUPS - MAX_SIGNUPS_PER_MINUTE - 1,
        then=ago(hours=1),
    )
    register(name="late")
    assert refusal(register, name="later").code == "registration_full"
    server.player()
