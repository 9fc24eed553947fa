//! Whose work is graded: the paths that are named, or a whole class.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Found};
use gridjudge_class::people::{Person, Roster, read_class};
use gridjudge_grading::{Judge, Outputs, Submission, Submitted, Work};
use gridjudge_problem::{Case, Problem};

use crate::files::Input;
use crate::terminal;

#[derive(clap::Args)]
pub struct Entrants {
    /// Source files, folders or zips
    #[arg(value_name = "SUBMISSION", required_unless_present = "each", conflicts_with = "each")]
    submissions: Vec<PathBuf>,
    /// A class, as a folder or a zip: each entry is one person's submission
    #[arg(long, value_name = "DIR")]
    each: Option<PathBuf>,
    /// Names, ids and groups for --each; adds those who handed in nothing
    #[arg(long, value_name = "CSV", requires = "each", conflicts_with = "submissions")]
    roster: Option<PathBuf>,
    /// With --each, never take several entries for one student's, as in Canvas and Moodle exports
    #[arg(long, requires = "each", conflicts_with = "submissions")]
    no_grouping: bool,
    /// The submissions are answers, not programs: files named after the cases, or one .sok
    #[arg(long, conflicts_with = "language")]
    outputs: bool,
    /// c, cpp, rust, python, java, javascript or octave [default: by the file's extension]
    #[arg(long, value_name = "L")]
    language: Option<String>,
}

impl Entrants {
    pub fn is_class(&self) -> bool {
        self.each.is_some()
    }

    pub fn are_outputs(&self) -> bool {
        self.outputs
    }

    /// Every path that the user named.
    pub fn paths(&self) -> Vec<&Path> {
        self.submissions
            .iter()
            .chain(&self.each)
            .chain(&self.roster)
            .map(PathBuf::as_path)
            .collect()
    }

    /// `foreign` are paths that may lie among a class's entries, and are nobody's work.
    pub fn people(
        &self,
        judge: &Judge,
        problem: &Problem,
        foreign: &[&Path],
    ) -> Result<Vec<Person>, Error> {
        self.paths().into_iter().for_each(|path| judge.hide(path.to_owned()));
        let Some(class) = &self.each else {
            let inputs: Vec<Input<'_>> =
                self.submissions.iter().map(|path| Input::new(Some(path))).collect();
            Input::distinct(&inputs)?;
            return self.submissions.iter().map(|path| named_person(path, judge)).collect();
        };
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        let foreign: Vec<&Path> = foreign.iter().copied().chain(self.roster.as_deref()).collect();
        let (mut people, notes) =
            read_class(class, &foreign, !self.no_grouping, &problem.cases, judge.cache())?;
        notes.iter().for_each(|note| terminal::note(note));
        let warnings = roster.map(|roster| roster.apply(&mut people)).unwrap_or_default();
        warnings.iter().for_each(|warning| terminal::warning(warning));
        if people.is_empty() {
            return Err(Error::in_file(class, "there is no submission in it"));
        }
        Ok(people)
    }

    /// One submission for each set of `authors`. In a class, what cannot be read becomes their
    /// result, and the rest go on.
    pub fn read<'a>(
        &self,
        authors: &[&[Person]],
        judge: &'a Judge,
        problem: &Problem,
        cases: &[&Case],
    ) -> Result<Vec<Submission<'a>>, Error> {
        let language =
            self.language.as_deref().map(|name| judge.languages().named(name)).transpose()?;
        if self.outputs {
            problem.require_batch()?;
        }
        let work = |submitted: &Submitted| match self.outputs {
            true => Outputs::load(judge, submitted, problem, cases).map(Work::Outputs),
            false => Work::of_submitted(judge, submitted, language, problem, cases),
        };
        let submission = |person: &Person| {
            let work = match person.submitted.as_ref().map(work) {
                None => Work::Unusable(Error::input("nothing was handed in")),
                Some(Ok(work)) => work,
                Some(Err(error)) if self.is_class() => {
                    Work::Unusable(without_folders(error, person))
                }
                Some(Err(error)) => return Err(error),
            };
            Ok(Submission { name: person.submission.clone(), work })
        };
        authors.iter().map(|people| submission(&people[0])).collect()
    }
}

/// A pipe can be read only once, so it is copied to a file.
fn named_person(path: &Path, judge: &Judge) -> Result<Person, Error> {
    let mut person = Person::of_entry(path.display().to_string(), path);
    let input = Input::new(Some(path));
    if input.path().is_some_and(|path| path.is_file() || path.is_dir() || !path.exists()) {
        person.submitted = Some(Submitted::entry(path));
        return Ok(person);
    }
    let copy = judge.cache().new_folder()?.join("submission");
    files::create(&copy, input.text_file()?.text.as_bytes())?;
    let part = Found { name: "submission".to_owned(), path: copy };
    person.submitted = Some(Submitted::of_parts(vec![(part, None)]));
    Ok(person)
}

/// The reason as the person may be shown it: without the teacher's folders or a passing copy's.
fn without_folders(error: Error, person: &Person) -> Error {
    let Some(path) = person.submitted.as_ref().map(|submitted| submitted.paths()[0]) else {
        return error;
    };
    error.relocated(path, Path::new("")).relocated(files::folder_of(path), Path::new(""))
}
