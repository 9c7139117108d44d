PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
TORCH ?= torch

.PHONY: run torch test reproduce check bench docs pictures installer test-installer

run: $(READY)  ## open the sample study
	$(BIN)/aisle demo

torch: $(READY)  ## add PyTorch, to refit, check and race the encoders; TORCH=... picks a build
	$(BIN)/pip install --quiet --disable-pip-version-check $(TORCH)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[refit]'

test: $(READY)-dev  ## the quick tests
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

reproduce: $(READY)-dev  ## the papers' figures and the other long tests
	$(BIN)/pytest -m slow

check: $(READY)-dev  ## style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Speed against other tools; ONLY=name picks one.
bench: $(READY)-dev $(if $(filter encoder,$(or $(ONLY),encoder)),torch)
	$(BIN)/python -m benchmarks $(ONLY)

docs: $(READY)-dev  ## write docs/commands.md from --help
	$(BIN)/python -m annotator.cli.reference docs/commands.md

pictures: $(READY)  ## take the manual's pictures of the sample
	$(BIN)/python docs/pictures/take.py

installer: $(READY)-dev  ## write the Windows installer to dist/
	$(BIN)/python packaging/build_installer.py dist

test-installer: $(READY)-dev  ## build one, and try it under Wine; AISLE_INSTALLER=... names another
	$(BIN)/pytest -m installer tests/windows

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Aisle needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(READY)-dev: $(READY)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
