//! What a file's name says. Names are relative, with `/` between their parts.

/// What people and their computers add to the name of a second version.
const NEWER: [&str; 14] = [
    "copy",
    "v",
    "ver",
    "version",
    "final",
    "new",
    "fix",
    "fixed",
    "updated",
    "latest",
    "revised",
    "corrected",
    "better",
    "resubmission",
];
const OLDER: [&str; 6] = ["old", "backup", "bak", "draft", "orig", "original"];

pub(super) fn file_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// With its final `/`.
pub(super) fn folder(name: &str) -> &str {
    &name[..name.len() - file_name(name).len()]
}

pub(super) fn stem(name: &str) -> &str {
    file_name(name).rsplit_once('.').map_or(file_name(name), |(stem, _)| stem)
}

pub(super) fn with_stem(name: &str, new: &str) -> String {
    format!("{}{new}{}", folder(name), &file_name(name)[stem(name).len()..])
}

/// The stem without the marks of a version, such as ` (1)`, ` - Copy` or `_v2`.
pub(super) fn unmarked(stem: &str) -> &str {
    let stem = stem.strip_prefix("Copy of ").unwrap_or(stem);
    let words = words(stem);
    let mut kept = words.len();
    loop {
        kept -= match words[..kept] {
            [_, .., (_, last)] if is_mark(last) => 1,
            [_, .., (at, last)] if is_number(last) && stem[..at].ends_with('(') => 1,
            [_, .., (_, mark), (_, last)] if is_number(last) && is_mark(mark) => 2,
            [.., (at, last)] if kept < words.len() => return &stem[..at + last.len()],
            _ => return stem,
        };
    }
}

/// Whether a stem says that a newer version exists.
pub(super) fn is_marked_old(stem: &str) -> bool {
    words(stem).iter().skip(1).any(|(_, word)| is_among(word, &OLDER))
}

pub(super) fn has_word(name: &str, known: &[&str]) -> bool {
    words(name).iter().any(|(_, word)| is_among(word, known))
}

/// The same for all ways to write one name, such as `two-sum`, `two_sum` and `TwoSum`.
pub(super) fn folded(stem: &str) -> String {
    stem.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a stem is `name`, but for its spelling and the marks of a version.
pub(super) fn is_called(stem: &str, name: &str) -> bool {
    [stem, unmarked(stem)].iter().any(|stem| folded(stem) == folded(name))
}

/// As [`is_called`], and also by weaker signs, as in `sum2` and `new_sum`.
pub(super) fn may_be_version_of(stem: &str, name: &str) -> bool {
    let (words, name) = (words(stem), folded(name));
    let is_extra = |(_, word): &&(usize, &str)| {
        is_mark(word) || is_number(word) || is_among(word, &["my", "of"])
    };
    let leading = words.iter().take_while(|word| is_extra(word) && !is_number(word.1)).count();
    let trailing = words.iter().rev().take_while(is_extra).count();
    let spells = |start: usize, end: usize| {
        start < end
            && folded(&String::from_iter(words[start..end].iter().map(|word| word.1))) == name
    };
    (0..=leading).any(|start| (0..=trailing).any(|cut| spells(start, words.len() - cut)))
}

/// Whether some of a stem's words in a row spell `name`, as in `hw1_two_sum`.
pub(super) fn mentions(stem: &str, name: &str) -> bool {
    let (words, name) = (words(stem), folded(name));
    let spells =
        |run: &[(usize, &str)]| folded(&String::from_iter(run.iter().map(|word| word.1))) == name;
    (1..=words.len()).any(|length| words.windows(length).any(spells))
}

/// A few names, for a message.
pub(super) fn listed<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let mut names: Vec<&str> = names.take(5).collect();
    if let Some(fifth) = names.get_mut(4) {
        *fifth = "...";
    }
    names.join(", ")
}

/// The folders, with a final `/`, in which all the files lie, down to any that is a package.
pub(super) fn shared_folder(names: &[&str], is_package: impl Fn(&str) -> bool) -> String {
    let mut shared = String::new();
    for part in folder(names.first().unwrap_or(&"")).split_terminator('/') {
        let inner = format!("{shared}{part}/");
        if is_package(part) || !names.iter().all(|name| name.starts_with(&inner)) {
            break;
        }
        shared = inner;
    }
    shared
}

/// Runs of letters or digits with their offsets. A capital after a small letter starts a word.
fn words(stem: &str) -> Vec<(usize, &str)> {
    let (mut words, mut last) = (Vec::<(usize, &str)>::new(), ' ');
    for (at, sign) in stem.char_indices() {
        let goes_on = last.is_alphanumeric()
            && last.is_numeric() == sign.is_numeric()
            && !(last.is_lowercase() && sign.is_uppercase());
        if sign.is_alphanumeric() {
            let start = words.pop_if(|_| goes_on).map_or(at, |(start, _)| start);
            words.push((start, &stem[start..at + sign.len_utf8()]));
        }
        last = sign;
    }
    words
}

fn is_mark(word: &str) -> bool {
    is_among(word, &NEWER) || is_among(word, &OLDER)
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn is_number(word: &str) -> bool {
    word.starts_with(|sign: char| sign.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_of_a_version_come_off_and_other_words_stay() {
        for stem in ["sum", "sum (1)", "sum(2) (1)", "sum - Copy (2)", "sum copy 2", "sum_v2"] {
            assert_eq!(unmarked(stem), "sum");
        }
        for stem in ["part2", "sum-1", "copy", "v2", "renew", "__main__", "(1)", "żółw", ""] {
            assert_eq!(unmarked(stem), stem);
        }
        assert!(is_called("TwoSumFinal", "two-sum") && !is_called("sum2", "sum"));
        assert!(may_be_version_of("my_sum2", "sum") && may_be_version_of("q1-2", "q1"));
        assert!(!may_be_version_of("prefix_sum", "sum") && !may_be_version_of("q12", "q1"));
    }
}
