# shellcheck shell=bash
# Starts a server that keeps its data in $scratch. Both go when the sourcing script ends.
# Sets RANKBOUND_SERVER, page_url and rankbound.

programs=${RANKBOUND_BUILD:-build}
scratch=$(mktemp -d)
mkfifo "$scratch/announcement"
"$programs/rankbound-server" --grpc 127.0.0.1:0 --http 127.0.0.1:0 --data "$scratch/data" \
  --log-level error >"$scratch/announcement" &
server_pid=$!
trap 'kill "$server_pid"; wait "$server_pid"; rm -r "$scratch"' EXIT
read -r _ grpc http <"$scratch/announcement"
export RANKBOUND_SERVER=${grpc#grpc=} page_url=http://${http#http=} rankbound=$programs/rankbound
