"""`umbrage recipes`"""

from typing import Annotated

import typer


def command(
    name: Annotated[str | None, typer.Argument(help="A recipe whose settings to show.")] = None,
) -> None:
    """List the training recipes, or one recipe's settings."""
    from umbrage.training.recipes import all_recipes, find_recipe

    if name is None:
        lines = {recipe.name: recipe.summary for recipe in all_recipes()}
    else:
        recipe = find_recipe(name)
        print(f"{recipe.summary}.\nChange a setting with: umbrage train --set NAME=VALUE\n")
        lines = {key: _shown(value) for key, value in recipe.settings if key != "passed_on"}
    width = max(map(len, lines))
    for key, value in lines.items():
        print(f"{key:{width}}  {value}")


def _shown(value: object) -> str:
    written = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return "(not set)" if value is None or not written else written
