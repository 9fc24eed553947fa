//! DOMjudge's `@EXPECTED_RESULTS@` and `@EXPECTED_SCORE@` in an example's source.

use std::path::Path;

use gridjudge_base::{files, text};

use crate::Expectation;
use crate::Verdict::{self, AC, CE, MLE, OLE, RTE, TLE, WA};
use crate::formats::paths;

const MARKS: [&str; 2] = ["@EXPECTED_RESULTS@: ", "@EXPECTED_SCORE@: "];

/// What a file, or the files in a folder, say of themselves.
pub(super) fn read(example: &Path) -> Option<Expectation> {
    let mut stated: Option<Expectation> = None;
    for path in files::children(example).unwrap_or_else(|_| vec![example.to_owned()]) {
        for line in text::lines(&paths::source_text(&path)).filter(|line| line.text.contains('@')) {
            let upper = line.text.to_ascii_uppercase();
            let Some((_, rest)) = MARKS.iter().find_map(|mark| upper.split_once(mark)) else {
                continue;
            };
            // The comment may end on the same line.
            let first_word = |part| str::split_whitespace(part).next().unwrap_or_default();
            if let Ok(score) = first_word(rest).parse::<f64>() {
                stated.get_or_insert_default().score = Some([score; 2]);
                continue;
            }
            // A comment may also speak of the mark. The folder's promise then stands.
            let known = rest.split(',').map(first_word).filter_map(verdicts_of);
            let mut verdicts = Vec::from_iter(known.flatten().copied());
            if verdicts.is_empty() {
                continue;
            }
            let own = stated.get_or_insert_default();
            verdicts.dedup();
            own.permitted = (verdicts == [AC]).then(|| vec![AC]);
            own.overall = Some(verdicts);
        }
    }
    stated
}

fn verdicts_of(result: &str) -> Option<&'static [Verdict]> {
    Some(match &*result.replace('_', "-") {
        "CORRECT" | "ACCEPTED" => &[AC],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => &[WA],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TLE],
        "RUN-ERROR" | "RUN-TIME-ERROR" => &[RTE],
        "MEMORY-LIMIT" => &[MLE],
        "OUTPUT-LIMIT" => &[OLE],
        "COMPILER-ERROR" => &[CE],
        _ => return None,
    })
}
