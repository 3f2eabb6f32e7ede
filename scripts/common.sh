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

# prepare PROFILE [CARGO OPTION...]: builds, installs the toolchain, and sets $chromacheck, and $features for Cargo.
prepare() {
    local build=(quiet_if_quick in_checkout cargo build --locked --profile "$1" "${@:2}")
    chromacheck=$target/${1/dev/debug}/chromacheck
    features=()
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        "${build[@]}" --bin chromacheck
        return
    fi

    # The shaderc worker links a library that only `chromacheck setup` can install. Told where that will be, Cargo skips
    # the shaderc crate's search for it, so all that comes before the link is built once.
    local links=target.x86_64-unknown-linux-gnu.shaderc prefixes
    features=(--features shaderc --config "$links.rustc-link-lib=['dylib=shaderc']"
        --config "$links.rustc-link-search=['''native=$target/pinned-libraries''']")
    "${build[@]}" "${features[@]}" --bin chromacheck
    prefixes=$("$chromacheck" setup --quiet --print-paths)
    ln -sfn "${prefixes%%$'\n'*}/lib" "$target/pinned-libraries"
    "${build[@]}" "${features[@]}" --bin chromacheck-shaderc
}
