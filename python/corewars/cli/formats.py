"""An arena's replies in each `--format`. Whatever a player wrote stays text in all of them."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from .output import printable, show_json, show_table

FORMATS = ("table", "json", "jsonl", "csv", "tsv", "yaml")
_DOCUMENTS = ("json", "yaml")
# PyYAML quotes only what it would misread itself. To other readers 1e3 and 0o7 are numbers,
# and y is true.
_YAML_LOOKALIKE = re.compile(r"[-+._]*[0-9]|[yYnN]$")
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

    def rows(self, rows: Iterable[Record], columns: Sequence[str] = ()) -> None:
        """`columns` are those worth a table's width, if not all."""
        rows = map(self._selected, islice(rows, self.limit and min(self.limit, sys.maxsize)))
        if self.format == "table":
            show_rows(list(rows), self.fields or columns or self.known)
        elif self.format in _DOCUMENTS:
            self._document(list(rows))
        else:
            self._lines(rows)

    def record(self, record: Record, omit: Sequence[str] = ()) -> None:
        """`omit` are the fields that the command's report shows in its own way."""
        record = self._selected(record)
        if self.format == "table":
            names = [name for name in record if self.fields or name not in omit]
            width = max(map(len, names))
            for name in names:
                print(printable(f"{name:{width}}  {_for_reading(record[name])}").rstrip())
        elif self.format in _DOCUMENTS:
            self._document(record)
        else:
            self._lines([record])

    def _selected(self, record: Record) -> Record:
        return {name: record.get(name) for name in self.fields} if self.fields else record

    def _document(self, whole: object) -> None:
        if self.format == "json":
            show_json(whole)
        else:
            _show_yaml(whole)

    def _lines(self, rows: Iterable[Record]) -> None:
        """Each row as it comes, so that an export of any size takes little memory."""
        if self.format == "jsonl":
            for row in rows:
                print(json.dumps(row))
        else:
            import csv

            header = self.fields or self.known
            delimiter = "," if self.format == "csv" else "\t"
            writer = csv.writer(sys.stdout, delimiter=delimiter, lineterminator="\n")
            # A refusal comes with the first row, and must leave no header behind.
            rest = iter(rows)
            rows = chain(list(islice(rest, 1)), rest)
            writer.writerow(header)
            writer.writerows([_for_spreadsheets(row.get(name)) for name in header] for row in rows)


def show_rows(rows: Sequence[Record], columns: Sequence[str]) -> None:
    if rows:
        show_table(columns, ([_for_reading(row.get(name)) for name in columns] for row in rows))
    else:
        print(*columns, sep="  ")


def _show_yaml(whole: object) -> None:
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_str(self, data: str) -> yaml.ScalarNode:
            style = "'" if _YAML_LOOKALIKE.match(data) else None
            return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    Dumper.add_representer(str, Dumper.represent_str)
    print(yaml.dump(whole, Dumper=Dumper, sort_keys=False), end="")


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
