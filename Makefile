# Each target first installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := python
BIN := .venv/Scripts
endif

.PHONY: demo test lint live

demo: .venv/installed
	$(BIN)/forensics replay --demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests that need a real Ollama, against one that is started for them.
# One thread, since several slow to a crawl on a busy machine.
live: .venv/installed-dev
	FORENSICS_REQUIRE_LIVE=1 $(BIN)/python scripts/ollama_server.py --threads 1 -- $(BIN)/pytest tests/live

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@echo done > $@

.venv/installed-dev: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@echo done > $@
