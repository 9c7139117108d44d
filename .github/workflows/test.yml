name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
        versions: [newest]
        include:
          - { system: ubuntu-latest, python: "3.11", versions: lowest }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      # The runner has both browsers already, and these tests need no Wine.
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          grep -vE 'chromium|firefox|wine|nsis' .ci/system-packages | xargs sudo apt-get install -y --no-install-recommends
      - name: Pin Aisle's dependencies, but not the test tools, to their lower bounds
        if: matrix.versions == 'lowest'
        run: |
          python -m pip install uv
          uv pip compile pyproject.toml --resolution lowest-direct --output-file "$RUNNER_TEMP/lowest.txt"
          echo "PIP_CONSTRAINT=$RUNNER_TEMP/lowest.txt" >> "$GITHUB_ENV"
      - run: python -m pip install --editable ".[dev]"
      # The real corpora are not ours to ship, so the tests that need them skip here.
      - run: python -m pytest -n auto
      - run: aisle demo --no-window

  installer:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y nsis libegl1 libgl1 libxkbcommon0
      - run: make installer
      - uses: actions/upload-artifact@v4
        with:
          name: installer
          path: dist/*.exe
