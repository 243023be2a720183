"""The audit log, and the replies that idempotency keys stand for."""
