//! `regen`: makes the generated inputs, and writes the expected answers with the reference solver.

use std::path::{Path, PathBuf};

use gridjudge_base::text::{counted, legible};
use gridjudge_base::{Error, Fault};
use gridjudge_grading::{Judge, Outputs, Submitted};
use gridjudge_problem::{Problem, Reference};
use gridjudge_workshop::regen::{self, Effort, NewRecord, Proposal, Undone, propose};
use gridjudge_workshop::{Workspace, reference};
use serde_json::json;

use crate::arguments::{Jobs, Sandboxing};
use crate::problems::Located;
use crate::status::Status;
use crate::terminal::{self, BAD, GOOD, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge regen my-problem                         with the reference that the problem names
  gridjudge regen my-problem --reference slow.py
  gridjudge regen my-problem --adopt ann.sok         keep a contestant's better solutions
  gridjudge regen my-problem --undo                  bring back what the last regen replaced
  gridjudge regen --check problems                   in CI: exit 1 if any answer is stale";

#[derive(clap::Args)]
pub struct Arguments {
    /// Problem folders, or folders of them
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    /// Write nothing, and exit 1 if any answer or generated input differs or is missing
    #[arg(long)]
    check: bool,
    /// Run the generators and the reference even where nothing has changed, as --check does
    #[arg(long)]
    fresh: bool,
    /// Bring back the files that the last regen replaced, and further back each time
    #[arg(long, conflicts_with_all = ["check", "fresh", "reference", "adopt"])]
    undo: bool,
    /// A source file, a folder, a Cargo project or builtin:PUZZLE [default: as in gridjudge.yaml,
    /// or else the first of submissions/accepted]
    #[arg(long, value_name = "FILE")]
    reference: Option<String>,
    /// Someone's solutions to a puzzle, as for `grade --outputs`; those that beat the known ones
    /// become the answers
    #[arg(long, value_name = "OUTPUTS")]
    adopt: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        if !self.check {
            terminal::outlive_reader();
        }
        let judge = self.sandboxing.judge()?;
        let mut problems = Vec::new();
        for argument in &self.problems {
            problems.extend(Located::find_each(argument, judge.cache())?);
        }
        let mut worst = Status::Yes;
        for located in &problems {
            let (name, done) = match located {
                Ok(located) if self.undo => (&located.name, undo(located, json)),
                Ok(located) => (
                    &located.name,
                    self.regenerate(&judge, located).map(|proposal| {
                        self.show(located, &proposal, json);
                        Status::yes_if(!self.check || proposal.changes.is_empty())
                    }),
                ),
                Err((name, error)) => (name, Err(error.clone())),
            };
            let status = match done {
                Ok(status) => status,
                Err(error) => {
                    let error = match located {
                        _ if error.fault == Fault::NoAnswer => {
                            error.about("no file was changed").about(name)
                        }
                        Ok(located) => located.as_given(error),
                        Err(_) => error,
                    };
                    let (status, message) = (terminal::fail(&error), error.to_string());
                    if json {
                        terminal::print_json(
                            &json!({ "problem": name, "changed": [], "error": message }),
                        );
                    }
                    status
                }
            };
            worst = worst.max(status);
        }
        Ok(worst)
    }

    fn regenerate(&self, judge: &Judge, located: &Located) -> Result<Proposal, Error> {
        let workspace = (!self.check).then(|| Workspace::open(&located.root)).transpose()?;
        if workspace.as_ref().is_some_and(|workspace| workspace.recovered) {
            terminal::note(&format!("{}: finished the work of an interrupted regen", located.name));
        }
        let problem = located.snapshot_as_stored(judge)?;
        let reference = match &self.reference {
            Some(name) => reference::named(&problem, name, Path::new(""))?,
            None => reference::if_needed(&problem, judge.languages())?,
        };
        if let (Reference::Builtin(builtin), None) = (&reference, problem.checker.puzzle())
            && builtin.variant.is_scored()
        {
            let checker = builtin.name();
            terminal::warning(&format!(
                "only these very solutions will pass; put `checker: {checker}` in gridjudge.yaml to accept any legal one"
            ));
        }
        let offered =
            self.adopt.as_deref().map(|path| offered(judge, &problem, path)).transpose()?;
        let effort = Effort {
            jobs: self.jobs.count(),
            redoes_all: self.check || self.fresh,
            drops_unanswered: false,
            offered: offered.as_ref(),
        };
        let bar = terminal::Progress::start(problem.cases.len());
        let proposal = propose(judge, &problem, &reference, effort, &|case| {
            bar.say(&format!("{}: {}", problem.name, case.name));
            bar.advance();
        })?;
        match (workspace, &located.copy_of) {
            (Some(workspace), None) if proposal.writes() => proposal.apply(&workspace)?,
            (Some(_), Some(original)) if !proposal.changes.is_empty() => {
                let stale = counted(proposal.changes.len(), "case");
                Err(Error::input(format!(
                    "{original}: {stale} would change, but regen writes only to a folder"
                )))?;
            }
            _ => {}
        }
        Ok(proposal)
    }

    fn show(&self, located: &Located, proposal: &Proposal, json: bool) {
        let problem = &*located.name;
        for case in &proposal.kept_unimproved {
            terminal::warning(&format!(
                "{problem}: the reference gave up on {case}, so its stored solution stays"
            ));
        }
        self.tell_of_records(problem, proposal);
        if json {
            let adopted = proposal.changes.iter().filter(|change| change.is_adopted);
            let changed: Vec<&str> = proposal.changes.iter().map(|change| &*change.case).collect();
            return terminal::print_json(&json!({
                "problem": problem,
                "changed": changed,
                "kept": proposal.kept_unimproved,
                "unproved": proposal.unproved,
                "adopted": Vec::from_iter(adopted.map(|change| &change.case)),
            }));
        }
        for change in &proposal.changes {
            terminal::print(format_args!(
                "  {}: {}",
                legible(&change.case),
                legible(&change.reason)
            ));
            if !change.diff.is_empty() {
                terminal::print(terminal::indented(&change.diff, 6));
            }
        }
        let cases = counted(proposal.changes.len(), "case");
        let (style, summary) = match (proposal.changes.is_empty(), self.check) {
            (true, _) => (GOOD, "all answers are up to date".to_owned()),
            (false, true) => (BAD, format!("{cases} out of date; nothing was written")),
            (false, false) if proposal.changes.iter().any(|change| !change.diff.is_empty()) => {
                let undo =
                    format!("gridjudge regen {} --undo", legible(&located.root.to_string_lossy()));
                (GOOD, format!("{cases} updated; `{undo}` brings the old answers back"))
            }
            (false, false) => (GOOD, format!("{cases} updated")),
        };
        terminal::print(format_args!(
            "{} {summary}",
            paint(style, format!("{}:", legible(problem)))
        ));
    }

    fn tell_of_records(&self, problem: &str, proposal: &Proposal) {
        for (case, cause) in &proposal.refused {
            terminal::warning(&format!(
                "{problem}: the offered solution to {case} is not adopted: {cause}"
            ));
        }
        if self.adopt.is_some() && !proposal.changes.iter().any(|change| change.is_adopted) {
            terminal::note(&format!("{problem}: no offered solution beats the best known"));
        }
        for change in &proposal.changes {
            if let Some(NewRecord { old, new, is_required }) = change.new_record {
                let effect = match is_required {
                    true => "solutions that cost more will no longer pass",
                    false => "everyone else's points for it will fall",
                };
                terminal::warning(&format!(
                    "{problem}: the best cost of {} goes from {old} to {new}, so {effect}; grade again",
                    change.case
                ));
            }
        }
        if let [first, ..] = &proposal.unproved[..] {
            let cases = counted(proposal.unproved.len(), "case");
            terminal::note(&format!(
                "{problem}: the answer is not proved optimal in {cases}, such as {first}; a contestant may beat it"
            ));
        }
    }
}

