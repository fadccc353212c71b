# shellcheck shell=bash
# Sourced by scripts/other-systems: fetches and builds what it takes to run other systems and drivers on Linux.
# All of it goes into $tools.
# shellcheck disable=SC2154

windows_target=x86_64-pc-windows-gnu

has_rust_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Installs conda-forge's Rust with the standard library's source, so that Cargo can build that library for any system.
install_rust_with_source() {
    local prefix=$tools/rust object
    local objects=$prefix/lib/rustlib/$windows_target/lib
    conda_install rust rust rust-src
    mkdir -p "$objects"
    # MinGW programs are linked with these two objects, which Cargo does not build.
    for object in rsbegin rsend; do
        [ -e "$objects/$object.o" ] || RUSTC_BOOTSTRAP=1 "$prefix/bin/rustc" --target "$windows_target" --emit=obj \
            "$prefix/lib/rustlib/src/rust/library/rtstartup/$object.rs" -o "$objects/$object.o"
    done
}

# cargo_for TARGET COMMAND ARGUMENT...: runs Cargo for another system.
cargo_for() {
    local target=$1 command=$2
    shift 2
    local options=(--locked --target "$target" --target-dir "$tools/build")
    if ! has_rust_target "$target" && ! command -v micromamba >/dev/null; then
        rustup target add "$target"
    fi
    if has_rust_target "$target"; then
        cargo "$command" "${options[@]}" "$@"
        return
    fi
    # conda-forge's Rust may be some releases behind the one that the project asks for.
    install_rust_with_source
    RUSTC=$tools/rust/bin/rustc RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        "$tools/rust/bin/cargo" "$command" -Zbuild-std --ignore-rust-version "${options[@]}" "$@"
}
