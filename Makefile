PYTHON ?= python3
BIN := .venv/bin
SYNC := $(BIN)/uv sync --frozen --all-extras --no-compile-bytecode
FUZZ := --manifest-path rust/fuzz/Cargo.toml

# Cargo's own builds link against the same Python as the extension.
export PYO3_PYTHON := $(abspath $(BIN)/python)

.PHONY: setup serve test checks pytest lint format fuzz wheel
.PHONY: dependencies extension bytecode dashboard
.PHONY: lint-python lint-package lint-dashboard lint-rust test-rust

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

## Make .venv, with the project, its extras and its development tools, and build the dashboard.
setup: extension bytecode $(if $(shell command -v npm),dashboard)

# Apart from the extension, so that with --jobs there is other work to do while it compiles.
dependencies: $(BIN)/uv
	$(SYNC) --no-install-project --inexact

extension: dependencies
	$(SYNC)

# It only saves time, and a file may go as the extension's sync removes a package.
bytecode: dependencies
	-$(BIN)/python -m compileall -q -j 0 python server .venv/lib

ui/node_modules: ui/package-lock.json
	cd ui && npm ci --no-audit --no-fund

dashboard: ui/node_modules
	cd ui && npm run --silent build -- --logLevel warn

## Run an arena. Options go in ARGS, as in: make serve ARGS="--port 9000"
serve: setup
	$(BIN)/corewars serve $(ARGS)

## Set up, and run every check.
test:
	$(MAKE) --jobs checks
	$(MAKE) pytest

# All that comes before pytest.
checks: setup lint test-rust

pytest:
	$(BIN)/pytest -n auto --maxprocesses 4

# Optimised, since only then is there a fast path. The extension's build has compiled the crates.
test-rust: extension
	cargo test --locked --release --workspace --exclude corewars-py

lint: lint-python lint-package lint-dashboard lint-rust

lint-python: dependencies
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# After mypy, whose cache stubtest uses.
lint-package: extension lint-python
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m mypy.stubtest corewars._core

lint-dashboard: extension ui/node_modules
	cd ui && npm run --silent lint

lint-rust: extension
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
