"""Melee hills, and finding matches by hill or by warrior."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("hill", sa.Column("melee", sa.Boolean, nullable=False, server_default=sa.false()))
    # Alembic would rebuild the table on SQLite, which the rows that refer to it forbid.
    op.execute('ALTER TABLE "match" ADD COLUMN hill_id INTEGER REFERENCES hill (id)')
    op.execute(
        'UPDATE "match" SET hill_id = (SELECT hill_id FROM entry WHERE entry.id = "match".entry_id)'
    )
    op.create_index("ix_match_hill_id_id", "match", ["hill_id", "id"])
    op.create_index("ix_contestant_warrior_id_match_id", "contestant", ["warrior_id", "match_id"])
