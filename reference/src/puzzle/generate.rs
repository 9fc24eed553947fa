//! Runs a puzzle's generator, and writes its boards.

use clap::{ArgMatches, FromArgMatches};
use gridjudge_base::Error;

use crate::engine::{Engine, Generating};
use crate::generate::{self, Made, Order};

/// A board that has just been made.
pub struct NewBoard {
    /// From 1.
    pub number: usize,
    pub count: usize,
    pub board: String,
    /// Its proved optimum.
    pub cost: u32,
    pub metric: &'static str,
    /// As much of the whole file as can be written now.
    pub text: String,
}

pub struct Generated {
    /// The rest of the file.
    pub text: String,
    /// Why the boards are too few, if they are.
    pub shortfall: Option<Error>,
}

pub(super) fn run<E: Engine>(
    matches: &ArgMatches,
    threads: usize,
    deliver: &mut dyn FnMut(NewBoard),
) -> Result<Generated, Error> {
    let arguments = E::Arguments::from_arg_matches(matches).map_err(Error::input)?;
    let Generating { generator, order, metric, variant } = E::generate(&arguments)?;
    let (order, mut held, mut number) = (Order { threads, ..order }, Vec::new(), 0);
    let summary = generate::run(&generator, &order, |Made { board: made, cost }| {
        number += 1;
        let (board, text) = match E::SEPARATOR {
            Some(separator) => {
                let board = E::write(&[made], variant);
                (board.clone(), if number > 1 { format!("{separator}{board}") } else { board })
            }
            None => (held.push_mut(made).to_string(), String::new()),
        };
        deliver(NewBoard { number, count: order.count, board, cost, metric, text });
    })?;
    let text = if held.is_empty() { String::new() } else { E::write(&held, variant) };
    let shortfall =
        generate::arguments::shortfall::<E::Generator>(&order, &summary, E::NOUN, metric);
    Ok(Generated { text, shortfall: shortfall.map(Error::no_answer) })
}
