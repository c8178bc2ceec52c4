"""Assertions for tests."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._commands import table_diff
from ._options import TableDiffOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


def assert_equal(source: Any, target: Any, **options: Unpack[TableDiffOptions]) -> None:
    """Fails with the report unless everything was compared and is identical, or is within `max_diff`."""
    __tracebackhide__ = True
    options["fail_on_diff"] = True
    result = table_diff(source, target, keep_rows=False, **options)
    if result.exit_code != 0:
        raise AssertionError("\n".join([str(result), *(f"warning: {warning}" for warning in result.warnings)]))
