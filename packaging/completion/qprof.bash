# Bash completion for qprof. The words come from `qprof list`.

_qprof_words() {
    local word
    while read -r word _; do
        [[ $word == "$2"* ]] && COMPREPLY+=("$word")
    done < <("${COMP_WORDS[0]}" list "$1" 2>/dev/null)
}

_qprof_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$1" -- "$2")
}

_qprof() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -W 'run build pack play compare sweep search list --help --version' -- "$current")
        return
    fi
    # Bash makes a word of the = in --option=value.
    [[ $current == = ]] && current=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    case $previous in
    list) mapfile -t COMPREPLY < <(compgen -W 'workloads profiles formats' -- "$current") ;;
    -f | --format) _qprof_words formats "$current" ;;
    --machine)
        _qprof_words --machine "$current"
        ((${#COMPREPLY[@]})) || _qprof_files -f "$current"
        ;;
    --eeprom-chip | --page-size | --optimize) _qprof_words "$previous" "$current" ;;
    -I | --include-dir | --host-dir | --source-dir) _qprof_files -d "$current" ;;
    --profile) _qprof_words profiles "$current" ;&
    -o | --output | -C | --config | --symbols | --input | --*eeprom | --boot-rom) _qprof_files -f "$current" ;;
    *)
        if [[ $current == -* ]]; then
            _qprof_words "${COMP_WORDS[1]}" "$current"
        else
            _qprof_words workloads "$current"
            _qprof_files -f "$current"
        fi
        ;;
    esac
    return 0
}

complete -F _qprof qprof
