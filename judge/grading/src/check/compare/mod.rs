//! Compares an output with an answer as text. Both are streamed.

mod bytes;
mod diff;
mod rows;
mod squeeze;
mod stream;
mod tokens;

use gridjudge_base::{Content, Error};
use gridjudge_problem::{Checker, RowRules, TokenRules, Verdict};

use self::stream::{Place, Stream};
pub(super) use self::tokens::differing_words;
use crate::Judgement;

struct Difference {
    message: String,
    in_answer: Place,
    in_output: Place,
}

pub(super) const NOTHING_PRINTED: &str = "nothing was printed";

/// Compares two texts, and shows a difference under these two labels. A puzzle's or a
/// custom checker compares tokens here.
pub fn compare(
    checker: &Checker,
    answer: &Content,
    output: &Content,
    labels: [&str; 2],
) -> Result<Judgement, Error> {
    let compare = || -> std::io::Result<Judgement> {
        let streams =
            || std::io::Result::Ok((Stream::new(answer.open()?), Stream::new(output.open()?)));
        let mut share = None;
        let difference = match checker {
            Checker::Rows(rules) => {
                let compared = rows::compare(rules, answer, output)?;
                share = compared.share;
                compared.difference
            }
            Checker::Tokens(rules) if tokens::surely_accepts(rules, answer, output)? => None,
            Checker::Tokens(rules) => tokens::first_difference(rules, streams()?)?,
            Checker::Puzzle(_) | Checker::Custom(_) => {
                tokens::first_difference(&TokenRules::case_sensitive(), streams()?)?
            }
            Checker::Lines => bytes::first_difference_in_lines(streams()?)?,
            Checker::Exact => bytes::first_difference(streams()?)?,
        };
        let Some(difference) = difference else { return Ok(Judgement::new(Verdict::AC, "")) };
        let detail = diff::render(answer, output, &difference, labels)?;
        let message = if is_blank(output)? && !is_blank(answer)? {
            NOTHING_PRINTED.to_owned()
        } else {
            difference.message
        };
        let mut judgement = Judgement::new(Verdict::WA, message).with_detail(detail);
        if let Some(share) = share {
            judgement.score = Some(100.0 * share);
            if share > 0.0 && matches!(checker, Checker::Rows(RowRules::Weighted { .. })) {
                judgement.verdict = Verdict::AC;
            }
        }
        Ok(judgement)
    };
    compare().map_err(|cause| answer.error(format!("cannot be compared: {cause}")))
}

pub(super) fn is_blank(content: &Content) -> std::io::Result<bool> {
    let mut stream = Stream::new(content.open()?);
    stream.skip_while(stream::is_space)?;
    Ok(stream.peek()?.is_none())
}
