PYTHON ?= python3
BIN := .venv/bin
UV := $(or $(shell uv --version >/dev/null 2>&1 && command -v uv),.uv/bin/uv)
# Wheels only: a missing one fails at once, where a source build would take minutes.
INSTALL := $(UV) pip install --quiet --python .venv --only-binary :all: --no-binary pinfall -r requirements.txt -e

.PHONY: try preview run test lint bench

try: .venv/with-try .venv/with-photo
	@$(BIN)/pinfall try

preview: .venv/with-try .venv/with-photo
	@$(BIN)/pinfall try --browser

run: .venv/with-photo
	@$(BIN)/pinfall run

test: .venv/with-test .venv/with-photo
	$(BIN)/python -m pytest -q -n 2

lint: .venv/with-try .venv/with-photo .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/with-test .venv/with-bench .venv/with-photo
	@$(BIN)/python -m tests.benchmarks

# Run from /, since a pyenv shim fails beside a .python-version that is not installed.
.uv/bin/uv:
	@echo "Installing uv into .uv ..." >&2
	@cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	@.uv/bin/python -m pip install --quiet --disable-pip-version-check uv </dev/null

# uv finds or downloads the version in .python-version. If it cannot, a later one runs everything but photos.
.venv/pyvenv.cfg: .python-version | $(UV)
	@echo "Setting up .venv ..." >&2
	@$(UV) venv --quiet --clear --seed || $(UV) venv --quiet --clear --seed --python ">=3.14"

# A failure leaves no marker file, so the next run tries again.
.venv/with-photo: .venv/with-core
	@$(INSTALL) ".[photo]" 2>.venv/photo.log && touch $@ \
		|| echo "Photos are off: no wheels of their libraries could be installed on this system (.venv/photo.log)." >&2

.venv/with-core: .venv/pyvenv.cfg pyproject.toml requirements.txt | $(UV)
	@$(INSTALL) .
	@touch $@

.venv/with-%: .venv/with-core
	@$(INSTALL) ".[$*]"
	@touch $@
