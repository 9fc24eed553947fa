//! Handed-in answers, which stand in for a program's outputs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use gridjudge_base::files::{self, Found};
use gridjudge_base::{Content, Digest, Error};
use gridjudge_problem::{Case, Problem};

use super::submitted::Room;
use crate::{Judge, Submitted};

/// Where several files are named after one case, the first of these wins.
const PREFERRED: [&str; 4] = ["out", "ans", "sol", "txt"];

/// The least is best: a person's own file, with the fullest name, and the likeliest extension.
type Rank = (bool, Reverse<usize>, usize);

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
        submitted: &Submitted,
        problem: &Problem,
        chosen: &[&Case],
    ) -> Result<Self, Error> {
        Self::find(Room::in_scratch(judge.cache()), submitted, problem, chosen)
    }

    pub(super) fn find(
        room: Room<'_>,
        submitted: &Submitted,
        problem: &Problem,
        chosen: &[&Case],
    ) -> Result<Self, Error> {
        // Any file may be an answer, so a zip is opened unless one is plainly named as such.
        let is_answer =
            |file: &Found| ["out", "ans", "sok"].contains(&&*files::extension(&file.name));
        submitted.search(room, is_answer, |found| Self::from_files(&found, problem, chosen))
    }

    /// It fails with the cause alone, since the caller knows the place.
    fn from_files(found: &[Found], problem: &Problem, chosen: &[&Case]) -> Result<Self, String> {
        let mut outputs = Self::default();
        let mut named: BTreeMap<&str, Vec<(Rank, &Found)>> = BTreeMap::new();
        let cases = cases_by_key(problem);
        for file in found.iter().filter(|file| !is_input(&file.name) || found.len() == 1) {
            if outputs.add_collection(file, problem) {
                continue;
            }
            let lone = chosen.first().filter(|_| found.len() == 1 && chosen.len() == 1);
            let by_name = keys_of_file(&file.name)
                .into_iter()
                .find_map(|key| Some((*cases.get(&key)?, key.len())));
            let by_name = by_name.or_else(|| Some((by_number(&file.name, problem)?, 0)));
            let Some((case, matched)) = by_name.or(lone.map(|case| (*case, 0))) else { continue };
            let extension = files::extension(&file.name);
            let preference = PREFERRED.iter().position(|known| *known == extension);
            let rank = (
                file.name.to_lowercase().contains("expected"),
                Reverse(matched),
                preference.unwrap_or(PREFERRED.len()),
            );
            named.entry(&case.name).or_default().push((rank, file));
        }
        for (case, mut files) in named {
            files.sort_by_key(|(rank, _)| *rank);
            let (best, file) = files[0];
            let digest = |file: &Found| Digest::of(&problem.file(&file.path)).ok();
            if let Some((_, rival)) = files[1..]
                .iter()
                .find(|(rank, other)| *rank == best && digest(other) != digest(file))
            {
                return Err(format!(
                    "{} and {} both answer case {case}; keep one",
                    file.name, rival.name
                ));
            }
            outputs.by_case.entry(case.to_owned()).or_default().push(problem.file(&file.path));
        }
        if outputs.by_case.is_empty() {
            let example = &chosen[chosen.len() - 1].name;
            return Err(format!(
                "no answer to any case; name each file after its case, as in {example}.out"
            ));
        }
        Ok(outputs)
    }

    pub fn for_case(&self, case: &Case) -> &[Content] {
        self.by_case.get(&case.name).map_or(&[], Vec::as_slice)
    }

    /// Takes the solutions of a file that holds a puzzle's boards, and tells whether it is one.
    fn add_collection(&mut self, file: &Found, problem: &Problem) -> bool {
        let Some(puzzle) = problem.checker.puzzle() else { return false };
        let text = |path| problem.file(path).text().unwrap_or_default();
        let mut inputs = problem.cases.iter().map(|case| text(&case.input));
        let Some(solutions) = (puzzle.solutions_in)(&text(&file.path), &mut inputs) else {
            return false;
        };
        for (case, solutions) in
            problem.cases.iter().zip(solutions).filter(|(_, own)| !own.is_empty())
        {
            let own = solutions.into_iter().map(|solution| Content::Bytes(solution.into_bytes()));
            self.by_case.entry(case.name.clone()).or_default().extend(own);
        }
        true
    }
}

/// The case that `output_007.txt` answers, as CMS names it, where its input is `input7.txt`.
fn by_number<'p>(name: &str, problem: &'p Problem) -> Option<&'p Case> {
    let number = |name: &str, start: &str| {
        let digits = name.strip_prefix(start)?.strip_suffix(".txt")?.trim_start_matches('_');
        digits.parse::<u32>().ok()
    };
    let own = number(name.rsplit('/').next()?, "output")?;
    problem.cases.iter().find(|case| number(&files::name_of(&case.input), "input") == Some(own))
}

/// People hand in the given files beside their own.
fn is_input(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".in") || name.split('/').rev().take(2).any(|part| part.starts_with("input"))
}

/// `secret/07`, `secret-07` and `Secret_07` are one name.
fn key(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "/").replace("samples/", "sample/")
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
