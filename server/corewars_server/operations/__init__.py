"""Everything that a caller can do. Each module here registers its operations when imported."""

from importlib import import_module
from pkgutil import walk_packages

from .registry import REGISTRY, Operation, invoke

__all__ = ["REGISTRY", "Operation", "invoke"]

for module in walk_packages(__path__, f"{__name__}."):
    import_module(module.name)
