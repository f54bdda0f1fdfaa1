#compdef bow -P bow-*
# Completion in zsh for bow and the bow-* commands. It takes their names and options from their help.

_bow() {
  local -a program=(${words[1]}) choices
  [[ ${words[1]:t} != bow ]] || program+=("${words[2]}")
  if ((CURRENT <= $#program)); then
    choices=(${(f)"$(${words[1]} --help | sed -n 's/^  \([a-z-]*\)   */\1:/p')"})
    _describe command choices
  elif [[ ${program[2]} == completion ]]; then
    compadd bash zsh
  elif [[ $PREFIX == -* ]]; then
    compadd -- ${(f)"$($program --help 2>/dev/null | sed -n 's/^ \{1,12\}\(-., *\)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')"}
  else
    _files
  fi
}

# zsh runs this file as the function _bow if it lies in $fpath. Otherwise it has been sourced.
if [[ ${funcstack[1]} == _bow ]]; then _bow "$@"; else compdef _bow bow -P 'bow-*'; fi
