//! The benchmarks: `cargo bench --bench speed -- NAME [PART...]`.

mod benchmarks;
mod support;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` starts benchmarks too, without this flag and unoptimised.
    if words.extract_if(.., |word| word == "--bench").count() == 0 {
        return ExitCode::SUCCESS;
    }
    if let Err(error) = benchmarks::run(&Vec::from_iter(words.iter().map(String::as_str))) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
