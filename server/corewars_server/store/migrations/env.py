"""Alembic's entry point. The caller supplies a connection; see `database.alembic_config`."""

from alembic import context

from corewars_server.store.tables import Row

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_as_batch=True,
    user_module_prefix="sqltypes.",
)
with context.begin_transaction():
    context.run_migrations()
