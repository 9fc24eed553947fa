//! The README's first command and the tutorials, run from the pages themselves.

use jiff::Timestamp;

use super::reader::{Reader, Step, steps};
use crate::support::site::{Client, eventually};

fn follow(tutorial: &str, browse: impl Fn(&mut Reader, &str)) -> Reader {
    let mut reader = Reader::new();
    reader.follow(&format!("docs/tutorials/{tutorial}.md"), browse);
    reader
}

fn no_browser(_: &mut Reader, what: &str) {
    panic!("no test for `{what}`");
}

#[test]
fn the_readme_shows_the_verdict_of_its_first_command() {
    let Some(Step::Run { command, shown }) = steps("README.md").into_iter().next() else {
        panic!("the README does not start with a command");
    };
    let command = command.replace("cargo run --", "gridjudge");
    let clone = env!("CARGO_MANIFEST_DIR").replace('\'', r"'\''");
    Reader::new().run(&format!("cd '{clone}' && {command}"), &shown);
}

#[test]
#[ignore = "needs python3"]
fn a_teacher_grades_a_homework() {
    let feedback = follow("grade-a-homework", no_browser).desk.read("records/ruizbo/feedback.html");
    assert!(feedback.contains("Try negative numbers.") && !feedback.contains("start value"));
}

#[test]
#[ignore = "needs python3"]
fn a_setter_goes_from_a_template_to_a_zip() {
    let desk = &follow("set-a-problem", no_browser).desk;
    desk.run("grade spread.zip spread/submissions/wrong_answer/distinct.py --json --case 3-tie")
        .is("WA", "secret/3-tie");
}

#[test]
#[ignore = "needs g++ and python3"]
fn a_contestant_finds_two_mistakes_at_home() {
    let reader = follow("practise-at-home", no_browser);
    assert_eq!(reader.desk.run("run main.cpp big.in").out, "3000000000\n");
}

#[test]
#[ignore = "needs python3"]
fn a_host_runs_a_contest_to_its_standings() {
    follow("host-a-contest", |reader, what| {
        let jury = Jury(reader.server().sign_in("host"));
        match what {
            "The jury adds the teams." => {
                reader.password = jury.add_teams(&reader.desk.read("teams.csv"));
            }
            "The jury starts the contest." => assert!(jury.press("Start now", "act=start-now")),
            "The jury ends the contest." => jury.end(),
            "The jury publishes the results." => {
                jury.0.page("/contests/spring/jury/reveal").is(200);
                assert!(jury.press("Reveal step by step", "act=thaw"));
            }
            "The jury downloads the package." => {
                _ = reader.desk.write("spring.zip", jury.package())
            }
            _ => no_browser(reader, what),
        }
    });
}

struct Jury(Client);

impl Jury {
    /// Gives the password on the first slip.
    fn add_teams(&self, sheet: &str) -> String {
        let kind = [("Content-Type", "multipart/form-data; boundary=cut")];
        let body = format!(
            "--cut\r\nContent-Disposition: form-data; name=file; filename=teams.csv\r\n\r\n{sheet}\r\n--cut--"
        );
        let slips = self.0.send("POST", "/contests/spring/jury/teams", &kind, body.as_bytes()).text;
        slips.split("<code>").nth(2).expect(&slips).split('<').next().unwrap().to_owned()
    }

    /// Sends the form of a button that the jury's page shows, and says whether it was taken.
    fn press(&self, button: &str, fields: &str) -> bool {
        let page = self.0.page("/contests/spring/jury").text;
        assert!(page.contains(button), "no `{button}` in {page}");
        let kind = [("Content-Type", "application/x-www-form-urlencoded")];
        self.0.send("POST", "/contests/spring/jury/times", &kind, fields.as_bytes()).status == 303
    }

    fn time(&self, moment: &str) -> Option<Timestamp> {
        self.0.page("/api/contests/spring/state").is(200)[moment].as_str()?.parse().ok()
    }

    fn end(&self) {
        let start = self.time("started").unwrap();
        // On a busy machine, the new end may have passed by the time it arrives.
        eventually("the new end", || {
            let seconds = Timestamp::now().as_second() - start.as_second() + 2;
            let fields = format!("act=length&length=0:{:02}:{:02}", seconds / 60, seconds % 60);
            self.press("Move the end", &fields).then_some(())
        });
        eventually("the end", || self.time("ended"));
    }

    fn package(&self) -> Vec<u8> {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let request = agent.get(format!("{}/api/contests/spring/package", self.0.url));
        let token = format!("Bearer {}", self.0.token.as_ref().unwrap());
        request.header("Authorization", token).call().unwrap().body_mut().read_to_vec().unwrap()
    }
}
