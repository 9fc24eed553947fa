//! A short diff around the first difference. It is for display only, and decides nothing.

use std::io;
use std::time::Duration;

use gridjudge_base::Content;
use gridjudge_base::text::{clipped, visible};
use similar::{ChangeTag, TextDiff};

use super::Difference;
use super::stream::{Place, Stream};

const CONTEXT_LINES: u64 = 2;
/// How many bytes of a line are shown, and how many of them before the difference.
const WIDTH: usize = 72;
const LEAD: u64 = 40;

struct Excerpt {
    first_line: u64,
    lines: Vec<String>,
}

pub(super) fn render(
    answer: &Content,
    output: &Content,
    difference: &Difference,
    labels: [&str; 2],
) -> io::Result<String> {
    let old = excerpt(answer, difference.in_answer)?;
    let new = excerpt(output, difference.in_output)?;
    let [old_lines, new_lines] =
        [&old, &new].map(|side| side.lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::configure()
        .timeout(Duration::from_millis(100))
        .diff_slices(&old_lines, &new_lines);
    let label_width = labels[0].len().max(labels[1].len());
    let number_width = (old.first_line.max(new.first_line) + 2 * CONTEXT_LINES).to_string().len();
    let mut text = String::new();
    for change in diff.iter_all_changes() {
        let (sign, label, side, index) = match change.tag() {
            ChangeTag::Delete => ('-', labels[0], &old, change.old_index()),
            ChangeTag::Insert => ('+', labels[1], &new, change.new_index()),
            ChangeTag::Equal => (' ', "", &new, change.new_index()),
        };
        let number = side.first_line + index.unwrap_or(0) as u64;
        text +=
            &format!("{sign} {label:label_width$} {number:number_width$} | {}\n", change.value());
    }
    Ok(text)
}

fn excerpt(content: &Content, place: Place) -> io::Result<Excerpt> {
    let first_line = place.line.saturating_sub(CONTEXT_LINES).max(1);
    let in_line = |byte| byte != b'\n';
    let mut stream = Stream::new(content.open()?);
    let mut lines = Vec::new();
    while stream.peek()?.is_some() && stream.place().line <= place.line + CONTEXT_LINES {
        let line = stream.place().line;
        if line >= first_line {
            let is_far = line == place.line && place.column > WIDTH as u64 - 12;
            if is_far {
                stream.read_while(in_line, place.column - LEAD, |_| ())?;
                stream.read_while(|byte| byte & 0xc0 == 0x80, 3, |_| ())?;
            }
            let mut bytes = Vec::new();
            stream.read_while(in_line, WIDTH as u64 + 1, |read| bytes.extend_from_slice(read))?;
            lines.push(if is_far { "..." } else { "" }.to_owned() + &show(&bytes));
        }
        stream.skip_while(in_line)?;
        let line_end = stream.ahead()?.len().min(1);
        stream.consume(line_end);
    }
    Ok(Excerpt { first_line, lines })
}

/// Spaces at the end of a line would not be seen, so they become dots.
fn show(line: &[u8]) -> String {
    if line.len() > WIDTH {
        return clipped(line, WIDTH);
    }
    let text = visible(line);
    let trimmed = text.trim_end_matches(' ');
    trimmed.to_owned() + &"·".repeat(text.len() - trimmed.len())
}
