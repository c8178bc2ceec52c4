"""Hands a data frame over as a Parquet file. No library is imported unless the frame needs it."""

from __future__ import annotations

import importlib
import re
from pathlib import Path
from typing import Any
from weakref import WeakSet

from ._errors import Error

# Two readers that were used up would pass for identical.
SPENT: WeakSet[Any] = WeakSet()


def arrow(module: str = "") -> Any:
    try:
        return importlib.import_module("pyarrow" + module)
    except ImportError:
        raise Error("usage", "this needs PyArrow; run: pip install pyarrow") from None


def write(frame: Any, path: Path) -> None:
    classes = {(kind.__module__.split(".")[0].lstrip("_"), kind.__name__) for kind in type(frame).__mro__}
    if ("polars", "LazyFrame") in classes:
        write(frame.collect(), path)
    elif ("polars", "DataFrame") in classes and "Duration(" not in str(frame.dtypes):
        frame.write_parquet(path, compression="uncompressed", statistics=False)
    elif ("duckdb", "DuckDBPyRelation") in classes:
        write_relation(frame, path)
    elif ("pandas", "DataFrame") in classes:
        write_stream(from_pandas(with_index(frame), path.name), path)
    elif ("pyspark", "DataFrame") in classes:
        write_stream(frame.toArrow() if hasattr(type(frame), "toArrow") else collect_spark_3(frame), path)
    elif hasattr(frame, "__arrow_c_stream__"):
        write_stream(frame, path)
    else:
        raise Error("usage", f"the {path.name} is a {type(frame).__name__}; give a name, a path, a data frame or an Arrow stream")


def explain(cause: Exception) -> str:
    """Gives a failure's class and its column, if Arrow tells that, and nothing of its text."""
    kind = type(cause).__name__
    for text in cause.args:
        if column := re.fullmatch(r"Conversion failed for column (.*) with type .*", str(text)):
            return f"as its column {column[1]} raised {kind}; cast or drop that column"
    return f"as its library raised {kind}; collect the frame yourself to see why, and cast or drop a column that Parquet cannot hold"


def with_index(frame: Any) -> Any:
    """Unnamed integers only number the rows. Any other index is data, unless a column has it already."""
    index = frame.index
    if index.names == [None] and index.dtype.kind in "iu":
        return frame
    repeated = set(index.names) & set(frame.columns)
    copies = [name for name in repeated if frame[name].array.equals(index.get_level_values(name).array)]
    return frame.drop(columns=copies).reset_index()


def from_pandas(frame: Any, role: str) -> Any:
    pa = arrow()
    table = pa.Table.from_pandas(frame, preserve_index=False)
    for at, field in enumerate(table.schema):
        column = frame.iloc[:, at]
        if "extension<pandas." in str(field.type):
            # Parquet would keep a period's number without its unit, and an interval without its closed ends.
            texts = pa.array(column.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)
            table = table.set_column(at, field.name, texts)
        elif column.dtype == object and pa.types.is_temporal(field.type) and was_cut(column, table[at]):
            raise Error("table_unreadable", f"the {role}'s column {field.name} has dates or times of no one type; use pandas.to_datetime")
    return table


def was_cut(objects: Any, converted: Any) -> bool:
    """Arrow takes the type of the first date or time, and silently cuts the others to fit."""
    return any(kept is not None and kept != value for kept, value in zip(converted.to_pylist(), objects, strict=True))


def collect_spark_3(frame: Any) -> Any:
    schema = importlib.import_module("pyspark.sql.pandas.types").to_arrow_schema(frame.schema)
    batches = frame._collect_as_arrow()
    return arrow().Table.from_batches(batches, None if batches else schema)


def write_stream(source: Any, path: Path) -> None:
    pa = arrow()
    if isinstance(source, pa.RecordBatchReader):
        if source in SPENT:
            raise Error("usage", f"the {path.name} is a stream that was read already, and has no rows left; give a new one, or a table")
        SPENT.add(source)
    reader = pa.RecordBatchReader.from_stream(source)
    schema = pa.schema(field.with_type(storable(field.type)) for field in reader.schema)
    with arrow(".parquet").ParquetWriter(path, schema, compression="none", write_statistics=False, store_schema=False) as writer:
        for batch in reader:
            writer.write_table(pa.Table.from_batches([batch]).cast(schema), row_group_size=1 << 18)


def storable(kind: Any) -> Any:
    """Parquet keeps a duration's number without its unit, so all get one unit."""
    pa = arrow()
    if pa.types.is_duration(kind):
        return pa.duration("ns")
    if pa.types.is_dictionary(kind):
        return storable(kind.value_type)
    if "duration[" not in str(kind):
        return kind
    if pa.types.is_struct(kind):
        return pa.struct(field.with_type(storable(field.type)) for field in kind)
    if pa.types.is_map(kind):
        return pa.map_(storable(kind.key_type), storable(kind.item_type))
    return pa.large_list(storable(kind.value_type))


# DuckDB writes these to Parquet rounded or changed. As text they still compare with a column of the type itself.
ALTERED = re.compile(r"\b(U?HUGEINT|INTERVAL|UNION|BIT|BIGNUM|VARINT|TIME WITH TIME ZONE)\b")


def write_relation(relation: Any, path: Path) -> None:
    selected = []
    for number, (name, kind) in enumerate(zip(relation.columns, map(str, relation.types), strict=True), 1):
        stored = "DECIMAL(38, 0)" if kind == "HUGEINT" else "VARCHAR" if ALTERED.search(kind) else None
        quoted = name.replace('"', '""')
        selected.append((f"CAST(#{number} AS {stored})" if stored else f"#{number}") + f' AS "{quoted}"')
    relation.project(", ".join(selected)).to_parquet(str(path))
