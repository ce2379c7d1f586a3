//! The built-in packs are embedded, so the crate must be rebuilt when their files change. On
//! Windows, the command also exports two names for the graphics drivers.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
    if var("CARGO_CFG_WINDOWS").is_ok() && var("CARGO_FEATURE_GUI").is_ok() {
        let is_msvc = var("CARGO_CFG_TARGET_ENV").is_ok_and(|it| it == "msvc");
        let (flag, root) = (if is_msvc { "/DEF:" } else { "" }, env!("CARGO_MANIFEST_DIR"));
        println!("cargo::rustc-link-arg-bins={flag}{root}/ports/windows/exports.def");
    }
}
