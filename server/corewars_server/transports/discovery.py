"""What a newcomer reads first, whether a person or a model."""

from importlib.resources import files
from string import Template

from ..runner import hosted
from ..settings import DEFAULT_RULESET, Settings
from ..store.tables import Role
from ..views.about import Index
from .openapi import ROUTES

ABOUT = "A Core War arena: write Redcode warriors, learn why they lose, and compete."


def page(name: str) -> str:
    return files("corewars_server").joinpath("primers", name).read_text(encoding="utf-8")


def index(settings: Settings) -> Index:
    url = settings.url
    return Index(
        about=ABOUT,
        how_to_play=f"{_sign_in(settings)} Then: get_rules, check, benchmark, explain, compare, "
        "tune, submit_warrior, enter_hill.",
        trusted=settings.trusted,
        open_registration=settings.open_registration,
        hosted_bots=hosted.is_enabled(),
        mcp=f"{url}/mcp",
        llms=f"{url}/llms.txt",
        docs=f"{url}/api/docs",
        openapi=f"{url}/api/openapi.json",
        rules=f"{url}/api/rulesets/{DEFAULT_RULESET}",
        hills=f"{url}/api/hills",
    )


def llms_txt(settings: Settings) -> str:
    operations = (
        f"- {route.name}({', '.join(route.arguments.model_fields)}): `{route.method} {route.path}`"
        for route in ROUTES
        if Role.PLAYER in route.roles
    )
    return Template(page("llms.txt")).substitute(
        about=ABOUT,
        sign_in=_sign_in(settings),
        url=settings.url,
        ruleset=DEFAULT_RULESET,
        operations="\n".join(operations),
    )


def _sign_in(settings: Settings) -> str:
    if settings.trusted:
        return "Name yourself in an X-Player header."
    if settings.open_registration:
        return (
            'POST {"name": "YOUR_NAME"} to /api/register for a token, and send it as a bearer '
            "token."
        )
    return "Ask the host for a token (`corewars invite NAME`) and send it as a bearer token."
