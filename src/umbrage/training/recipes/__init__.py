"""The recipes by name. Each module or package here lists its own in `RECIPES`."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from umbrage.errors import InputError, needs_extra
from umbrage.training.recipe import Recipe


def all_recipes() -> Iterator[Recipe[Any]]:
    for module in iter_modules(__path__):
        with needs_extra("train"):
            recipes = import_module(f"{__name__}.{module.name}").RECIPES
        yield from recipes


def find_recipe(name: str) -> Recipe[Any]:
    for recipe in all_recipes():
        if recipe.name == name.lower():
            return recipe
    names = ", ".join(recipe.name for recipe in all_recipes())
    raise InputError(f"There is no recipe '{name}'. Choose from: {names}.")
