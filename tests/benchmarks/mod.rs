//! Each benchmark gives ratios from one run, and checks the results whose making it times.

mod grading;
#[cfg(target_os = "linux")]
mod hosting;
mod klotski;
mod measure;
mod similar;
mod sokoban;
mod teaching;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs the benchmark that the first word names. The other words name its parts.
pub fn run(words: &[&str]) -> Result<()> {
    match words {
        ["grading", parts @ ..] => grading::run(parts),
        #[cfg(target_os = "linux")]
        ["hosting", parts @ ..] => hosting::run(parts),
        ["klotski", parts @ ..] => klotski::run(parts),
        ["similar", parts @ ..] => similar::run(parts),
        ["sokoban", parts @ ..] => sokoban::run(parts),
        ["teaching"] => teaching::run(),
        _ => {
            Err("name one of grading, hosting (Linux only), klotski, similar, sokoban and teaching"
                .into())
        }
    }
}

/// The parts that are wanted, or all of them if none is named.
fn chosen<T: Copy>(all: &[(&'static str, T)], wanted: &[&str]) -> Result<Vec<(&'static str, T)>> {
    let names = Vec::from_iter(all.iter().map(|(name, _)| *name));
    if let Some(word) = wanted.iter().find(|word| !names.contains(word)) {
        return Err(format!("{word} is not one of {}", names.join(", ")).into());
    }
    Ok(all.iter().copied().filter(|(name, _)| wanted.is_empty() || wanted.contains(name)).collect())
}
