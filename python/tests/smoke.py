"""Runs both main jobs through an installed package, with nothing else installed."""

from pathlib import Path

import sqlparity

examples = Path(__file__).absolute().parents[2] / "examples"
assert sqlparity.table_diff(examples / "data/dev/orders.csv", examples / "data/prod/orders.csv", on="OrderId").changed_count == 3
assert "CREATE TABLE" in sqlparity.schema_diff(examples / "warehouse/dev", examples / "warehouse/prod").script
