"""The reverse-proxy example, run as docs/from-perspective.md gives it."""

import re
import shlex
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from umbrage.server import Access

NAME = "commentanalyzer.googleapis.com"
GUIDE = Path(__file__).parents[2] / "docs" / "from-perspective.md"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx")


@pytest.fixture
def proxy(serve, tmp_path, free_port):
    server = serve(access=Access(allowed_hosts=[NAME], keys=["secret-key"]))
    guide = GUIDE.read_text(encoding="utf-8").replace("/etc/nginx", str(tmp_path))
    openssl = re.search(r"openssl req[^`]+", guide)[0].replace("\\\n", "")
    subprocess.run(shlex.split(openssl), check=True, capture_output=True)
    site = re.search(r"```nginx([^`]+)", guide)[1]
    site = site.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
    site = site.replace("listen 443", f"listen 127.0.0.1:{free_port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
    settings = tmp_path / "nginx.conf"
    settings.write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{{folders}{site}}}",
        encoding="utf-8",
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", settings]) as nginx:
        try:
            for _ in range(600):
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", free_port)):
                    break
                assert nginx.poll() is None
                time.sleep(0.05)
            trust = ssl.create_default_context(cafile=tmp_path / "perspective.crt")
            address = f"https://127.0.0.1:{free_port}"
            with httpx.Client(base_url=address, verify=trust, trust_env=False) as http:
                yield http
        finally:
            nginx.terminate()


def test_a_client_with_a_fixed_host_reaches_the_server(proxy):
    # The name is only in the handshake and the header: the connection stays on this machine.
    named = {"headers": {"Host": NAME}, "extensions": {"sni_hostname": NAME}}
    body = {"comment": {"text": "you idiot"}, "requestedAttributes": {"TOXICITY": {}}}
    answer = proxy.post("/v1alpha1/comments:analyze?key=secret-key", json=body, **named)
    assert answer.json()["attributeScores"]["TOXICITY"]["summaryScore"]["value"] > 0.8
    assert proxy.post("/v1alpha1/comments:analyze", json=body, **named).status_code == 403
    document = proxy.get("/$discovery/rest?version=v1alpha1&key=secret-key", **named).json()
    assert document["rootUrl"] == f"https://{NAME}/"
