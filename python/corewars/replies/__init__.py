"""An arena's replies: plain dictionaries, with the fields that `/api/openapi.json` describes."""

# Each module holds nothing but these types, so a list of them here would only repeat it.
# ruff: noqa: F403

from ._duels import *
from ._hills import *
from ._ladder import *
from ._matches import *
from ._players import *
from ._seasons import *
from ._server import *
from ._tournaments import *
from ._warriors import *
from ._words import *
from ._workbench import *
