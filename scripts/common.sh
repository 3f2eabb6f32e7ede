# shellcheck shell=bash
# Shared by the scripts in this folder. It leaves the caller's directory alone.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
target=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")

# From the checkout, so that no Cargo or rustup settings of the caller's project apply.
in_checkout() {
    (cd "$root" && CARGO_TARGET_DIR=$target "$@")
}

# Runs a command, and shows its output only if it fails or turns out to be slow.
quiet_if_quick() {
    local log status=0
    log=$(mktemp)
    "$@" 2>&1 | {
        timeout --foreground 2 cat >"$log" || { cat "$log" - && : >"$log"; } >&2
    } || status=$?
    if ((status)); then cat "$log" >&2; fi
    rm -f "$log"
    return "$status"
}

# unoptimised PROFILE: the Cargo setting that builds this crate in a fraction of the time, and shares its dependencies.
unoptimised() {
    echo "profile.$1.package.chromacheck.opt-level=0"
}

# prepare PROFILE [CARGO OPTION...]: installs the toolchain, builds with the shaderc worker, and sets $chromacheck and
# $features. The worker links a library that only `chromacheck setup` can install, so a quick first build leaves it out.
prepare() {
    local build=(quiet_if_quick in_checkout cargo build --locked --profile "$1" "${@:2}")
    chromacheck=$target/${1/dev/debug}/chromacheck
    features=()
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        "${build[@]}"
        return
    fi

    local before after
    [[ -x $chromacheck ]] || "${build[@]}" --config "$(unoptimised "$1")"
    features=(--features shaderc)
    after=$("$chromacheck" setup --quiet --print-paths)
    # The executable may have been an older one, with other pins.
    until [[ ${before-} == "$after" ]]; do
        before=$after
        # Without this, the shaderc crate would start a long C++ build.
        export SHADERC_LIB_DIR=${before%%$'\n'*}/lib
        forget_other_shaderc "$1"
        "${build[@]}" "${features[@]}"
        after=$("$chromacheck" setup --quiet --print-paths)
    done
}

# The shaderc crate remembers where its library was, even when that folder has gone.
forget_other_shaderc() {
    local note=$chromacheck-shaderc.folder
    if [[ -f $note && $(<"$note") != "$SHADERC_LIB_DIR" ]]; then
        in_checkout cargo clean --quiet --profile "$1" --package shaderc-sys
    fi
    printf %s "$SHADERC_LIB_DIR" >"$note"
}
