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

# What does not come from the system's packages goes here.
tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/other-systems")

# conda_install NAME PACKAGE...: installs packages from conda-forge into $tools/NAME, unless they are there.
conda_install() {
    local prefix=$tools/$1
    shift
    [ ! -e "$prefix/installed" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "This needs $* from conda-forge. Install micromamba, and run it again." >&2
        return 1
    fi
    echo "Installing $* from conda-forge" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >/dev/null
    touch "$prefix/installed"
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

# What the tests need beside that: an X server and its tools, a video encoder, a strict GLSL compiler, and an editor.
install_for_tests() {
    install_basics
    install_packages xvfb xdotool xclip x11-utils ffmpeg glslang-tools libegl-dev libgl-dev
    if command -v micromamba >/dev/null; then
        conda_install neovim nvim
        # The rest of that folder would hide the system's own programs.
        mkdir -p "$tools/bin"
        ln -sf "$tools/neovim/bin/nvim" "$tools/bin/nvim"
        PATH=$tools/bin:$PATH
    elif ! command -v nvim >/dev/null; then
        install_packages neovim
    fi
}
