"""What a newcomer finds is complete and true, and comes from this server alone."""

import asyncio
import re
from html.parser import HTMLParser

import pytest
from mcp.shared.exceptions import MCPError
from server.test_docs import blocks

import corewars
from corewars_server.operations import REGISTRY
from corewars_server.store.tables import Role
from corewars_server.transports.openapi import ROUTES


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return {value for name, value in self.attributes if name == attribute}


def test_llms_txt_has_a_players_operations_and_working_links(server):
    response = server.http.get("/llms.txt")
    assert response.headers["content-type"] == "text/plain; charset=utf-8"
    assert response.text.startswith("# corewars\n\n> ")
    listed = set(re.findall(r"^- (\w+)\(", response.text, re.MULTILINE))
    playable = {name for name, operation in REGISTRY.items() if Role.PLAYER in operation.roles}
    assert listed == playable | {route.name for route in ROUTES if route.name not in REGISTRY}
    assert "replay_round" in listed
    links = re.findall(r"\]\((.+?)\)", response.text)
    assert links
    for link in links:
        assert link.startswith(server.url)
        assert server.http.get(link).is_success


def test_the_api_docs_are_complete_and_load_nothing(server):
    response = server.http.get("/api/docs")
    assert response.headers["content-type"].startswith("text/html")
    assert response.headers["content-security-policy"].startswith("default-src 'none'")
    page = Page(response.text)
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert not re.search(r"url\(|@import", response.text)
    anchors = {f"#{id}" for id in page.values("id")}
    assert page.values("href") - anchors == {"/api/openapi.json", "/llms.txt"}
    for operation in REGISTRY.values():
        assert f"{operation.method} {operation.path}" in page.text
        assert operation.description in page.text
        for field in operation.arguments.model_fields.values():
            assert (field.description or "") in page.text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_primers_and_the_guide_are_resources(server, alice, mode):
    async def read_all():
        async with alice.mcp(mode=mode) as client:
            for uri, code in (("primer/nope", "unknown_ruleset"), ("other", "unknown_resource")):
                with pytest.raises(MCPError) as refused:
                    await client.read_resource(f"corewars://{uri}")
                assert refused.value.error.data["error"]["code"] == code
            uris = [resource.uri for resource in (await client.list_resources()).resources]
            return {uri: (await client.read_resource(uri)).contents[0].text for uri in uris}

    texts = asyncio.run(read_all())
    assert texts.pop("corewars://strategy") == server.http.get("/strategy.md").text
    for name in corewars.PRESETS:
        text, rules = texts[f"corewars://primer/{name}"], alice.get_rules(ruleset=name)
        assert rules["primer"] in text
        assert blocks(text, "redcode") == rules["examples"]


def test_the_guides_warriors_do_what_it_says(server):
    sources = blocks(server.http.get("/strategy.md").text, "redcode")
    warriors = {w.name: w for w in (corewars.assemble(source, "94nop") for source in sources)}
    assert len(warriors) == 5
    for warrior in warriors.values():
        assert not warrior.warnings
        alone = corewars.Simulation(warrior)
        alone.run()
        assert alone.process_counts[0], warrior.name

    def wins(first, second):
        return corewars.battle(warriors[first], second, rounds=20, seed=1).wins

    sitter = corewars.assemble("jmp 0", "94nop")
    assert wins("Clear", sitter) == wins("Gate", warriors["Imp"]) == (20, 0)
    assert wins("Imp", sitter) == (0, 0)
    assert wins("Paper", warriors["Bomber"])[0] > 15
