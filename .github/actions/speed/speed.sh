#!/usr/bin/env bash
# The steps of action.yml: download, key, install and gate. .ci/release asks for `sources`.
set -euo pipefail

source_tree=$(cd "$(dirname "$0")/../../.." && pwd)
prefix=$RUNNER_TEMP/linebench

refuse() {
  echo "::error title=linebench::$1"
  exit 2
}

sources() (
  cd "$source_tree"
  find CMakeLists.txt bootstrap host lua definitions plugins -type f -print0 | LC_ALL=C sort -z |
    xargs -0 git hash-object --no-filters -- | git hash-object --stdin
)

# Only a release of these very sources will do: a branch keeps the version's number while it moves on.
download() {
  local version name file folder=$prefix-download
  [[ -n ${ACTION_REPOSITORY:-} && $RUNNER_OS == Linux ]] || return 0
  version=$(sed -nE 's/^project\(linebench VERSION ([0-9.]+).*/\1/p' "$source_tree/CMakeLists.txt")
  name=linebench-$version-linux-$(uname -m)
  rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder"
  for file in SOURCES SHA256SUMS "$name.tar.gz"; do
    if ! curl --fail --silent --location --retry 2 --max-time 120 --output "$file" \
      "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$file"; then
      echo "Release v$version has no $file to be had, so linebench is built."
      return
    elif [[ $(<SOURCES) != "$(sources)" ]]; then
      echo "Release v$version is of other sources, so linebench is built."
      return
    fi
  done
  grep -qxF "$(sha256sum "$name.tar.gz")" SHA256SUMS ||
    refuse "$name.tar.gz does not match the release's SHA256SUMS; run the job again, and report it if it stays so"
  tar -xzf "$name.tar.gz"
  if ! "$name/bin/linebench" --version; then
    echo "Release v$version does not run here, so linebench is built."
    return
  fi
  rm -rf "$prefix"
  mv "$name" "$prefix"
  echo "released=true" >>"$GITHUB_OUTPUT"
}

# A build fits its sources, and the libraries of the runner's image.
key() {
  local sources
  sources=$(sources)
  echo "key=linebench-${ImageOS:-$RUNNER_OS}-${ImageVersion:-}-$RUNNER_ARCH-$sources" >>"$GITHUB_OUTPUT"
}

# A build from the cache may still lack the shared libraries.
install() {
  if [[ ! -x $prefix/bin/linebench ]]; then
    "$source_tree/bootstrap" deps
    LINEBENCH_BUILD_DIR=$prefix-build "$source_tree/bootstrap" build
    cmake --install "$prefix-build" --prefix "$prefix" >/dev/null
  elif [[ $(find "$prefix" -name '*.so' -exec ldd {} + 2>&1 || true) == *"not found"* ]]; then
    "$source_tree/bootstrap" deps
  fi
  echo "$prefix/bin" >>"$GITHUB_PATH"
}

# In a container the workspace is another user's, and actions/checkout trusts it only for its own step.
trust_workspace() {
  git rev-parse --git-dir >/dev/null 2>&1 || git config --global --add safe.directory "$PWD"
}

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

