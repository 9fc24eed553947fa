//! `new`: starts a working problem. It is made in a scratch folder, and appears only when it is whole.

mod copy;
mod install;
mod levels;
mod template;

use std::path::{Path, PathBuf};

use gridjudge_base::text::counted;
use gridjudge_base::{Error, archive, files};
use gridjudge_grading::Judge;
use gridjudge_problem::Problem;
use gridjudge_workshop::Workspace;
use gridjudge_workshop::regen::{Effort, propose};
use serde_json::json;

use self::levels::Levels;
use self::template::Template;
use super::generate;
use crate::arguments::{Jobs, Sandboxing};
use crate::files::Input;
use crate::problems::Located;
use crate::reports::text::one_line;
use crate::status::Status;
use crate::terminal::{self, GOOD, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge new week1                              a plain problem, to be rewritten
  gridjudge new week2 --template interactive
  gridjudge new microban --from microban.xsb       one case for each level, with its answer
  gridjudge new exam --from klotski --seed 2718    the bundled problem, with fresh secret cases";

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The kind of problem; with a file of levels, how they are posed [default: plain, or as the
    /// levels suggest]
    #[arg(long, value_name = "KIND")]
    template: Option<Template>,
    /// A problem to copy, or a file of Klotski boards or Sokoban levels
    #[arg(long, value_name = "PROBLEM|LEVEL_FILE")]
    from: Option<PathBuf>,
    /// Decides the secret cases, which replace a copied problem's [default: a random one, for a
    /// bundled problem]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

/// The problem while it is being made.
struct Draft {
    name: String,
    root: PathBuf,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        terminal::outlive_reader();
        install::require_vacant(&self.folder)?;
        let judge = self.sandboxing.judge()?;
        let draft = Draft { name: files::name_of(&self.folder), root: judge.cache().new_folder()? };
        let (cases, left_out) = self.make(&judge, &draft).map_err(|failure| {
            let [scratch, folder] = [&draft.root, &self.folder].map(|path| path.to_string_lossy());
            let cause = failure.message.replace(&*scratch, &folder);
            Error { message: format!("{folder} was not made: {cause}"), ..failure }
        })?;
        install::install(&draft.root, &self.folder)?;
        let folder = one_line(&self.folder.to_string_lossy());
        if json {
            terminal::print_json(
                &json!({ "problem": draft.name, "cases": cases, "left_out": left_out }),
            );
        } else {
            let made = format!("a new problem with {}", counted(cases, "case"));
            terminal::print(format_args!("{} {made}", paint(GOOD, format!("{folder}:"))));
            terminal::note(&format!(
                "after an edit, `gridjudge regen {folder}` renews the cases and \
                 `gridjudge verify {folder}` audits the problem"
            ));
        }
        Ok(Status::yes_if(left_out.is_empty()))
    }

    /// Gives the number of cases, and the numbers of the levels that have none.
    fn make(&self, judge: &Judge, draft: &Draft) -> Result<(usize, Vec<usize>), Error> {
        let is_level_file = |path: &Path| {
            path == Path::new("-")
                || (path.exists() && !path.is_dir() && !archive::is_archive(path))
        };
        let mut left_out = Vec::new();
        match &self.from {
            None => {
                self.template.unwrap_or(Template::Plain).write(draft, self.seed)?;
                self.regenerate(judge, draft, false)?;
            }
            Some(file) if is_level_file(file) => {
                if self.seed.is_some() {
                    Err(Error::input("--seed has no use with a file of levels"))?;
                }
                let levels = Levels::read(Input::new(Some(file)), self.template)?;
                levels.write(draft)?;
                left_out = levels.account_for(&self.regenerate(judge, draft, true)?, draft)?;
            }
            Some(problem) => {
                if self.template.is_some() {
                    Err(Error::input("--template has no use with a problem to copy"))?;
                }
                let original = Located::find(problem, judge.cache()).map_err(|error| {
                    Error::input(format!("{error}; --from also takes a file of levels"))
                })?;
                let seed = self.seed.or_else(|| original.is_bundled.then(random_seed));
                copy::write(&original, &original.load(judge)?, draft, seed)?;
                if seed.is_some() {
                    self.regenerate(judge, draft, false)?;
                }
            }
        }
        Ok((gridjudge_problem::load(&draft.root, &draft.name)?.cases.len(), left_out))
    }

    /// Gives the cases that were dropped, each with the cause.
    fn regenerate(
        &self,
        judge: &Judge,
        draft: &Draft,
        drops_unanswered: bool,
    ) -> Result<Vec<(String, String)>, Error> {
        let problem = gridjudge_problem::load(&draft.root, &draft.name)?;
        let (jobs, builtin) = (self.jobs.count(), generate::text);
        let effort = Effort { jobs, redoes_all: false, drops_unanswered, builtin, offered: None };
        let bar = terminal::Progress::start(problem.cases.len());
        let proposal =
            propose(judge, &problem, &problem.reference(judge.languages())?, effort, &|case| {
                bar.say(&case.name);
                bar.advance();
            })?;
        proposal.apply_to_new(&Workspace::open(&draft.root)?)?;
        Ok(proposal.dropped)
    }
}

impl Draft {
    fn write(&self, file: &str, text: impl AsRef<[u8]>) -> Result<(), Error> {
        files::create(&self.root.join(file), text.as_ref())
    }
}

/// A known seed would make the secret cases as public as the bundled ones.
fn random_seed() -> u64 {
    uuid::Uuid::new_v4().as_u64_pair().1 % 1_000_000_000_000_000
}
