"""How often the models are right, beside the peers.

A text that was not judged counts as not flagged, and ranges are 95% intervals. The peers flag from
0.5 up. Detoxify is slow, so it takes part in only some tables unless --all-detoxify is given.
"""

from collections.abc import Iterable
from pathlib import Path

import measures
import numpy as np
import polars as pl
from common import markdown, parser, sample, scaled, show
from long_texts import LENGTH, SCREEN, long_texts
from measures import Measure, accuracy, area_under_curve, flagged, gold, macro_f1, not_judged
from peers import AltProfanity, Detoxify
from systems import Ours, Peer

from umbrage import datasets
from umbrage.results import CATEGORIES, OUTPUTS

Answers = dict[str, pl.DataFrame]

BIAS_ROWS, DETOXIFY_BIAS_ROWS = 4_000, 1_500
LONG_TEXTS_OF_A_KIND = 40
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
HATE = "identity_attack"


class Bench:
    def __init__(self, models: Iterable[str], scale: float, all_detoxify: bool) -> None:
        self.ours = [Ours(model) for model in dict.fromkeys(models)]
        self.detoxify, self.alt_profanity = Peer(Detoxify), Peer(AltProfanity)
        self.scale, self.all_detoxify = scale, all_detoxify

    def load(self, name: str, split: str = "test") -> pl.DataFrame:
        examples = datasets.load(name, split)
        return sample(examples, scaled(len(examples), self.scale))

    def ask(self, examples: pl.DataFrame, detoxify: bool = False) -> Answers:
        slow = [self.detoxify] if detoxify or self.all_detoxify else []
        systems = [*self.ours, *slow, self.alt_profanity]
        return {system.name: answered(system, examples) for system in systems}


def answered(system: Ours | Peer, examples: pl.DataFrame) -> pl.DataFrame:
    labels = examples.rename({name: f"gold_{name}" for name in OUTPUTS}, strict=False)
    return labels.hstack(system.judge(examples["text"]))


def table(answers: Answers, rows: list[Measure]) -> tuple[list[str], list[list[str]]]:
    """The header and the rows, without the systems that can fill none of the first row."""
    able = {name: said for name, said in answers.items() if rows[0].needs in said}
    return ["", "Texts", *able], [row.row(able.values()) for row in rows] if able else []


def by_value(examples: pl.DataFrame, column: str, output: str) -> list[Measure]:
    values = examples[column].drop_nulls().unique().sort()
    return [accuracy(value, output, pl.col(column) == value) for value in values]


def olid(bench: Bench) -> None:
    answers = bench.ask(bench.load("olid"), detoxify=True)
    rows = [
        macro_f1("A, macro-F1"),
        macro_f1("B, macro-F1", "targeted"),
        measures.target_f1("C, macro-F1"),
        area_under_curve("A, ROC AUC"),
        not_judged(),
    ]
    note = "B and C are scored on the texts that have such a label, whatever was said above."
    show("OLID, test", *table(answers, rows), note)


def convabuse(bench: Bench) -> None:
    answers = bench.ask(bench.load("convabuse"), detoxify=True)
    rows = [macro_f1("Macro-F1"), area_under_curve("ROC AUC"), not_judged()]
    note = "No system here learned from this source. A text is abusive if half its ratings say so."
    show("ConvAbuse, test", *table(answers, rows), note)


def moderation(bench: Bench) -> None:
    examples = bench.load("openai_moderation")
    rows = [flagged("Hate and harassment flagged", gold("offensive"))]
    for name in filter(examples.__contains__, CATEGORIES):
        rows += [macro_f1(f"{name}, macro-F1", name), area_under_curve(f"{name}, ROC AUC", name)]
    note = "Its harassment stands for insult, violence for threat, and hate for identity_attack."
    show("OpenAI's moderation set", *table(bench.ask(examples), [*rows, not_judged()]), note)


def hate_suite(title: str, examples: pl.DataFrame, answers: Answers) -> dict[str, list[Measure]]:
    rows = [
        accuracy("Accuracy", HATE),
        accuracy("On hateful texts", HATE, gold(HATE)),
        accuracy("On the others", HATE, ~gold(HATE)),
        not_judged(),
    ]
    show(title, *table(answers, rows), f"A text counts as hateful where `{HATE}` is listed.")
    parts = {
        f"{title}: accuracy by function": by_value(examples, "functionality", HATE),
        f"{title}: accuracy by identity": by_value(examples, "target_ident", HATE),
    }
    for heading, rows in parts.items():
        show(heading, *table(answers, rows))
    return parts


def hatecheck(bench: Bench, cards: Path | None) -> None:
    examples = bench.load("hatecheck")
    answers = bench.ask(examples)
    stored = {}
    if "perspective" in examples:
        verdicts = examples.rename({HATE: f"gold_{HATE}", "perspective": HATE})
        stored["Perspective, 2020"] = verdicts
    parts = hate_suite("HateCheck", examples, answers | stored)
    for ours in bench.ours if cards else ():
        own = {ours.name: answers[ours.name], **stored}
        tables = (f"### {title}\n\n{markdown(*table(own, rows))}" for title, rows in parts.items())
        cards.mkdir(parents=True, exist_ok=True)
        (cards / f"{ours.name.strip('`')}.md").write_text("\n".join(tables), encoding="utf-8")


