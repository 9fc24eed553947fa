//! Rebuilds the binary when a bundled problem or a template gains, loses or changes a file.

fn main() {
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=src/commands/new/templates");
}
