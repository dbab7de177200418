#!/usr/bin/env bash
# Replays spambase into a monitor, one batch every $1 seconds. The score is the share of exclamation
# marks (AUC 0.83). Half-way it becomes the mail's count of the word "will" (AUC 0.58), as if two
# columns had been swapped upstream.
set -euo pipefail
# shellcheck source=tools/local_server.sh
source tools/local_server.sh

batches=30
# The file is sorted by label. Multiplying by a number coprime to the prime 4603 scatters its lines.
# Each batch stands for a minute of the last half hour, since only a closed window fires the alarm.
awk -F, -v batches=$batches -v folder="$scratch" -v now="$(date +%s)" 'NR > 1 {
  batch = 1 + int((NR * 1759 % 4603) * batches / 4603)
  time = sprintf("%.0f", now - 60 * (batches + 1 - batch))
  print NR "," time "," $58 "," (batch <= batches / 2 ? $52 : $12) > (folder "/" batch)
}' tests/data/uci/spambase.csv

"$rankbound" monitor create spam --floor 0.78 --window 1m
printf 'Watch it at %s\n\n' "$page_url"
for batch in $(seq $batches); do
  if ((batch == batches / 2 + 1)); then printf -- '-- The model breaks here. --\n'; fi
  { echo id,time,label,score; cat "$scratch/$batch"; } |
    "$rankbound" monitor push spam - --positive spam | tail -n 1
  sleep "${1:-1}"
done
echo
"$rankbound" monitor show spam
if [[ -t 0 ]]; then read -r -p "The page is still at $page_url. Press Enter to stop. "; fi
