"""De Bruijn's thesis: its data analysis, Table 7, and the systems that the table leaves out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np

from umbrage import datasets
from umbrage.datasets.store import data_folder
from umbrage.errors import needs_extra
from umbrage.evaluation.metrics import level_metrics
from umbrage.evaluation.outputs import write_page
from umbrage.features.pretrained import MINILM
from umbrage.features.vectors import DEFAULT_VECTORS
from umbrage.features.vectors.sources import ORIGINALS, downloaded_to
from umbrage.training.card import table
from umbrage.training.recipes.thesis import BERT
from umbrage.training.reproduce.runs import Lab, Result, Run, trained

_MAJORITY = "majority"
_ANALYSIS = "data-analysis"
_PAGE = "olid.html"
_MINILM_TABLE = "MiniLM's input table"
_SPACY = "en_core_web_lg"
_FEATURE_LAYERS = ("second-to-last", "last", "sum-last-four", "concat-last-four", "sum-all")
# Precision, recall and F1 of NOT, the same of OFF, and macro-F1.
_TABLE_7 = {
    "svm": (0.82, 0.78, 0.80, 0.57, 0.63, 0.60, 0.69),
    "mlp": (0.90, 0.80, 0.85, 0.53, 0.73, 0.61, 0.71),
    "lstm": (0.89, 0.82, 0.85, 0.60, 0.73, 0.66, 0.74),
    "cnn": (0.91, 0.87, 0.89, 0.72, 0.79, 0.75, 0.81),
    "bert-norm": (0.92, 0.86, 0.89, 0.62, 0.78, 0.69, 0.78),
}


@dataclass(frozen=True)
class _System:
    """A row of the table. `reads` names its vectors or its encoder."""

    name: str
    recipe: str
    reads: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    seeds: int = 1
    at_hand: Callable[[], bool] = lambda: True

    def runs(self) -> Iterator[Run]:
        for seed in range(self.seeds):
            name = f"{self.name}.{seed}" if self.seeds > 1 else self.name
            yield replace(
                trained(name, self.recipe, seed=seed, **self.settings), at_hand=self.at_hand
            )


def _cnn_on_file(name: str, reads: str, path: Path, source: str = "") -> _System:
    profile = "glove" if "glove" in name else "word2vec"
    settings = {"embeddings": source or str(path), "profile": profile}
    return _System(f"cnn-{name}", "cnn", reads, settings, at_hand=path.exists)


_SAMPLES = {
    "glove-sample": ("GloVe-Twitter, 11,925 words, 25 wide", "glove.twitter.25d.subset.txt"),
    "word2vec-sample": ("a toy word2vec, 2,747 words, 10 wide", "euclidean_vectors.bin"),
    "fasttext-sample": ("a toy fastText, 1,762 words, 10 wide", "lee_fasttext.bin"),
}
_SYSTEMS = [
    _System("svm", "svm", "TF-IDF of words and pairs"),
    *(
        _System(name, name, _MINILM_TABLE, seeds=3)
        for name in ("mlp", "lstm", "cnn", "gru", "lstm-attention")
    ),
    _System("bert-norm", "bert-norm", "BERT-base, 2 epochs", {"epochs": 2}),
    _System(
        "cnn-spacy",
        "cnn",
        f"spaCy's {_SPACY}",
        {"embeddings": f"spacy:{_SPACY}"},
        seeds=3,
        at_hand=lambda: find_spec(_SPACY) is not None,
    ),
    _System("cnn-bert-table", "cnn", "BERT-base's input table", {"embeddings": f"hf:{BERT}"}),
    *(_cnn_on_file(name, f"the original {name}", downloaded_to(name), name) for name in ORIGINALS),
    *(
        _cnn_on_file(name, reads, data_folder() / "vectors" / file)
        for name, (reads, file) in _SAMPLES.items()
    ),
    *(
        _System(f"minilm-{name}", name, "MiniLM", {"base": MINILM})
        for name in ("bert", "bert-linear", "bert-norm", "bert-lstm")
    ),
    *(
        _System(f"minilm-{way}", "bert-features", "MiniLM, frozen", {"base": MINILM, "layers": way})
        for way in _FEATURE_LAYERS
    ),
]


def _majority(_: Lab) -> Result:
    commoner = (datasets.load("olid")["offensive"] >= datasets.YES).mode().max()
    test = datasets.load("olid", "test")
    scores = {"offensive": np.full(len(test), commoner, dtype=float)}
    return {"test": {"a": asdict(level_metrics(test, scores, {"offensive": 0.5})["a"])}}


def _analyse(lab: Lab) -> Result:
    with needs_extra("train"):
        from umbrage.evaluation.exploration import exploration_page

    sources = [DEFAULT_VECTORS, *(name for name in ORIGINALS if downloaded_to(name).exists())]
    page = exploration_page(datasets.read_labelled("olid"), sources)
    write_page(page, lab.folder / _PAGE, force=True)
    return {"page": _PAGE}


RUNS = [
    Run(_MAJORITY, _majority),
    Run(_ANALYSIS, _analyse),
    *(run for system in _SYSTEMS for run in system.runs()),
]


def report(results: Mapping[str, Result], folder: Path) -> str:
    finished = {
        system.name: [results[run.name] for run in system.runs() if run.name in results]
        for system in _SYSTEMS
    }
    rows = [_row(system, finished[system.name]) for system in _SYSTEMS if finished[system.name]]
    if _MAJORITY in results:
        majority = _spread([results[_MAJORITY]], "test")
        rows.insert(0, ["majority class", "", "", "", majority, "", "", ""])
    header = ("System", "Reads", "Seeds", "Validation", "Test", "Thesis", "Training", "Texts/s")
    sections = [
        "## Macro-F1 on OLID, level A",
        table(header, rows),
        "Each figure is the mean over the seeds, ± their standard deviation. Training is processor "
        "time or, on a GPU, elapsed time. Texts a second are by processor time on one core.",
        "## Table 7, on the test set (the thesis's figures in brackets)",
        table(
            ("System", "NOT P", "NOT R", "NOT F1", "OFF P", "OFF R", "OFF F1", "Macro-F1"),
            (_class_row(name, finished[name]) for name in _TABLE_7 if finished[name]),
        ),
    ]
    if _ANALYSIS in results:
        sections.append(f"Tables 2 and 3 and Figures 17 to 21 are in {_PAGE}.")
    if waiting := [name for name, done in finished.items() if not done]:
        sections.append(f"Not run: {', '.join(waiting)}.")
    return "\n\n".join(sections)


def _row(system: _System, results: Sequence[Result]) -> list[Any]:
    # The thesis has one figure for the CNN, whichever vectors stand in for its own.
    paper = _TABLE_7.get("cnn" if system.recipe == "cnn" else system.name)
    times = []
    for device in sorted({result["device"] for result in results}):
        clock = "cpu_seconds" if device == "cpu" else "wall_seconds"
        seconds = mean(result[clock] for result in results if result["device"] == device)
        times.append(f"{seconds:,.0f} s, {device}")
    return [
        system.name,
        system.reads,
        len(results),
        _spread(results, "validation"),
        _spread(results, "test"),
        f"{paper[-1]:.2f}" if paper else "",
        "; ".join(times),
        f"{float(format(mean(result['texts_a_second'] for result in results), '.2g')):,.0f}",
    ]


def _spread(results: Sequence[Result], part: str) -> str:
    scores = [result[part]["a"]["macro_f1"] for result in results]
    return f"{mean(scores):.3f}" + (f" ± {stdev(scores):.3f}" if len(scores) > 1 else "")


def _class_row(name: str, results: Sequence[Result]) -> list[str]:
    def figures(test: Result) -> list[float]:
        classes = test["classes"].values()
        return [
            *(c[key] for c in classes for key in ("precision", "recall", "f1")),
            test["macro_f1"],
        ]

    ours = np.mean([figures(result["test"]["a"]) for result in results], axis=0)
    return [name, *(f"{a:.2f} ({b:.2f})" for a, b in zip(ours, _TABLE_7[name], strict=True))]
