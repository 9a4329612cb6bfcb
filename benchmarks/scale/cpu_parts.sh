#!/usr/bin/env bash
# cpu_parts.sh [BUILD]: the wall time of one sweep on one 2-core part of the CPU and on four, with
# a warm compiler cache. It needs more than 8 cores, and several minutes.
set -euo pipefail

benchmarks=$(dirname "$0")/..
portune=${1:-$benchmarks/../build}/bin/portune
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export POCL_CACHE_DIR=$folder/cache

sweep() {
  local ranks=$1
  shift
  rm -f "$folder/run.h5"
  mpirun -n "$ranks" "$portune" tune "$benchmarks/problems/mixer.json" -o "$folder/run.h5" \
    --strategy random --devices cpu "$@" 2>&1 | grep -A2 '^Took' >&2
}

milliseconds_of() {
  local start
  start=$(date +%s%3N)
  "$@"
  echo $(($(date +%s%3N) - start))
}

# The pass length is a launch argument, so this builds everything.
sweep 1 --set pass_length=512
one=$(milliseconds_of sweep 1 --cpu-parts 2)
four=$(milliseconds_of sweep 4 --cpu-parts 2,2,2,2)
awk "BEGIN { printf \"one part $one ms, four parts $four ms: %.2fx\n\", $one / $four }"
