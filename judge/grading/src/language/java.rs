//! Java wants each public class in a file of its name, and the name of the class to start.
//! Both are read from the source, so that a submission's file may be called anything.

use std::collections::BTreeMap;

use crate::source::Files;

/// What a source file declares.
#[derive(Debug, Default, PartialEq, Eq)]
struct Outline {
    package: String,
    public_type: Option<String>,
    /// The classes that can start a program, with `$` before each nested name.
    main_classes: Vec<String>,
}

/// Renames the files as javac needs them.
pub(crate) fn arrange(files: &mut Files) {
    let mut renamed = BTreeMap::new();
    for (number, name) in files.compiled.iter_mut().enumerate() {
        let bytes = files.contents.remove(name).unwrap_or_default();
        let outline = outline(&String::from_utf8_lossy(&bytes));
        let stem = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".java").to_owned();
        let class = outline.public_type.unwrap_or(stem);
        if *name == files.entry {
            let likeliest = [&*class, "Main", "Solution"].into_iter();
            let mut named =
                likeliest.filter(|name| outline.main_classes.iter().any(|main| main == name));
            let first = outline.main_classes.first().unwrap_or(&class);
            files.entry = outline.package + named.next().unwrap_or(first);
        }
        *name = format!("{class}.java");
        if renamed.contains_key(name) {
            *name = format!("{number}/{name}");
        }
        renamed.insert(name.clone(), bytes);
    }
    files.contents.retain(|name, _| !name.ends_with(".java"));
    files.contents.extend(renamed);
}

fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let mut outline = Outline::default();
    // For each open brace, the type whose body it is.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public, mut parentheses) = (None, false, 0_usize);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", ref rest @ ..] if open.is_empty() => {
                outline.package =
                    rest.iter().copied().take_while(|token| *token != ";").chain(["."]).collect();
            }
            ["public", ..] if open.is_empty() => is_public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                if index == 0 || tokens[index - 1] != "." =>
            {
                declared = Some(name);
                if open.is_empty() && std::mem::take(&mut is_public) {
                    outline.public_type = Some(name.to_owned());
                }
            }
            ["void", "main", "(", "String" | "final" | "java" | "@" | ")", ..]
                if !open.is_empty() =>
            {
                let names = open.iter().copied().collect::<Option<Vec<_>>>();
                outline.main_classes.extend(names.map(|names| names.join("$")));
            }
            ["(", ..] => parentheses += 1,
            [")", ..] => parentheses = parentheses.saturating_sub(1),
            ["{", ..] => open.push(declared.take_if(|_| parentheses == 0)),
            ["}", ..] => _ = open.pop(),
            _ => {}
        }
    }
    outline
}

/// Words and single marks, without comments and literals.
fn tokens(mut source: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || "_$".contains(character);
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let enclosures =
            [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((start, end)) = enclosures.iter().find(|(start, _)| source.starts_with(start)) {
            source = after(&source[start.len()..], end, !start.starts_with('/'));
            continue;
        }
        let length = if is_word(first) {
            source.find(|c| !is_word(c)).unwrap_or(source.len())
        } else {
            first.len_utf8()
        };
        tokens.extend(Some(&source[..length]).filter(|_| !first.is_whitespace()));
        source = &source[length..];
    }
    tokens
}

fn after<'a>(text: &'a str, end: &str, has_escapes: bool) -> &'a str {
    let mut rest = text.chars();
    loop {
        if let Some(after) = rest.as_str().strip_prefix(end) {
            return after;
        }
        match rest.next() {
            None => return "",
            Some('\\') if has_escapes => _ = rest.next(),
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_nesting_do_not_mislead() {
        let source = r#"
            package a.b; // public class Wrong {
            /* void main( */ class Helper { String s = "}\" public class No"; char c = '{'; Object o = Helper.class; void main(int x) {} }
            @SuppressWarnings({"x"}) public final class Sum { static class Inner { public static void main(String[] a) {} } }"#;
        let expected = Outline {
            package: "a.b.".into(),
            public_type: Some("Sum".into()),
            main_classes: vec!["Sum$Inner".into()],
        };
        assert_eq!(outline(source), expected);
    }
}
