"""Time `umbrage scan` on a Ray cluster of this machine's cores."""

import json
import sys
from tempfile import TemporaryDirectory

from isolation import ISOLATED, ray_environment
from polars import thread_pool_size
from processes import UMBRAGE, Usage, reported, usage


def scan_on_ray(*arguments: object) -> Usage:
    """The scan's own process: joining the cluster counts, and starting it does not."""
    with TemporaryDirectory() as folder:
        command = (*ISOLATED, sys.executable, __file__, *arguments)
        return reported(*command, env=ray_environment(folder))


def _inside(arguments: list[str]) -> None:
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    cluster.add_node(
        num_cpus=thread_pool_size(), object_store_memory=200_000_000, include_dashboard=False
    )
    used = usage(*UMBRAGE, "scan", *arguments, "--ray", cluster.address)
    cluster.shutdown()
    print(json.dumps(used))


if __name__ == "__main__":
    _inside(sys.argv[1:])
