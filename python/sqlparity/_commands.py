"""A function for each command."""

from __future__ import annotations

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from . import _arguments, _frames, _program
from ._errors import Error
from ._options import CheckOptions, DataDiffOptions, SchemaDiffOptions, TableDiffOptions
from ._results import CheckResult, DataResult, SchemaResult, TableResult

if TYPE_CHECKING:
    from typing_extensions import Unpack

Place = str | os.PathLike[str]


def private_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="sqlparity-python-")


def table_diff(source: Any = None, target: Any = None, *, keep_rows: bool = True, **options: Unpack[TableDiffOptions]) -> TableResult:
    """Compares two tables, files or data frames. A side that a query stands for is left out.

    With `keep_rows`, the result holds every differing row in memory, for `to_arrow`.
    """
    with private_folder() as work:
        sides = [hand_over(side, Path(work, role)) for side, role in ((source, "source"), (target, "target"))]
        for side, given, role in zip(sides, (source, target), ("source", "target"), strict=True):
            if side is not given and options.get("db") is not None:
                # The database is then the other side's alone.
                other = "target_db" if role == "source" else "source_db"
                options = {other: options.pop("db"), **options}  # type: ignore[misc]
        export = Path(work, "rows.parquet")
        if keep_rows and options.get("export") is None:
            options["export"] = export
        answer = _program.run(*_arguments.build("table-diff", [side or "" for side in sides], options, TableDiffOptions))
        return TableResult(unnamed(answer, export), export.read_bytes() if export.exists() else None)


def hand_over(side: Any, path: Path) -> Any:
    if side is None or isinstance(side, str | os.PathLike):
        return side
    try:
        _frames.write(side, path)
    except Error:
        raise
    except Exception as cause:
        # Its text could name a server, and a traceback would print it if it were chained.
        raise Error("table_unreadable", f"the {path.name} could not be handed over, {_frames.explain(cause)}") from None
    return path


def unnamed(answer: _program.Answer, export: Path) -> _program.Answer:
    """Takes the last line out of the report if it names a private file."""
    head, _, last = answer.formats["text"].rstrip("\n").rpartition("\n")
    if export.parent.name in last:
        answer.formats["text"] = head
    return answer


def data_diff(source: Place, target: Place, *, keep_rows: bool = True, **options: Unpack[DataDiffOptions]) -> DataResult:
    """Compares every table of two databases or folders."""
    with private_folder() as work:
        export = Path(work, "*.parquet")
        if kept := keep_rows and options.get("export") is None:
            options["export"] = export
        answer = _program.run(*_arguments.build("data-diff", [source, target], options, DataDiffOptions))
        tables = {}
        for table in answer.body["tables"]:
            if "row_diff" in table:
                parquet = Path(table["export"]).read_bytes() if kept and "export" in table else b"" if kept else None
                text = answer.formats["text of " + table["name"]]
                tables[table["name"]] = TableResult(_program.Answer(table, {"text": text}, answer.exit_code), parquet)
        return DataResult(unnamed(answer, export), tables)


def schema_diff(source: Place, target: Place, **options: Unpack[SchemaDiffOptions]) -> SchemaResult:
    """Compares two schemas, as the command `compare` does. The report and the scripts are saved only if `out` names a folder."""
    return SchemaResult(_program.run(*_arguments.build("compare", [source, target], options, SchemaDiffOptions)))


def check(side: Place, **options: Unpack[CheckOptions]) -> CheckResult:
    """Finds the broken references of one schema, and what its kind of database refuses."""
    return CheckResult(_program.run(*_arguments.build("check", [side], options, CheckOptions)))
