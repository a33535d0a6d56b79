"""Time `umbrage scan` on a Ray cluster of this machine's cores.

As in the tests, the cluster lives in Linux namespaces of its own, so that Ray can reach no network
and none of its processes outlives the run.
"""

import json
import os
import shutil
import subprocess
import sys
from tempfile import TemporaryDirectory

from polars import thread_pool_size
from processes import UMBRAGE, Usage, reported, usage

_ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
]


def can_run() -> bool:
    return all(map(shutil.which, ("unshare", "ip"))) and not subprocess.call([*_ISOLATED, "true"])


def scan_on_ray(*arguments: object) -> Usage:
    """The scan's own process: joining the cluster counts, and starting it does not."""
    with TemporaryDirectory() as folder:
        settings = {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Use the loopback address.
            "RAY_TMPDIR": folder,
            "UMBRAGE_CACHE": folder,
        }
        return reported(*_ISOLATED, sys.executable, __file__, *arguments, env=os.environ | settings)


def _inside(arguments: list[str]) -> None:
    from ray.cluster_utils import Cluster

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    cluster = Cluster()
    cluster.add_node(
        num_cpus=thread_pool_size(), object_store_memory=200_000_000, include_dashboard=False
    )
    used = usage(*UMBRAGE, "scan", *arguments, "--ray", cluster.address)
    cluster.shutdown()
    print(json.dumps(used))


if __name__ == "__main__":
    _inside(sys.argv[1:])
