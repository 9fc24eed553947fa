//! Without a harness, a person's files hold a whole program.

use gridjudge_base::files::Found;

use super::file::{SourceFile, closure};
use super::selection::{Chosen, Selection};
use super::{entry, versions};
use crate::submission::names;

/// The program that starts at `main`. `others` are the files that are no sources, and `top` names
/// the folder that was handed in. It fails with the cause alone.
pub(super) fn select<'s, 'a>(
    main: &'s SourceFile<'a>,
    sources: &[&'s SourceFile<'a>],
    others: &[Found],
    top: Option<&str>,
) -> Result<Selection<'s, 'a>, String> {
    let compiled = entry::compiled(main, sources);
    // A program in C with a part in C++ is built as C++.
    let host = compiled.iter().find(|file| file.language.links(main.language));
    let language = host.map_or(main.language, |file| file.language);
    let own = Vec::from_iter(sources.iter().copied().filter(|file| file.suits(language)));
    let used = match language.compiles_all() {
        true => closure(compiled.clone(), |user, file| user.includes(&file.name), &own),
        false => closure(vec![main], |user, file| user.uses(file), &own),
    };
    versions::require_settled(&used)?;

    let is_kept = |file: &&SourceFile<'_>| {
        file.is_header || file.language == language || file.is_among(&used)
    };
    let kept = Vec::from_iter(own.iter().copied().filter(is_kept));
    let companions = others.iter().filter(|file| language.has_companion(&file.name));
    let all = Vec::from_iter(
        kept.iter().map(|file| &*file.name).chain(companions.map(|file| &*file.name)),
    );
    let is_package = |folder: &str| own.iter().any(|file| file.imports_package(folder));
    let root = names::shared_folder(&all, is_package);
    let is_inside =
        |top: &str| all.iter().any(|name| name.split('/').any(|part| names::stem(part) == top));
    let package = top.filter(|top| root.is_empty() && is_package(top) && !is_inside(top));
    let package = package.map(|top| format!("{top}/")).unwrap_or_default();
    let rename = |file: &SourceFile<'_>| format!("{package}{}", &file.name[root.len()..]);

    let mut selection = Selection::new(language, rename(main), root.clone());
    selection.files.compiled = compiled.iter().map(|file| rename(file)).collect();
    selection.chosen = kept.iter().map(|&file| Chosen { file, name: rename(file) }).collect();
    for file in own.iter().filter(|file| !file.is_header && !file.is_among(&used)) {
        // A module can be imported in more ways than can be read off the lines.
        let may_be_used = !(language.compiles_all()
            || file.has_main
            || file.reads_input()
            || file.defined.is_empty())
            && used.iter().any(|user| user.words.contains(file.stem()));
        let is_older = file.serial.is_some() && file.serial < main.serial;
        if is_older && (file.has_main || file.reads_input()) {
            selection.left_out.push(versions::replaced(file, main));
        } else if !may_be_used && file.stem() != "__init__" {
            selection.left_out.push(file.left_out(&format!("{} does not use it", main.label)));
        }
    }
    selection.used = used;
    selection.package = package;
    Ok(selection)
}
