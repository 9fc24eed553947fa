//! Splits a program into tokens, in any language. Only its marks of comments need be known.

use std::ops::Range;

/// The marks of comments that do not end with their line, each with its end.
const BLOCKS: [(&str, &str); 7] = [
    ("/*", "*/"),
    ("(*", "*)"),
    ("{-", "-}"),
    ("/+", "+/"),
    ("--[[", "]]"),
    ("{", "}"),
    ("=begin", "=end"),
];

/// Words that several languages reserve. Any other is taken for a name.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "False", "None", "True", "and", "auto", "begin", "bool", "boolean", "break", "case", "catch", "char",
    "class", "const", "continue", "def", "do", "double", "elif", "else", "elseif", "end", "enum", "except",
    "false", "final", "float", "fn", "for", "from", "fun", "func", "function", "if", "impl", "import", "in",
    "include", "int", "lambda", "let", "long", "loop", "mut", "new", "not", "null", "or", "package",
    "private", "pub", "public", "return", "self", "static", "struct", "switch", "then", "this", "throw",
    "throws", "true", "try", "unsigned", "use", "using", "var", "void", "while", "with", "yield",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Comment,
    Text,
    Number,
    Keyword,
    Name,
    Sign,
}

pub struct Token {
    pub kind: Kind,
    /// In bytes.
    pub span: Range<usize>,
}

pub fn tokens(text: &str, comment_marks: &[String]) -> Vec<Token> {
    let (mut tokens, mut at, mut starts_line) = (Vec::new(), 0, true);
    while let Some(first) = text[at..].chars().next() {
        if first.is_whitespace() {
            (at, starts_line) = (at + first.len_utf8(), starts_line || first == '\n');
            continue;
        }
        let (kind, length) = match comment(&text[at..], comment_marks) {
            Some(length) => (Kind::Comment, length),
            None => token(&text[at..], first, text[..at].chars().next_back(), starts_line),
        };
        tokens.push(Token { kind, span: at..at + length });
        (at, starts_line) = (at + length, false);
    }
    tokens
}

/// The whole text in pieces, each with the class that colours it, if any.
pub fn highlighted<'t>(
    text: &'t str,
    comment_marks: &[String],
) -> Vec<(Option<&'static str>, &'t str)> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for Token { kind, span } in tokens(text, comment_marks) {
        let class = match kind {
            Kind::Comment => "comment",
            Kind::Text | Kind::Number => "literal",
            Kind::Keyword => "keyword",
            Kind::Name | Kind::Sign => continue,
        };
        pieces.extend([(None, &text[end..span.start]), (Some(class), &text[span.clone()])]);
        end = span.end;
    }
    pieces.push((None, &text[end..]));
    pieces
}

fn comment(rest: &str, marks: &[String]) -> Option<usize> {
    let mark = marks
        .iter()
        .filter(|mark| !mark.is_empty() && rest.starts_with(&***mark))
        .max_by_key(|mark| mark.len())?;
    Some(match BLOCKS.iter().find(|(start, _)| start == mark) {
        Some((start, end)) => block(rest, start, end),
        None => rest.find('\n').unwrap_or(rest.len()),
    })
}

fn block(rest: &str, start: &str, end: &str) -> usize {
    rest[start.len()..].find(end).map_or(rest.len(), |inside| start.len() + inside + end.len())
}

fn token(rest: &str, first: char, before: Option<char>, starts_line: bool) -> (Kind, usize) {
    let is_of_word = |sign: char| sign.is_alphanumeric() || sign == '_';
    let run =
        |goes_on: &dyn Fn(char) -> bool| rest.find(|sign| !goes_on(sign)).unwrap_or(rest.len());
    if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|quotes| rest.starts_with(quotes)) {
        // At the start of a line it is a docstring.
        return (if starts_line { Kind::Comment } else { Kind::Text }, block(rest, quotes, quotes));
    }
    // There it transposes a matrix, marks a lifetime, or is part of a name.
    let is_no_quote = first == '\''
        && before.is_some_and(|sign| {
            ")]&".contains(sign) || (is_of_word(sign) && !"frb".contains(sign))
        });
    match first {
        '"' | '\'' | '`' if !is_no_quote => {
            quoted(rest, first).map_or((Kind::Sign, 1), |length| (Kind::Text, length))
        }
        '0'..='9' => {
            let length = run(&|sign| is_of_word(sign) || sign == '.');
            (Kind::Number, rest[..length].find("..").unwrap_or(length))
        }
        _ if is_of_word(first) => {
            let word = &rest[..run(&is_of_word)];
            (
                if KEYWORDS.binary_search(&word).is_ok() { Kind::Keyword } else { Kind::Name },
                word.len(),
            )
        }
        _ => (Kind::Sign, first.len_utf8()),
    }
}

/// The length of a text that ends on its line.
fn quoted(rest: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    for (at, sign) in rest.char_indices().skip(1).take_while(|(_, sign)| *sign != '\n') {
        if sign == quote && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = sign == '\\' && !is_escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn highlighting_keeps_every_byte_and_knows_comments_from_texts() {
        assert!(KEYWORDS.is_sorted());
        let text = "if (é > 1.5) /* a \" */ s = \"// \\\" b\"; // c\nx' = 'y";
        let pieces = highlighted(text, &["//".to_owned(), "/*".to_owned()]);
        assert_eq!(String::from_iter(pieces.iter().map(|(_, piece)| *piece)), text);
        let coloured = Vec::from_iter(
            pieces.iter().filter(|(class, _)| class.is_some()).map(|(_, piece)| *piece),
        );
        assert_eq!(coloured, ["if", "1.5", "/* a \" */", "\"// \\\" b\"", "// c"]);
    }
}
