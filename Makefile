PYTHON ?= python3
BIN := .venv/bin

# Cargo's own builds link against the same Python as the extension.
export PYO3_PYTHON := $(abspath $(BIN)/python)

.PHONY: setup serve test lint format wheel

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

## Make .venv, with the project, its extras and its development tools.
setup: $(BIN)/uv
	$(BIN)/uv sync --frozen --all-extras

## Run an arena. Options go in ARGS, as in: make serve ARGS="--port 9000"
serve: setup
	$(BIN)/corewars serve $(ARGS)

## Run every check. The Rust tests are built optimised, since only then is there a fast path.
test: lint
	cargo test --locked --release --workspace --exclude corewars-py
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest corewars._core
	cargo fmt --check
	cargo clippy --locked --release --workspace --all-targets -- -D warnings

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	cargo fmt

## Build a wheel in dist/. `maturin build` alone would leave out the server and the house warriors.
wheel: setup
	$(BIN)/uv build --wheel
