#!/usr/bin/env bash
# Trains an SVM on spambase through a real server, and prints its certificate.
set -euo pipefail
# shellcheck source=tools/local_server.sh
source tools/local_server.sh

arguments=(train tests/data/uci/spambase.csv --label type --positive spam --learner svm)
printf '\n$ rankbound %s --server %s\n' "${arguments[*]}" "$RANKBOUND_SERVER"
"$rankbound" "${arguments[@]}"
