//! What is left of a program once its layout, its comments and its own names are gone.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use foldhash::{HashSet, HashSetExt};

use super::read::SourceText;
use crate::code::{self, Kind, Token};

/// In tokens.
pub(super) const LENGTHS: [usize; 3] = [1, 3, 5];

pub(super) struct Word {
    hash: u64,
    /// The author chose it, and a copier may choose another.
    is_own_name: bool,
    pub span: Range<usize>,
}

/// The words of each of an entry's files.
pub(super) fn words(files: &[SourceText<'_>]) -> Vec<Vec<Word>> {
    let tokens = Vec::from_iter(files.iter().map(|file| {
        let mut tokens = code::tokens(&file.text, file.comment_marks);
        // Braces around one statement come and go with the layout.
        tokens.retain(|token| {
            token.kind != Kind::Comment && !matches!(&file.text[token.span.clone()], "{" | "}")
        });
        tokens
    }));
    let mut own = HashSet::new();
    for (file, tokens) in files.iter().zip(&tokens) {
        own.extend(own_names(&file.text, tokens));
    }
    let word = |text: &str, Token { kind, span }: Token| {
        let text = &text[span.clone()];
        let hash = match kind {
            Kind::Text => {
                let letters =
                    text.chars().filter(|sign| !sign.is_whitespace() && !"\"'`".contains(*sign));
                hash((kind as u8, String::from_iter(letters.flat_map(char::to_lowercase))))
            }
            _ => hash(text),
        };
        Word { hash, is_own_name: own.contains(text), span }
    };
    let of_file = |(file, tokens): (&SourceText<'_>, Vec<Token>)| {
        tokens.into_iter().map(|token| word(&file.text, token)).collect()
    };
    files.iter().zip(tokens).map(of_file).collect()
}

/// A name that only ever follows a dot is a library's. A keyword that is assigned to is a name here.
fn own_names<'t>(text: &'t str, tokens: &[Token]) -> impl Iterator<Item = &'t str> {
    let at = move |index: usize| tokens.get(index).map_or("", |token| &text[token.span.clone()]);
    let is_own = move |index: &usize| {
        let before = [2, 1].map(|back| at(index.wrapping_sub(back)));
        let is_member = matches!(before, [":", ":"])
            || (before[1] == "." && !["self", "this", "."].contains(&before[0]));
        let is_assigned = at(index + 1) == "=" && at(index + 2) != "=";
        match tokens[*index].kind {
            Kind::Name => !is_member || is_assigned,
            Kind::Keyword => is_assigned && before[1] != ":",
            _ => false,
        }
    };
    (0..tokens.len()).filter(is_own).map(at)
}

/// The shape that starts at each word. A name stands for the place where the run first has it, so
/// that `a = a + b` is `x = x + y` and not `x = y + z`.
pub(super) fn shapes(words: &[Word], length: usize) -> impl Iterator<Item = u64> {
    words.windows(length).map(move |run| {
        let plain = |word: &Word| match word.is_own_name {
            true => run.iter().position(|other| other.hash == word.hash).unwrap_or(0) as u64,
            false => word.hash,
        };
        run.iter().fold(length as u64, |shape, word| hash((shape, plain(word))))
    })
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}
