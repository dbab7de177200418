#!/usr/bin/env bash
# Runs every experiment and redraws its plot in docs/images. ./dev experiments builds them first.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/build:$PATH PYTHONPATH=client/python:tests

for program in interval_table precision_widths monitor_simulation; do "build/tests/$program"; done
for script in location_model bound_sizes uci_certificates sample_widths large_and_censored_widths \
  drift_rates untidy_streams monitor_alarms; do
  "${PYTHON:-/usr/bin/python3}" "tests/experiments/$script.py"
done