/// It reads no case, so it also works where the last run left the problem broken.
fn undo(located: &Located, json: bool) -> Result<Status, Error> {
    if let Some(original) = &located.copy_of {
        Err(Error::input(format!("{original}: regen writes only to a folder")))?;
    }
    let Undone { restored, removed, steps_left } = regen::undo(&Workspace::open(&located.root)?)?;
    if json {
        terminal::print_json(
            &json!({"problem": located.name, "restored": restored, "removed": removed, "steps_left": steps_left}),
        );
        return Ok(Status::Yes);
    }
    for (paths, what) in
        [(&restored, "brought back"), (&removed, "removed, since regen had added it")]
    {
        for path in paths {
            terminal::print(format_args!("  {}: {what}", legible(&path.to_string_lossy())));
        }
    }
    terminal::print(format_args!(
        "{} the last regen is undone; {} can be undone too",
        paint(GOOD, format!("{}:", legible(&located.name))),
        counted(steps_left, "earlier run")
    ));
    Ok(Status::Yes)
}

fn offered(judge: &Judge, problem: &Problem, path: &Path) -> Result<Outputs, Error> {
    if problem.checker.puzzle().is_none() {
        let cause = "--adopt needs a puzzle checker, which can replay a solution";
        return Err(Error::input(format!("{}: {cause}", problem.name)));
    }
    Outputs::load(judge, &Submitted::entry(path), problem, &Vec::from_iter(&problem.cases))
}
