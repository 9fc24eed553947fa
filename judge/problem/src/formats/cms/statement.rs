//! The statement, the attachments, and the samples that lie among them.

use std::path::PathBuf;

use gridjudge_base::files::{self, Found};

use crate::formats::paths;
use crate::statement::STATEMENT_FORMATS;
use crate::{Problem, Sample};

const FOLDERS: [&str; 2] = ["statement", "testo"];
/// In the order of preference.
const STEMS: [&str; 4] = ["english", "statement", "testo", "italian"];

pub(super) fn describe(problem: &mut Problem) {
    let root = &problem.root;
    let files_in = |folder: &str| {
        let mut paths = files::children(&root.join(folder)).unwrap_or_default();
        paths.retain(|path| path.is_file() && files::lies_in(path, root));
        paths
    };
    let (texts, attachments) = (FOLDERS.map(files_in).concat(), files_in("att"));
    let with_stem = |stem: &str| {
        let is_statement = |path: &&PathBuf| {
            paths::stem(path) == stem && STATEMENT_FORMATS.contains(&&*files::extension(path))
        };
        Vec::from_iter(texts.iter().filter(is_statement).cloned())
    };
    let material = &mut problem.material;
    material.statements =
        STEMS.into_iter().map(with_stem).find(|found| !found.is_empty()).unwrap_or_default();
    material.public_folders = &FOLDERS;

    let pairs = |paths: &[PathBuf]| {
        let pair = |input: &PathBuf| {
            let name = files::name_of(input);
            let (before, after) = name.rsplit_once("input").filter(|_| name.ends_with(".txt"))?;
            let answer = input.with_file_name(format!("{before}output{after}"));
            paths.contains(&answer).then(|| vec![("in", input.clone()), ("ans", answer)])
        };
        Vec::from_iter(paths.iter().filter_map(pair))
    };
    let shown = Some(pairs(&texts))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| pairs(&attachments));
    material.samples.extend((1..).zip(shown).map(|(number, shown)| Sample {
        name: format!("sample/{number}"),
        downloads: shown.clone(),
        shown,
        output: None,
    }));
    material
        .attachments
        .extend(attachments.into_iter().map(|path| Found { name: files::name_of(&path), path }));
}
