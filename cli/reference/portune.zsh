#compdef portune
# Completion for zsh. The program says what may come next: see completions() in reference.hpp.

local offer result=1
local -a described patterns
for offer in ${(f)"$(${(Q)~words[1]} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
  case $offer in
    '*/') patterns+=('*(-/)') ;;
    '*'*) patterns+=($offer) ;;
    *) described+=("${offer/$'\t'/:}") ;;
  esac
done

compset -P '*='
(( $#described )) && _describe portune described && result=0
(( $#patterns )) && _files -g "$patterns" && result=0
return result
