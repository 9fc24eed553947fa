//! Reads what a checker says.

use gridjudge_base::text::shortened;
use gridjudge_problem::Verdict;

use crate::Judgement;

const SHOWN_LINES: usize = 20;

pub(super) fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("gave the malformed score `{}`", shortened(text.trim(), 40)))
}

/// The first line is the message, and the others the detail.
pub(super) fn with_words(verdict: Verdict, said: &str) -> Judgement {
    let mut lines = shown_lines(said);
    let silent =
        || if verdict == Verdict::WA { "rejected by the problem's checker" } else { "" }.to_owned();
    let message = lines.next().unwrap_or_else(silent);
    Judgement::new(verdict, message).with_detail(lines.map(|line| line + "\n").collect::<String>())
}

pub(super) fn shown_lines(said: &str) -> impl Iterator<Item = String> {
    let lines = said.lines().filter(|line| !line.trim().is_empty());
    lines.take(1 + SHOWN_LINES).map(|line| shortened(line, 300))
}
