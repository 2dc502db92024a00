# shellcheck shell=bash
# Bash completion for candor. Flags and JVMs come from the command itself.

_candor() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)); then
    choices='list record run top start stop status dump heapdump report convert diff --help --version'
  elif [[ $word == -* ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | grep -E '^  -' | grep -oE -- '--[a-zA-Z][-a-zA-Z]*')
  else
    case $previous in
      -e | --event) choices='cpu alloc wall lock live cpu+alloc' ;;
      --by) choices='method line thread site class jvm label' ;;
      --sort) choices='self total' ;;
      --engine) choices='auto perf timer' ;;
      --walker) choices='auto asgct tables' ;;
      -o | --output | --file | --ledger | --tokenfile) ;;
      *)
        # Pids only: compgen would expand whatever a JVM's name holds.
        [[ $command != @(record|top|start|stop|status|dump|heapdump) ]] || choices=$("$1" list 2>/dev/null | grep -oE '^[0-9]+')
        ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _candor candor
