//! The rules and notations of the puzzles, through the crate's public interface.

mod boards;
mod collections;
mod levels;
mod move_lists;
mod properties;
mod rush_hour;
mod shared;
mod solutions;

use std::fmt::Debug;

use gridjudge_base::text::{ParseError, Scanner};
use gridjudge_puzzles::sokoban::{Collection, Level};
use gridjudge_puzzles::variant::{Author, Entry, Variant};

/// Tests write `/` for a line end.
fn rows(text: &str) -> String {
    text.replace('/', "\n")
}

fn level(text: &str) -> Level {
    Collection::parse(&rows(text)).unwrap().only_level().unwrap().clone()
}

fn scanner(text: &str) -> Scanner<'_> {
    Scanner::new(text.as_bytes())
}

/// Each board's cost in the default metric, or the flaw's message.
fn judged(
    variant: &dyn Variant,
    input: &str,
    answer: &str,
    author: Author,
) -> Result<Vec<Option<u64>>, String> {
    let posed = variant.pose(&rows(input), 0).unwrap();
    let entries = posed.replay(&mut scanner(&rows(answer)), author).map_err(|flaw| flaw.message)?;
    Ok(entries.iter().map(Entry::cost).collect())
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, ParseError>, line: usize, cause: &str) {
    let error = result.expect_err(cause);
    assert!(error.line == line && error.cause.contains(cause), "{error}\nis not {line}: {cause}");
}
