import subprocess
import sys


def test_schemathesis_finds_no_server_error_and_no_reply_off_the_schema(serve, tmp_path):
    server = serve(feedback=tmp_path / "feedback.jsonl")
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}openapi.json"]
    options = ["--max-examples=15", "--generation-deterministic", "--phases=examples,fuzzing"]
    checks = "--checks=not_a_server_error,response_schema_conformance,status_code_conformance"
    run = subprocess.run(
        [*command, *options, checks], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert server.metric("umbrage_texts_total") > 0
