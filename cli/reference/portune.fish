# Completion for fish. The program says what may come next: see completions() in reference.hpp.

function __portune_complete
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l last (commandline --cut-at-cursor --current-token | string unescape)
    set -l flag (string match --regex -- '^.*=' "$last")
    set -l begun (string replace --regex -- '^.*=' '' "$last")
    set -l program (string replace --regex -- '^~' $HOME $words[1])
    for offer in ($program __complete $words[2..] "$last" 2>/dev/null)
        if string match --quiet -- '\**' $offer
            __fish_complete_path "$begun" | string split --fields 1 \t | while read -l path
                string match -- $offer $path; or string match -- '*/' $path
            end
        else
            echo $offer
        end
    end | string replace --regex -- '^' "$flag"
end

complete --command portune --no-files --arguments '(__portune_complete)'
