#!/usr/bin/env bash
# Runs one night, and keeps its files in FOLDER. The night is compared with the last that passed,
# and with FOLDER/pinned.h5, which is the first that passed unless you point it elsewhere. A night
# with a suspect verdict becomes neither.
#
#   nightly.sh FOLDER SUITE [OPTION...]
#
# $NIGHT names the night (default: the date); under the same name it resumes. $LAUNCHER starts
# portune (default: mpirun, with one rank on each host). With ACCEPT=1 the night is compared with
# nothing and becomes both baselines, which accepts a slowdown or changed outputs.
set -uo pipefail

if (($# < 2)); then
  echo 'usage: nightly.sh FOLDER SUITE [OPTION...]' >&2
  exit 2
fi
readonly folder=$1 night=${NIGHT:-$(date +%F)}
shift
read -ra launcher <<<"${LAUNCHER-mpirun --map-by ppr:1:node}"
mkdir -p "$folder" || exit 2

baselines=()
for baseline in "$folder"/{last,pinned}.h5; do
  if [[ ${ACCEPT-} != 1 && -e $baseline && ! $baseline -ef $folder/$night.h5 ]]; then
    baselines+=(--baseline "$baseline")
  fi
done

"${launcher[@]}" portune bench "$@" -o "$folder/$night.h5" "${baselines[@]}" \
  --junit "$folder/$night.xml" >"$folder/$night.txt" 2>>"$folder/$night.log"
readonly status=$?

if ((status != 0)); then
  # cron mails what is printed. A regression is reported every night until it is mended, or
  # accepted.
  cat "$folder/$night.txt"
  tail "$folder/$night.log"
  exit "$status"
fi
# Silence is to mean that all is well, so a night that could not tell says so.
grep -E 'to tell|not measured again|missing|nothing to compare with' "$folder/$night.txt"
# As a baseline, a suspect night would hide its slowdown from the next.
if grep -q 'not measured again' "$folder/$night.txt"; then
  echo "$night.h5 looks slower, so it does not become a baseline."
  exit 0
fi
ln -sfn "$night.h5" "$folder/last.h5"
[[ -e $folder/pinned.h5 && ${ACCEPT-} != 1 ]] || ln -sfn "$night.h5" "$folder/pinned.h5"
