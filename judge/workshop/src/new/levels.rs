//! A problem with one case for each board or level of a file.

use gridjudge_base::Error;
use gridjudge_base::text::TextFile;
use gridjudge_reference::Builtin;
use gridjudge_reference::puzzle::NewCase;

use super::draft::Draft;
use super::template::{self, Template};

const MAX_LEVELS: usize = 10_000;

pub(super) struct Levels {
    builtin: Builtin,
    cases: Vec<NewCase>,
}

impl Levels {
    pub fn read(file: &TextFile, template: Option<Template>) -> Result<Self, Error> {
        let builtin = match template {
            None => suggested_by(&file.text),
            Some(Template::Puzzle(builtin)) => builtin,
            Some(_) => return Err(Error::input("a file of levels needs a puzzle's --template")),
        };
        let cases = file.parse(|text| (builtin.puzzle.split)(text, builtin.variant))?;
        if cases.len() > MAX_LEVELS {
            return Err(Error::in_file(
                &file.name,
                format!("more than the limit of {MAX_LEVELS} levels"),
            ));
        }
        Ok(Self { builtin, cases })
    }

    pub fn write(&self, draft: &Draft) -> Result<(), Error> {
        template::write_puzzle(self.builtin, draft, "")?;
        for (number, NewCase { input, answer }) in (1..).zip(&self.cases) {
            let name = self.case_name(number);
            draft.write(&format!("data/{name}.in"), input)?;
            answer.iter().try_for_each(|text| draft.write(&format!("data/{name}.ans"), text))?;
        }
        Ok(())
    }

    /// The numbers of the levels whose cases were dropped, each with the cause.
    pub fn left_out(&self, dropped: &[(String, Error)]) -> Result<Vec<(usize, String)>, Error> {
        let with_cause = |number| {
            let name = self.case_name(number);
            dropped
                .iter()
                .find(|(case, _)| *case == name)
                .map(|(_, error)| (number, error.cause.clone()))
        };
        match Vec::from_iter((1..=self.cases.len()).filter_map(with_cause)) {
            all if all.len() == self.cases.len() => {
                Err(Error::input(format!("no level has an answer; level 1: {}", all[0].1)))
            }
            some => Ok(some),
        }
    }

    fn case_name(&self, number: usize) -> String {
        format!("secret/{number:0digits$}", digits = self.cases.len().to_string().len().max(2))
    }
}

/// Where none suits, the one that reads furthest has the most telling error.
fn suggested_by(text: &str) -> Builtin {
    let reach = |builtin: &Builtin| {
        (builtin.puzzle.split)(text, builtin.variant)
            .map_or_else(|error| (error.line, error.column), |_| (usize::MAX, None))
    };
    let furthest = || Builtin::all().min_by_key(|builtin| std::cmp::Reverse(reach(builtin)));
    Builtin::all()
        .find(|builtin| builtin.variant.suits(text))
        .or_else(furthest)
        .expect("there are puzzles")
}
