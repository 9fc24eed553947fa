//! The checker or the manager in `check`, and the graders or stubs in `sol`.

use std::path::{Path, PathBuf};

use gridjudge_base::{Error, files};

use super::plan;
use super::task::Task;
use crate::formats::paths;
use crate::model::Derived;
use crate::{Checker, Protocol, Recipe, Recipes, RowRules, given};

pub(super) const HARNESSES: [&str; 2] = ["grader", "stub"];
/// By their extensions.
const LANGUAGES: [(&str, &[&str]); 12] = [
    ("c", &["c"]),
    ("cpp", &["cpp"]),
    ("cs", &["csharp"]),
    ("go", &["go"]),
    ("hs", &["haskell"]),
    ("java", &["java"]),
    ("js", &["javascript"]),
    ("kt", &["kotlin"]),
    ("pas", &["pascal"]),
    ("php", &["php"]),
    ("py", &["python", "pypy"]),
    ("rs", &["rust"]),
];

pub(super) struct Judging {
    pub checker: Checker,
    /// For the submission: where it finds the manager.
    pub arguments: Vec<String>,
}

impl Judging {
    pub fn read(root: &Path, task: &Task, recipes: &mut Recipes) -> Result<Self, Error> {
        let folders = ["check", "cor"].map(|name| root.join(name));
        let mut find = |stems: &[&str]| {
            let found = folders.iter().find_map(|folder| plan::program(folder, stems).transpose());
            let found = found.transpose()?;
            let recipe =
                |path: &PathBuf| Recipe { parts: paths::parts_of(path, &[]), ..Recipe::default() };
            recipes.0.extend(found.iter().map(|path| (path.clone(), recipe(path))));
            Ok::<_, Error>(found)
        };
        if let Some(path) = find(&["controller"])? {
            return Err(Error::in_file(
                &path,
                "a task with a controller, which starts the submission itself, cannot be judged",
            ));
        }
        let (manager, checker) = (find(&["manager"])?, find(&["checker", "correttore"])?);
        let words = |words: &[&str]| Vec::from_iter(words.iter().map(ToString::to_string));
        if let Some(manager) = manager.filter(|_| task.flag("output_only") != Ok(true)) {
            let (for_manager, arguments) = pipes(root, task, &manager)?;
            let checker = Checker::custom(root, recipes, Protocol::Cms, Vec::new(), Some(manager))?;
            let (checker, arguments) =
                (checker.with_arguments(words(&for_manager)), words(&arguments));
            return Ok(Self { checker, arguments });
        }
        let checker = match checker {
            Some(path) => Checker::custom(root, recipes, Protocol::Cms, vec![path], None)?
                .with_arguments(words(&[given::INPUT, given::ANSWER, given::OUTPUT])),
            None => {
                let mut others =
                    folders.iter().flat_map(|folder| files::children(folder).unwrap_or_default());
                if let Some(path) = others.find(|path| languages_of(path).is_some()) {
                    return Err(Error::in_file(
                        &path,
                        "CMS would not run this; call it checker or manager, or move it away",
                    ));
                }
                Checker::Rows(RowRules::Words { skips_blank_lines: false })
            }
        };
        Ok(Self { checker, arguments: Vec::new() })
    }
}

/// The arguments of the manager, and those of the submission.
fn pipes(
    root: &Path,
    task: &Task,
    manager: &Path,
) -> Result<([&'static str; 2], Vec<&'static str>), Error> {
    if let Some(count) = task.whole_number(&["num_processes"])?.filter(|count| *count != 1) {
        let cause = format!(
            "a communication task with {count} processes cannot be judged, only one with 1"
        );
        return Err(task.error_at("num_processes", cause));
    }
    let uses_fifos = match task.text(&["user_io"])?.as_deref() {
        Some("fifo_io") => true,
        Some("std_io") => false,
        Some(_) => return Err(task.error_at("user_io", "`user_io` is std_io or fifo_io")),
        None => !task.is_original && !plan::programs(&root.join("sol"), &["stub"]).is_empty(),
    };
    // The first is what each side reads.
    let mut ends = [given::FROM_SUBMISSION, given::TO_SUBMISSION];
    if uses_fifos && writes_to_first_argument(manager) {
        ends.reverse();
    }
    Ok((ends, if uses_fifos { ends.to_vec() } else { Vec::new() }))
}

/// A FIFO has no direction, so older managers and their stubs use the two the other way round.
fn writes_to_first_argument(manager: &Path) -> bool {
    let text = paths::source_text(manager);
    let mut uses = text.split([';', '\n']).filter(|statement| statement.contains("argv[1]"));
    let ways = ["\"w", "\"a", "'w", "O_WRONLY", "ofstream"];
    uses.any(|statement| {
        !statement.contains("argv[2]") && ways.iter().any(|way| statement.contains(way))
    })
}

/// The ids of the languages that a file may be in.
pub(super) fn languages_of(path: &Path) -> Option<&'static [&'static str]> {
    let known = LANGUAGES.iter().find(|(extension, _)| *extension == files::extension(path));
    known.map(|(_, ids)| *ids)
}

/// Whether it is a Pascal unit that a grader and the submissions share.
pub(super) fn is_library(path: &Path) -> bool {
    files::name_of(path).ends_with("lib.pas")
}

/// Lays out `include`, and gives the languages that have a grader or a stub.
pub(super) fn add_graders(root: &Path, derived: &mut Derived) -> Result<Vec<String>, Error> {
    let (folder, mut languages) = (root.join("sol"), Vec::new());
    let beside = files::children(&folder).unwrap_or_default();
    for grader in
        plan::programs(&folder, &HARNESSES).iter().filter(|path| path.extension().is_some())
    {
        let ids = languages_of(grader).unwrap_or_default();
        let Some(&id) = ids.first() else { continue };
        if languages.iter().any(|known| known == id) {
            return Err(Error::in_file(grader, "a language has a grader or a stub, and not both"));
        }
        let is_needed = |path: &&PathBuf| match id {
            "c" | "cpp" => ["h", "hpp"].contains(&&*files::extension(path)),
            _ => id == "pascal" && is_library(path),
        };
        for path in beside.iter().filter(is_needed).chain([grader]) {
            paths::inside(root, &paths::relative(root, path))
                .map_err(|cause| Error::in_file(path, cause))?;
            derived.copy(&format!("include/{id}/{}", files::name_of(path)), path)?;
        }
        languages.extend(ids.iter().map(ToString::to_string));
    }
    Ok(languages)
}
