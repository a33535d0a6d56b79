"""The HHU paper's tables and figure, from our results, with its own figures in brackets."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np

from umbrage.evaluation.metrics import macro_f1_of
from umbrage.results import TARGETS
from umbrage.training.card import table
from umbrage.training.reproduce.runs import Result

Results = Mapping[str, Result]
Published = Mapping[str, Sequence[float | None]]

FIGURE = "figure-2.png"
SEEDS = (0, 1, 2)
SPACY_VECTORS = "en_core_web_lg"

# Macro-F1 and accuracy.
_TABLE_1 = {
    "hhu-baseline-a": (0.712, 0.718),
    "hhu-a1": (0.742, 0.745),
    "hhu-a2": (0.753, 0.753),
    "hhu-a3": (0.759, 0.759),
    "hhu-a4": (0.729, 0.731),
    "hhu-a5": (0.764, 0.764),
    "hhu-a6": (0.767, 0.768),
    "hhu-union-a": (0.760, 0.760),
    "hhu-union-a-chi2": (None, 0.760),
}
_TABLE_2 = {
    "hhu-baseline-b": (0.615, 0.869),
    "hhu-b1": (0.602, 0.745),
    "hhu-b2": (0.628, 0.809),
    "hhu-union-b": (0.653, 0.825),
    "hhu-vote-b": (None, None),
}
_TABLE_5 = {
    "all NOT": (0.419, 0.721),
    "all OFF": (0.218, 0.279),
    "hhu-a6": (0.768, 0.807),
    "hhu-union-a": (0.742, 0.788),
}
_TABLE_6 = {
    "all TIN": (0.470, 0.888),
    "all UNT": (0.101, 0.113),
    "hhu-union-b": (0.671, 0.871),
    "hhu-vote-b": (0.719, 0.850),
}
# Macro-F1 on validation and on test data.
_LEVEL_C = {
    **dict.fromkeys(("hhu-lr-c-paper", "hhu-lr-c", "hhu-lr-c-tuned"), (0.589, 0.551)),
    **dict.fromkeys(("hhu-svm-c-paper", "hhu-svm-c", "hhu-svm-c-tuned"), (0.592, 0.571)),
    "hhu-vote-c": (None, 0.539),
}
_ALWAYS = {"all NOT": 0, "all OFF": 1, "all UNT": 0, "all TIN": 1}

# Tables 3 and 4: precision, recall and F1 for each of these. Table 3 repeats a GRP row under IND.
_CLASSES = {"GRP": "group", "IND": "individual", "OTH": "other", "macro": None}
ABLATIONS: Mapping[str, Mapping[str, Sequence[Sequence[float | None]]]] = {
    "hhu-lr-c": {
        "lstm": [(.566, .679, .617), (.820, .789, .804), (.360, .237, .286), (.582, .568, .570)],
        "lstm,ne": [(.573, .674, .620), (.821, .795, .808), (.365, .250, .297), (.587, .573, .575)],
        "lstm,nd": [(.567, .610, .614), (None,) * 3, (.370, .263, .308), (.586, .574, .575)],
        "lstm,ne,nd":
            [(.580, .674, .623), (.823, .795, .809), (.375, .276, .318), (.593, .582, .584)],
        "all": [(.582, .674, .625), (.825, .798, .811), (.386, .290, .331), (.598, .587, .589)],
    },
    "hhu-svm-c": {
        "lstm": [(.537, .729, .618), (.871, .706, .780), (.296, .342, .317), (.568, .592, .572)],
        "lstm,spnr":
            [(.554, .715, .625), (.873, .706, .781), (.317, .434, .367), (.582, .618, .591)],
        "all": [(.554, .715, .625), (.874, .708, .782), (.320, .434, .369), (.583, .619, .592)],
    },
}  # fmt: skip


def ablation_name(system: str, features: str) -> str:
    return system if features == "all" else f"{system}-{features.replace(',', '-')}"


def report(results: Results, folder: Path) -> str:
    sections = {
        "Table 1: level A, validation": _systems(results, _TABLE_1, "validation", "a"),
        "Table 2: level B, validation": _systems(results, _TABLE_2, "validation", "b"),
        "Table 3: features of `hhu-lr-c`, validation": _ablation(results, "hhu-lr-c"),
        "Table 4: features of `hhu-svm-c`, validation": _ablation(results, "hhu-svm-c"),
        "Table 5: level A, test": _systems(results, _TABLE_5, "test", "a"),
        "Table 6: level B, test": _systems(results, _TABLE_6, "test", "b"),
        "Level C, macro-F1": _level_c(results),
        "Figure 2: `hhu-svm-c`, test": _figure(results, folder),
        "The chain `hhu`": _chain(results),
        "Context against word vectors: level A, validation": _finding(results),
    }
    devices = sorted({result["training"]["device"] for result in results.values()})
    opening = (
        "The paper's figures are in brackets. MiniLM stands in for ELMo, and its input table for "
        f"GloVe. Intervals are 95%, by bootstrap. Trained on: {', '.join(devices) or 'nothing'}."
    )
    parts = (f"## {title}\n\n{body or 'Not run.'}" for title, body in sections.items())
    return "\n\n".join([opening, *parts])


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    rows = list(rows)
    return table(header, rows) if rows else ""


def _beside(ours: Iterable[float], published: Sequence[float | None]) -> list[str]:
    return [
        f"{figure:.3f}" + ("" if theirs is None else f" ({theirs:.3f})")
        for figure, theirs in zip(ours, published, strict=True)
    ]


def _interval(figures: Result) -> str:
    return "{:.3f} to {:.3f}".format(*figures["macro_f1_interval"])


def _systems(results: Results, published: Published, part: str, level: str) -> str:
    found = {name: results[name][part][level] for name in published if name in results}
    rows = []
    for name, theirs in published.items():
        if name in found:
            ours = found[name]["macro_f1"], found[name]["accuracy"]
            rows.append([f"`{name}`", *_beside(ours, theirs), _interval(found[name])])
        elif name in _ALWAYS and found:
            sizes = np.sum(next(iter(found.values()))["confusion"], axis=1)
            confusion = np.outer(sizes, np.eye(2)[_ALWAYS[name]])
            ours = float(macro_f1_of(confusion)), confusion.trace() / sizes.sum()
            rows.append([name, *_beside(ours, theirs), ""])
    return _table(("System", "Macro-F1", "Accuracy", "Interval of macro-F1"), rows)


def _level_c(results: Results) -> str:
    rows = []
    for name, published in _LEVEL_C.items():
        if result := results.get(name):
            ours = [result[part]["c"]["macro_f1"] for part in ("validation", "test")]
            rows.append([f"`{name}`", *_beside(ours, published), _interval(result["test"]["c"])])
    return _table(("System", "Validation", "Test", "Interval on test"), rows)


def _ablation(results: Results, system: str) -> str:
    rows = []
    for at, (label, target) in enumerate(_CLASSES.items()):
        for features, published in ABLATIONS[system].items():
            if result := results.get(ablation_name(system, features)):
                classes = result["validation"]["c"]["classes"]
                chosen = [classes[target]] if target else list(classes.values())
                ours = [mean(c[key] for c in chosen) for key in ("precision", "recall", "f1")]
                rows.append([label, features.replace(",", " + "), *_beside(ours, published[at])])
    return _table(("Class", "Features", "Precision", "Recall", "F1"), rows)


def _figure(results: Results, folder: Path) -> str:
    if "hhu-svm-c" not in results:
        return ""
    from matplotlib.figure import Figure

    confusion = np.array(results["hhu-svm-c"]["test"]["c"]["confusion"])
    shares = confusion / confusion.sum(axis=1, keepdims=True)
    figure = Figure(figsize=(4.2, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.55 else "black"
        label = f"{confusion[row, column]}\n{share:.0%}"
        axes.text(column, row, label, ha="center", va="center", color=colour)
    axes.set_xticks(range(len(TARGETS)), TARGETS)
    axes.set_yticks(range(len(TARGETS)), TARGETS)
    axes.set(xlabel="Predicted", ylabel="True")
    figure.savefig(folder / FIGURE, dpi=120)
    rows = ([name, *counts] for name, counts in zip(TARGETS, confusion, strict=True))
    counts = table(("True", *(f"Called {name}" for name in TARGETS)), rows)
    return f"{counts}\n\n![The same counts, shaded by each true class's share]({FIGURE})"


def _chain(results: Results) -> str:
    if not (result := results.get("hhu")):
        return ""
    rows = (
        (
            level.upper(),
            ", ".join(f"`{name}` {score:.3f}" for name, score in candidates),
            f"`{max(candidates, key=lambda candidate: candidate[1])[0]}`",
            f"{result['test'][level]['macro_f1']:.3f}",
        )
        for level, candidates in result["training"]["candidates"].items()
    )
    return table(("Level", "Validation macro-F1", "Kept", "Test macro-F1"), rows)


def _finding(results: Results) -> str:
    inputs = {
        "hhu-a4": "word vectors",
        "hhu-a3": "contextual",
        "hhu-a5": "both",
        "hhu-a4-spacy": f"word vectors of {SPACY_VECTORS}",
        "hhu-a5-spacy": f"both, with those of {SPACY_VECTORS}",
    }
    rows = []
    for system, reads in inputs.items():
        names = [system, *(f"{system}-seed-{seed}" for seed in SEEDS)]
        if scores := [results[n]["validation"]["a"]["macro_f1"] for n in names if n in results]:
            spread = f" ± {stdev(scores):.3f}" if len(scores) > 1 else ""
            rows.append((reads, len(scores), f"{mean(scores):.3f}{spread}"))
    return _table(("Input", "Seeds", "Mean macro-F1 ± standard deviation"), rows)