# Sets `base`. actions/checkout brings one commit alone, but a depth would cut a whole clone's history.
find_base() {
  local parents depth=() advice="let actions/checkout keep its credentials, or give it fetch-depth: 0"
  base=${INPUT_BASE:-}
  if [[ -z $base && -n ${PULL_HEAD:-} ]]; then
    # The event's base may be older than the commit that the trial merge was made onto.
    mapfile -t parents < <(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
    if [[ ${parents[1]:-} == "$PULL_HEAD" ]]; then
      base=${parents[0]}
    else
      local branch=refs/remotes/origin/$GITHUB_BASE_REF
      ! is_shallow || depth=(--unshallow)
      { ! is_shallow && git show-ref --quiet --verify "$branch"; } ||
        git fetch --quiet "${depth[@]}" origin "+refs/heads/$GITHUB_BASE_REF:$branch" "$(git rev-parse HEAD)" ||
        refuse "the base's branch cannot be fetched; $advice"
      base=$(git merge-base HEAD "$branch") || refuse "the head shares no commit with the base's branch"
    fi
  fi
  base=${base:-${EVENT_BASE:-}}
  # A push that makes a branch has forty zeros before it.
  if [[ $base =~ ^0*$ ]]; then
    base=
  elif ! git rev-parse --quiet --verify --end-of-options "$base^{commit}" >/dev/null; then
    ! is_shallow || depth=(--depth=1)
    git fetch --quiet "${depth[@]}" --end-of-options origin "$base" || refuse "the base cannot be fetched; $advice"
    base=$(git rev-parse FETCH_HEAD)
  fi
}

# The runner obeys commands in whatever is printed, a build's log or a commit's subject too.
as_text() {
  local token status=0
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  "$@" 2>&1 || status=$?
  printf '\n::%s::\n' "$token"
  return $status
}

report_to() { linebench --json "${@:2}" >"$1"; }

# Sets `words`.
choose_words() {
  local label labels line accepting=${INPUT_LABEL:-accept-slowdown}
  if [[ -z ${INPUT_COMMAND:-}${INPUT_COUNTER:-} ]]; then
    [[ -z ${INPUT_BUILD:-}${INPUT_METRIC:-}${INPUT_TARGET:-} ]] ||
      refuse "give either command, or counter and target; or put build and metric into linebench.toml"
    words=(gate)
    IFS=, read -ra labels <<<"${PULL_LABELS:-}"
    for label in "${labels[@]}"; do
      case $label in
        "$accepting") words+=('--accept=*') ;;
        "$accepting":*) words+=("--accept=${label#"$accepting":}") ;;
      esac
    done
  else
    if [[ -z ${INPUT_COUNTER:-} ]]; then
      words=(compare "$INPUT_COMMAND")
    elif [[ -z ${INPUT_COMMAND:-} && -n ${INPUT_TARGET:-} ]]; then
      [[ -d $INPUT_TARGET ]] || as_text linebench fetch --corpus "$INPUT_TARGET" --allow-elevated
      words=(ab "$INPUT_TARGET" --counters "$INPUT_COUNTER")
    else
      refuse "give either command, or counter and target"
    fi
    : "${INPUT_FAIL_ABOVE:=3%}" "${INPUT_BUDGET:=120}"
  fi
  [[ -z ${INPUT_BUILD:-} ]] || words+=(--build "$INPUT_BUILD")
  [[ -z ${INPUT_METRIC:-} ]] || words+=(--metric "$INPUT_METRIC")
  [[ -z ${INPUT_FAIL_ABOVE:-} ]] || words+=(--fail-above "$INPUT_FAIL_ABOVE")
  [[ -z ${INPUT_BUDGET:-} ]] || words+=(--budget "$INPUT_BUDGET")
  while IFS= read -r line; do
    line=${line%$'\r'}
    [[ -z $line ]] || words+=("$line")
  done <<<"${INPUT_ARGUMENTS:-}"
}

gate() {
  local base words=() status=0 word undecided=${INPUT_UNDECIDED:-fail}
  local report=$RUNNER_TEMP/linebench.json comment=$RUNNER_TEMP/linebench-comment
  [[ $undecided == warn || $undecided == fail ]] || refuse "undecided must be warn or fail"
  [[ ${GITHUB_EVENT_NAME:-} != pull_request_target ]] ||
    refuse "pull_request_target gives this job a token that can write; use pull_request"
  trust_workspace
  find_base
  if [[ -z $base ]]; then
    echo "::notice title=linebench::There is no base to compare with; name one with the input base."
    return
  fi
  choose_words

  rm -rf "$comment"
  mkdir -p "$comment"
  : >"$comment/body.md"
  as_text report_to "$report" "${words[@]}" --rev "$base" --rev HEAD --no-prep --out "$INPUT_OUT" \
    --markdown "$comment/body.md" || status=$?
  cat "$comment/body.md" >>"$GITHUB_STEP_SUMMARY"
  if grep -q '^{"status":0,"gate":"pass","notable":false' "$report"; then
    echo "nothing changed" >"$comment/quiet"
  fi
  word=$(sed -nE 's/^\{"status":[0-9]+,"gate":"([a-z]+)".*/\1/p' "$report")
  echo "gate=$word" >>"$GITHUB_OUTPUT"
  if [[ $status == 3 && $undecided == warn ]]; then
    echo "::warning title=linebench::The gate is undecided. The job summary says what would decide it."
    return
  fi
  return $status
}

case ${1:-} in
  download | key | install | gate | sources) "$1" ;;
  *) refuse "usage: speed.sh download|key|install|gate|sources" ;;
esac
