"""Any results as a pandas DataFrame."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from portune import program

if TYPE_CHECKING:
    import pandas as pd

_TEXT_COLUMNS = {"problem", "device", "status", "reason", "how_to_apply"}
# The CSV's guard against a spreadsheet running a text.
_GUARD = re.compile(r"'(?='*[=+\-@\t\r])")
_INTEGER = re.compile(r"-?(0|[1-9]\d*)")


def load_run(
    path: str | os.PathLike[str],
    *,
    problem: str | None = None,
    device: str | None = None,
    metrics: Mapping[str, str] | None = None,
) -> "pd.DataFrame":
    """The table of `portune export`, with typed columns: a row for each configuration and class.

    `path` is a run, finished or not, or anything that `portune import` reads. `problem` and
    `device` narrow it, and `metrics` adds columns from expressions such as "2e-6 * n / time_ms".
    """
    try:
        import pandas as pd
    except ImportError as error:
        raise ImportError("load_run needs pandas: pip install pandas") from error

    selection = {"--problem": problem, "--device": device}
    data = [Path(path).absolute(), *(f"{flag}={name}" for flag, name in selection.items() if name)]
    columns = [f"--metric={name}={expression}" for name, expression in (metrics or {}).items()]
    table = program.run("export", *data, "--format=csv", *columns).output
    cells = pd.read_csv(io.StringIO(table, newline=""), dtype=object, keep_default_na=False)

    # In a CSV, the text "4" looks like a number.
    standings = program.run("best", *data, "--json", tolerate=program.NO_VALID_RESULT).json()
    known = {
        name: type(value)
        for standing in standings["standings"]
        for name, value in (standing["winner"] or {}).get("configuration", {}).items()
    }
    measured = set(cells.columns[cells.columns.get_loc("time_ms") :]) - _TEXT_COLUMNS
    known |= dict.fromkeys(measured, float) | dict.fromkeys(_TEXT_COLUMNS, str)
    typed = {}
    for name, column in cells.items():
        values, dtype = _typed(column.tolist(), known.get(name))
        typed[_unguarded(name)] = pd.Series(values, dtype=dtype)
    return pd.DataFrame(typed)


def _unguarded(cell: str) -> str:
    return cell[1:] if _GUARD.match(cell) else cell


def _typed(cells: list[str], kind: type | None) -> tuple[list[Any], str]:
    """The values, and a dtype that can hold their gaps."""
    present = set(cells) - {""}
    has_gaps = "" in cells
    if kind is not str and present and present <= {"True", "False"}:
        flags = [cell == "True" if cell else None for cell in cells]
        return flags, "boolean" if has_gaps else "bool"
    if kind not in (str, float) and all(map(_INTEGER.fullmatch, present)):
        return [int(cell) if cell else None for cell in cells], "Int64" if has_gaps else "int64"
    if kind is not str:
        try:
            return [float(cell or "nan") for cell in cells], "float64"
        except ValueError:
            pass
    return [_unguarded(cell) if cell else None for cell in cells], "object"
