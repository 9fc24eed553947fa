//! Programs of other protocols, as folders with scripts that build them and speak the format's.

use std::path::Path;

use gridjudge_base::{Content, Error, files};
use gridjudge_problem::{InputValidator, Recipe};

use super::Draft;

/// The argument with which a wrapped validator passes over a case that is another's.
pub(super) const NOT_YOURS: &str = "--another-validator";

/// Adds the programs, which `build` turns into executables that are called after their roles.
pub(super) fn add(
    draft: &mut Draft<'_>,
    folder: &str,
    roles: &[(&str, &Path)],
    run: String,
) -> Result<(), Error> {
    let (problem, mut build) = (draft.problem, "#!/bin/sh\nset -e\n".to_owned());
    let mut added = Vec::new();
    for &(role, path) in roles {
        let found = problem.recipes.files(&problem.root, path)?;
        // DOMjudge keeps no folder within the validator's, so the script makes them again.
        for file in &found {
            let (flat, inner) = (
                format!("{role}-{}", file.name.replace('/', "--")),
                format!("{role}-source/{}", file.name),
            );
            let place = files::folder_of(Path::new(&inner)).to_string_lossy();
            build += &format!(
                "mkdir -p {} && cp {} {}\n",
                quoted(&place),
                quoted(&flat),
                quoted(&inner)
            );
            added.push((format!("{folder}/{flat}"), Content::Bytes(draft.read(&file.path)?)));
        }
        let recipe = problem.recipes.of(path).cloned().unwrap_or_default();
        let command = building(role, path, &found, &recipe);
        build += &command.ok_or_else(|| {
            Error::in_file(
                path,
                "this can be exported only if it is in C, C++, Pascal or Python, or a script",
            )
        })?;
    }
    draft.files.extend(added);
    draft.add_text(format!("{folder}/build"), build);
    draft.add_text(format!("{folder}/run"), run);
    Ok(())
}

/// One that cannot be exported changes no verdict, so it is only left out.
pub(super) fn add_validator(draft: &mut Draft<'_>, validator: &InputValidator) {
    let run =
        include_str!("validator.sh").replace("input-file", validator.file.unwrap_or("input-file"));
    let folder = format!("input_validators/{}", validator.name());
    if let Err(error) = add(draft, &folder, &[("validator", &validator.path)], run) {
        draft.warnings.push(format!("{error}, so it is left out"));
    }
}

fn building(role: &str, path: &Path, found: &[files::Found], recipe: &Recipe) -> Option<String> {
    let with = |extensions: &[&str]| {
        let own = found.iter().filter(|file| extensions.contains(&&*files::extension(&file.name)));
        Vec::from_iter(own.map(|file| quoted(&format!("{role}-source/{}", file.name)))).join(" ")
    };
    let flags = String::from_iter(recipe.flags.iter().map(|flag| format!(" {}", quoted(flag))));
    let main = quoted(&format!("{role}-source/{}", files::name_of(path)));
    let starter = |line: String| {
        let script = format!("#!/bin/sh\nexec {line} \"$@\"");
        format!("printf '%s\\n' {} >{role}\nchmod +x {role} || :\n", quoted(&script))
    };
    let is_executable = || {
        std::fs::read(path)
            .is_ok_and(|bytes| bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF"))
    };
    let cpp = with(&["cpp", "cc", "cxx"]);
    Some(match &*files::extension(path) {
        "py" => starter(format!("python3 \"$(dirname \"$0\")\"/{main}")),
        "pas" | "dpr" => format!("fpc -O2 -Sg{flags} -FE. -o{role} {main}\n"),
        _ if !cpp.is_empty() => {
            let standard = recipe.standard.as_deref().unwrap_or("c++17").replace("c++", "gnu++");
            format!("c++ -O2 -std={standard}{flags} -I{role}-source -o {role} {cpp}\n")
        }
        "c" => format!("cc -O2{flags} -I{role}-source -o {role} {} -lm\n", with(&["c"])),
        _ if is_executable() => format!("cp {main} {role}\nchmod +x {role} || :\n"),
        _ => return None,
    })
}

fn quoted(name: &str) -> String {
    shlex::try_quote(name).unwrap_or_default().into_owned()
}
