//! Rebuilds the binary when a bundled problem gains, loses or changes a file.

fn main() {
    println!("cargo::rerun-if-changed=problems");
}
