"""The program's answers as objects."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._errors import Error
from ._frames import arrow
from ._program import Answer

if TYPE_CHECKING:
    import pyarrow


@dataclass(frozen=True)
class Cause:
    """Why some rows differ. `rule`, if there is one, accepts them when given to the argument of that name."""

    kind: str
    column: str | None
    rows: int
    sentence: str
    rule: str | None


class Result:
    def __init__(self, answer: Answer) -> None:
        self.json: dict[str, Any] = answer.body
        """All that `--json` prints."""
        self.exit_code: int = answer.exit_code
        """What the command would exit with, given arguments such as `fail_on_diff`."""
        self.complete: bool = answer.body["complete"]
        """Everything in scope was read."""
        self._formats = answer.formats

    def __repr__(self) -> str:
        return self._formats["text"].rstrip("\n")

    def __bool__(self) -> bool:
        # Otherwise "assert table_diff(a, b)" would pass whatever differs.
        raise TypeError("a result is neither true nor false; use one of its attributes, such as identical")

    def _repr_html_(self) -> str | None:
        if "html" not in self._formats:
            return None
        # Without allow-same-origin, neither page can reach into the other.
        return (
            '<div style="height:40em;resize:vertical;overflow:hidden"><iframe title="sqlparity report" sandbox="allow-scripts" '
            f'style="width:100%;height:100%;border:0" srcdoc="{html.escape(self._formats["html"])}"></iframe></div>'
        )


class TableResult(Result):
    """How two tables differ."""

    def __init__(self, answer: Answer, parquet: bytes | None) -> None:
        super().__init__(answer)
        stats = self.json["row_diff"]["stats"]
        self.identical: bool = self.json["identical"]
        """Everything was compared, and no column or row differs."""
        self.source_count: int = stats["s_count"]
        self.target_count: int = stats["t_count"]
        self.matching_count: int = stats["full_match_count"]
        self.changed_count: int = stats["join_count"] - stats["full_match_count"]
        self.source_only_count: int = stats["s_only_count"]
        self.target_only_count: int = stats["t_only_count"]
        self.warnings: list[str] = self.json["warnings"]
        self.causes = [
            Cause(c["kind"], c.get("column") or None, c["rows"], c["sentence"], c.get("rule") or None) for c in self.json["causes"]
        ]
        self._parquet = parquet

    def to_arrow(self) -> pyarrow.Table:
        """Returns every differing row as it was when compared, with the columns of an export."""
        if self._parquet is None:
            raise Error("usage", "the differing rows were not kept; leave out export and keep_rows")
        return arrow(".parquet").read_table(arrow().BufferReader(self._parquet)) if self._parquet else arrow().table({})

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)


class DataResult(Result):
    """How the tables of two databases differ."""

    def __init__(self, answer: Answer, tables: dict[str, TableResult]) -> None:
        super().__init__(answer)
        self.identical: bool = self.json["identical"]
        self.statuses: dict[str, str] = {table["name"]: table["status"] for table in self.json["tables"]}
        """Of every table, including those that failed or are on one side only."""
        self.tables = tables
        """The tables that were compared."""


class SchemaResult(Result):
    """How two schemas differ."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.counts: dict[str, int] = self.json["counts"]
        self.identical: bool = self.complete and answer.formats["differs"] == "false"
        self.changes: list[dict[str, Any]] = [
            change for item in self.json.get("items", [self.json]) for change in item.get("changes") or []
        ]
        self.script: str | None = answer.formats.get("sql")
        """The text of deploy.sql. Two workspaces have one for each item, which `out` saves."""


class CheckResult(Result):
    """What is wrong with one schema."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.passed: bool = self.complete and self.json["errors"] == 0
        self.problems: list[dict[str, Any]] = [problem for item in self.json.get("items", [self.json]) for problem in item["problems"]]
