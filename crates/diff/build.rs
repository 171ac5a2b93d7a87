//! Asks the compiler whether it infers a closure's parameter as `diff/signature.rs` needs, and
//! whether the target lets a thread change its stack. Notes the compiler, for `guide/build.rs`.

use std::env;
use std::process::{Command, Stdio};

const SIGNATURE: &str = "src/diff/signature.rs";

fn main() {
    println!("cargo::rerun-if-changed={SIGNATURE}");
    println!("cargo::rustc-check-cfg=cfg(borrowed_forms, banrye_runtime, probe, switches_stacks)");
    let variable = |name| env::var(name).unwrap_or_default();
    let version = Command::new(variable("RUSTC")).arg("--version").output();
    let version = version.map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned());
    println!("cargo::rustc-env=BANRYE_RUSTC={}", variable("RUSTC"));
    println!(
        "cargo::rustc-env=BANRYE_RUSTC_VERSION={}",
        version.unwrap_or_default()
    );
    // A sanitizer would take the change for a memory fault.
    if env::var_os("CARGO_CFG_UNIX").is_some()
        && ["x86_64", "aarch64"].contains(&&*variable("CARGO_CFG_TARGET_ARCH"))
        && variable("CARGO_CFG_SANITIZE").is_empty()
    {
        println!("cargo::rustc-cfg=switches_stacks");
    }
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let probe = Command::new(variable("RUSTC"))
        .args([SIGNATURE, "--edition=2024", "--crate-type=lib"])
        .args(["--emit=metadata", "--cfg=borrowed_forms", "--cfg=probe"])
        .args(["--out-dir", &variable("OUT_DIR")])
        .args(
            flags
                .split('\x1f')
                .filter(|flag| flag.starts_with("-Znext-solver")),
        )
        .stderr(Stdio::null())
        .status();
    if probe.is_ok_and(|status| status.success()) {
        println!("cargo::rustc-cfg=borrowed_forms");
    }
}
