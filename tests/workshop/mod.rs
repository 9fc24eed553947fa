//! End-to-end tests of the commands that make and audit problems.

mod challenge;
mod export;
mod flags;
mod generated;
mod kinds;
mod new;
mod scoring;
mod shell;
mod stress;
mod verify;
mod watch;

use crate::support::Desk;

/// A checker, an interactor, a validator and a grader in one, as its arguments say.
const REFEREE: &str = include_str!("../fixtures/referee.rs");

/// A desk with `obedient.rs`, and the package `p` with this `problem.yaml` and these cases.
fn package(metadata: &str, cases: &[(&str, &str, &str)]) -> Desk {
    let desk = Desk::empty();
    desk.write("p/problem.yaml", metadata)
        .write("obedient.rs", include_str!("../fixtures/obedient.rs"));
    for (name, input, answer) in cases {
        desk.write(&format!("p/data/{name}.in"), format!("{input}\n"));
        desk.write(&format!("p/data/{name}.ans"), format!("{answer}\n"));
    }
    desk
}
