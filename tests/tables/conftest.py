import pytest

from umbrage.tables import read_table, sources


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read it as a table."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.fixture
def small_chunks(monkeypatch):
    """Cut files every few bytes, so that a small one meets every boundary of a large one."""
    monkeypatch.setattr(sources, "CHUNK_BYTES", 7)
