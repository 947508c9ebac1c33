//! Generates the C headers into `OUT_DIR`, and names the shared library.
//! `tests/headers.rs` compares the result with the committed copies.

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=src/ffi");
    let out_dir = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let out_dir = Path::new(&out_dir);

    let opening = read("src/ffi/header/dueq.h.in")
        .replace("@MAJOR@", env!("CARGO_PKG_VERSION_MAJOR"))
        .replace("@MINOR@", env!("CARGO_PKG_VERSION_MINOR"))
        .replace("@PATCH@", env!("CARGO_PKG_VERSION_PATCH"));
    let header = opening.replace("@DECLARATIONS@", &declarations("src/ffi/mod.rs"));
    fs::write(out_dir.join("dueq.h"), header).expect("OUT_DIR is writable");

    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdueq.so.0");
        // Thread-local destructors and fork handlers must outlive dlclose.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The C declarations of the module at `source` and of those below it.
fn declarations(source: &str) -> String {
    let config = cbindgen::Config::from_file("src/ffi/header/cbindgen.toml");
    let mut text = Vec::new();
    cbindgen::Builder::new()
        .with_config(config.expect("cbindgen.toml is valid"))
        .with_src(source)
        .generate()
        .unwrap_or_else(|error| panic!("{source}: {error}"))
        .write(&mut text);
    let text = String::from_utf8(text).expect("cbindgen writes UTF-8");
    text.trim().to_owned()
}
