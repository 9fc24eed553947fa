//! Rebuilds the crate when an embedded file comes, goes or changes.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
