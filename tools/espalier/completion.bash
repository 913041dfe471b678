# shellcheck shell=bash
# Completion for espalier. All that it offers comes from the tool itself.

# The first words of the entries that standard input has under a heading that matches $1.
_espalier_entries() {
  awk -v heading="$1" '/^[A-Z].*:$/ { on = $0 ~ heading } on && /^  [a-zA-Z]/ && $1 !~ /\(/ { print $1 }'
}

# Offers those lines of standard input that start with $word.
_espalier_offer() {
  local line
  while IFS= read -r line; do
    [[ $line == "$word"* ]] && printf -v line %q "$line" && COMPREPLY+=("$1$line")
  done
}

_espalier_tensors() {
  local model
  for model in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do
    model=${model/#\~\//$HOME/}
    [[ -e $model ]] && "$tool" find --quiet -- "$model" "$word*" 2>/dev/null | sed 's/  .*//' | grep . && return
  done
}

_espalier() {
  local tool=${COMP_WORDS[0]/#\~\//$HOME/} command=${COMP_WORDS[1]} word=$2 previous=$3 help kind
  COMPREPLY=()
  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    _espalier_offer < <("$tool" --help | _espalier_entries Commands && printf '%s\n' --help --version)
    return
  fi

  help=$("$tool" help "$command" 2>/dev/null) || return
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  # What the help calls the value of the option before the cursor.
  kind=$(awk -v option="$previous" '/^  -/ && $1 == option && /^  [^ ]+ [A-Z]/ { print $2 }' <<<"$help")
  [[ $kind || $word != -* ]] || kind=OPTION
  [[ $kind || $command$COMP_CWORD != analyze2 ]] || kind=ANALYSIS
  [[ $kind || $command$COMP_CWORD != why3 ]] || kind=NODE

  case $kind in
    OPTION) _espalier_offer < <(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help" && echo --help) ;;
    ANALYSIS) _espalier_offer < <("$tool" passes | _espalier_entries Analyses) ;;
    FORMAT) _espalier_offer < <(printf '%s\n' graphdef pbtxt savedmodel tfjs onnx ge text) ;;
    NODE | TENSOR) _espalier_offer < <(_espalier_tensors) ;;
    PASS | PIPELINE)
      local before=${word%"${word##*,}"}
      word=${word##*,}
      _espalier_offer "$before" < <("$tool" passes | _espalier_entries 'Passes|Pipelines')
      ;;
  esac
}

# With nothing to offer, bash completes file names.
complete -o default -o bashdefault -F _espalier espalier
