"""Naming the members of a union, vote or chain, and passing settings on to them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import PlainSerializer

from umbrage.errors import InputError
from umbrage.models import Model, load_model
from umbrage.models.folder import BUNDLED
from umbrage.results import LEVEL_OUTPUTS, Level
from umbrage.training.build import without_paths
from umbrage.training.job import Job, is_umbrage_model, tell
from umbrage.training.learned import learned_by
from umbrage.training.recipe import Recipe, Settings
from umbrage.training.recipes import all_recipes, find_recipe
from umbrage.training.shelf import made

# Where a member leaves one of these empty, that is part of its design.
_OPTIONAL_INPUTS = ("base", "embeddings", "add")


def _without_paths(member: str) -> str:
    if is_model(member):
        return member
    parts = (word.partition("=") for word in member.split())
    return " ".join(f"{name}{equals}{without_paths(value)}" for name, equals, value in parts)


# A finished model as `--model` takes it, or a recipe and any changes: "svm kernel=linear c=2".
Member = Annotated[str, PlainSerializer(_without_paths, when_used="json")]


class Composite(Settings):
    """The settings of a model with members. Any that it lacks goes to the members that have it."""

    passed_on: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)

    def named_members(self) -> Iterable[str]:
        raise NotImplementedError

    def changed(self, changes: Mapping[str, Any]) -> Self:
        changes = {name.replace("-", "_"): value for name, value in changes.items()}
        others = {n: value for n, value in changes.items() if n not in type(self).model_fields}
        result = super().changed({n: value for n, value in changes.items() if n not in others})
        for name in others:
            if not takes(result, name):
                raise InputError(
                    f"There is no setting '{name}'. Choose one of a member's, or from: "
                    f"{', '.join(type(self).model_fields)}."
                )
        result = result.model_copy(update={"passed_on": result.passed_on | others})
        result.recipes()  # a wrong member or value is reported before anything is trained
        return result

    def recipes(self) -> list[Recipe[Any]]:
        return [self.recipe(name) for name in self.named_members() if not is_model(name)]

    def recipe(self, member: str, repeat: int = 0, **changes: Any) -> Recipe[Any]:
        """A member's recipe. Its seed is its own plus this model's, and one more each repeat."""
        name, *words = member.split() or [""]
        if not all("=" in word for word in words):
            raise InputError(f"'{member}' is neither a model folder nor 'RECIPE NAME=VALUE ...'.")
        written = dict(word.split("=", 1) for word in words)
        recipe = find_recipe(name)
        passed = {"languages": self.languages} | self.passed_on | changes
        passed = {key: value for key, value in passed.items() if takes(recipe.settings, key)}
        recipe = recipe.using(**passed | written)
        return recipe.using(seed=(recipe.settings.seed + self.seed + repeat) % 2**32)

    def model(self, member: str, job: Job, level: Level | None = None, **changes: Any) -> Model:
        """A member, trained on the job's examples if it is a recipe, and for `level` if given."""
        if is_model(member):
            model = load_model(member)
            flattered = learned_by(model, job.validation, job).any()
        else:
            if level:
                changes["level"] = level
            model = made(self.recipe(member, **changes), job)
            flattered = model.manifest.metrics.get("change", {}).get("learned_before")
        if flattered:
            note = f"The member '{member}' has learned validation rows, which flatters it."
            tell([note], job.quiet)
        if level and LEVEL_OUTPUTS[level][0] not in model.manifest.outputs:
            raise InputError(f"The member '{member}' gives no verdict at level {level.upper()}.")
        return model


def takes(settings: Settings, name: str) -> bool:
    """Whether a change to this setting has an effect on the model, or on one inside it."""
    if name in type(settings).model_fields:
        return name not in _OPTIONAL_INPUTS or bool(getattr(settings, name))
    members = settings.recipes() if isinstance(settings, Composite) else []
    return any(takes(member.settings, name) for member in members)


def is_model(member: str) -> bool:
    """A recipe's name means the recipe, even beside a folder of that name, unless it is bundled."""
    if member not in BUNDLED and member.lower() in (recipe.name for recipe in all_recipes()):
        return False
    return member.startswith("hf:") or is_umbrage_model(member)
