//! Whose work is graded: the paths that are named, or a whole class.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Found};
use gridjudge_class::homework::Unsorted;
use gridjudge_class::people::{Person, Roster, authors, read_class};
use gridjudge_grading::{Judge, Outputs, Split, Submission, Submitted, Wanted, Work};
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
    /// Who is in which group, where the roster does not say, as Canvas's gradebook does not
    #[arg(long, value_name = "CSV", requires = "roster")]
    groups: Option<PathBuf>,
    /// Your extensions, overrides of points and comments, for --each
    #[arg(long, value_name = "CSV", requires = "each", conflicts_with = "submissions")]
    adjustments: Option<PathBuf>,
    /// With --each, never take several entries for one student's, as in Canvas and Moodle exports
    #[arg(long, requires = "each", conflicts_with = "submissions")]
    no_grouping: bool,
    /// The submissions are answers, not programs: files named after the cases, or one .sok
    #[arg(long, conflicts_with = "language")]
    outputs: bool,
    /// Such as cpp, java or pypy; `gridjudge doctor` lists them [default: by the file's extension]
    #[arg(long, value_name = "L")]
    language: Option<String>,
}

/// A class's work on one problem.
#[derive(Default)]
pub struct Share {
    pub people: Vec<Person>,
    /// By the first author's index: why there is nothing to grade, though they handed something in.
    pub failures: HashMap<usize, Error>,
}

impl Entrants {
    pub fn roster(&self) -> Option<&Path> {
        self.roster.as_deref()
    }

    pub fn adjustments(&self) -> Option<&Path> {
        self.adjustments.as_deref()
    }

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
            .map(PathBuf::as_path)
            .chain(self.lists())
            .collect()
    }

    fn lists(&self) -> impl Iterator<Item = &Path> {
        [&self.roster, &self.groups, &self.adjustments].into_iter().flatten().map(PathBuf::as_path)
    }

    /// `foreign` are paths that may lie among a class's entries, and are nobody's work.
    pub fn people(
        &self,
        judge: &Judge,
        cases: &[&Case],
        foreign: &[&Path],
    ) -> Result<Vec<Person>, Error> {
        self.paths().into_iter().for_each(|path| judge.hide(path.to_owned()));
        let Some(class) = &self.each else {
            let inputs: Vec<Input<'_>> =
                self.submissions.iter().map(|path| Input::new(Some(path))).collect();
            Input::distinct(&inputs)?;
            return self.submissions.iter().map(|path| named_person(path, judge)).collect();
        };
        let roster =
            self.roster().map(|file| Roster::read(file, self.groups.as_deref())).transpose()?;
        let foreign: Vec<&Path> = foreign.iter().copied().chain(self.lists()).collect();
        let (mut people, notes) =
            read_class(class, &foreign, !self.no_grouping, cases, judge.cache())?;
        notes.iter().for_each(|note| terminal::note(note));
        let warnings = roster.map(|roster| roster.apply(&mut people)).unwrap_or_default();
        warnings.iter().for_each(|warning| terminal::warning(warning));
        if people.is_empty() {
            return Err(Error::in_file(class, "there is no submission in it"));
        }
        Ok(people)
    }

    /// A share for each problem, and for each person what fits none.
    pub fn sort(
        &self,
        judge: &Judge,
        wanted: Option<&[Wanted]>,
        people: &[Person],
    ) -> (Vec<Share>, Vec<Unsorted>) {
        let Some(wanted) = wanted else {
            let whole = Share { people: people.to_vec(), ..Share::default() };
            return (vec![whole], vec![Unsorted::default(); people.len()]);
        };
        let (mut shares, mut unsorted) =
            (Vec::from_iter(wanted.iter().map(|_| Share::default())), Vec::new());
        for authors in authors(people) {
            let (first, whole) = (unsorted.len(), &authors[0].submitted);
            let split = whole.as_ref().map(|whole| whole.split(judge, wanted)).transpose();
            for (index, share) in shares.iter_mut().enumerate() {
                let (work, failure) = match &split {
                    Ok(None) => (None, None),
                    Ok(Some(Split { works, .. })) => (
                        works[index].clone(),
                        works[index]
                            .is_none()
                            .then(|| Error::input("no file answers this problem")),
                    ),
                    Err(error) => {
                        (whole.clone(), Some(without_folders(error.clone(), &authors[0])))
                    }
                };
                share.failures.extend(failure.map(|failure| (first, failure)));
                share.people.extend(authors.iter().map(|person| person.with_part(work.clone())));
            }
            let rest = split.ok().flatten().map(|split| Unsorted {
                notes: split.notes,
                has_stray_program: split.has_stray_program,
            });
            unsorted.resize(first + authors.len(), rest.unwrap_or_default());
        }
        (shares, unsorted)
    }

    /// One submission for each piece of work. In a class, what cannot be read becomes their
    /// result, and the rest go on.
    pub fn read<'a>(
        &self,
        Share { people, failures }: &Share,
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
        let mut next = 0;
        let submission = |authors: &[Person]| {
            let (person, failure) = (&authors[0], failures.get(&next));
            next += authors.len();
            let work =
                match failure.cloned().map(Err).or_else(|| person.submitted.as_ref().map(work)) {
                    None => Work::Unusable(Error::input("nothing was handed in")),
                    Some(Ok(work)) => work,
                    Some(Err(error)) if self.is_class() => {
                        Work::Unusable(without_folders(error, person))
                    }
                    Some(Err(error)) => return Err(error),
                };
            Ok(Submission { name: person.submission.clone(), work })
        };
        authors(people).into_iter().map(submission).collect()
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
