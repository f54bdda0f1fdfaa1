# Completion in bash for bow and the bow-* commands. It takes their names and options from their help.

_bow_commands() { "$1" --help | sed -n 's/^  \([a-z-]*\)  .*/\1/p'; }

_bow() {
  local word=${COMP_WORDS[COMP_CWORD]} choices='' command=("${COMP_WORDS[0]}")
  [[ ${command[0]##*/} != bow ]] || command+=("${COMP_WORDS[1]}")
  if ((COMP_CWORD < ${#command[@]})); then
    choices=$(_bow_commands "${command[0]}")
  elif [[ ${command[1]-} == completion ]]; then
    choices='bash zsh'
  elif [[ $word == -* ]]; then
    choices=$("${command[@]}" --help 2>/dev/null | sed -n 's/^ \{1,12\}\(-., *\)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _bow bow $(_bow_commands bow 2>/dev/null | sed '/^completion$/d; s/^/bow-/')
