"""Linux namespaces for Ray, in which it can reach no network and no process of it outlives the run.

The cluster test uses them too.
"""

import os
import shutil
import subprocess

ISOLATED = (
    *("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
)


def can_isolate() -> bool:
    return bool(shutil.which("unshare")) and not subprocess.call([*ISOLATED, "true"])


def ray_environment(folder: str) -> dict[str, str]:
    """Ray's sockets go in `folder`, so its path must be short."""
    return os.environ | {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Use the loopback address.
        "RAY_TMPDIR": folder,
        "UMBRAGE_CACHE": folder,
    }
