#!/usr/bin/env bash
# Copies the two programs, with the libraries that they load from a conda environment, into a
# directory that runs anywhere. The wheel and the image are made of it.
#
# usage: bundle.sh BUILD_DIRECTORY ENVIRONMENT OUTPUT_DIRECTORY
set -euo pipefail
build=$1 environment=$(realpath "$2") bundle=$3

mkdir -p "$bundle/bin" "$bundle/lib"
ldd "$build/rankbound" "$build/rankbound-server" |
  awk -v from="$environment/" '$2 == "=>" && index($3, from) == 1 { print $1, $3 }' | sort -u |
  while read -r name path; do
    strip --strip-unneeded -o "$bundle/lib/$name" "$path"
    # The package of each library, with its licence.
    record=$(grep -l "\"lib/$name\"" "$environment"/conda-meta/*.json | sed -n 1p)
    echo "$(basename "$record" .json): $(sed -n 's/^ *"license": "\(.*\)",$/\1/p' "$record")"
  done | sort -u >"$bundle/lib/PACKAGES.txt"
for program in rankbound rankbound-server; do
  strip -o "$bundle/bin/$program" "$build/$program"
  patchelf --force-rpath --set-rpath "\$ORIGIN/../lib" "$bundle/bin/$program"
done
