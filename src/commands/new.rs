//! `new`: starts a working problem.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gridjudge_base::text::{counted, legible};
use gridjudge_base::{Error, archive};
use gridjudge_grading::Judge;
use gridjudge_workshop::new::{self, Made, Origin, Request, Template};
use serde_json::json;

use crate::arguments::{Jobs, Sandboxing};
use crate::bundled;
use crate::files::Input;
use crate::problems::Located;
use crate::status::Status;
use crate::terminal::{self, GOOD, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge new week1                              a plain problem, to be rewritten
  gridjudge new week2 --template interactive
  gridjudge new stack --template function --language java
  gridjudge new spring --template contest
  gridjudge new microban --from microban.xsb       one case for each level, with its answer
  gridjudge new exam --from klotski --seed 2718    the bundled problem, with fresh secret cases";

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The kind of problem; with a file of levels, how they are posed [default: plain, or as the
    /// levels suggest]
    #[arg(long, value_name = "KIND", value_parser = template())]
    template: Option<Template>,
    /// With --template function: python, java, c or cpp [default: python]
    #[arg(long, value_name = "L", requires = "template")]
    language: Option<String>,
    /// A problem to copy, or a file of a puzzle's boards or levels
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

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        terminal::outlive_reader();
        let judge = self.sandboxing.judge()?;
        let bar = terminal::Progress::start(0);
        let unmade = |error: Error| error.about(format!("{} was not made", self.folder.display()));
        let (origin, seed) = (self.origin(&judge).map_err(unmade)?, self.seed);
        let request = Request {
            folder: &self.folder,
            origin,
            seed,
            jobs: self.jobs.count(),
            bundled: &bundled::PROBLEMS,
        };
        let Made { name, cases, left_out } =
            new::make(&judge, request, &|case| bar.say(&case.name))?;
        drop(bar);
        left_out.iter().for_each(|(number, cause)| {
            terminal::warning(&format!("level {number} is left out: {cause}"))
        });
        let left_out = Vec::from_iter(left_out.iter().map(|(number, _)| number));
        let folder = legible(&self.folder.to_string_lossy());
        if json {
            terminal::print_json(&json!({ "problem": name, "cases": cases, "left_out": left_out }));
        } else if let Some(Template::Contest) = self.template {
            terminal::print(format_args!(
                "{} a new contest with the problem {name}",
                paint(GOOD, format!("{folder}:"))
            ));
            terminal::note(&format!(
                "`gridjudge new {folder}/NAME` adds a problem, and `gridjudge serve {folder}` hosts the contest"
            ));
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

    fn origin(&self, judge: &Judge) -> Result<Origin, Error> {
        let is_level_file = |path: &Path| {
            path == Path::new("-")
                || (path.exists() && !path.is_dir() && !archive::is_archive(path))
        };
        if let Some(language) = &self.language {
            return match (self.template, &self.from) {
                (Some(Template::Function(_)), None) => {
                    Template::function(judge.languages().named(language)?.id())
                        .map(Origin::Template)
                }
                _ => Err(Error::input("--language is only for --template function")),
            };
        }
        match &self.from {
            None => Ok(Origin::Template(self.template.unwrap_or(Template::Plain))),
            Some(file) if is_level_file(file) => match self.seed {
                Some(_) => Err(Error::input("--seed has no use with a file of levels")),
                None => Ok(Origin::Levels(Input::new(Some(file)).text_file()?, self.template)),
            },
            Some(_) if self.template.is_some() => {
                Err(Error::input("--template has no use with a problem to copy"))
            }
            Some(problem) => {
                let original = Located::find(problem, judge.cache()).map_err(|error| {
                    Error::input(format!("{error}; --from also takes a file of levels"))
                })?;
                Ok(Origin::Copy {
                    original: original.load(judge)?.into(),
                    is_bundled: original.is_bundled,
                })
            }
        }
    }
}

fn template() -> impl TypedValueParser<Value = Template> {
    let values =
        Template::all().map(|template| PossibleValue::new(template.name()).help(template.about()));
    PossibleValuesParser::new(values).map(|name| {
        Template::all().find(|template| template.name() == name).expect("only listed names pass")
    })
}
