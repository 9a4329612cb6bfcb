#!/usr/bin/env bash
# Runs examples/nightly/nightly.sh, which is $1, with a stand-in for portune.
set -euo pipefail

folder=$(mktemp -d)
readonly script=$1 folder
trap 'rm -r "$folder"' EXIT

cat >"$folder/portune" <<'END'
#!/bin/sh
# bench SUITE -o FILE ...
touch "$4"
echo "$FINDING"
case "$FINDING $*" in FAILING*--baseline*) exit 1 ;; esac
END
chmod +x "$folder/portune"

# check NIGHT FINDING PRINTED LAST PINNED, where PRINTED is a regular expression.
check() {
  local printed last pinned
  printed=$(PATH=$folder:$PATH LAUNCHER='' NIGHT=$1 FINDING=$2 "$script" "$folder" suite || echo failed)
  last=$(readlink "$folder/last.h5" || true)
  pinned=$(readlink "$folder/pinned.h5" || true)
  if [[ ! $printed =~ $3 || $last != "$4" || $pinned != "$5" ]]; then
    echo "night $1 printed '$printed'; last is '$last' and pinned is '$pinned'"
    exit 1
  fi
}

check 1 'looks slower, but was not measured again' 'not become a baseline' '' ''
check 2 'steady' '^$' 2.h5 2.h5
check 3 'looks slower, but was not measured again' 'not measured again' 2.h5 2.h5
check 4 'nothing to compare with' 'nothing to compare with' 4.h5 2.h5
ACCEPT=0 check 5 FAILING failed 4.h5 2.h5
ACCEPT=1 check 5 FAILING '^$' 5.h5 5.h5
