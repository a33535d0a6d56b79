import polars as pl
import pytest


@pytest.fixture(scope="session")
def other_examples(tmp_path_factory, tiny_examples):
    """The path of a second labelled file, like `tiny_examples` but with none of its texts."""
    path = tmp_path_factory.mktemp("other") / "other.csv"
    tiny_examples.head(120).with_columns(pl.col("text") + " again").write_csv(path)
    return str(path)
