//! Java wants each public class in a file of its name, and the name of the class to start.
//! Both are read from the source, so that a submission's file may be called anything.

use std::collections::BTreeMap;

use gridjudge_base::text::decode;

use crate::language::Files;

/// A compact source file declares a class of its own name, which must be an identifier that the
/// file does not use.
const COMPACT: &str = "CompactSource";

#[derive(Debug, Default, PartialEq, Eq)]
struct Outline {
    package: String,
    public_type: Option<String>,
    /// The classes that can start a program, with `$` before each nested name.
    main_classes: Vec<String>,
    /// Its `main` stands in no class, as Java 25 allows.
    is_compact: bool,
    /// Those at the top level.
    types: Vec<String>,
}

/// Renames the files as javac needs them.
pub(crate) fn arrange(files: &mut Files) {
    let (mut renamed, mut entry) = (BTreeMap::new(), None);
    for (number, name) in files.compiled.iter_mut().enumerate() {
        let bytes = files.contents.remove(name).unwrap_or_default();
        let outline = outline(&decode(&bytes));
        let stem = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".java").to_owned();
        let class = match outline.is_compact {
            true => format!("{COMPACT}{number}"),
            false => outline.public_type.unwrap_or(stem),
        };
        if *name == files.entry && outline.is_compact {
            entry = Some(class.clone());
        } else if *name == files.entry {
            let stated = files.main_class.as_deref().and_then(|class| class.rsplit('.').next());
            let likeliest = stated.into_iter().chain([&*class, "Main", "Solution"]);
            let mut named =
                likeliest.filter(|name| outline.main_classes.iter().any(|main| main == name));
            let first = outline.main_classes.first().unwrap_or(&class);
            entry = Some(outline.package + named.next().unwrap_or(first));
        }
        *name = format!("{class}.java");
        if renamed.contains_key(name) {
            *name = format!("{number}/{name}");
        }
        renamed.insert(name.clone(), bytes);
    }
    files.contents.retain(|name, _| !name.ends_with(".java"));
    files.contents.extend(renamed);
    files.entry = entry.unwrap_or_else(|| files.entry.clone());
}

/// Mends what would clash with a harness in a person's files: a class of their own that is called
/// as the harness's main class is, and a package that their editor added.
pub(crate) fn fit_to_harness(files: &mut Files, harness: &[&str]) {
    let outlines = Vec::from_iter(harness.iter().map(|source| outline(source)));
    let packages =
        Vec::from_iter(files.contents.values().map(|bytes| outline(&decode(bytes)).package));
    let package = packages.first().filter(|first| packages.iter().all(|own| own == *first));
    let is_unknown = |package: &&String| {
        outlines.iter().all(|outline| outline.package.is_empty())
            && !harness.iter().any(|source| source.contains(&format!("import {package}")))
    };
    let drops_package = package.filter(is_unknown).is_some();
    for bytes in files.contents.values_mut() {
        let Ok(source) = str::from_utf8(bytes) else { continue };
        let own = outline(source);
        let clashes = |name: &str| {
            own.types.iter().any(|own| own == name)
                && outlines
                    .iter()
                    .any(|outline| outline.main_classes.iter().any(|main| main == name))
        };
        let (mut fitted, mut done, mut in_package) = (String::new(), 0, false);
        for token in tokens(source) {
            let start = token.as_ptr().addr() - source.as_ptr().addr();
            fitted += &source[done..start];
            done = start + token.len();
            in_package |= drops_package && token == "package";
            if !in_package {
                fitted += if clashes(token) { "Own" } else { "" };
                fitted += token;
            }
            in_package &= token != ";";
        }
        *bytes = (fitted + &source[done..]).into_bytes();
    }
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
                outline.types.extend(open.is_empty().then(|| name.to_owned()));
                if open.is_empty() && std::mem::take(&mut is_public) {
                    outline.public_type = Some(name.to_owned());
                }
            }
            ["void", "main", "(", ..] if open.is_empty() => outline.is_compact = true,
            ["void", "main", "(", "String" | "final" | "java" | "@" | ")", ..] => {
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
            is_compact: false,
            types: vec!["Helper".into(), "Sum".into()],
        };
        assert_eq!(outline(source), expected);
    }

    #[test]
    fn a_compact_source_file_gets_a_name_that_is_a_class() {
        let source = b"public record Pair(int a) {} void main() { IO.println(1); }".to_vec();
        let entry = "my-sum.java".to_owned();
        let contents = BTreeMap::from([(entry.clone(), source)]);
        let mut files =
            Files { contents, compiled: vec![entry.clone()], entry, ..Files::default() };
        arrange(&mut files);
        assert_eq!(files.entry, "CompactSource0");
        assert_eq!(files.compiled, ["CompactSource0.java"]);
    }
}
