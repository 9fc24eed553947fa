//! The `exact` and `lines` checkers.

use std::io;

use gridjudge_base::text::visible;

use super::Difference;
use super::stream::{Stream, is_space};

pub(super) fn first_difference(
    (mut answer, mut output): (Stream<'_>, Stream<'_>),
) -> io::Result<Option<Difference>> {
    skip_common(&mut answer, &mut output)?;
    difference_here(&mut answer, &mut output)
}

pub(super) fn first_difference_in_lines(
    (mut answer, mut output): (Stream<'_>, Stream<'_>),
) -> io::Result<Option<Difference>> {
    loop {
        skip_common(&mut answer, &mut output)?;
        let difference = difference_here(&mut answer, &mut output)?;
        for stream in [&mut answer, &mut output] {
            stream.skip_while(|byte| is_space(byte) && byte != b'\n')?;
        }
        let longer = match (answer.peek()?, output.peek()?) {
            (Some(b'\n'), Some(b'\n')) => continue,
            (None, None) => return Ok(None),
            (None, Some(b'\n')) => &mut output,
            (Some(b'\n'), None) => &mut answer,
            _ => return Ok(difference),
        };
        longer.skip_while(is_space)?;
        return difference_here(&mut answer, &mut output);
    }
}

fn skip_common(answer: &mut Stream<'_>, output: &mut Stream<'_>) -> io::Result<()> {
    loop {
        let (expected, found) = (answer.ahead()?, output.ahead()?);
        let length = expected.len().min(found.len());
        let same = match expected[..length] == found[..length] {
            true => length,
            false => expected.iter().zip(found).take_while(|(one, other)| one == other).count(),
        };
        if same == 0 {
            return Ok(());
        }
        answer.consume(same);
        output.consume(same);
    }
}

fn difference_here(
    answer: &mut Stream<'_>,
    output: &mut Stream<'_>,
) -> io::Result<Option<Difference>> {
    let (expected, found) = (describe(answer)?, describe(output)?);
    let (in_answer, in_output) = (answer.place(), output.place());
    let message = format!(
        "line {}, column {}: expected {expected}, found {found}",
        in_output.line,
        in_output.column + 1
    );
    Ok((answer.peek()? != output.peek()?).then_some(Difference { message, in_answer, in_output }))
}

fn describe(stream: &mut Stream<'_>) -> io::Result<String> {
    let ahead = stream.ahead()?;
    let start = &ahead[..ahead.len().min(4)];
    let character = start.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    Ok(match (start, character) {
        ([], _) => "the end of the output".to_owned(),
        (_, Some('\n')) => "a line end".to_owned(),
        (_, Some(' ')) => "a space".to_owned(),
        _ => format!("`{}`", visible(&start[..character.map_or(1, char::len_utf8)])),
    })
}
