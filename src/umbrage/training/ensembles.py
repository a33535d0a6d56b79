"""Models made of models: unions with a network's output, votes and chains."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

from umbrage.datasets import text_keys, without
from umbrage.errors import InputError
from umbrage.features.linguistic import parser
from umbrage.features.union import LSTM, PARSED
from umbrage.models import Manifest, Model
from umbrage.models.manifest import Windows
from umbrage.results import LEVEL_OUTPUTS, MAX_TEXT_LENGTH, Level
from umbrage.training.build import measure
from umbrage.training.classical import ClassicalSettings, fit_classical
from umbrage.training.job import Job
from umbrage.training.members import Composite, Member, is_model
from umbrage.training.recipe import Settings
from umbrage.training.shelf import keep
from umbrage.training.transfer import further_examples, with_examples

# Members cut a long text into windows themselves, and a second penalty could overturn them.
_WHOLE_TEXTS = Windows(size=MAX_TEXT_LENGTH, penalty=0)


class UnionSettings(ClassicalSettings, Composite):
    # The network whose output is the feature `lstm`. It keeps its own level.
    lstm: Member
    # More labelled data for the classifier alone: a file, a named set, or NAME:SPLIT.
    add: str = ""

    def named_members(self) -> Iterable[str]:
        return [self.lstm] if LSTM in self.features else []

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A change to `balance` holds for the network as well as the classifier."""
        result = super().changed(changes)
        shared = {"balance": result.balance} if "balance" in changes else {}
        return result.model_copy(update={"passed_on": result.passed_on | shared})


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
    _check_parser(settings)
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
    _check_parser(settings)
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
    jobs = jobs or dict.fromkeys(LEVEL_OUTPUTS, job)
    _check_parser(settings)
    for level, own in jobs.items():
        _check_labels(getattr(settings, level), own, level)
    # Calibration needs validation rows that no member has learned.
    calibrating = settings.calibrate and not job.validation.is_empty()
    held_out: dict[str, Any] = {"refit": False} if calibrating else {}
    members, figures, candidates = {}, {}, {}
    thresholds: dict[str, float] = {}
    for level, outputs in LEVEL_OUTPUTS.items():
        own = jobs[level]
        if names := getattr(settings, level):
            models = {name: settings.model(name, own, level, **held_out) for name in names}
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
        # Calibration moves the verdicts, so the chain is then measured afresh.
        metrics={} if calibrating else {"validation": figures},
    )
    return _holding(members, draft, job)


def _check_parser(settings: Settings) -> None:
    """Report a missing spaCy pipeline before any member is trained."""
    if isinstance(settings, ClassicalSettings) and set(settings.features) & set(PARSED):
        parser()
    for member in settings.recipes() if isinstance(settings, Composite) else ():
        _check_parser(member.settings)


def _check_labels(members: tuple[str, ...], job: Job, level: Level) -> None:
    """Report a level without labels before the levels above it are trained."""
    rows = {"validation": job.validation} if members else {}
    if not all(map(is_model, members)):
        rows["training"] = job.train
    for name, examples in rows.items():
        first = LEVEL_OUTPUTS[level][0]
        if first not in examples.columns or examples[first].is_null().all():
            raise InputError(
                f"The {name} rows have no labels for level {level.upper()}. "
                f"To do without that level, add: --set {level}="
            )


def _figures(member: str, model: Model, job: Job, level: Level) -> dict[str, Any]:
    """A model from this run may have been refitted on the validation rows, so its own count."""
    figures = {} if is_model(member) else model.manifest.metrics["validation"]
    if level not in figures:
        figures = measure(model, job.validation)
    if level not in figures:
        raise InputError(f"The validation rows have no labels for level {level.upper()}.")
    return figures[level]


def _holding(members: Mapping[Any, Model], draft: Manifest, job: Job) -> Manifest:
    """The draft, once its members are in its folder."""
    for name, model in members.items():
        keep(model, job, name)
    extras = {extra for model in members.values() for extra in model.manifest.extras}
    return draft.model_copy(update={"extras": tuple(sorted(extras)), "windows": _WHOLE_TEXTS})
