//! `submit`: sends files to a site, and shows their verdict.

mod client;
mod logins;
mod work;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use gridjudge_base::Error;
use gridjudge_base::text::legible;
use gridjudge_grading::{Judgement, Report};
use serde_json::{Value, json};

use self::client::{Client, Refusal};
use self::logins::Logins;
use crate::files::Input;
use crate::results::{print_detail, print_report, print_verdict};
use crate::status::Status;
use crate::terminal::{self, Progress};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge submit sum solution.py --server http://10.0.0.5:8080 --user NAME
  gridjudge submit sum solution.py          to the same site again, with no password
  gridjudge submit sum my-solver/           a folder, a zip, or several files
  gridjudge submit --sign-out";

const DEFAULT_SERVER: &str = "http://127.0.0.1:8080";
/// How often it asks again, two seconds apart, while the site is away.
const RETRIES: usize = 60;

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's name on the site
    #[arg(required_unless_present = "sign_out")]
    problem: Option<String>,
    /// A file or several, a folder or a zip: a program, or answers if the problem takes those
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The site's address [default: the one last signed in to, or else http://127.0.0.1:8080]
    #[arg(long, value_name = "URL", env = "GRIDJUDGE_SERVER", hide_env_values = true)]
    server: Option<String>,
    /// Sign in with this name; the password is asked for, or read from GRIDJUDGE_PASSWORD
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Use this token, and do not sign in
    #[arg(long, env = "GRIDJUDGE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The language, where the file's extension does not tell
    #[arg(long, short, value_name = "L")]
    language: Option<String>,
    /// End the token on the site, and forget it here
    #[arg(long, conflicts_with_all = ["problem", "language"])]
    sign_out: bool,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let mut logins = Logins::read();
        let mut client =
            Client::new(self.server.as_deref().or(logins.last_server()).unwrap_or(DEFAULT_SERVER))?;
        client.token =
            self.token.clone().or_else(|| logins.token(&client.server, self.user.as_deref()));
        let Some(problem) = &self.problem else { return sign_out(&client, &mut logins) };
        let input = Input::new(self.files.first().map(PathBuf::as_path));
        if input.path().is_none() && self.language.is_none() {
            return Err(Error::in_file(
                &input.name(),
                "its language is not known; give --language",
            ));
        }
        let path = format!("/problems/{}/submissions", client::escaped(problem));
        let program = json!(work::read(&self.files, self.language.clone())?);
        let receipt = match client.post(&path, &program) {
            Err(Refusal::SignedOut(_)) if self.token.is_none() => {
                self.sign_in(&mut client, &mut logins)?;
                client.post(&path, &program)
            }
            other => other,
        };
        if let Err(Refusal::NotFound(_)) = receipt {
            name_the_problems(&client);
        }
        let id = receipt?["id"].clone();
        terminal::note(&format!("submitted as {}/submissions/{id}", client.server));
        show(await_result(&client, &id)?, &input.name().to_string_lossy(), json)
    }

    fn sign_in(&self, client: &mut Client, logins: &mut Logins) -> Result<(), Error> {
        let name = match self.user.clone().or_else(|| logins.user(&client.server)) {
            Some(name) => name,
            None if io::stdin().is_terminal() => {
                terminal::ask(&format!("Your name on {}: ", client.server))?
            }
            None => {
                return Err(Error::input(format!(
                    "{}: sign in with --user NAME, or give --token",
                    client.server
                )));
            }
        };
        let password = std::env::var("GRIDJUDGE_PASSWORD")
            .or_else(|_| terminal::ask_secret(&format!("Password of {name}: ")))?;
        let reply = client.post("/tokens", &json!({ "name": name, "password": password }))?;
        let token = reply["token"].as_str().unwrap_or_default();
        if let Err(cause) = logins.remember(&client.server, &name, token) {
            terminal::warning(&format!("you will have to sign in again next time: {cause}"));
        }
        client.token = Some(token.to_owned());
        Ok(())
    }
}

/// A contest's pages show labels and titles, so a team may not know a problem's name.
fn name_the_problems(client: &Client) {
    let Ok(Value::Array(problems)) = client.get("/problems") else { return };
    let names = Vec::from_iter(problems.iter().filter_map(|problem| problem["problem"].as_str()));
    terminal::note(&match names.is_empty() {
        true => "the site shows you no problems yet; a contest or a set shows its own once it has started".to_owned(),
        false => format!("the site's problems include: {}", names.join(", ")),
    });
}

/// While the site cannot be reached the token is kept, as it could not be ended otherwise.
fn sign_out(client: &Client, logins: &mut Logins) -> Result<Status, Error> {
    let Some(token) = &client.token else {
        terminal::note(&format!("you are not signed in to {}", client.server));
        return Ok(Status::Yes);
    };
    match client.delete("/tokens/current") {
        Ok(_) | Err(Refusal::SignedOut(_)) => {}
        Err(refusal) => return Err(refusal.into()),
    }
    let kept =
        |cause| Error::judge(format!("the token has ended, but is still in logins.json: {cause}"));
    logins.forget(token).map_err(kept)?;
    terminal::note(&format!("signed out of {}", client.server));
    Ok(Status::Yes)
}

fn await_result(client: &Client, id: &Value) -> Result<Value, Error> {
    let (progress, mut failures) = (Progress::start(1), 0);
    progress.say("waiting for the verdict");
    loop {
        match client.get(&format!("/submissions/{id}?wait=1")) {
            Ok(state) if state["status"] == "done" => return Ok(state),
            Ok(state) => {
                let verdicts =
                    state["progress"].as_array().into_iter().flatten().filter_map(Value::as_str);
                progress.say(&format!(
                    "{} {}",
                    state["status"].as_str().unwrap_or_default(),
                    Vec::from_iter(verdicts).join(" ")
                ));
                failures = 0;
            }
            Err(Refusal::Away(_)) if failures < RETRIES => {
                progress.say("the site is away; the submission is safe");
                std::thread::sleep(Duration::from_secs(2));
                failures += 1;
            }
            Err(refusal) => return Err(refusal.into()),
        }
    }
}

fn show(result: Value, file: &str, json: bool) -> Result<Status, Error> {
    let unreadable = |cause| Error::judge(format!("the site's answer cannot be read: {cause}"));
    let judgement: Judgement = serde_json::from_value(result.clone()).map_err(unreadable)?;
    if json {
        terminal::print_json(&result);
    } else if let Ok(report) = serde_json::from_value::<Report>(result) {
        print_report(
            &Report { submission: file.to_owned(), ..report.clone() },
            report.cases.len(),
            None,
        );
    } else {
        print_detail(&judgement, 2);
        print_verdict(&judgement, [legible(&judgement.message)], None);
    }
    Ok(judgement.verdict.into())
}
