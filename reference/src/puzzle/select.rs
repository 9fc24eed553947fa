//! The boards that `--level` chooses.

use gridjudge_base::Error;
use gridjudge_base::text::{TextFile, counted};
use gridjudge_puzzles::Rules;

/// The board with this number, or else all. Each comes with its index, and must be valid.
pub(super) fn chosen<'a, R: Rules>(
    collection: &'a R::Collection,
    level: Option<usize>,
    file: &TextFile,
) -> Result<Vec<(usize, &'a R::Board)>, Error> {
    let boards = R::boards(collection);
    if let Some(number) = level.filter(|number| *number > boards.len()) {
        let all = counted(boards.len(), "level");
        return Err(Error::in_file(
            &file.name,
            format!("there is no level {number}; the file has {all}"),
        ));
    }
    let chosen = boards
        .into_iter()
        .enumerate()
        .filter(|(index, _)| level.is_none_or(|number| number == index + 1));
    chosen
        .map(|(index, board)| Ok((index, board.map_err(|error| error.in_file(&file.name))?)))
        .collect()
}
