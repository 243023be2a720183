PYTHON ?= python3
BIN := .venv/bin
FUZZ := --manifest-path rust/fuzz/Cargo.toml

# Cargo's own builds link against the same Python as the extension.
export PYO3_PYTHON := $(abspath $(BIN)/python)

.PHONY: setup dashboard serve test lint format fuzz wheel

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

## Make .venv, with the project, its extras and its development tools, and build the dashboard.
setup: $(BIN)/uv $(if $(shell command -v npm),dashboard)
	$(BIN)/uv sync --frozen --all-extras
	$(BIN)/python -m compileall -q python server

ui/node_modules: ui/package-lock.json
	cd ui && npm ci --no-audit --no-fund

dashboard: ui/node_modules
	cd ui && npm run --silent build -- --logLevel warn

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
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m mypy.stubtest corewars._core
	cd ui && npm run --silent lint
	cargo fmt --check
	cargo clippy --locked --release --workspace --all-targets -- -D warnings
	cargo fmt --check $(FUZZ)
	cargo clippy $(FUZZ) --target-dir target --release --no-default-features --all-targets -- -D warnings

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	cd ui && npm run --silent format
	cargo fmt
	cargo fmt $(FUZZ)

## Needs a nightly toolchain and cargo-fuzz. Seconds and targets go in ARGS: make fuzz ARGS="60 engine"
fuzz:
	rust/fuzz/run $(ARGS)

## Build a wheel in dist/. `maturin build` alone would leave out all but the library.
wheel: setup
	$(BIN)/uv build --wheel
