#!/bin/sh
# show_reports.sh FOLDER: prints the sanitizers' reports in the folder, and fails if there is one.
status=0
for report in "$1"/*; do
  if grep --quiet --no-messages '^SUMMARY: ' "$report"; then
    printf '\n%s:\n' "$report"
    cat "$report"
    status=1
  fi
done
exit "$status"
