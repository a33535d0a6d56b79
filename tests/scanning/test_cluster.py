import runpy
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from umbrage.models.folder import locate

ISOLATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "isolation.py"))


def test_a_cluster_that_loses_a_node_gives_the_local_scans_rows(umbrage, save, tmp_path):
    pytest.importorskip("ray.data")
    if not ISOLATION["can_isolate"]():
        pytest.skip("needs a Linux network namespace to run Ray in")
    shutil.copytree(locate("default"), "my-model")
    for part in range(3):
        words = ("kind soul", "stupid &amp; ugly idiot")
        rows = (f"{n},you are {words[n % 2]} number {n} of {part}\n" for n in range(1500))
        save(f"in/{part}.csv", "id,text\n" + "".join(rows))
    save("rules.toml", 'block = ["number 8 of"]')
    arguments = ["in", "--model", "my-model", "--policy", "rules.toml", "--all-scores", "-o"]
    script = Path(__file__).with_name("two_nodes.py")
    command = [*ISOLATION["ISOLATED"], sys.executable, script, tmp_path, *arguments, "ray.parquet"]
    with tempfile.TemporaryDirectory() as nodes:
        environment = ISOLATION["ray_environment"](nodes)
        subprocess.run(command, env=environment, cwd=nodes, check=True, timeout=600)
    umbrage("scan", *arguments, "local.parquet")
    assert_frame_equal(
        pl.read_parquet("ray.parquet"), pl.read_parquet("local.parquet"), abs_tol=1e-4
    )


def test_a_wrong_address_is_reported(umbrage, save):
    pytest.importorskip("ray")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*not_listening.getsockname())
        run = umbrage("scan", save("a.txt", "hello"), "-o", "out.csv", "--ray", address)
    assert run.status == 1 and f"Could not join the Ray cluster at {address}" in run.err
    assert [path.name for path in Path().iterdir()] == ["a.txt"]
