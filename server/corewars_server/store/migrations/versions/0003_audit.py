"""The audit log, receipts and self-registrations."""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql import sqltypes

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "loggedcall",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("shelf", sa.String(16), nullable=False),
        sa.Column("player_id", sa.Integer(), sa.ForeignKey("player.id"), nullable=True),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("operation", sqltypes.AutoString(), nullable=False),
        sa.Column("outcome", sa.String(16), nullable=False),
        sa.Column("code", sqltypes.AutoString(), nullable=True),
        sa.Column("latency_ms", sa.Float(), nullable=False),
        sa.Index("ix_loggedcall_created_at", "created_at"),
        sa.Index("ix_loggedcall_shelf_id", "shelf", "id"),
        sa.Index("ix_loggedcall_player_id_id", "player_id", "id"),
        sa.Index("ix_loggedcall_operation_id", "operation", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "receipt",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("key", sqltypes.AutoString(), nullable=False),
        sa.Column("request", sqltypes.AutoString(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
        sa.UniqueConstraint("key", "step", name="uq_receipt_key_step"),
        sa.Index("ix_receipt_created_at", "created_at"),
    )
    op.create_table(
        "signup",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("player_id", sa.Integer(), sa.ForeignKey("player.id"), nullable=False),
    )
