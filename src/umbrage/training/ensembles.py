"""Models made of models: unions with a network's output, votes and chains."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from umbrage.datasets import text_keys, without
from umbrage.errors import InputError
from umbrage.features.union import LSTM
from umbrage.models import Manifest, Model
from umbrage.results import LEVEL_OUTPUTS, Level
from umbrage.training.build import measure
from umbrage.training.classical import ClassicalSettings, fit_classical
from umbrage.training.job import Job
from umbrage.training.members import Composite, Member, is_model
from umbrage.training.shelf import keep
from umbrage.training.transfer import further_examples, with_examples


class UnionSettings(ClassicalSettings, Composite):
    # The network whose output is the feature `lstm`. It keeps its own level.
    lstm: Member
    # More labelled data for the classifier alone: a file, a named set, or NAME:SPLIT.
    add: str = ""

    def named_members(self) -> Iterable[str]:
        return [self.lstm] if LSTM in self.features else []


class VoteSettings(Composite):
    calibrate: bool = False
    level: Level = "a"
    # The last one settles a tie.
    members: tuple[Member, ...]

    def named_members(self) -> Iterable[str]:
        return self.members


class ChainSettings(Composite):
    """Each level has a member, none, or several of which the best on validation data is kept."""

    calibrate: bool = False
    a: tuple[Member, ...]
    b: tuple[Member, ...]
    c: tuple[Member, ...]

    def named_members(self) -> Iterable[str]:
        return (*self.a, *self.b, *self.c)


def fit_union(job: Job, settings: UnionSettings) -> Manifest:
    lstm = None
    if LSTM in settings.features:
        # When the classifier is refitted on all rows, the network still needs its held-out ones.
        own = replace(job, train=without(job.train, text_keys(job.validation)))
        lstm = settings.model(settings.lstm, own, refit=getattr(settings, "refit", False))
        keep(lstm, job, LSTM)
    if settings.add:
        job = with_examples(job, further_examples(job, settings.add, settings.level))
    return fit_classical(job, settings, lstm)


def fit_vote(job: Job, settings: VoteSettings) -> Manifest:
    if len(settings.members) < 2:
        raise InputError("A vote needs two members or more, as in: --set members=svm,cnn,lstm")
    voters = {}
    for at, name in enumerate(settings.members):
        repeat = settings.members[:at].count(name)
        # A voter refitted on the validation rows would flatter the vote's figures.
        voter = settings.model(name, job, settings.level, repeat=repeat, refit=False)
        voters[f"voter-{at + 1}"] = voter
    draft = Manifest(
        runtime="vote",
        config={"members": list(voters), "level": settings.level},
        profile="none",
        outputs=LEVEL_OUTPUTS[settings.level],
    )
    return _holding(voters, draft, job)


def fit_chain(
    job: Job, settings: ChainSettings, jobs: Mapping[Level, Job] | None = None
) -> Manifest:
    """`jobs` gives each level a split of its own."""
    members, figures, candidates = {}, {}, {}
    thresholds: dict[str, float] = {}
    for level, outputs in LEVEL_OUTPUTS.items():
        own = jobs[level] if jobs else job
        if names := getattr(settings, level):
            models = {name: settings.model(name, own, level) for name in names}
            found = {name: _figures(name, models[name], own, level) for name in names}
            best = max(found, key=lambda name: found[name]["macro_f1"])
            members[level], figures[level] = models[best], found[best]
            thresholds |= {name: models[best].manifest.thresholds[name] for name in outputs}
            candidates[level] = [(models[n].manifest.name, found[n]["macro_f1"]) for n in found]
    if not members:
        raise InputError("A chain needs members, as in: --set a=cnn --set b=svm --set c=svm")
    draft = Manifest(
        runtime="chain",
        profile="none",
        outputs=tuple(thresholds),
        thresholds=thresholds,
        training={"candidates": candidates},
        metrics={"validation": figures},
    )
    return _holding(members, draft, job)


def _figures(member: str, model: Model, job: Job, level: Level) -> dict[str, Any]:
    """A model from this run may have been refitted on the validation rows, so its own count."""
    fresh = not is_model(member)
    figures = model.manifest.metrics["validation"] if fresh else measure(model, job.validation)
    if level not in figures:
        raise InputError(f"The validation rows have no labels for level {level.upper()}.")
    return figures[level]


def _holding(members: Mapping[Any, Model], draft: Manifest, job: Job) -> Manifest:
    """The draft, once its members are in its folder."""
    for name, model in members.items():
        keep(model, job, name)
    extras = {extra for model in members.values() for extra in model.manifest.extras}
    return draft.model_copy(update={"extras": tuple(sorted(extras))})
