#!/usr/bin/env bash
# Runs every experiment and redraws its plot in docs/images. ./dev experiments builds them first.
set -euo pipefail
cd "$(dirname "$0")/.."

for experiment in location_model bound_sizes uci_certificates; do
  "${PYTHON:-/usr/bin/python3}" "tests/experiments/$experiment.py"
done
PATH=$PWD/build:$PATH PYTHONPATH=client/python:tests "${PYTHON:-/usr/bin/python3}" tests/experiments/sample_widths.py
PYTHONPATH=client/python:tests \
  "${PYTHON:-/usr/bin/python3}" tests/experiments/drift_rates.py
build/tests/interval_table
build/tests/precision_widths
build/tests/monitor_simulation
PYTHONPATH=tests "${PYTHON:-/usr/bin/python3}" tests/experiments/untidy_streams.py
PYTHONPATH=tests "${PYTHON:-/usr/bin/python3}" tests/experiments/monitor_alarms.py
