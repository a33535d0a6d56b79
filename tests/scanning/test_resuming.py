import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from umbrage.errors import InputError
from umbrage.models.folder import MANIFEST, locate
from umbrage.scanning import local, partial
from umbrage.scanning.judge import Judge
from umbrage.tables import read_table
from umbrage.tables.formats import WRITTEN
from umbrage.tables.writing import Writer

IDS = [str(number) for number in range(12)]


@pytest.fixture
def interrupt(umbrage, save, monkeypatch):
    """Run a scan of two files that fails in the middle of writing its third step of four rows."""
    for name, ids in (("in/a.csv", IDS[:4]), ("in/b.csv", IDS[4:])):
        save(name, "id,text\n" + "".join(f"{number},=text {number}\n" for number in ids))
    monkeypatch.setattr(partial, "_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(local, "_MOST_STEP_ROWS", 4)
    append = Writer.append

    def interrupt(*arguments, error=KeyboardInterrupt):
        def failing(writer, spool, batch):
            append(writer, spool, batch)
            if batch["id"][0] == "8":
                raise error

        with monkeypatch.context() as patch:
            patch.setattr(Writer, "append", failing)
            return umbrage("scan", "in", *arguments)

    return interrupt


@pytest.mark.parametrize("ending", WRITTEN)
def test_a_resumed_scan_equals_an_unbroken_one(umbrage, interrupt, ending):
    assert interrupt("-o", f"out.{ending}").status != 0
    assert not Path(f"out.{ending}").exists()
    resumed = umbrage("scan", "in", "-o", f"out.{ending}")
    whole = umbrage("scan", "in", "-o", f"whole.{ending}")
    assert "Resuming after 8 of 12 rows" in resumed.err
    assert resumed.err.splitlines()[2:-1] == whole.err.splitlines()[1:-1]
    assert read_table(f"out.{ending}").equals(read_table(f"whole.{ending}"))
    assert not list(Path().glob(".*"))


def edit_input():
    path = Path("in/a.csv")
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"=text", b"=edit"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    return []


def edit_model():
    path = Path("model", MANIFEST)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"name": "new"}), encoding="utf-8")
    return []


def edit_policy():
    Path("rules.toml").write_text('block = ["text"]', encoding="utf-8")
    return []


@pytest.mark.parametrize("change", [edit_input, edit_model, edit_policy, lambda: ["--spans"]])
def test_a_changed_job_starts_over(umbrage, interrupt, save, change):
    arguments = ["-o", "out.csv", "--model", shutil.copytree(locate("default"), "model")]
    arguments += ["--policy", save("rules.toml", 'block = ["other"]')]
    interrupt(*arguments)
    assert Path(".out.csv.partial/progress.json").exists()
    run = umbrage("scan", "in", *arguments, *change())
    assert "Resuming" not in run.err
    assert read_table("out.csv")["id"].to_list() == IDS


def test_a_full_disk_leaves_nothing_behind(interrupt):
    run = interrupt("-o", "out.csv", error=OSError(errno.ENOSPC, "No space left on device"))
    assert run.status == 1 and "No space left on device: out.csv" in run.err
    assert [path.name for path in Path().iterdir()] == ["in"]


def test_two_scans_cannot_write_one_file(umbrage, save):
    with FileLock(save(".out.csv.partial/lock", "")):
        run = umbrage("scan", save("a.txt", "hello"), "-o", "out.csv")
    assert run.status == 1 and "Another scan" in run.err


def test_long_texts_go_few_to_a_step_and_an_error_in_one_ends_the_scan(umbrage, save, monkeypatch):
    steps, judge = [], Judge.__call__

    def failing(self, texts):
        if len(texts):
            steps.append(len(texts))
            raise InputError("No verdict.")
        return judge(self, texts)

    monkeypatch.setattr(Judge, "__call__", failing)
    run = umbrage("scan", save("a.txt", ("word " * 2000 + "\n") * 50), "-o", "out.csv")
    assert run.status == 1 and "No verdict." in run.err
    assert sum(steps) <= 3 and [path.name for path in Path().iterdir()] == ["a.txt"]


DIES_IN_ITS_SECOND_STEP = """
import os
from umbrage.cli import main
from umbrage.scanning import local, partial

local._MOST_STEP_ROWS = 128
partial._SECONDS_BETWEEN_SAVES = 0
sync, calls = os.fsync, []
os.fsync = lambda file: os._exit(9) if calls else calls.append(sync(file))
main()
"""


def test_a_killed_process_loses_and_doubles_no_row(umbrage, save):
    texts = [f"comment {number}" for number in range(150)]
    arguments = ["scan", str(save("a.txt", "\n".join(texts))), "-o", "out.csv"]
    killed = [sys.executable, "-c", DIES_IN_ITS_SECOND_STEP, *arguments, "--threads", "1"]
    assert subprocess.call(killed) == 9
    assert "Resuming after 128 of 150 rows" in umbrage(*arguments).err
    assert read_table("out.csv")["text"].to_list() == texts
