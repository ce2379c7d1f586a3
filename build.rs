//! The built-in packs are embedded, so the crate must be rebuilt when their files change.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
}
