//! `user import`: a class's accounts from its list.

use std::path::PathBuf;

use gridjudge_base::Error;
use gridjudge_base::text::{counted, legible};
use gridjudge_server::{Accounts, Answers, ClassPlan, Enrolled, Enrolment};

use crate::files::Input;
use crate::terminal;

const MAX_LIST_BYTES: u64 = 16 << 20;
const HOW_TO_ANSWER: &str = "answer each with --link ROW=NAME or --new ROW";

#[derive(clap::Args)]
pub struct Import {
    /// CSV, as a spreadsheet or a course system saves it
    file: Option<PathBuf>,
    /// Show what would be done, and change nothing
    #[arg(long, alias = "dry-run")]
    preview: bool,
    /// The person in this row has that account; the first person is row 1
    #[arg(long, value_name = "ROW=NAME", value_delimiter = ',')]
    link: Vec<String>,
    /// The person in this row has no account yet
    #[arg(long, value_name = "ROW", value_delimiter = ',')]
    new: Vec<String>,
    /// Also give new passwords to those who have an account
    #[arg(long)]
    reset_passwords: bool,
}

impl Import {
    pub async fn run(&self, accounts: &Accounts, json: bool) -> Result<(), Error> {
        let mut answers = Answers::default();
        self.link.iter().try_for_each(|link| answers.add_link(link))?;
        self.new.iter().try_for_each(|row| answers.add(row, None))?;
        let list = Input::new(self.file.as_deref());
        let mut plan =
            accounts.plan_import(&list.bytes(MAX_LIST_BYTES)?, &list.name(), &answers).await?;
        if self.preview {
            preview(&plan, json);
            return Ok(());
        }
        plan.require_clear(&format!("{HOW_TO_ANSWER}; --preview shows every row"))?;
        plan.choose_passwords(self.reset_passwords);
        // If the passwords cannot be written, the command ends here with nothing changed.
        match json {
            true => plan.people.iter().for_each(terminal::print_json),
            false => terminal::print_raw(&plan.spreadsheet()),
        }
        accounts.finish_import(&plan).await?;
        for Enrolled { user, note, .. } in
            plan.people.iter().filter(|person| !person.note.is_empty())
        {
            terminal::note(&legible(&format!("{user}: {note}")));
        }
        terminal::note(&format!(
            "{} of {} listed; their passwords cannot be shown again",
            counted(plan.count(Enrolment::New), "new account"),
            plan.people.len()
        ));
        Ok(())
    }
}

fn preview(plan: &ClassPlan, json: bool) {
    for person in &plan.people {
        if json {
            terminal::print_json(person);
            continue;
        }
        let email = person.email.iter().filter(|_| person.email != person.student_id);
        let details = [&person.full_name]
            .into_iter()
            .chain(&person.student_id)
            .chain(email)
            .chain(&person.groups);
        let details = Vec::from_iter(details.map(String::as_str)).join(", ");
        let note =
            if person.note.is_empty() { String::new() } else { format!(": {}", person.note) };
        let (row, status, user) = (person.row, person.status.name(), &person.user);
        terminal::print(legible(&format!("{row:>4}  {status:7}  {user:20}  {details}{note}")));
    }
    let [new, known, unclear] =
        [Enrolment::New, Enrolment::Known, Enrolment::Unclear].map(|status| plan.count(status));
    let questions =
        if unclear > 0 { format!(", {unclear} unclear; {HOW_TO_ANSWER}") } else { String::new() };
    terminal::note(&format!("nothing was changed: {new} new, {known} known{questions}"));
}
