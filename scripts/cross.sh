# shellcheck shell=bash
# Sourced by scripts/other-systems: fetches and builds what it takes to run other systems and drivers on Linux.
# All of it goes into $tools, which is inside Cargo's target folder.

tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/other-systems")
windows_target=x86_64-pc-windows-gnu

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

rust_version() {
    rustc --version | cut -d ' ' -f 2
}

has_rust_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Writes a compiler whose sysroot also has the standard library's source, and prints its path.
# Cargo can then build the standard library for a system that rustup has not supplied.
rustc_with_source() {
    local version host sysroot compiler source
    version=$(rust_version)
    host=$(rustc --print host-tuple)
    sysroot=$tools/sysroot-$version
    compiler=$sysroot/rustc
    source=$tools/rust-src-$version/lib/rustlib/src
    if [ ! -x "$compiler" ]; then
        conda_install "rust-src-$version" "rust-src=$version" || return 1
        mkdir -p "$sysroot/lib/rustlib/$windows_target/lib"
        ln -sfn "$(rustc --print sysroot)/lib/rustlib/$host" "$sysroot/lib/rustlib/$host"
        ln -sfn "$source" "$sysroot/lib/rustlib/src"
        # MinGW programs are linked with these two objects, which Cargo does not build.
        for object in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 rustc --target "$windows_target" --emit=obj "$source/rust/library/rtstartup/$object.rs" \
                -o "$sysroot/lib/rustlib/$windows_target/lib/$object.o" || return 1
        done
        printf '#!/usr/bin/env bash\nexec %q --sysroot %q "$@"\n' "$(rustc --print sysroot)/bin/rustc" "$sysroot" >"$compiler"
        chmod +x "$compiler"
    fi
    echo "$compiler"
}

# cargo_for TARGET COMMAND ARGUMENT...: runs Cargo for another system.
cargo_for() {
    local target=$1 command=$2 compiler
    shift 2
    local options=(--locked --target "$target" --target-dir "$tools/build")
    if ! has_rust_target "$target" && ! command -v micromamba >/dev/null; then
        rustup target add "$target"
    fi
    if has_rust_target "$target"; then
        cargo "$command" "${options[@]}" "$@"
        return
    fi
    compiler=$(rustc_with_source) || return 1
    RUSTC=$compiler RUSTC_BOOTSTRAP=1 cargo "$command" -Zbuild-std "${options[@]}" "$@"
}
