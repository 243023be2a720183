"""First schema"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql import sqltypes

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "band",
        sa.Column("ladder", sa.Integer(), nullable=False),
        sa.Column(
            "board",
            sa.Enum(
                "warriors", "bots", "players", "models", name="board", native_enum=False, length=16
            ),
            nullable=False,
        ),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("ladder", "board", "number", name=op.f("pk_band")),
    )
    op.create_table(
        "duel",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column(
            "status",
            sa.Enum(
                "queued", "running", "done", "error", name="status", native_enum=False, length=16
            ),
            nullable=False,
        ),
        sa.Column("rules", sa.JSON(), nullable=False),
        sa.Column("timed", sa.Boolean(), nullable=False),
        sa.Column("rated", sa.Boolean(), nullable=False),
        sa.Column("hosted", sa.Boolean(), nullable=False),
        sa.Column("first_leg_id", sa.Integer(), nullable=True),
        sa.Column("seed", sa.BigInteger(), nullable=True),
        sa.Column("engine_version", sa.Integer(), nullable=True),
        sa.Column("winner", sa.Integer(), nullable=True),
        sa.Column("end_reason", sqltypes.AutoString(), nullable=True),
        sa.Column("ticks", sa.Integer(), nullable=True),
        sa.Column("error", sqltypes.AutoString(), nullable=True),
        sa.Column("finished_at", sqltypes.UTCDateTime(), nullable=True),
        sa.ForeignKeyConstraint(["first_leg_id"], ["duel.id"], name=op.f("fk_duel_first_leg_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_duel")),
    )
    with op.batch_alter_table("duel", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_duel_rated_created_at"), ["rated", "created_at"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_duel_status_id"), ["status", "id"], unique=False)

    op.create_table(
        "player",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.Column("folded_name", sqltypes.AutoString(), nullable=False),
        sa.Column(
            "role",
            sa.Enum(
                "spectator",
                "player",
                "admin",
                "house",
                "imported",
                "contender",
                "director",
                "observer",
                "difficulty",
                "provocateur",
                "judge",
                "evolution",
                name="role",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column("model", sqltypes.AutoString(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_player")),
        sa.UniqueConstraint("folded_name", name=op.f("uq_player_folded_name")),
    )
    op.create_table(
        "probe",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_probe")),
    )
    op.create_table(
        "receipt",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("key", sqltypes.AutoString(), nullable=False),
        sa.Column("request", sqltypes.AutoString(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_receipt")),
        sa.UniqueConstraint("key", "step", name=op.f("uq_receipt_key_step")),
    )
    with op.batch_alter_table("receipt", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_receipt_created_at"), ["created_at"], unique=False)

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
    with op.batch_alter_table("registrant", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_registrant_expires_at"), ["expires_at"], unique=False)

    op.create_table(
        "ruleset",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column(
            "visibility",
            sa.Enum("open", "forensics", "closed", name="visibility", native_enum=False, length=16),
            nullable=False,
        ),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ruleset")),
        sa.UniqueConstraint("name", name=op.f("uq_ruleset_name")),
    )
    with op.batch_alter_table("ruleset", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_ruleset_listed"), ["listed"], unique=False)

    op.create_table(
        "season",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("deadline", sqltypes.UTCDateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_season")),
    )
    with op.batch_alter_table("season", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_season_deadline"), ["deadline"], unique=False)

    op.create_table(
        "bot",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("digest", sqltypes.AutoString(), nullable=True),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_bot_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bot")),
        sa.UniqueConstraint(
            "player_id", "name", "version", name=op.f("uq_bot_player_id_name_version")
        ),
    )
    op.create_table(
        "duelrecord",
        sa.Column("duel_id", sa.Integer(), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["duel_id"], ["duel.id"], name=op.f("fk_duelrecord_duel_id")),
        sa.PrimaryKeyConstraint("duel_id", name=op.f("pk_duelrecord")),
    )
    op.create_table(
        "hill",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.Column("ruleset_id", sa.Integer(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("cooldown_seconds", sa.Integer(), nullable=False),
        sa.Column("player_cap", sa.Integer(), nullable=False),
        sa.Column("melee", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["ruleset_id"], ["ruleset.id"], name=op.f("fk_hill_ruleset_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_hill")),
        sa.UniqueConstraint("name", name=op.f("uq_hill_name")),
    )
    op.create_table(
        "loggedcall",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column(
            "shelf",
            sa.Enum("changes", "signed", "anonymous", name="shelf", native_enum=False, length=16),
            nullable=False,
        ),
        sa.Column("player_id", sa.Integer(), nullable=True),
        sa.Column(
            "role",
            sa.Enum(
                "spectator",
                "player",
                "admin",
                "house",
                "imported",
                "contender",
                "director",
                "observer",
                "difficulty",
                "provocateur",
                "judge",
                "evolution",
                name="role",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column("operation", sqltypes.AutoString(), nullable=False),
        sa.Column(
            "outcome",
            sa.Enum("accepted", "refused", name="outcome", native_enum=False, length=16),
            nullable=False,
        ),
        sa.Column("code", sqltypes.AutoString(), nullable=True),
        sa.Column("latency_ms", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_loggedcall_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_loggedcall")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("loggedcall", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_loggedcall_created_at"), ["created_at"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_loggedcall_operation_id"), ["operation", "id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_loggedcall_player_id_id"), ["player_id", "id"], unique=False
        )
        batch_op.create_index(
            "ix_loggedcall_refused",
            ["id"],
            unique=False,
            sqlite_where=sa.text("outcome = 'refused'"),
            postgresql_where=sa.text("outcome = 'refused'"),
        )
        batch_op.create_index(batch_op.f("ix_loggedcall_shelf_id"), ["shelf", "id"], unique=False)

    op.create_table(
        "season_event",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("season_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["season_id"], ["season.id"], name=op.f("fk_season_event_season_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_season_event")),
        sa.UniqueConstraint("season_id", "number", name=op.f("uq_season_event_season_id_number")),
    )
    op.create_table(
        "seating",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("season_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_seating_player_id")),
        sa.ForeignKeyConstraint(["season_id"], ["season.id"], name=op.f("fk_seating_season_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seating")),
        sa.UniqueConstraint("player_id", name=op.f("uq_seating_player_id")),
    )
    with op.batch_alter_table("seating", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_seating_season_id"), ["season_id"], unique=False)

    op.create_table(
        "signup",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_signup_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_signup")),
    )
    op.create_table(
        "token",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("digest", sqltypes.AutoString(), nullable=False),
        sa.Column("revoked_at", sqltypes.UTCDateTime(), nullable=True),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_token_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_token")),
        sa.UniqueConstraint("digest", name=op.f("uq_token_digest")),
    )
    with op.batch_alter_table("token", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_token_player_id"), ["player_id"], unique=False)

    op.create_table(
        "tournament",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.Column(
            "format",
            sa.Enum(
                "round_robin", "elimination", "swiss", name="format", native_enum=False, length=16
            ),
            nullable=False,
        ),
        sa.Column("ruleset_id", sa.Integer(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column(
            "status",
            sa.Enum(
                "open", "running", "done", "cancelled", name="phase", native_enum=False, length=16
            ),
            nullable=False,
        ),
        sa.Column("stage", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["ruleset_id"], ["ruleset.id"], name=op.f("fk_tournament_ruleset_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tournament")),
    )
    op.create_table(
        "warrior",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("ruleset_id", sa.Integer(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.Column("author", sqltypes.AutoString(), nullable=False),
        sa.Column("hash", sqltypes.AutoString(), nullable=False),
        sa.Column("source", sqltypes.AutoString(), nullable=False),
        sa.Column("model", sqltypes.AutoString(), nullable=True),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_warrior_player_id")),
        sa.ForeignKeyConstraint(["ruleset_id"], ["ruleset.id"], name=op.f("fk_warrior_ruleset_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_warrior")),
        sa.UniqueConstraint(
            "player_id",
            "hash",
            "name",
            "ruleset_id",
            name=op.f("uq_warrior_player_id_hash_name_ruleset_id"),
        ),
    )
    with op.batch_alter_table("warrior", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_warrior_player_id_id"), ["player_id", "id"], unique=False
        )

    op.create_table(
        "botcode",
        sa.Column("bot_id", sa.Integer(), nullable=False),
        sa.Column("source", sqltypes.AutoString(), nullable=False),
        sa.Column("warrior", sqltypes.AutoString(), nullable=False),
        sa.ForeignKeyConstraint(["bot_id"], ["bot.id"], name=op.f("fk_botcode_bot_id")),
        sa.PrimaryKeyConstraint("bot_id", name=op.f("pk_botcode")),
    )
    op.create_table(
        "botlog",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("bot_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("duel_id", sa.Integer(), nullable=True),
        sa.Column("output", sqltypes.AutoString(), nullable=False),
        sa.Column("faults", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["bot_id"], ["bot.id"], name=op.f("fk_botlog_bot_id")),
        sa.ForeignKeyConstraint(["duel_id"], ["duel.id"], name=op.f("fk_botlog_duel_id")),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_botlog_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_botlog")),
    )
    with op.batch_alter_table("botlog", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_botlog_bot_id_id"), ["bot_id", "id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_botlog_player_id_id"), ["player_id", "id"], unique=False
        )

    op.create_table(
        "duelist",
        sa.Column("duel_id", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("bot_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("kills", sa.Integer(), nullable=False),
        sa.Column("passes", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["bot_id"], ["bot.id"], name=op.f("fk_duelist_bot_id")),
        sa.ForeignKeyConstraint(["duel_id"], ["duel.id"], name=op.f("fk_duelist_duel_id")),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_duelist_player_id")),
        sa.PrimaryKeyConstraint("duel_id", "seat", name=op.f("pk_duelist")),
    )
    with op.batch_alter_table("duelist", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_duelist_bot_id_duel_id"), ["bot_id", "duel_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_duelist_player_id_duel_id"), ["player_id", "duel_id"], unique=False
        )

    op.create_table(
        "entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("hill_id", sa.Integer(), nullable=False),
        sa.Column("warrior_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("hash", sqltypes.AutoString(), nullable=False),
        sa.Column(
            "status",
            sa.Enum(
                "queued", "running", "done", "error", name="status", native_enum=False, length=16
            ),
            nullable=False,
        ),
        sa.Column(
            "stage",
            sa.Enum(
                "challenge",
                "qualifying",
                "standing",
                "tournament",
                "season",
                name="kind",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column(
            "verdict",
            sa.Enum("admitted", "rejected", name="verdict", native_enum=False, length=16),
            nullable=True,
        ),
        sa.Column("reason", sqltypes.AutoString(), nullable=True),
        sa.Column("rank", sa.Integer(), nullable=True),
        sa.Column("score", sa.Float(), nullable=True),
        sa.Column("evicts_entry_id", sa.Integer(), nullable=True),
        sa.Column("seated", sa.Boolean(), nullable=False),
        sa.Column("age", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["evicts_entry_id"], ["entry.id"], name=op.f("fk_entry_evicts_entry_id")
        ),
        sa.ForeignKeyConstraint(["hill_id"], ["hill.id"], name=op.f("fk_entry_hill_id")),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_entry_player_id")),
        sa.ForeignKeyConstraint(["warrior_id"], ["warrior.id"], name=op.f("fk_entry_warrior_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entry")),
    )
    with op.batch_alter_table("entry", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_entry_player_id_hill_id_id"),
            ["player_id", "hill_id", "id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_entry_seated_hill_id"), ["seated", "hill_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_entry_status_hill_id_id"), ["status", "hill_id", "id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_entry_status_player_id"), ["status", "player_id"], unique=False
        )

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
        sa.UniqueConstraint("access_digest", name=op.f("uq_grant_access_digest")),
        sa.UniqueConstraint("code_digest", name=op.f("uq_grant_code_digest")),
        sa.UniqueConstraint("family_digest", name=op.f("uq_grant_family_digest")),
    )
    with op.batch_alter_table("grant", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_grant_client_id"), ["client_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_grant_expires_at"), ["expires_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_grant_token_id"), ["token_id"], unique=False)

    op.create_table(
        "rating",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("mu", sa.Float(), nullable=False),
        sa.Column("sigma", sa.Float(), nullable=False),
        sa.Column("ruleset_id", sa.Integer(), nullable=True),
        sa.Column(
            "board",
            sa.Enum(
                "warriors", "bots", "players", "models", name="board", native_enum=False, length=16
            ),
            nullable=False,
        ),
        sa.Column("subject", sqltypes.AutoString(), nullable=False),
        sa.Column("warrior_id", sa.Integer(), nullable=True),
        sa.Column("bot_id", sa.Integer(), nullable=True),
        sa.Column("rating", sa.Float(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["bot_id"], ["bot.id"], name=op.f("fk_rating_bot_id")),
        sa.ForeignKeyConstraint(["ruleset_id"], ["ruleset.id"], name=op.f("fk_rating_ruleset_id")),
        sa.ForeignKeyConstraint(["warrior_id"], ["warrior.id"], name=op.f("fk_rating_warrior_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rating")),
        sa.UniqueConstraint(
            "ruleset_id", "board", "subject", name=op.f("uq_rating_ruleset_id_board_subject")
        ),
    )
    with op.batch_alter_table("rating", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_rating_board_subject"),
            ["board", "subject"],
            unique=True,
            sqlite_where=sa.text("ruleset_id IS NULL"),
            postgresql_where=sa.text("ruleset_id IS NULL"),
        )
        batch_op.create_index(
            batch_op.f("ix_rating_ruleset_id_board_rating_id"),
            ["ruleset_id", "board", "rating", "id"],
            unique=False,
        )

    op.create_table(
        "registration",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("warrior_id", sa.Integer(), nullable=False),
        sa.Column("draw", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_registration_player_id")
        ),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournament.id"], name=op.f("fk_registration_tournament_id")
        ),
        sa.ForeignKeyConstraint(
            ["warrior_id"], ["warrior.id"], name=op.f("fk_registration_warrior_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_registration")),
        sa.UniqueConstraint(
            "tournament_id", "player_id", name=op.f("uq_registration_tournament_id_player_id")
        ),
    )
    op.create_table(
        "match",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column(
            "kind",
            sa.Enum(
                "challenge",
                "qualifying",
                "standing",
                "tournament",
                "season",
                name="kind",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column(
            "status",
            sa.Enum(
                "queued", "running", "done", "error", name="status", native_enum=False, length=16
            ),
            nullable=False,
        ),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("ruleset_id", sa.Integer(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("hill_id", sa.Integer(), nullable=True),
        sa.Column("entry_id", sa.Integer(), nullable=True),
        sa.Column("resident_entry_id", sa.Integer(), nullable=True),
        sa.Column("counts", sa.Boolean(), nullable=False),
        sa.Column("engine_version", sa.Integer(), nullable=True),
        sa.Column("played", sa.Integer(), nullable=False),
        sa.Column("ties", sa.Integer(), nullable=False),
        sa.Column("error", sqltypes.AutoString(), nullable=True),
        sa.Column("finished_at", sqltypes.UTCDateTime(), nullable=True),
        sa.ForeignKeyConstraint(["entry_id"], ["entry.id"], name=op.f("fk_match_entry_id")),
        sa.ForeignKeyConstraint(["hill_id"], ["hill.id"], name=op.f("fk_match_hill_id")),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_match_player_id")),
        sa.ForeignKeyConstraint(
            ["resident_entry_id"], ["entry.id"], name=op.f("fk_match_resident_entry_id")
        ),
        sa.ForeignKeyConstraint(["ruleset_id"], ["ruleset.id"], name=op.f("fk_match_ruleset_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_match")),
    )
    with op.batch_alter_table("match", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_match_entry_id"), ["entry_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_match_hill_id_id"), ["hill_id", "id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_match_status_player_id"), ["status", "player_id"], unique=False
        )

    op.create_table(
        "contestant",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("warrior_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.Column("score", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"], name=op.f("fk_contestant_match_id")),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name=op.f("fk_contestant_player_id")),
        sa.ForeignKeyConstraint(
            ["warrior_id"], ["warrior.id"], name=op.f("fk_contestant_warrior_id")
        ),
        sa.PrimaryKeyConstraint("match_id", "seat", name=op.f("pk_contestant")),
    )
    with op.batch_alter_table("contestant", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_contestant_player_id_match_id"), ["player_id", "match_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_contestant_warrior_id_match_id"),
            ["warrior_id", "match_id"],
            unique=False,
        )

    op.create_table(
        "fixture",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("stage", sa.Integer(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("second", sa.Integer(), nullable=True),
        sa.Column("match_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"], name=op.f("fk_fixture_match_id")),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournament.id"], name=op.f("fk_fixture_tournament_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_fixture")),
        sa.UniqueConstraint(
            "tournament_id", "stage", "first", name=op.f("uq_fixture_tournament_id_stage_first")
        ),
    )
    with op.batch_alter_table("fixture", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_fixture_match_id"), ["match_id"], unique=False)

    op.create_table(
        "outcomes",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("survivors", sa.JSON(), nullable=False),
        sa.Column("cycles", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"], name=op.f("fk_outcomes_match_id")),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_outcomes")),
    )
    op.create_table(
        "pairing",
        sa.Column("ruleset_id", sa.Integer(), nullable=False),
        sa.Column("digest", sqltypes.AutoString(), nullable=False),
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"], name=op.f("fk_pairing_match_id")),
        sa.ForeignKeyConstraint(["ruleset_id"], ["ruleset.id"], name=op.f("fk_pairing_ruleset_id")),
        sa.PrimaryKeyConstraint("ruleset_id", "digest", name=op.f("pk_pairing")),
    )
    op.create_table(
        "ratingchange",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("mu", sa.Float(), nullable=False),
        sa.Column("sigma", sa.Float(), nullable=False),
        sa.Column("rating_id", sa.Integer(), nullable=False),
        sa.Column("opponent_id", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.Integer(), nullable=True),
        sa.Column("duel_id", sa.Integer(), nullable=True),
        sa.Column("lead", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.Column("draws", sa.Integer(), nullable=False),
        sa.Column("losses", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["duel_id"], ["duel.id"], name=op.f("fk_ratingchange_duel_id")),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"], name=op.f("fk_ratingchange_match_id")),
        sa.ForeignKeyConstraint(
            ["opponent_id"], ["rating.id"], name=op.f("fk_ratingchange_opponent_id")
        ),
        sa.ForeignKeyConstraint(
            ["rating_id"], ["rating.id"], name=op.f("fk_ratingchange_rating_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ratingchange")),
    )
    with op.batch_alter_table("ratingchange", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_ratingchange_rating_id_id"), ["rating_id", "id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_ratingchange_rating_id_opponent_id_id"),
            ["rating_id", "opponent_id", "id"],
            unique=False,
        )
