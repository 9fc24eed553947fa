//! Octave scripts, and Cody's functions from the map matrix to the move vector.

use gridjudge_base::text::decode;

use crate::language::Files;

const DRIVER: &str = "gridjudge_main.m";
const CHECK: &str = "gridjudge_check.m";

/// Adds the script that checks the syntax, and the one that starts the submission. With
/// `takes_matrix`, a file that holds a function is called with the map.
pub(crate) fn arrange(files: &mut Files, takes_matrix: bool) {
    let source = files.contents.remove(&files.entry).unwrap_or_default();
    let function = function_name(&decode(&source)).filter(|_| takes_matrix && !files.has_harness);
    // Octave knows a function by its file's name, and a script named like a library function
    // would shadow that.
    let name = format!("{}.m", function.as_deref().unwrap_or("gridjudge_submission"));
    let check = include_str!("check.m").replace("ENTRY", &name);
    files.contents.insert(CHECK.to_owned(), check.into());
    files.contents.insert(name.clone(), source);
    // By default Octave stops at 256 calls, which an ordinary flood fill passes.
    let mut driver = "builtin(\"max_recursion_depth\", 1e6);\n".to_owned();
    driver += &match &function {
        Some(function) => include_str!("cody.m").replace("FUNCTION", function),
        None => "gridjudge_submission;\n".to_owned(),
    };
    files.contents.insert(DRIVER.to_owned(), driver.into());
    files.entry = DRIVER.to_owned();
    files.reads_matrix = function.is_some();
}

/// The name of the function with which a file starts, if that takes an argument.
pub(crate) fn function_name(source: &str) -> Option<String> {
    let mut code = String::new();
    let mut open_comments = 0_usize;
    for line in source.lines().map(str::trim) {
        match line {
            "%{" | "#{" => open_comments += 1,
            "%}" | "#}" => open_comments = open_comments.saturating_sub(1),
            _ if open_comments > 0 => {}
            _ => {
                let line = line.split(['%', '#']).next().unwrap_or_default();
                code += line.split("...").next().unwrap_or_default();
                if !line.contains("...") && !code.trim().is_empty() {
                    break;
                }
                code.push(' ');
            }
        }
    }
    let signature = code
        .trim_start()
        .strip_prefix("function")
        .filter(|rest| rest.starts_with([' ', '\t', '[']))?;
    let (head, arguments) = signature.split_once('(')?;
    let name = head.rsplit('=').next()?.trim();
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_name && !arguments.trim_start().starts_with(')')).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::function_name;

    #[test]
    fn finds_the_function_however_it_is_declared() {
        for (source, name) in [
            ("function moves=solve_it(map)\nend", Some("solve_it")),
            (
                "% note\n%{\nfunction x = no(y)\n%}\n\nfunction [a, b] = ...\n  yes (m) % c",
                Some("yes"),
            ),
            ("function[ans]=f(~)", Some("f")),
            ("1;\nfunction m = helper(x)", None),
            ("function main()", None),
            ("functional = g(1)", None),
        ] {
            assert_eq!(function_name(source).as_deref(), name, "{source}");
        }
    }
}
