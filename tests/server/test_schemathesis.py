"""Requests generated from the OpenAPI document get no 500, and replies that the document allows."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from server.harness import environment

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"
EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "3")
# A paced replay lasts for minutes, and a wait up to one.
CONFIG = """
[[operations]]
include-operation-id = "replay_round"
parameters = { cps = 0, match_id = 1 }

[[operations]]
include-path-regex = "/wait$"
parameters = { timeout = 0 }

# A first upload builds the sandbox, which outlasts a request's patience.
[[operations]]
include-operation-id = "upload_bot"
enabled = false
"""


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server("--open-registration")


@pytest.mark.parametrize("role", ["spectator", "player", "admin"])
def test_generated_requests(server, role, tmp_path):
    user = server.player() if role == "player" else getattr(server, role)
    command = [SCHEMATHESIS, "run", f"{server.url}/api/openapi.json", "--checks", CHECKS]
    command += ["--phases", "fuzzing", "--seed", "1", "--max-examples", EXAMPLES]
    command += ["--generation-database", "none", "--suppress-health-check", "all"]
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command += [f"--header={name}: {value}" for name, value in user.headers.items()]
    result = subprocess.run(
        command, cwd=tmp_path, env=environment(no_proxy="*"), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
