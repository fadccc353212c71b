//! Gives the Windows program a large stack.
//!
//! The commands compile shaders on the main thread, and drivers' compilers recurse as deep as the shader nests. Windows
//! gives that thread 1 MB, where Linux and macOS give 8. Only the part that is used takes memory.

const STACK: usize = 64 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK}");
    } else if target.contains("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK}");
    }
}
