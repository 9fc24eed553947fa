//! End-to-end tests of the commands that work on puzzles alone.

mod baselines;
mod collections;
mod explain;
mod generate;
mod pictures;
mod recorded;
mod replay;
mod rush_hour;
mod solve;

use crate::support::Desk;

/// The example of the Klotski statement.
const BOARDS: &str = "2\nfield 4 by 5 ; move B to 1 : 3\nABBC\nDBBE\nFGHI\nFJKI\nL..M\n\
                          field 5 by 4 ; move B to 3 : 1\nAADDI\nBBEG.\nBBEH.\nCCFFJ\n";
/// The example of the Cody statement.
const MAP: &str = "11111111\n11111111\n11042311\n11111111\n11111111\n";
/// Solved by `urrdL`, by `R`, and by nothing.
const LEVELS: &str = "Detour\n######\n#    #\n#+$  #\n######\n\n\
                          ; 2\n#####\n#@$.#\n#####\n\n; 3\n#####\n#$@.#\n#####\n";

/// Holds `boards.txt`, `map.txt` and `levels.xsb`.
fn desk() -> Desk {
    let desk = Desk::empty();
    desk.write("boards.txt", BOARDS).write("map.txt", MAP).write("levels.xsb", LEVELS);
    desk
}
