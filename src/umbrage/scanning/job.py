"""The scan itself: read, judge, count, write."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from umbrage.errors import InputError, needs_extra
from umbrage.files import sha256
from umbrage.scanning.inputs import Input, remaining
from umbrage.scanning.judge import Judge, Judged
from umbrage.scanning.local import judge_here
from umbrage.scanning.partial import PartialOutput
from umbrage.scanning.rows import Rows
from umbrage.scanning.summary import Summary
from umbrage.tables.formats import output_format
from umbrage.tables.writing import Writer


class Scan:
    """Judges the inputs in order, on this machine or on the Ray cluster at `ray`.

    `progress` is told the number of rows done: at the start, which for a resumed scan is more
    than 0, and after each step.
    """

    def __init__(
        self,
        inputs: Sequence[Input],
        judge: Judge,
        *,
        name_sources: bool,
        progress: Callable[[int], None],
        ray: str | None = None,
    ) -> None:
        if ray and inputs[0].path is None:
            raise InputError("--ray scans files. Save the stream to one, or leave --ray out.")
        self._inputs, self._judge, self._ray = inputs, judge, ray
        self._name_sources, self._progress = name_sources, progress
        self.summary = Summary()

    def judged(self) -> Iterator[Judged]:
        """The rows that are not done yet, each step counted in `summary` as it is given."""
        self._progress(self.summary.rows)
        work = remaining(self._inputs, self.summary.rows)
        if self._ray and work:
            with needs_extra("ray"):
                from umbrage.scanning.cluster import judge_on_cluster
            steps = judge_on_cluster(self._ray, work, self._judge)
        else:
            steps = judge_here(work, self._judge)
        for step in steps:
            self.summary.add(step)
            yield step
            self._progress(self.summary.rows)

    def to_file(self, path: Path, *, force: bool) -> None:
        rows, writer = self._output(output_format(path))
        writer.check_size(sum(source.table.rows for source in self._inputs))
        with PartialOutput(path, writer, self._fingerprint(), force) as output:
            self.summary = output.summary
            for step in self.judged():
                output.write(rows.join(*step))

    def to_stream(self, stream: BinaryIO) -> None:
        """Write rows as they are judged: tables as CSV or TSV, everything else as JSON Lines."""
        formats = {"csv" if source.format == "xlsx" else source.format for source in self._inputs}
        rows, writer = self._output(formats.pop() if formats in ({"csv"}, {"tsv"}) else "jsonl")
        writer.start(stream)
        for step in self.judged():
            writer.append(stream, rows.join(*step))
            stream.flush()
        stream.flush()
        self.summary.defused = writer.defused

    def _output(self, format: str) -> tuple[Rows, Writer]:
        rows = Rows(self._inputs, self._judge.schema, format, self._name_sources)
        return rows, Writer(format, rows.layout)

    def _fingerprint(self) -> str:
        """Changes with anything that could change a row of the output."""
        options, detector = self._judge.options, self._judge.detector
        facts = (
            version("umbrage"),
            self._name_sources,
            replace(options, model=detector.model.checksum, policy=None),
            detector.policy and detector.policy.checksum,
            [
                (s.name, s.path and sha256(s.path), s.format, s.table.part, s.column, s.named)
                for s in self._inputs
            ],
        )
        return hashlib.sha256(ascii(facts).encode()).hexdigest()
