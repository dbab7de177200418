#!/bin/sh
# Calls the service with grpcurl, which learns the API from the server.
# usage: grpcurl.sh HOST:PORT FILE
set -eu

grpcurl -plaintext -d '{"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]}' \
  "$1" rankbound.v1.EvaluationService/Evaluate

# A file of any size goes as a stream. Bytes are base64 in JSON; each line here is one message.
base64 -w 1048576 "$2" | sed 's/.*/{"table": {"data": "&"}}/' |
  grpcurl -plaintext -d @ "$1" rankbound.v1.EvaluationService/EvaluateStream
