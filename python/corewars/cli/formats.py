"""An arena's replies in each `--format`. Whatever a player wrote stays text in all of them."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .output import printable, show_json, show_table

FORMATS = ("table", "json", "jsonl", "csv", "tsv", "yaml")
Record = Mapping[str, Any]


@dataclass(frozen=True)
class Output:
    """What the user asked for. `known` is every field that the command's result can have."""

    format: str
    known: Sequence[str]
    fields: Sequence[str] = ()
    limit: int | None = None

    @property
    def is_report(self) -> bool:
        """Whether the command is free to lay its result out for a reader."""
        return self.format == "table" and not self.fields

    def rows(self, rows: Sequence[Record], columns: Sequence[str] = ()) -> None:
        """`columns` are those worth a table's width, if not all."""
        rows = [self._selected(row) for row in rows[: self.limit]]
        if self.format == "table":
            show_rows(rows, self.fields or columns or self.known)
        else:
            self._for_programs(rows, rows)

    def record(self, record: Record, omit: Sequence[str] = ()) -> None:
        """`omit` are the fields that the command's report shows in its own way."""
        record = self._selected(record)
        if self.format != "table":
            self._for_programs(record, [record])
            return
        names = [name for name in record if self.fields or name not in omit]
        width = max(map(len, names))
        for name in names:
            print(printable(f"{name:{width}}  {_for_reading(record[name])}").rstrip())

    def _selected(self, record: Record) -> Record:
        return {name: record.get(name) for name in self.fields} if self.fields else record

    def _for_programs(self, whole: object, rows: Sequence[Record]) -> None:
        if self.format == "json":
            show_json(whole)
        elif self.format == "jsonl":
            for row in rows:
                print(json.dumps(row))
        elif self.format == "yaml":
            import yaml

            print(yaml.safe_dump(whole, sort_keys=False), end="")
        else:
            import csv

            header = self.fields or self.known
            delimiter = "," if self.format == "csv" else "\t"
            writer = csv.writer(sys.stdout, delimiter=delimiter, lineterminator="\n")
            writer.writerow(header)
            writer.writerows([_for_spreadsheets(row.get(name)) for name in header] for row in rows)


def show_rows(rows: Sequence[Record], columns: Sequence[str]) -> None:
    if rows:
        show_table(columns, ([_for_reading(row.get(name)) for name in columns] for row in rows))
    else:
        print(*columns, sep="  ")


class _Aligned(float):
    """Still a number to `show_table`, but with its point in line with the others."""

    def __str__(self) -> str:
        return f"{self:.2f}"


def _for_reading(value: object) -> object:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return _Aligned(value)
        case list():
            return ", ".join(str(_for_reading(item)) for item in value)
        case {"id": number, "name": name}:
            return f"{name} (#{number})"
        case dict():
            return json.dumps(value)
    return value


def _for_spreadsheets(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    text = printable(value)
    # A spreadsheet would run these as formulas, even in quotes.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
