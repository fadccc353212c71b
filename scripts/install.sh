# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian and its kin, and says so.

# install_packages PACKAGE...
install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# A C linker, OpenGL, the libraries that a window loads, and Rust.
install_basics() {
    install_packages gcc libc6-dev libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri \
        libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0 libwayland-egl1
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if ! command -v cargo >/dev/null; then
        # Debian's own Rust is too old.
        install_packages curl ca-certificates
        echo "Installing Rust with rustup" >&2
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y
    fi
}

# What the tests need beside that: an X server and its tools, a video encoder, and a strict GLSL compiler.
install_for_tests() {
    install_basics
    install_packages xvfb xdotool xclip x11-utils ffmpeg glslang-tools libegl-dev libgl-dev
}
