//! Rebuilds the crate when a template gains, loses or changes a file.

fn main() {
    println!("cargo::rerun-if-changed=src/new/templates");
}
