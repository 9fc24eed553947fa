//! `export`: packages a problem for other judges.

use std::path::PathBuf;

use gridjudge_base::text::counted;
use gridjudge_base::{Error, files};
use gridjudge_workshop::export::{Format, export, require_fresh};
use serde_json::json;

use crate::arguments::{Jobs, Sandboxing};
use crate::problems::Located;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge export my-problem my-problem.zip
  gridjudge export sokoban sokoban.zip --format legacy      for DOMjudge and problemtools";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a zip, a name under ./problems, or a bundled problem's name
    problem: PathBuf,
    /// The zip to write
    #[arg(value_name = "OUT.zip")]
    out: PathBuf,
    /// The version of the package format [default: legacy, unless the problem needs 2025-09]
    #[arg(long, value_name = "VERSION")]
    format: Option<Version>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Version {
    Legacy,
    #[value(name = "2025-09")]
    Modern,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        terminal::outlive_reader();
        let refuse = |cause: &str| Err(Error::in_file(&self.out, cause));
        if !["zip", "kpp"].contains(&&*files::extension(&self.out)) {
            return refuse("the name must end in .zip");
        }
        if self.problem.is_file() && files::lies_in(&self.out, &self.problem) {
            return refuse("this is read by the same command, and would be overwritten");
        }
        let judge = self.sandboxing.judge()?;
        let located = Located::find(&self.problem, judge.cache())?;
        let problem = located.load(&judge)?;
        // Nobody could run `regen` on a zip or a bundled problem.
        let unchecked = match located.copy_of {
            None => require_fresh(&judge, &problem, self.jobs.count())?,
            Some(_) => None,
        };
        let (time_limit, warning) = judge.time_limit(&problem, self.jobs.count())?;
        let format = self.format.map(|version| match version {
            Version::Legacy => Format::Legacy,
            Version::Modern => Format::Modern,
        });
        let exported = export(&problem, format, time_limit, &self.out)
            .map_err(|error| located.as_given(error))?;
        let warnings: Vec<&String> =
            warning.iter().chain(&unchecked).chain(&exported.warnings).collect();
        warnings.iter().for_each(|warning| terminal::warning(warning));
        let (file, format) = (self.out.display().to_string(), exported.format.name());
        if json {
            terminal::print_json(
                &json!({"problem": problem.name, "file": file, "format": format, "warnings": warnings}),
            );
        } else {
            terminal::print(format_args!(
                "{file}: {} in the {format} format",
                counted(problem.cases.len(), "case")
            ));
        }
        Ok(Status::Yes)
    }
}
