# shellcheck shell=bash
# Bash completion for linsweep. Options and models come from the program itself.
_linsweep() {
    local program=$1 word=$2 previous=$3 choices=
    case $previous in
    -m | --model) choices=$("$program" models 2>/dev/null | awk '/^[a-z]/ { print $1 } END { print "auto" }') ;;
    -f | --format) choices="auto edn json log csv jepsen" ;;
    --condition) choices="linearizable substep interval set quiescent sequential serializable" ;;
    --keys) choices="auto none tuple field" ;;
    --nil-reads) choices="any exact" ;;
    --failed-cas) choices="ignore observe" ;;
    --plant) choices=any ;;
    --explain) choices=all ;;
    --device) choices="auto gpu cpu host" ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices="$("$program" --help | awk '/^  [a-z]/ { print $1 }') --help --version"
        elif [[ $word == -* ]]; then
            choices=$("$program" help "${COMP_WORDS[1]}" | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _linsweep linsweep
