//! Finds a problem's playable boards, and their stored answers.

use std::path::Path;
use std::sync::OnceLock;

use gridjudge_base::Error;
use gridjudge_base::files::{self, Links};
use gridjudge_problem::{Checker, Problem, PuzzleChecker};
use gridjudge_puzzles::variant::Entry;

use super::{Board, Optimum};

const LADDER: &str = "practice";

/// The ladder in the order of its names, then the samples from the cheapest on. Makes no search.
/// A board is left out if it starts solved, or if its stored answer says that it has no solution.
pub fn boards(problem: &Problem) -> Result<Vec<Board>, Error> {
    let mut boards = ladder(problem)?;
    let mut samples = Vec::new();
    for case in problem.cases.iter().filter(|case| case.is_public) {
        let Checker::Puzzle(checker) = case.checker else { continue };
        let file = File { problem, checker, name: &case.name, is_sample: true };
        samples.extend(file.boards(&case.input, &case.answer, || problem.is_proved(case))?);
    }
    samples.sort_by_key(|board| match board.optimum.get() {
        Some(Ok(Optimum { cost: Some(cost), .. })) => *cost,
        _ => u64::MAX,
    });
    boards.append(&mut samples);
    Ok(boards)
}

fn ladder(problem: &Problem) -> Result<Vec<Board>, Error> {
    let (Checker::Puzzle(checker), Some(folder)) = (&problem.checker, &problem.material.practice)
    else {
        return Ok(Vec::new());
    };
    let mut found = files::walk(folder, Links::Inside, |_| false)?;
    found.sort_by(|a, b| files::natural_order(&a.name, &b.name));
    let mut boards = Vec::new();
    for input in found {
        let Some(stem) = input.name.strip_suffix(".in") else { continue };
        let name = &format!("{LADDER}/{stem}");
        let file = File { problem, checker: *checker, name, is_sample: false };
        boards.extend(file.boards(&input.path, &input.path.with_extension("ans"), || Ok(false))?);
    }
    Ok(boards)
}

/// One input, which may hold several boards.
struct File<'a> {
    problem: &'a Problem,
    checker: PuzzleChecker,
    name: &'a str,
    is_sample: bool,
}

impl File<'_> {
    fn boards(
        &self,
        input: &Path,
        answer: &Path,
        is_proved: impl Fn() -> Result<bool, Error>,
    ) -> Result<Vec<Board>, Error> {
        let all = self
            .problem
            .file(input)
            .parse(|text| (self.checker.builtin.puzzle.playable)(text, self.checker.metric))?;
        // A faulty answer spoils the verdicts on its own boards only.
        let stored = answer.is_file().then(|| Ok((self.entries(input, answer)?, is_proved()?)));
        let count = all.len();
        let boards = all.into_iter().enumerate().filter_map(|(index, playable)| {
            let optimum = stored.as_ref().map(|stored| match stored {
                Ok((entries, proved)) => {
                    Ok(Optimum { cost: entries[index].cost(), proved: *proved })
                }
                Err(error) => Err(Error::clone(error)),
            });
            if matches!(optimum, Some(Ok(Optimum { cost: None, .. }))) {
                return None;
            }
            let number = index + 1;
            Some(Board {
                case: match number {
                    1 => self.name.to_owned(),
                    _ => format!("{}:{number}", self.name),
                },
                title: match count {
                    1 => self.title(),
                    _ => format!("{}, board {number}", self.title()),
                },
                is_sample: self.is_sample,
                checker: self.checker,
                playable: playable?,
                optimum: optimum.map_or_else(OnceLock::new, OnceLock::from),
            })
        });
        Ok(boards.collect())
    }

    fn entries(&self, input: &Path, answer: &Path) -> Result<Vec<Entry>, Error> {
        let replayed =
            self.checker.replay_answer(&self.problem.file(input), &self.problem.file(answer))?;
        replayed.map_err(|flaw| {
            Error::judge(format!("the expected answer of {} is wrong: {}", self.name, flaw.message))
        })
    }

    fn title(&self) -> String {
        let stem = self.name.split_once('/').map_or(self.name, |(_, stem)| stem);
        let kind = if self.is_sample { "Sample" } else { "Level" };
        match stem.parse::<u64>() {
            Ok(number) => format!("{kind} {number}"),
            Err(_) => format!("{kind} {stem}"),
        }
    }
}
