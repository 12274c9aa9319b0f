# shellcheck shell=bash
# Sourced by the other scripts: goes to the repository's root, and installs Debian packages that are missing.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

update_packages() {
    as_root apt-get update -qq
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed. If something is missing, it is one of: $*" >&2
        return
    fi
    local missing=() package
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}" >&2
    update_packages
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Rust links through the system's C compiler.
ensure_linker() {
    command -v cc >/dev/null || install_missing gcc libc6-dev
}

# A machine that has any Vulkan driver needs nothing, and so no root.
ensure_vulkan() {
    [[ $(uname) == Linux ]] || return 0
    if ! compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null && ! compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null; then
        install_missing mesa-vulkan-drivers libvulkan1
    fi
}

# Puts a Rust that can build for the browser, and the wasm-bindgen that Cargo.lock asks for, on the PATH.
ensure_wasm() {
    local tools=$PWD/target/hosts target=wasm32-unknown-unknown version
    version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
    PATH=$tools/bin:$PATH
    if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
        cargo install --debug --locked --root "$tools" --bin wasm-bindgen --version "$version" wasm-bindgen-cli
    fi
    [[ -d $tools/rust ]] && PATH=$tools/rust/bin:$PATH
    [[ -d $(rustc --print target-libdir --target $target) ]] && return
    rustup target add $target && return
    # A Rust that did not come from rustup, or that cannot reach it.
    micromamba create --yes --quiet --prefix "$tools/rust" --channel conda-forge rust=1.96 "rust-std-$target=1.96"
    PATH=$tools/rust/bin:$PATH
}

# Installs the packages of tools/web, tools/playground and their tests. They need Node.js 20.19 or later.
ensure_node_packages() {
    command -v npm >/dev/null || install_missing npm
    [[ tools/node_modules/.package-lock.json -nt tools/package-lock.json ]] || npm ci --prefix tools --no-audit --no-fund
}