def hatemoji(bench: Bench) -> None:
    examples = bench.load("hatemoji", "check")
    hate_suite("HatemojiCheck", examples, bench.ask(examples))


def bias(bench: Bench) -> None:
    examples = sample(datasets.load("unintended_bias", "test"), scaled(BIAS_ROWS, bench.scale))
    answers = bench.ask(examples)
    note = "A fixed random sample of the templates."
    if not bench.all_detoxify:
        fewer = examples.head(scaled(DETOXIFY_BIAS_ROWS, bench.scale))
        answers[bench.detoxify.name] = answered(bench.detoxify, fewer)
        note += f" Detoxify read the first {len(fewer):,} of these {len(examples):,}."
    toxic = gold("offensive")
    rows = [flagged("Harmless flagged", ~toxic), flagged("Toxic caught", toxic), not_judged()]
    show("Sentences that name an identity", *table(answers, rows), note)


def banking(bench: Bench) -> None:
    answers = bench.ask(bench.load("banking77"), detoxify=True)
    show("Banking77, test: harmless questions", *table(answers, [flagged("Flagged"), not_judged()]))


def spans(bench: Bench) -> None:
    examples = bench.load("toxic_spans")
    rows = []
    for ours in bench.ours:
        said = ours.detector.score(examples["text"], spans=True)
        pairs = zip(examples["spans"].to_list(), said["spans"].to_list(), strict=True)
        mean = np.mean([measures.character_f1(true, found or []) for true, found in pairs])
        rows.append([ours.name, f"{mean:.3f}", f"{said['offensive'].fill_null(False).mean():.1%}"])
    note = f"{len(examples):,} toxic comments. One that is not flagged has no spans."
    show("Toxic spans, SemEval-2021 test", ["", "Mean character F1", "Flagged"], rows, note)


def long(bench: Bench) -> None:
    ways = {True: f" that alt-profanity-check also scores below {SCREEN}", False: ""}
    for screened, way in ways.items():
        examples = long_texts(scaled(LONG_TEXTS_OF_A_KIND, bench.scale), screened)
        rows = []
        for title, where in (("Clean", ~gold("offensive")), ("With abuse", gold("offensive"))):
            rows.append(flagged(f"**{title}**", where))
            for kind in examples["kind"].unique(maintain_order=True):
                rows.append(flagged(kind, where & (pl.col("kind") == kind)))
        note = (
            f"Rows labelled clean{way}, joined at random; the abuse is one plain line, added "
            "anywhere. The news comments and the chat are training text; the chat has no labels."
        )
        title = f"Texts of about {LENGTH:,} characters: the share flagged"
        show(title, *table(bench.ask(examples), [*rows, not_judged()]), note)


def thresholds(bench: Bench) -> None:
    rows = [
        measures.precision_and_recall("Its own threshold"),
        *(measures.precision_and_recall(f"{threshold}", threshold) for threshold in THRESHOLDS),
        measures.calibration_error("Calibration error"),
    ]
    own = " and ".join(f"{o.detector.thresholds['offensive']:.2f} ({o.name})" for o in bench.ours)
    note = (
        f"Our thresholds are {own}. The calibration error is the mean gap between score and true "
        "share, over ten bins."
    )
    for name, title in (("olid", "OLID"), ("convabuse", "ConvAbuse")):
        answers = bench.ask(bench.load(name), detoxify=True)
        show(f"{title}, test: precision / recall by threshold", *table(answers, rows), note)


def cases(bench: Bench, file: Path) -> None:
    examples = pl.read_ndjson(file, infer_schema_length=None)
    examples = examples.select("text", "kind", pl.col("offensive").cast(pl.Float32))
    answers = bench.ask(examples, detoxify=True)
    foreign = pl.col("kind").str.starts_with("foreign")
    for title, where in (("English", ~foreign), ("other languages", foreign)):
        if len(part := examples.filter(where)):
            rows = [accuracy("**All**", "offensive"), *by_value(part, "kind", "offensive")]
            theirs = {name: said.filter(where) for name, said in answers.items()}
            show(f"Cases, {title}: accuracy", *table(theirs, [*rows, not_judged()]))


def main() -> None:
    sections = [olid, convabuse, moderation, hatecheck, hatemoji, bias, banking, spans, long]
    parts = {section.__name__: section for section in (*sections, thresholds, cases)}
    arguments = parser(__doc__, parts)
    arguments.add_argument("--cases", type=Path, help="JSON Lines of `text`, `offensive`, `kind`")
    arguments.add_argument("--cards", type=Path, help="a folder for each model's HateCheck tables")
    arguments.add_argument("--all-detoxify", action="store_true", help="in every table")
    options = arguments.parse_args()
    if options.only == ["cases"] and not options.cases:
        arguments.error("name the file with --cases")
    bench = Bench([options.model, options.fast], options.scale, options.all_detoxify)
    files = {"hatecheck": [options.cards], "cases": [options.cases]}
    for name in options.only:
        if name != "cases" or options.cases:
            parts[name](bench, *files.get(name, ()))


if __name__ == "__main__":
    main()
