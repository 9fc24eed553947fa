//! What a file's path says: whether it is a case's input, and where the answer may be.

pub(super) const INPUT_FOLDERS: [&str; 3] = ["input", "inputs", "in"];
pub(super) const ANSWER_FOLDERS: [&str; 6] =
    ["expected", "answers", "ans", "output", "outputs", "out"];
const INPUT_WORDS: [&str; 3] = ["in", "input", "inp"];
/// In the order of preference.
const ANSWER_WORDS: [&str; 9] =
    ["ans", "expected", "answer", "sol", "exp", "ok", "res", "out", "output"];
/// People also leave their own outputs under these names.
const OUTPUT_WORDS: [&str; 3] = ["out", "output", "outputs"];
/// What an editor or a teacher adds to the name of a file of data.
const DATA_EXTENSIONS: [&str; 6] = ["txt", "dat", "data", "csv", "tsv", "json"];
/// These follow a case's extension in the name of a file that is meant to be something else.
const OTHER_EXTENSIONS: [&str; 8] =
    ["statement", "download", "bak", "old", "orig", "swp", "tmp", "files"];

/// A possible input.
pub(super) struct Naming {
    /// Its case's name.
    pub name: String,
    /// Where its answer may be, the default first.
    pub answers: Vec<String>,
    /// Otherwise it is a case only if it has an answer, as `input_format.txt` has not.
    pub is_certain: bool,
}

/// Recognises an input under a package's `data` by its relative path.
pub(super) fn in_package(path: &str) -> Option<Naming> {
    let (rest, added) = strip_ending(path, ".txt").map_or((path, ""), |rest| (rest, ".txt"));
    let stem = strip_ending(rest, ".in")?;
    let mut answers = vec![format!("{stem}.ans"), format!("{stem}.ans.txt")];
    answers.rotate_left(usize::from(!added.is_empty()));
    Some(Naming { name: stem.strip_prefix("data/")?.to_owned(), answers, is_certain: true })
}

/// Recognises an input in a plain folder by its relative path.
pub(super) fn in_plain_folder(path: &str) -> Option<Naming> {
    let (folder, file) = split_last(path);
    let (outer, last) = split_last(folder.trim_end_matches('/'));
    if is_among(last, &ANSWER_FOLDERS) {
        return None;
    }
    let beside = by_word(folder, file);
    if !is_among(last, &INPUT_FOLDERS) {
        return beside;
    }
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_note = extension.eq_ignore_ascii_case("md") || stem.eq_ignore_ascii_case("readme");
    if is_note || (beside.is_none() && as_input(file).is_some()) {
        return None;
    }
    let mut names = by_word("", file).map(|naming| naming.answers).unwrap_or_default();
    // `input/input1.txt` goes with `output/output1.txt` rather than with `output/input1.txt`.
    let is_in = extension.eq_ignore_ascii_case("in");
    names.insert(if is_in { 0 } else { names.len() }, file.to_owned());
    names.extend(ANSWER_WORDS.iter().filter(|_| !is_in).map(|word| format!("{stem}.{word}")));
    let apart = ANSWER_FOLDERS
        .iter()
        .flat_map(|to| names.iter().map(move |name| format!("{outer}{to}/{name}")));
    let answers = apart.chain(beside.into_iter().flat_map(|naming| naming.answers)).collect();
    let name = if is_in || extension.eq_ignore_ascii_case("txt") { stem } else { file };
    Some(Naming { name: format!("{outer}{name}"), answers, is_certain: true })
}

/// Whether a file is named as only a case's input or answer is.
pub(super) fn looks_like_case_file(path: &str) -> bool {
    let (folder, file) = split_last(path);
    let parts: Vec<&str> = file.split('.').skip(1).collect();
    if parts.last().is_some_and(|last| is_among(last, &OTHER_EXTENSIONS)) {
        return false;
    }
    let is_certain = |file: &str| by_word("", file).is_some_and(|naming| naming.is_certain);
    // In `problem.in.md` and `sum.sol.py`, the word is no case's.
    let is_wrapped = |parts: &[&str]| matches!(parts, [word, wrapping] if is_among(word, &["in", "ans"]) && is_among(wrapping, &["gz", "xz", "bz2", "zip", "rtf", "doc", "docx"]));
    let is_in_answers = is_among(split_last(folder.trim_end_matches('/')).1, &ANSWER_FOLDERS)
        && file.contains(|sign: char| sign.is_ascii_digit())
        && parts.last().is_none_or(|last| is_among(last, &DATA_EXTENSIONS));
    is_certain(file)
        || as_input(file).is_some_and(|input| is_certain(&input))
        || is_wrapped(&parts)
        || is_in_answers
        || (!folder.is_empty() && is_among(file, &["expected.txt", "output.txt"]))
}

