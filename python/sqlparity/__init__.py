"""Show exactly what differs between two databases, files or data frames.

Each function runs the sqlparity program. Its keyword arguments are that command's flags, with `_` for `-`.
"""

from importlib.metadata import version

from ._commands import check, data_diff, schema_diff, table_diff
from ._errors import Error
from ._results import Cause, CheckResult, DataResult, SchemaResult, TableResult

__version__ = version("sqlparity")
__all__ = ["Cause", "CheckResult", "DataResult", "Error", "SchemaResult", "TableResult", "check", "data_diff", "schema_diff", "table_diff"]
