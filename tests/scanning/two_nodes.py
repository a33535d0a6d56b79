"""Run `umbrage scan ARGUMENTS` on a Ray head and a second node, which is killed mid-run.

test_cluster.py starts this in namespaces of its own, so that Ray can reach no network and none
of its processes outlives the test.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from ray.cluster_utils import Cluster

NODE = {"num_cpus": 1, "object_store_memory": 100_000_000}


def main(folder, *arguments):
    cluster = Cluster()
    cluster.add_node(**NODE, include_dashboard=False)
    # The second node has a cache of its own, where the model shows up once it has work.
    os.environ["UMBRAGE_CACHE"] = str(cache := Path("second").resolve())
    second = cluster.add_node(**NODE)
    command = [sys.executable, "-m", "umbrage", "scan", *arguments, "--ray", cluster.address]
    # The nodes run in another folder, so they cannot open the scan's files or model themselves.
    scan = subprocess.Popen(command, cwd=folder)
    while not (any(cache.rglob("manifest.json")) and any(Path(folder).glob(".*/progress.json"))):
        if scan.poll() is not None:
            sys.exit("The scan ended before the second node had work.")
        time.sleep(0.05)
    cluster.remove_node(second, allow_graceful=False)
    sys.exit(scan.wait())


if __name__ == "__main__":
    main(*sys.argv[1:])
