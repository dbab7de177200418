#!/bin/sh
# Calls the service over HTTP.
# usage: curl.sh http://HOST:PORT FILE
set -eu

curl -sS --fail-with-body -H 'Content-Type: application/json' \
  -d '{"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]}' "$1/v1/evaluate"

# A file is the body, and the options go in the query.
curl -sS --fail-with-body --data-binary "@$2" "$1/v1/evaluate?at_least=0.7"
