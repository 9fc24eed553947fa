//! The boards that `--level` chooses.

use gridjudge_base::Error;
use gridjudge_base::text::{TextFile, counted};
use gridjudge_puzzles::Rules;

/// A board or a solution that cannot be read, among others that can.
pub struct Faulty<'a> {
    /// The board's, from 1.
    pub number: usize,
    pub title: Option<&'a str>,
    pub error: Error,
}

impl<'a> Faulty<'a> {
    pub(super) fn new<R: Rules>(collection: &'a R::Collection, index: usize, error: Error) -> Self {
        Self { number: index + 1, title: R::title(collection, index), error }
    }
}

/// Boards in the order of the file, each with its index.
pub(super) struct Selection<'a, R: Rules> {
    /// There is at least one.
    pub valid: Vec<(usize, &'a R::Board)>,
    pub faulty: Vec<(usize, Error)>,
}

/// The board with this number, or else all.
pub(super) fn chosen<'a, R: Rules>(
    collection: &'a R::Collection,
    level: Option<usize>,
    file: &TextFile,
) -> Result<Selection<'a, R>, Error> {
    let boards = R::boards(collection);
    if let Some(number) = level.filter(|number| *number > boards.len()) {
        let all = counted(boards.len(), "level");
        return Err(Error::in_file(
            &file.name,
            format!("there is no level {number}; the file has {all}"),
        ));
    }
    let (mut valid, mut faulty) = (Vec::new(), Vec::new());
    for (index, board) in boards.into_iter().enumerate() {
        match board {
            _ if level.is_some_and(|number| number != index + 1) => {}
            Ok(board) => valid.push((index, board)),
            Err(error) => faulty.push((index, error.in_file(&file.name))),
        }
    }
    if valid.is_empty() { Err(faulty.swap_remove(0).1) } else { Ok(Selection { valid, faulty }) }
}
