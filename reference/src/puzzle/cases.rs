//! Files of boards as the inputs of cases.

use gridjudge_base::text::ParseError;
use gridjudge_puzzles::variant::Variant;

use crate::engine::Engine;

pub struct NewCase {
    /// In the variant's notation.
    pub input: String,
    /// The best solution that the file stores. It stands in if the solver gives up.
    pub answer: Option<String>,
}

pub(super) fn boards<E: Engine>(text: &str) -> Result<Vec<E::Board>, ParseError> {
    E::boards(&E::parse(text)?).into_iter().map(|board| board.cloned()).collect()
}

pub(super) fn split<E: Engine>(
    text: &str,
    variant: &dyn Variant,
) -> Result<Vec<NewCase>, ParseError> {
    let collection = E::parse(text)?;
    let cases = E::boards(&collection).into_iter().enumerate().map(|(index, board)| {
        let input = E::write(std::slice::from_ref(board?), variant);
        Ok(NewCase { input, answer: E::stored_answer(&collection, index, variant) })
    });
    cases.collect()
}

pub(super) fn shrink<E: Engine>(input: &str, variant: &dyn Variant) -> Vec<String> {
    let smaller = boards::<E>(input).map(|boards| E::shrink(&boards)).unwrap_or_default();
    smaller.iter().map(|boards| E::write(boards, variant)).collect()
}
