//! The comparisons of CMS and DMOJ. The output limit bounds what is read into memory.

use std::io::{self, Read};

use gridjudge_base::Content;
use gridjudge_base::text::clipped;
use gridjudge_problem::{Number, RowRules, Tolerance};

use super::Difference;
use super::stream::{Place, is_space};

const SHOWN: usize = 40;

/// A line's number and text.
type Row<'t> = (u64, &'t [u8]);

pub(super) struct Compared {
    pub difference: Option<Difference>,
    /// What an output with a difference still earns.
    pub share: Option<f64>,
}

pub(super) fn compare(
    rules: &RowRules,
    answer: &Content,
    output: &Content,
) -> io::Result<Compared> {
    let read = |content: &Content| {
        let mut bytes = Vec::new();
        content.open()?.read_to_end(&mut bytes).map(|_| bytes)
    };
    let (answer, output) = (read(answer)?, read(output)?);
    let sides = [&answer[..], &output[..]];
    let same_words = |expected: &[u8], found: &[u8]| words(expected).eq(words(found));
    let unordered = |is_same: bool, what: &str| {
        let start = Place { line: 1, column: 0 };
        let message = format!("the output does not have the answer's {what}, in any order");
        (!is_same).then_some(Difference { message, in_answer: start, in_output: start })
    };
    let mut share = None;
    let difference = match rules {
        RowRules::Words { skips_blank_lines: false } => {
            let lines = |text| (1..).zip(trimmed_end(text).split(|&byte| byte == b'\n'));
            first_difference(sides.map(lines), same_words)
        }
        RowRules::Words { .. } => {
            let lines = |text| rows(text).filter(|(_, line)| words(line).next().is_some());
            first_difference(sides.map(lines), same_words)
        }
        RowRules::Numbers(tolerance) => {
            first_difference(sides.map(filled_rows), |expected, found| {
                are_near(tolerance, expected, found)
            })
        }
        RowRules::Trimmed { skips_empty_lines } => {
            let lines =
                |text| rows(text).filter(|(_, line)| !(*skips_empty_lines && line.is_empty()));
            first_difference(sides.map(lines), |expected, found| {
                trimmed_end(expected) == trimmed_end(found)
            })
        }
        RowRules::SortedLines => {
            let sizes = sides.map(|text| (filled_rows(text).count(), words(text).count()));
            let lines =
                |text| sorted(filled_rows(text).map(|(_, line)| Vec::from_iter(words(line))));
            unordered(sizes[0] == sizes[1] && lines(&answer) == lines(&output), "lines")
        }
        RowRules::SortedWords => {
            let is_as_long = words(&answer).count() == words(&output).count();
            unordered(is_as_long && sorted(words(&answer)) == sorted(words(&output)), "words")
        }
        RowRules::Characters => {
            let [expected, found] =
                sides.map(|text| sorted(words(text).flatten().map(u8::to_ascii_lowercase)));
            unordered(expected == found, "characters")
        }
        RowRules::Counted { is_partial } => {
            let is_same = |expected: &[u8], found: &[u8]| inner(expected) == inner(found);
            let [wanted, given] = sides.map(|text| filled_rows(text).count());
            if *is_partial && given <= wanted {
                let pairs = filled_rows(&answer).zip(filled_rows(&output));
                share = Some(
                    pairs.filter(|((_, one), (_, other))| is_same(one, other)).count() as f64
                        / wanted.max(1) as f64,
                );
            }
            first_difference(sides.map(filled_rows), is_same)
        }
        RowRules::Weighted { weights, needs_all_lines } => {
            if filled_rows(&answer).count() != weights.len() {
                return Err(io::Error::other(format!(
                    "`point_distribution` is for {} lines",
                    weights.len()
                )));
            }
            if !needs_all_lines || filled_rows(&output).count() == weights.len() {
                let lines = filled_rows(&answer).zip(filled_rows(&output)).zip(weights);
                let earned = lines
                    .filter(|(((_, one), (_, other)), _)| one == other)
                    .fold(0.0, |sum, (_, weight)| sum + weight);
                share = Some(earned / weights.iter().sum::<f64>());
            }
            first_difference(sides.map(filled_rows), |expected, found| expected == found)
        }
    };
    Ok(Compared { difference, share })
}

/// A carriage return ends a line too.
fn rows(text: &[u8]) -> impl Iterator<Item = Row<'_>> {
    let lines = (1..).zip(text.split(|&byte| byte == b'\n'));
    lines.flat_map(|(number, line)| {
        line.split(|&byte| byte == b'\r').map(move |part| (number, part))
    })
}

fn filled_rows(text: &[u8]) -> impl Iterator<Item = Row<'_>> {
    rows(text).filter(|(_, line)| !line.is_empty())
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

fn trimmed_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

fn inner(text: &[u8]) -> &[u8] {
    trimmed_end(&text[text.iter().take_while(|&&byte| is_space(byte)).count()..])
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}

fn are_near(tolerance: &Tolerance, expected: &[u8], found: &[u8]) -> bool {
    let is_near = |(expected, found): (&[u8], &[u8])| {
        expected == found
            || Number::parse(expected)
                .zip(Number::parse(found))
                .is_some_and(|(expected, found)| tolerance.allows(&expected, &found))
    };
    words(expected).count() == words(found).count()
        && words(expected).zip(words(found)).all(is_near)
}

fn first_difference<'t>(
    [mut answer, mut output]: [impl Iterator<Item = Row<'t>>; 2],
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Difference> {
    let mut lines = [0, 0];
    loop {
        let pair = [answer.next(), output.next()];
        lines = [0, 1].map(|side| pair[side].map_or(lines[side] + 1, |(number, _)| number));
        match pair {
            [None, None] => return None,
            [Some((_, expected)), Some((_, found))] if is_same(expected, found) => {}
            _ => {
                let [expected, found] = pair.map(|row| match row {
                    Some((_, [])) => "an empty line".to_owned(),
                    Some((_, text)) => format!("`{}`", clipped(text, SHOWN)),
                    None => "the end of the output".to_owned(),
                });
                let [in_answer, in_output] = lines.map(|line| Place { line, column: 0 });
                let message = format!("line {}: expected {expected}, found {found}", lines[1]);
                return Some(Difference { message, in_answer, in_output });
            }
        }
    }
}
