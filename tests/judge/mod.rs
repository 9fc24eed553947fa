//! End-to-end tests of the commands that work on problems.

mod bundled;
mod case_files;
mod class;
mod comparison;
mod folders;
mod functions;
mod homework;
mod languages;
mod points;
mod puzzle_checkers;
mod regen;
mod reports;
mod reuse;
mod roster;
mod scoreboard;
mod similar;
mod slips;
mod undo;
mod verdicts;

use crate::support::Desk;

const OBEDIENT: &str = include_str!("../fixtures/obedient.rs");
const RIGHT: &str = include_str!("../../problems/sum/submissions/accepted/sum.rs");
/// Wrong where a number is negative.
const WRONG: &str = include_str!("../../problems/sum/submissions/wrong_answer/no_sign.rs");

/// A desk with the problem `add`, of whose two cases [`WRONG`] fails the second.
fn desk() -> Desk {
    let desk = Desk::empty();
    desk.cases("add", &[("1 2\n", "3\n"), ("5 -8\n", "-3\n")]);
    desk.write("right.rs", RIGHT).write("wrong.rs", WRONG).write("obedient.rs", OBEDIENT);
    desk
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
