//! Which of a file's Sokoban solutions are meant for which level.

use gridjudge_puzzles::sokoban::{Collection, Level, StoredSolution, split_solutions};

use crate::failure::Failure;
use crate::files::Input;

/// For each level, its solutions in `text`: those under a board like it, or else the next in turn.
pub fn for_levels(
    file: Input<'_>,
    text: String,
    levels: &[&Level],
) -> Result<Vec<Vec<StoredSolution>>, Failure> {
    if let Some(collection) = Collection::with_solutions(&text) {
        return Ok(levels
            .iter()
            .map(|level| collection.solutions_for(level).cloned().collect())
            .collect());
    }
    if levels.len() == 1 {
        return Ok(vec![vec![StoredSolution { line: 1, text }]]);
    }
    let solutions = split_solutions(&text, levels.len()).ok_or_else(|| {
        Failure::bad_input(format!(
            "{file}: expected one solution for each of the {} levels; choose one with --level N",
            levels.len()
        ))
    })?;
    let if_given = |one: StoredSolution| if one.is_placeholder() { Vec::new() } else { vec![one] };
    Ok(solutions.into_iter().map(if_given).collect())
}
