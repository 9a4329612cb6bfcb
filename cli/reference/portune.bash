# shellcheck shell=bash
# Completion for bash. The program says what may come next: see completions() in reference.hpp.

_portune() {
  local word words=() joins=false
  # bash takes words apart at = and :, and completes only what follows the last of those.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ $word == [=:] && ${#words[@]} -gt 0 ]] || $joins; then
      words[-1]+=$word
    else
      words+=("$word")
    fi
    [[ $word == [=:] ]] && joins=true || joins=false
  done

  local begun=${2-${words[-1]##*[=:]}} offer patterns=()
  COMPREPLY=()
  while IFS=$'\t' read -r offer _; do
    case $offer in
      '*'*) patterns+=("$offer") ;;
      "$begun"*) COMPREPLY+=("$offer") ;;
    esac
  done < <("${COMP_WORDS[0]/#\~/$HOME}" __complete "${words[@]}" 2>/dev/null)
  ((${#patterns[@]} > 0)) || return 0

  # This quotes what is inserted, but would list rodinia/nw as nw.
  ((${#COMPREPLY[@]} > 0)) || compopt -o filenames 2>/dev/null
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(
    for offer in "${patterns[@]}"; do
      compgen -o plusdirs -f -X "!$offer" -- "$begun"
    done | sort -u
  )
}

complete -F _portune portune
