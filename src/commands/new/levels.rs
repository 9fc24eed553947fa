//! A problem with one case for each board or level of a file.

use gridjudge_base::Error;
use gridjudge_base::text::ParseError;
use gridjudge_puzzles::klotski::{parse_boards, write_boards};
use gridjudge_puzzles::sokoban::{Collection, Level, Metric, Notation, Puzzle, Solution};

use super::{Draft, Template};
use crate::files::Input;
use crate::terminal;

const MAX_LEVELS: usize = 10_000;
/// A few bytes of run-length counts can stand for far more.
const MAX_STORED_MOVES: u64 = 100_000;

pub struct Levels {
    template: Template,
    cases: Vec<Case>,
}

struct Case {
    input: String,
    /// The cheapest solution that the file stores. It stands in if the solver gives up.
    answer: Option<String>,
}

impl Levels {
    pub fn read(file: Input<'_>, template: Option<Template>) -> Result<Self, Error> {
        let text = file.text()?;
        let template = template.unwrap_or_else(|| suggested_by(&text));
        let cases = match template.puzzle() {
            Some("klotski") => boards(&text),
            Some(_) => levels(&text, template == Template::SokobanCody),
            None => Err(Error::input("a file of levels needs a puzzle's --template"))?,
        };
        let cases = cases.map_err(|error| file.malformed(&error))?;
        if cases.len() > MAX_LEVELS {
            Err(Error::input(format!("{file}: more than the limit of {MAX_LEVELS} levels")))?;
        }
        Ok(Self { template, cases })
    }

    pub fn write(&self, draft: &Draft) -> Result<(), Error> {
        self.template.write_puzzle(draft, "")?;
        for (number, Case { input, answer }) in (1..).zip(&self.cases) {
            let name = self.case_name(number);
            draft.write(&format!("data/{name}.in"), input)?;
            answer.iter().try_for_each(|text| draft.write(&format!("data/{name}.ans"), text))?;
        }
        Ok(())
    }

    /// Warns of the levels whose cases were dropped, and gives their numbers.
    pub fn account_for(
        &self,
        dropped: &[(String, String)],
        draft: &Draft,
    ) -> Result<Vec<usize>, Error> {
        let mut numbers = Vec::new();
        for number in 1..=self.cases.len() {
            let name = self.case_name(number);
            let Some((_, cause)) = dropped.iter().find(|(case, _)| *case == name) else { continue };
            let file = draft.root.join(format!("data/{name}.in"));
            let subjects = [format!("case {name}: "), format!("{}: ", file.display())];
            let bare = subjects.iter().find_map(|subject| cause.strip_prefix(subject));
            terminal::warning(&format!("level {number} is left out: {}", bare.unwrap_or(cause)));
            numbers.push(number);
        }
        match numbers.len() == self.cases.len() {
            true => Err(Error::input("no level has an answer")),
            false => Ok(numbers),
        }
    }

    fn case_name(&self, number: usize) -> String {
        format!("secret/{number:0digits$}", digits = self.cases.len().to_string().len().max(2))
    }
}

fn suggested_by(text: &str) -> Template {
    let is_header = |line: &str| {
        let line = line.trim_start().to_lowercase();
        line.starts_with("field ") && line.contains("move")
    };
    let is_digit_map = |collection: Collection| {
        collection.puzzles.iter().flat_map(|puzzle| &puzzle.level).any(Level::is_digit_map)
    };
    match text.lines().any(is_header) {
        true => Template::Klotski,
        false if Collection::parse(text).is_ok_and(is_digit_map) => Template::SokobanCody,
        false => Template::Sokoban,
    }
}

fn boards(text: &str) -> Result<Vec<Case>, ParseError> {
    let case = |board: &[_]| Case { input: write_boards(board), answer: None };
    Ok(parse_boards(text)?.chunks(1).map(case).collect())
}

fn levels(text: &str, as_digit_maps: bool) -> Result<Vec<Case>, ParseError> {
    let case = |Puzzle { level, solutions, .. }: Puzzle| {
        let level = level?;
        let recordings = solutions.iter().filter_map(|stored| stored.record(&level).ok());
        let best = recordings
            .filter(|recording| recording.replay.game.moves() <= MAX_STORED_MOVES)
            .filter_map(|recording| {
                Solution::checked(&level, &Vec::from_iter(recording.steps())).ok()
            })
            .min_by_key(|solution| solution.cost(Metric::MovesAndPushes));
        let notation = if as_digit_maps { Notation::Cody } else { Notation::Lurd };
        let answer = best.map(|solution| solution.answer(notation));
        let input = if as_digit_maps { level.to_digit_map() } else { level.to_string() };
        Ok(Case { input, answer })
    };
    Collection::parse(text)?.puzzles.into_iter().map(case).collect()
}
