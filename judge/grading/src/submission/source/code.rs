//! A rough reading of source text that serves all languages.

use std::collections::BTreeSet;

const TYPE_KEYWORDS: [&str; 6] = ["class", "struct", "enum", "interface", "record", "trait"];
const OTHER_KEYWORDS: [&str; 5] = ["def", "fn", "fun", "func", "function"];
/// These are followed by a bracket and a body, and name nothing that another file could need.
const NO_NAMES: [&str; 7] = ["if", "for", "while", "switch", "catch", "function", "main"];

/// `openers` start a comment to the end of the line, except that `/*` runs to `*/`.
pub(super) fn without_comments(mut text: &str, openers: &[String]) -> String {
    let (mut code, mut in_string) = (String::new(), false);
    while let Some(first) = text.chars().next() {
        let opener = openers.iter().find(|opener| !opener.is_empty() && text.starts_with(*opener));
        let skipped = match opener.filter(|_| !in_string).map(String::as_str) {
            Some("/*") => text.find("*/").map_or(text.len(), |end| end + 2),
            Some(_) => {
                text[first.len_utf8()..].find('\n').map_or(text.len(), |end| end + first.len_utf8())
            }
            None => {
                in_string = first != '\n' && (in_string ^ (first == '"'));
                code.push(first);
                first.len_utf8()
            }
        };
        text = &text[skipped..];
    }
    code
}

/// Whether the marker's words follow each other in the text, as whole words, with any white space
/// between them.
pub(super) fn has_marker(text: &str, marker: &str) -> bool {
    let Some(first) = marker.split_whitespace().next() else { return false };
    text.match_indices(first).any(|(at, _)| {
        let mut words = marker.split_whitespace();
        let rest = words.try_fold(&text[at..], |rest, word| rest.trim_start().strip_prefix(word));
        rest.is_some_and(|rest| !(marker.ends_with(is_letter) && rest.starts_with(is_letter)))
            && !text[..at].ends_with(is_letter)
    })
}

/// Whether some line starts with this word, in any letter case, and goes on after a space.
pub(super) fn has_line_with_start(code: &str, word: &str) -> bool {
    code.lines()
        .filter_map(|line| line.trim().split_once(' '))
        .any(|(first, _)| first.eq_ignore_ascii_case(word))
}

/// Whether a line may name another file.
pub(super) fn is_import(line: &str) -> bool {
    let keywords = [
        "import",
        "import_module",
        "__import__",
        "require",
        "require_relative",
        "require_once",
        "mod",
        "include",
        "} from",
    ];
    keywords.iter().any(|keyword| has_marker(line, keyword))
        || line.contains("#[path")
        || has_line_with_start(line, "uses")
}

pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|sign| !is_letter(sign)).filter(|word| !word.is_empty())
}

/// The words that a bracket follows.
pub(super) fn calls(code: &str) -> impl Iterator<Item = &str> {
    let before = code.match_indices('(').map(|(at, _)| code[..at].trim_end());
    before.filter_map(|text| text.rsplit(|sign| !is_letter(sign)).next())
}

/// What stands in quotes.
pub(super) fn literals(line: &str) -> impl Iterator<Item = &str> {
    ['"', '\'', '`'].into_iter().flat_map(|quote| line.split(quote).skip(1).step_by(2))
}

/// The types, functions and variables at the top level. In a language without braces, that is
/// what is not indented.
pub(super) fn definitions(code: &str, has_braces: bool) -> BTreeSet<String> {
    let lines = code.lines().filter(|line| has_braces || !line.starts_with([' ', '\t']));
    let tokens: Vec<&str> = lines.flat_map(tokens).collect();
    let is_name = |token: &str| token.starts_with(is_letter);
    let mut defined = BTreeSet::new();
    // For each open bracket, whether it hides what is inside, and the token before it.
    let (mut open, mut hidden) = (Vec::<(bool, &str)>::new(), 0);
    for (index, &token) in tokens.iter().enumerate() {
        let back = |steps: usize| index.checked_sub(steps).map_or("", |at| tokens[at]);
        let next = tokens.get(index + 1).copied().unwrap_or_default();
        let name = match token {
            "(" | "[" | "{" => {
                let hides = token != "{" || !matches!(back(2), "namespace" | "extern");
                open.push((hides, back(1)));
                hidden += usize::from(hides);
                continue;
            }
            ")" | "]" | "}" => {
                let Some((hides, before)) = open.pop() else { continue };
                hidden -= usize::from(hides);
                let has_body = has_braces && matches!(next, "{" | "const" | "noexcept");
                Some(before).filter(|_| (token == ")" && has_body) || (token == "]" && next == "="))
            }
            _ if TYPE_KEYWORDS.contains(&back(1)) => {
                let goes_on = ["extends", "implements", "final", "permits"].contains(&next);
                Some(token).filter(|_| goes_on || !(is_name(next) || matches!(next, ";" | "*")))
            }
            _ if OTHER_KEYWORDS.contains(&back(1)) => Some(token),
            "=" if !matches!(next, "=" | "require" | "await" | "importlib") => {
                Some(back(if back(2) == ":" && back(3) != ":" { 3 } else { 1 }))
            }
            _ => None,
        };
        let name = name.filter(|name| hidden == 0 && is_name(name) && !NO_NAMES.contains(name));
        defined.extend(name.map(str::to_owned));
    }
    defined
}

/// Words, literals and single marks.
fn tokens(mut line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let length = match line.as_bytes() {
            [b'"', rest @ ..] => {
                let mut is_escaped = false;
                let ends = |&byte: &u8| {
                    let ends = byte == b'"' && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    ends
                };
                rest.iter().position(ends).map_or(line.len(), |end| end + 2)
            }
            // A longer stretch between these may be code, as between two of Rust's lifetimes.
            [b'\'', _, b'\'', ..] => 3,
            _ if is_letter(first) => line.find(|sign| !is_letter(sign)).unwrap_or(line.len()),
            _ => first.len_utf8(),
        };
        tokens.extend(Some(&line[..length]).filter(|_| !first.is_whitespace()));
        line = &line[length..];
    }
    tokens
}

fn is_letter(sign: char) -> bool {
    sign.is_alphanumeric() || sign == '_'
}

#[cfg(test)]
mod tests {
    use super::definitions;

    #[test]
    fn definitions_are_told_from_declarations_and_uses() {
        for (code, has_braces, expected) in [
            ("int mx(int);\nint total(int n) { int k = mx(n); }\nint main() {}", true, "total"),
            (
                "struct A *f(); struct B { int g() {} }; int t[2] = {'{'}; char *s = \"{\";",
                true,
                "B s t",
            ),
            ("extern \"C\" { int f() {} } namespace n { int g() {} }", true, "f g"),
            (
                "const S = require('./s'); exports.add = (a) => a; class T extends S {}",
                true,
                "T add",
            ),
            (
                "class Stack:\n    def push(self): pass\ndef top(s): x\nif f(x):\n    y = 1",
                false,
                "Stack top",
            ),
        ] {
            assert_eq!(Vec::from_iter(definitions(code, has_braces)).join(" "), expected);
        }
    }
}
