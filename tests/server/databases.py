"""Empty databases of either kind, and a way into one behind its server's back."""

import os
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import NullPool, create_engine, make_url, text


def sql(url, statement, **values):
    """Run one statement, and return its rows if it has any."""
    url = str(url).replace("postgresql:", "postgresql+psycopg:")
    waiting = {"timeout": 60} if url.startswith("sqlite") else {}
    engine = create_engine(
        url, isolation_level="AUTOCOMMIT", poolclass=NullPool, connect_args=waiting
    )
    with engine.connect() as connection:
        result = connection.execute(text(statement), values)
        return list(map(tuple, result)) if result.returns_rows else None


def ago(**span):
    """A time that both kinds of database read as UTC."""
    return str(datetime.now(UTC) - timedelta(**span))


def postgres():
    """The URL of a PostgreSQL on which tests may create databases."""
    return os.environ.get("COREWARS_TEST_POSTGRES") or pytest.skip(
        "COREWARS_TEST_POSTGRES is not set"
    )


@contextmanager
def empty_postgres(options=""):
    name = f"corewars_test_{uuid.uuid4().hex}"
    sql(postgres(), f"CREATE DATABASE {name} {options}")
    try:
        yield make_url(postgres()).set(database=name).render_as_string(hide_password=False)
    finally:
        sql(postgres(), f"DROP DATABASE {name} WITH (FORCE)")
