"""The default recipe: a model or an encoder, taught the rules of one community."""

from dataclasses import replace

import polars as pl

from umbrage.models import Manifest, Model, load_model
from umbrage.models.manifest import Calibration
from umbrage.training.adapting.bases import Base, open_base, umbrage_model
from umbrage.training.adapting.checking import Check, before_and_after, recalibrated
from umbrage.training.adapting.lessons import plan_course
from umbrage.training.adapting.settings import AdaptSettings
from umbrage.training.build import measure, without_paths
from umbrage.training.distilling.lessons import generated_source
from umbrage.training.job import Job
from umbrage.training.languages import is_english, require_english
from umbrage.training.learned import learned_by, may_overlap
from umbrage.training.perspective import scale_through
from umbrage.training.recipe import Recipe
from umbrage.training.spans import cleaned
from umbrage.training.splits import folds, hold_out, taught_outputs

_INHERITED = ("calibration", "thresholds", "windows", "span_threshold")
_SCALE_TEXTS = 1_000


def _split(examples: pl.DataFrame, settings: AdaptSettings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """With cross-validation every row is for training, and has its `fold`."""
    count = settings.folds_for(examples)
    # Pseudo-labels would carry what their teacher saw of a fold into the others.
    if count == 1 or dict(settings).get("pseudo_label"):
        return hold_out(examples, settings.validation_share, "standard")
    examples = examples.with_columns(fold=folds(cleaned(examples), count))
    return examples, examples.filter(pl.col("fold") == pl.col("fold").min())


def _fit(job: Job, settings: AdaptSettings) -> Manifest:
    # Pseudo-labels also come for outputs that the user gave none of, and those are only kept.
    taught = tuple(name for name in taught_outputs(job.train) if name in job.validation.columns)
    base = open_base(settings, taught, job.start)
    parent, languages = base.parent, _languages(base, job, settings)
    columns = pl.selectors.by_name("text", "fold", *taught, require_all=False)
    course = plan_course(base, job.train.select(columns), settings, job.quiet)
    if parent:
        job = replace(job, work=job.work / parent.checksum[:16])  # resume only from this parent
        job.credit(*parent.manifest.sources)
    if len(course.replay):
        job.credit(generated_source(len(course.replay)))

    draft = _inheriting(base.learn(course.lessons(), job), parent)
    # A pre-trained model credits the job's data, but knows only what its own base did of it.
    origin = umbrage_model(settings.base) if job.start else parent
    check = Check(course, draft, origin, job)
    if settings.calibrate:
        draft = recalibrated(draft, check, taught, parent)
    unseen = check.model(draft)
    against, old = _yardstick(parent, job, settings)
    change = before_and_after(old, unseen, check.rows)
    change |= {"against": against, "folds": check.folds, "learned_before": check.learned}
    change["may_overlap"] = origin is not None and may_overlap(origin, job)
    finished = {
        "languages": languages,
        "training": {"epochs": course.epochs, "parent": parent and parent.checksum},
        "metrics": {"validation": measure(unseen, check.rows), "change": change},
    }
    if parent:
        # Not where the user overrules the parent: flagging as many as it does would undo that.
        texts = course.undisputed().drop_nulls("offensive")["text"].head(_SCALE_TEXTS)
        finished["perspective_scale"] = scale_through(parent, Model(job.folder, draft), texts)
    return draft.model_copy(update=finished)


def _yardstick(parent: Model | None, job: Job, settings: AdaptSettings) -> tuple[str, Model | None]:
    """What the user would have without this run, and its name."""
    if parent:
        return "the pre-trained model" if job.start else f"'{without_paths(settings.base)}'", parent
    default = load_model("default")
    if is_english(job.train) and not learned_by(default, job.train, job).any():
        return "'default'", default
    return "always giving the commonest answer", None


def _languages(base: Base, job: Job, settings: AdaptSettings) -> tuple[str, ...]:
    found = settings.languages or job.languages
    if base.only_english and not settings.languages:
        require_english(job.train, settings.base)
        found = ("en",)
    inherited = base.parent.manifest.languages if base.parent else found
    # No languages means any.
    return tuple(dict.fromkeys(found + inherited)) if found else ()


def _inheriting(draft: Manifest, parent: Model | None) -> Manifest:
    """The draft, read as its parent is. The first pass is left behind: it knows the old rules."""
    update = {name: getattr(parent.manifest, name) for name in _INHERITED} if parent else {}
    update["calibration"] = dict.fromkeys(draft.outputs, Calibration()) | update.get(
        "calibration", {}
    )
    update["thresholds"] = draft.thresholds | update.get("thresholds", {})
    return draft.model_copy(update=update)


RECIPES = [
    Recipe(
        "adapt",
        "The bundled model, another one or a Hugging Face encoder, taught your own rules",
        AdaptSettings(),
        _fit,
        _split,
    )
]
