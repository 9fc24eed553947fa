//! Handed-in answers, which stand in for a program's outputs.

use std::collections::HashMap;
use std::path::PathBuf;

use gridjudge_puzzles::sokoban::Collection;

use crate::files::{self, Found};
use crate::{Case, Content, Error, HandIn, Judge, Problem};

/// Where several files are named after one case, the first of these wins.
const PREFERRED: [&str; 4] = ["out", "ans", "txt", "sol"];

/// One person's answers, matched to the cases.
#[derive(Default)]
pub struct Outputs {
    /// By case. A collection may hold several solutions to one level.
    by_case: HashMap<String, Vec<Content>>,
}

impl Outputs {
    /// Reads a folder or zip of files named after the cases, or one such file, or a .sok.
    /// A lone file may have any name if only one case is `chosen`.
    pub fn load(
        judge: &Judge,
        hand_in: &HandIn,
        problem: &Problem,
        chosen: &[&Case],
    ) -> Result<Self, Error> {
        // Any file may be an answer, so a zip is opened unless one is plainly named as such.
        let is_answer =
            |file: &Found| ["out", "ans", "sok"].contains(&&*files::extension(&file.name));
        hand_in.search(judge.cache(), is_answer, |found| Self::from_files(&found, problem, chosen))
    }

    /// An error is a cause.
    fn from_files(found: &[Found], problem: &Problem, chosen: &[&Case]) -> Result<Self, String> {
        let mut outputs = Self::default();
        let mut named: HashMap<&str, (usize, &PathBuf)> = HashMap::new();
        let cases = cases_by_key(problem);
        for file in found.iter().filter(|file| files::extension(&file.name) != "in") {
            if outputs.add_collection(file, problem) {
                continue;
            }
            let lone = chosen.first().filter(|_| found.len() == 1 && chosen.len() == 1).copied();
            let Some(case) =
                keys_of_file(&file.name).iter().find_map(|key| cases.get(key).copied()).or(lone)
            else {
                continue;
            };
            let rank = PREFERRED
                .iter()
                .position(|known| *known == files::extension(&file.name))
                .unwrap_or(PREFERRED.len());
            let best = named.entry(&case.name).or_insert((rank, &file.path));
            *best = (*best).min((rank, &file.path));
        }
        for (case, (_, path)) in named {
            outputs.by_case.entry(case.to_owned()).or_default().push(problem.file(path));
        }
        if outputs.by_case.is_empty() {
            let example = &chosen[chosen.len() - 1].name;
            return Err(format!(
                "no answer to any case; name each file after its case, as in {example}.out"
            ));
        }
        Ok(outputs)
    }

    /// What was handed in for a case.
    pub fn for_case(&self, case: &Case) -> &[Content] {
        self.by_case.get(&case.name).map_or(&[], Vec::as_slice)
    }

    /// Takes the solutions of a file that holds Sokoban boards, and tells whether it is one.
    fn add_collection(&mut self, file: &Found, problem: &Problem) -> bool {
        if problem.checker.puzzle() != Some("sokoban") {
            return false;
        }
        let text = problem.file(&file.path).text().ok();
        let Some(collection) = text.and_then(|text| Collection::with_solutions(&text)) else {
            return false;
        };
        for case in &problem.cases {
            let posed = problem
                .file(&case.input)
                .text()
                .ok()
                .and_then(|text| Collection::parse(&text).ok());
            let level = posed.as_ref().and_then(|posed| posed.only_level().ok());
            for solution in level.into_iter().flat_map(|level| collection.solutions_for(level)) {
                self.by_case
                    .entry(case.name.clone())
                    .or_default()
                    .push(Content::Bytes(solution.text.clone().into_bytes()));
            }
        }
        true
    }
}

/// `secret/07`, `secret-07` and `Secret_07` are one name.
fn key(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "/")
}

/// Each case under its whole name, and under its last part unless that is ambiguous. A sample
/// yields its last part to a secret case.
fn cases_by_key(problem: &Problem) -> HashMap<String, &Case> {
    let mut by_last_part: HashMap<String, Vec<&Case>> = HashMap::new();
    for case in &problem.cases {
        by_last_part
            .entry(key(case.name.rsplit('/').next().unwrap_or_default()))
            .or_default()
            .push(case);
    }
    let unambiguous = by_last_part.into_iter().filter_map(|(key, mut cases)| {
        if cases.len() > 1 {
            cases.retain(|case| !case.is_sample);
        }
        (cases.len() == 1).then(|| (key, cases[0]))
    });
    unambiguous.chain(problem.cases.iter().map(|case| (key(&case.name), case))).collect()
}

/// The case names that a file may stand for, the most specific first.
fn keys_of_file(name: &str) -> Vec<String> {
    let stem = name
        .rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .map_or(name, |(stem, _)| stem);
    let mut keys = Vec::new();
    for start in std::iter::once(0).chain(name.match_indices('/').map(|(slash, _)| slash + 1)) {
        let (whole, bare) = (key(&name[start..]), key(&stem[start.min(stem.len())..]));
        // `output7.txt` and `7/output.txt` answer case 7.
        let plain =
            ["output", "expected"].map(|word| bare.replace(word, "").trim_matches('/').to_owned());
        keys.extend([whole, bare].into_iter().chain(plain));
    }
    keys
}
