"""OAuth."""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql import sqltypes

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "registrant",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("client_id", sqltypes.AutoString(), nullable=False),
        sa.Column("secret_digest", sqltypes.AutoString(), nullable=True),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("expires_at", sqltypes.UTCDateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_registrant")),
        sa.UniqueConstraint("client_id", name=op.f("uq_registrant_client_id")),
    )
    op.create_index(op.f("ix_registrant_expires_at"), "registrant", ["expires_at"])
    op.create_table(
        "grant",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("token_id", sa.Integer(), nullable=False),
        sa.Column("client_id", sqltypes.AutoString(), nullable=False),
        sa.Column("expires_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("code_digest", sqltypes.AutoString(), nullable=True),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("access_digest", sqltypes.AutoString(), nullable=True),
        sa.Column("access_expires_at", sqltypes.UTCDateTime(), nullable=True),
        sa.Column("family_digest", sqltypes.AutoString(), nullable=True),
        sa.Column("refresh_digest", sqltypes.AutoString(), nullable=True),
        sa.ForeignKeyConstraint(["token_id"], ["token.id"], name=op.f("fk_grant_token_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_grant")),
        sa.UniqueConstraint("code_digest", name=op.f("uq_grant_code_digest")),
        sa.UniqueConstraint("access_digest", name=op.f("uq_grant_access_digest")),
        sa.UniqueConstraint("family_digest", name=op.f("uq_grant_family_digest")),
    )
    for column in ("token_id", "client_id", "expires_at"):
        op.create_index(op.f(f"ix_grant_{column}"), "grant", [column])
