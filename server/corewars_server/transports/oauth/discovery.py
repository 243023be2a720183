"""The address under which OAuth runs, and how a client finds it."""

from mcp.server.auth import routes
from mcp.shared.auth import OAuthMetadata, ProtectedResourceMetadata
from pydantic import AnyHttpUrl
from starlette.requests import Request

from ...errors import NotFound, Unauthorized
from ...settings import Settings

RESOURCE_PATH = "/.well-known/oauth-protected-resource"
SERVER_PATH = "/.well-known/oauth-authorization-server"
# The only one. Whatever a client asks for, it gets this.
SCOPE = "play"


def issuer_for(settings: Settings, host: str | None) -> str:
    """Clients insist on the address that they called, and `localhost` is not `127.0.0.1`.

    `host` has passed the guard. A proxy may have replaced it, so the public URL comes first.
    """
    address = settings.url if settings.public_url or not host else f"http://{host}"
    try:
        url = AnyHttpUrl(address)
        routes.validate_issuer_url(url)
    except ValueError:
        message = (
            f"OAuth is off at {address}, since it needs HTTPS or localhost; "
            "the host can turn it on with an https --public-url"
        )
        raise NotFound("oauth_off", message) from None
    return str(url).rstrip("/")


def issuer_of(request: Request) -> str:
    return str(request.scope["issuer"])


def is_our_resource(issuer: str, resource: str | None) -> bool:
    return not resource or resource.lower().rstrip("/") in (issuer, f"{issuer}/mcp")


def challenge(refusal: Unauthorized, settings: Settings, host: str | None) -> Unauthorized:
    """The refusal, with where to sign in or why one cannot."""
    try:
        metadata = f"{issuer_for(settings, host)}{RESOURCE_PATH}/mcp"
    except NotFound as off:
        return Unauthorized(refusal.code, f"{refusal.message}. {off.message}")
    return Unauthorized(refusal.code, refusal.message, resource_metadata=metadata)


def resource_metadata(issuer: str) -> ProtectedResourceMetadata:
    return ProtectedResourceMetadata.model_validate(
        {
            "resource": f"{issuer}/mcp",
            "resource_name": "corewars",
            "authorization_servers": [issuer],
            "scopes_supported": [SCOPE],
        }
    )


def server_metadata(issuer: str) -> OAuthMetadata:
    methods = ["client_secret_post", "client_secret_basic", "none"]
    return OAuthMetadata.model_validate(
        {
            "issuer": issuer,
            "authorization_endpoint": issuer + routes.AUTHORIZATION_PATH,
            "token_endpoint": issuer + routes.TOKEN_PATH,
            "registration_endpoint": issuer + routes.REGISTRATION_PATH,
            "revocation_endpoint": issuer + routes.REVOCATION_PATH,
            "scopes_supported": [SCOPE],
            "grant_types_supported": ["authorization_code", "refresh_token", "client_credentials"],
            "token_endpoint_auth_methods_supported": methods,
            "revocation_endpoint_auth_methods_supported": methods,
            "code_challenge_methods_supported": ["S256"],
            "authorization_response_iss_parameter_supported": True,
        }
    )
