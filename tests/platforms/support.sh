# shellcheck shell=bash
# What the tests of both platforms share. scripts/test-platforms sets $KIT and $WORK. The caller defines `chromacheck`,
# and $folders, below which each test gets a folder to run in.

set -euo pipefail
: "${folders:?}"
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# Multiplies the time-outs that the tests wait for, on a busy machine.
# shellcheck disable=SC2034
patience=${PLATFORM_PATIENCE:-1}
names=()
declare -A jobs

# exits CODE ARGUMENTS...: runs chromacheck, and keeps its output for `says`.
exits() {
    local code=0
    echo "\$ chromacheck ${*:2}"
    chromacheck "${@:2}" </dev/null 2>&1 | tr -d '\r' | tee printed || code=$?
    ((code == $1)) || fail "the exit code is $code, and not $1"
}

says() {
    local text
    for text; do grep -qF -- "$text" printed || fail "it does not say: $text"; done
}

# verdicts FOLDER: the name, status, fault and blame of each test that ran.
verdicts() {
    python3 - "$1/results.json" <<'END' | sort
import json, sys
for result in json.load(open(sys.argv[1], encoding="utf-8"))["results"]:
    if result["status"] != "skip":
        print(result["name"], result["status"], result.get("fault"), result.get("blame"))
END
}

# faulty_lavapipe COMPILER: builds the driver of tests/cli/shim.c, and prints the path of its manifest.
faulty_lavapipe() {
    "$1" -shared -fPIC -o "$WORK/shim-$1.so" "$here/../cli/shim.c"
    printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "./shim-%s.so", "api_version": "1.4.0"}}' "$1" \
        >"$WORK/shim-$1.json"
    echo "$WORK/shim-$1.json"
}

fail() {
    echo "$1" >&2
    exit 1
}

# Starts a test and does not wait, for those that mostly wait for a time-out.
start() {
    mkdir -p "$folders/$1"
    (
        cd "$folders/$1"
        SHIM_TALLY=$PWD/tally "$1"
        touch passed
    ) >"$folders/$1.log" 2>&1 &
    names+=("$1")
    jobs[$1]=$!
}

try() {
    start "$1"
    wait "${jobs[$1]}" || true
}

report() {
    local name failed=0
    wait
    printf '\n== %s\n' "$1"
    for name in "${names[@]}"; do
        if [[ -e $folders/$name/passed ]]; then
            echo "ok      ${name//_/ }"
        else
            echo "FAILED  ${name//_/ }"
            sed 's/^/    /' "$folders/$name.log"
            failed=$((failed + 1))
        fi
    done
    echo "$((${#names[@]} - failed)) passed, $failed failed"
    ((failed == 0))
}
