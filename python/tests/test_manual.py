import re
from pathlib import Path

import polars as pl
import pytest

TOP = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page):
    """A line that ends in a comment with a literal must give that value."""
    pl.DataFrame({"day": [1], "total": [0.33]}).write_csv("expected.csv")
    names = {"build_totals": lambda: pl.DataFrame({"day": [1], "total": [1 / 3]})}
    checked = 0
    for block in re.findall(r"```python\n(.*?)```", (TOP / page).read_text(), re.DOTALL):
        if "fabric://" in block:
            compile(block, page, "exec")
            continue
        exec(block, names)
        for expression, value in re.findall(r'^(.+?) +# (True|False|".*")$', block, re.MULTILINE):
            assert eval(expression, names) == eval(value)
            checked += 1
    assert checked > 0
    for name in [name for name in names if name.startswith("test_")]:
        names[name]()
