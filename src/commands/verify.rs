//! `verify`: audits problems.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::text::{counted, legible};
use gridjudge_contest::files::{self as contest_files, Loaded};
use gridjudge_grading::Judge;
use gridjudge_problem::set::{self, Set};
use gridjudge_problem::{Problem, Verdict};
use gridjudge_workshop::Workspace;
use gridjudge_workshop::verify::{Audit, Graded, Options, audit, store_time_limit};
use serde_json::json;

use crate::arguments::{Jobs, Sandboxing};
use crate::problems::Located;
use crate::results::style;
use crate::status::Status;
use crate::terminal::{self, BAD, BOLD, CAUTION, FAINT, GOOD, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge verify my-problem
  gridjudge verify my-problem --write      also store the time limit that it derives
  gridjudge verify contest --json          every problem in a folder

Exits 1 if it finds an error. Warnings do not change the exit status.";

#[derive(clap::Args)]
pub struct Arguments {
    /// Problem folders or zips, or folders of them
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    /// Store the derived time limit in gridjudge.yaml, if the problem states none
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        if self.write {
            terminal::outlive_reader();
        }
        let judge = self.sandboxing.judge()?;
        let mut worst = Status::Yes;
        for argument in &self.problems {
            warn_of_rules(argument);
            for located in Located::find_each(argument, judge.cache())? {
                let status = match located {
                    Ok(located) => self
                        .verify(&judge, &located, json)
                        .map_err(|error| (located.name.clone(), located.as_given(error))),
                    Err(refusal) => Err(refusal),
                };
                worst = worst.max(status.unwrap_or_else(|(name, error)| {
                    let (status, message) = (terminal::fail(&error), error.to_string());
                    if json {
                        terminal::print_json(&json!({"problem": name, "errors": [message], "warnings": [], "time_limit": null, "submissions": []}));
                    }
                    status
                }));
            }
        }
        Ok(worst)
    }

    fn verify(&self, judge: &Judge, located: &Located, json: bool) -> Result<Status, Error> {
        if let Some(original) = located.copy_of.as_ref().filter(|_| self.write) {
            return Err(Error::input(format!("{original}: --write writes only to a folder")));
        }
        let problem = located.load_quietly(judge)?;
        let bar = terminal::Progress::start(0);
        let progress = |step: &str| bar.say(&format!("{}: {step}", problem.name));
        let options =
            Options { jobs: self.jobs.count(), always_derives: self.write, progress: &progress };
        let mut audit = audit(judge, &problem, options)?;

        drop(bar);
        if self.write {
            self.store(&problem, &audit)?;
        }
        for text in audit.errors.iter_mut().chain(&mut audit.warnings) {
            *text = text.replace(&*problem.root.join("").to_string_lossy(), "");
        }
        if json {
            print_json(&problem, &audit)
        } else {
            print(&problem, &audit)
        }
        Ok(Status::yes_if(audit.errors.is_empty()))
    }

    fn store(&self, problem: &Problem, audit: &Audit) -> Result<(), Error> {
        let note = match audit.derived_from {
            Some(_) => {
                store_time_limit(problem, &Workspace::open(&problem.root)?, audit.time_limit)?;
                format!("stored `time_limit: {}` in gridjudge.yaml", audit.time_limit)
            }
            None if problem.timing.is_stated => {
                "it states its time limit; remove that to derive a new one".to_owned()
            }
            None => "no accepted submission passes, so no time limit was stored".to_owned(),
        };
        terminal::note(&format!("{}: {note}", problem.name));
        Ok(())
    }
}

/// A folder of problems may be a set or a contest. Other judges have a `contest.yaml` too, so a
/// fault in it does not fail the problems.
fn warn_of_rules(folder: &Path) {
    let of_set = set::file_in(folder).and_then(|file| Set::read(&file).err());
    let of_contest = contest_files::file_in(folder).and_then(|file| Loaded::read(&file).err());
    for error in of_set.into_iter().chain(of_contest) {
        terminal::warning(&format!("`serve` would not host this folder: {error}"));
    }
}

