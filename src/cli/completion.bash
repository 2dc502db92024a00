# shellcheck shell=bash
# Bash completion for candor. Flags, events and JVMs come from the command itself.

_candor() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)); then
    choices='list explain record run top start stop status dump heapdump report convert diff --help --version'
  elif [[ $word == -* ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | grep -E '^  -' | grep -oE -- '--[a-zA-Z][-a-zA-Z]*')
  else
    case $previous in
      -e | --event)
        # Only the last of the names that + joins is still open.
        choices=$("$1" report --help 2>/dev/null | sed -n 's/.*the same as -e //p')
        mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*+}"}" -W "$choices" -- "${word##*+}")
        return
        ;;
      --by) choices=$("$1" report --help 2>/dev/null | sed -nE 's/.*What a row is: (.*) \(the default\)(.*) or .*/\1\2/p' | tr -d ,) ;;
      --fail-on) choices='problem note' ;;
      --sort) choices='self total' ;;
      --engine) choices='auto perf timer' ;;
      --walker) choices='auto asgct tables' ;;
      -o | --output | --file | --ledger | --tokenfile) ;;
      *)
        # Pids only: compgen would expand whatever a JVM's name holds.
        [[ $command != @(explain|record|top|start|stop|status|dump|heapdump) ]] || choices=$("$1" list 2>/dev/null | grep -oE '^[0-9]+')
        ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _candor candor
