import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "scale.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_the_example_for_a_column_works(library):
    pytest.importorskip(library)
    (code,) = re.findall(rf"```python\n(import {library}.*?)```", PAGE, re.DOTALL)
    names = {}
    exec(code, names)
    assert list(names["scanned"]["offensive"]) == [False, True, False]