fn print_json(problem: &Problem, audit: &Audit) {
    let submission = |graded: &Graded| {
        let report = graded.report.as_ref();
        json!({
            "submission": graded.name,
            "expected": graded.expected,
            "verdict": graded.verdict(),
            "as_expected": report.map(|_| graded.is_as_expected),
            "score": report.and_then(|report| report.judgement.score),
            "cases": report.map(|report| report.cases.iter().map(|case| json!({"name": case.name, "verdict": case.judgement.verdict, "cpu_ms": case.cpu_ms})).collect::<Vec<_>>()),
        })
    };
    terminal::print_json(&json!({
        "problem": problem.name,
        "errors": audit.errors,
        "warnings": audit.warnings,
        "time_limit": audit.time_limit,
        "submissions": audit.submissions.iter().map(submission).collect::<Vec<_>>(),
    }));
}

fn print(problem: &Problem, audit: &Audit) {
    let origin = match &audit.derived_from {
        Some(example) => format!("derived from {example}"),
        None if problem.timing.is_stated => "as stated".to_owned(),
        None => "the default".to_owned(),
    };
    let (name, cases) = (paint(BOLD, legible(&problem.name)), counted(problem.cases.len(), "case"));
    terminal::print(format_args!(
        "{name}, {cases}; time limit {} s, {}",
        audit.time_limit,
        legible(&origin)
    ));
    print_table(&audit.submissions);
    for (style, label, findings) in
        [(CAUTION, "warning:", &audit.warnings), (BAD, "error:", &audit.errors)]
    {
        for text in findings {
            terminal::print(format_args!(
                "  {} {}",
                paint(style, label),
                terminal::indented(text, 6).trim_start()
            ));
        }
    }
    let style = if audit.errors.is_empty() { GOOD } else { BAD };
    terminal::print(format_args!(
        "{} {}, {}",
        paint(style, format!("{}:", legible(&problem.name))),
        counted(audit.errors.len(), "error"),
        counted(audit.warnings.len(), "warning")
    ));
}

/// A letter for each case, with a gap between folders.
fn print_table(submissions: &[Graded]) {
    let graded = || submissions.iter().filter_map(|graded| Some((graded, graded.report.as_ref()?)));
    let Some(width) =
        graded().map(|(graded, _)| legible(&graded.name).chars().count().max(10)).max()
    else {
        return;
    };
    let heading = format!(
        "  {:width$}  verdict  points      ms  cases (. AC, W WA, T TLE, M MLE, O OLE, R RTE, J JE)",
        "submission"
    );
    terminal::print(paint(FAINT, heading));
    for (graded, report) in graded() {
        let folder = |name: &str| name.rfind('/').map(|end| name[..end].to_owned());
        let mark = |verdict: Verdict| {
            paint(
                style(verdict),
                if verdict == Verdict::AC {
                    ".".to_owned()
                } else {
                    verdict.to_string()[..1].to_owned()
                },
            )
        };
        let folders = report.cases.chunk_by(|one, next| folder(&one.name) == folder(&next.name));
        let marks: Vec<String> = folders
            .map(|cases| cases.iter().map(|case| mark(case.judgement.verdict)).collect())
            .collect();
        let verdict = format!(
            "{}{}",
            report.judgement.verdict,
            if graded.is_as_expected { "" } else { " (!)" }
        );
        let line = format!(
            "  {:width$}  {}  {:>6} {:>7}  {}",
            legible(&graded.name),
            paint(if graded.is_as_expected { GOOD } else { BAD }, format!("{verdict:7}")),
            report.judgement.score.map(|score| score.to_string()).unwrap_or_default(),
            report
                .cases
                .iter()
                .map(|case| case.cpu_ms)
                .max()
                .map(|ms| ms.to_string())
                .unwrap_or_default(),
            marks.join(" "),
        );
        terminal::print(line.trim_end());
    }
}