/// Whether a path may be that of someone's own output.
pub(super) fn may_be_output(path: &str) -> bool {
    let (folder, file) = split_last(path);
    word_in(file, &OUTPUT_WORDS).is_some()
        || is_among(split_last(folder.trim_end_matches('/')).1, &OUTPUT_WORDS)
}

/// An input whose name has a word for "input", such as `1.in`, `in1.txt` or `big_input.txt`.
fn by_word(folder: &str, file: &str) -> Option<Naming> {
    let (before, word, after) = word_in(file, &INPUT_WORDS)?;
    let is_extension =
        before.ends_with('.') && (after.is_empty() || after.eq_ignore_ascii_case(".txt"));
    let (middle, extension) = match after.rsplit_once('.') {
        Some((middle, extension)) if !extension.bytes().all(|byte| byte.is_ascii_digit()) => {
            (middle, extension)
        }
        _ => (after, ""),
    };
    if !(extension.is_empty() || is_among(extension, &DATA_EXTENSIONS)) {
        return None;
    }
    let separators = ['_', '-', ' ', '.'];
    let own = match middle {
        "" => before.strip_suffix(separators).unwrap_or(before).to_owned(),
        _ => format!("{before}{}", middle.trim_start_matches(separators)),
    };
    let name = match (&*own, folder.trim_end_matches('/')) {
        ("", "") => "input".to_owned(),
        ("", inner) => inner.to_owned(),
        _ => format!("{folder}{own}"),
    };
    // A missing answer is best named in the input's manner.
    let usual = if word.eq_ignore_ascii_case("input") { "expected" } else { "ans" };
    let words = [usual].into_iter().chain(ANSWER_WORDS.into_iter().filter(|word| *word != usual));
    let endings = match (is_extension, after) {
        (true, "") => vec!["", ".txt"],
        (true, _) => vec![after, ""],
        (false, _) => vec![after],
    };
    let answers = words.flat_map(|word| {
        endings.iter().map(move |ending| format!("{folder}{before}{word}{ending}"))
    });
    let is_certain = is_extension
        || own.contains(|sign: char| sign.is_ascii_digit())
        || file.eq_ignore_ascii_case("input.txt");
    Some(Naming { name, answers: answers.collect(), is_certain })
}

/// The name with "in" for its word for "answer", if it has one.
fn as_input(file: &str) -> Option<String> {
    word_in(file, &ANSWER_WORDS).map(|(before, _, after)| format!("{before}in{after}"))
}

/// Splits a name around the last run of letters that is one of `words`. An extension that names
/// an input or an answer outranks any word before it.
fn word_in<'f>(file: &'f str, words: &[&str]) -> Option<(&'f str, &'f str, &'f str)> {
    let runs = file.split(|sign: char| !sign.is_alphabetic()).rev();
    let word =
        runs.into_iter().find(|run| is_among(run, &INPUT_WORDS) || is_among(run, &ANSWER_WORDS))?;
    let start = word.as_ptr().addr() - file.as_ptr().addr();
    is_among(word, words).then(|| (&file[..start], word, &file[start + word.len()..]))
}

/// The folder with its final `/`, and the rest.
fn split_last(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn strip_ending<'t>(text: &'t str, ending: &str) -> Option<&'t str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_leads_to_its_name_and_its_answer() {
        for (input, name, answer) in [
            ("a/1.in", "a/1", "a/1.sol"),
            ("2.in.txt", "2", "2.ans.txt"),
            ("2.in.txt", "2", "2.out"),
            ("sold_out.in", "sold_out", "sold_out.ans"),
            ("in1.txt", "1", "out1.txt"),
            ("input_07.txt", "07", "output_07.txt"),
            ("input.3", "3", "output.3"),
            ("test1_input.txt", "test1", "test1_expected.txt"),
            ("case-in-2.txt", "case-2", "case-out-2.txt"),
            ("big/input.txt", "big", "big/output.txt"),
            ("in/4.txt", "4", "out/4.txt"),
            ("in/in4.txt", "in4", "out/out4.txt"),
            ("input/5.in", "5", "input/5.ans"),
        ] {
            let naming = in_plain_folder(input).expect(input);
            assert_eq!((&*naming.name, naming.is_certain), (name, true), "{input}");
            assert!(naming.answers.contains(&answer.to_owned()), "{input}");
            assert!(looks_like_case_file(answer), "{answer}");
        }
    }

    #[test]
    fn programs_and_notes_are_no_case_files() {
        for file in [
            "read_input2.py",
            "input_format.txt",
            "main1.txt",
            "1.in.bak",
            "sol2.cpp",
            "problem.in.md",
            "out/Main.class",
        ] {
            assert!(!looks_like_case_file(file), "{file}");
        }
    }
}
