//! Follows a page as its reader would.
//!
//! - A `console` block holds commands after `$ `, each followed by all that it prints. A line `...`
//!   stands for any number of lines. Spacing, measured times and sizes, and the isolation may differ.
//! - Any other block is a file, whose name ends the paragraph before it.
//! - An HTML comment marks what the reader does in a browser.

use std::path::Path;
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::site::{PASSWORD, Server};
use crate::support::{BINARY, Desk, Run, in_repository};

pub enum Step {
    Save { name: String, text: String },
    Run { command: String, shown: String },
    Browse(String),
}

pub fn steps(page: &str) -> Vec<Step> {
    let page = fs::read_to_string(in_repository(page)).unwrap();
    let (mut steps, mut text, mut name) = (Vec::new(), String::new(), None);
    let mut is_console = false;
    for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Paragraph) => name = None,
            Event::Code(code) => name = Some(code.into_string()),
            Event::Start(Tag::CodeBlock(kind)) => {
                is_console = kind == CodeBlockKind::Fenced("console".into());
                text.clear();
            }
            Event::Text(more) => text += &more,
            Event::End(TagEnd::CodeBlock) if is_console => steps.extend(commands(&text)),
            Event::End(TagEnd::CodeBlock) => {
                steps
                    .push(Step::Save { name: name.take().unwrap_or_default(), text: text.clone() });
            }
            Event::Html(comment) => {
                steps.push(Step::Browse(
                    comment.trim_matches(|sign| "<!-> \n".contains(sign)).into(),
                ));
            }
            _ => {}
        }
    }
    steps
}

fn commands(block: &str) -> Vec<Step> {
    let block = format!("\n{}", block.replace("\\\n", ""));
    let step = |text: &str| {
        let (command, shown) = text.split_once('\n').unwrap_or((text, ""));
        Step::Run { command: command.to_owned(), shown: shown.to_owned() }
    };
    block.split("\n$ ").skip(1).map(step).collect()
}

pub struct Reader {
    /// A command that keeps running, with the address that the page shows for it.
    listener: Option<(Server, String)>,
    pub desk: Desk,
    /// What the reader types when asked.
    pub password: String,
}

impl Reader {
    pub fn new() -> Self {
        Self { listener: None, desk: Desk::empty(), password: PASSWORD.to_owned() }
    }

    pub fn follow(&mut self, page: &str, browse: impl Fn(&mut Self, &str)) {
        for step in steps(page) {
            match step {
                Step::Save { name, text } => _ = self.desk.write(&name, text),
                Step::Run { command, shown } => match shown.strip_prefix("listening on http://") {
                    Some(address) => self.start(&command, address.trim()),
                    None => self.run(&command, &shown),
                },
                Step::Browse(what) => browse(self, &what),
            }
        }
    }

    pub fn server(&self) -> &Server {
        &self.listener.as_ref().unwrap().0
    }

    /// It listens on a free port, since the page's may be taken.
    fn start(&mut self, command: &str, address: &str) {
        let arguments = command.strip_prefix("gridjudge ").unwrap();
        let help = self.desk.run(&format!("{arguments} --help")).out;
        assert!(help.contains(&format!("{address}]")), "{address} is not the default: {help}");
        let command = self.desk.command(BINARY, &format!("{arguments} --listen 127.0.0.1:0"));
        self.listener = Some((Server::run(&self.desk, command), format!("http://{address}")));
    }

    pub fn run(&self, command: &str, shown: &str) {
        let [command, shown] = [command, shown].map(|text| match &self.listener {
            Some((server, address)) => text.replace(address, &server.url),
            None => text.to_owned(),
        });
        let mut folders = vec![Path::new(BINARY).parent().unwrap().to_owned()];
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        let mut shell = self.desk.command("sh", "-c");
        shell.arg(format!("exec 2>&1; {command}")).env("PATH", env::join_paths(folders).unwrap());
        let run = Run::from(shell.env("GRIDJUDGE_PASSWORD", &self.password).output().unwrap());
        assert!(
            run.status <= 1 && fits(&shown, &run.out),
            "$ {command}\nThe page shows:\n{shown}\nIt exits with {}, and prints:\n{}",
            run.status,
            run.out
        );
    }
}

fn fits(shown: &str, printed: &str) -> bool {
    fn rest_fits(shown: &[String], printed: &[String]) -> bool {
        match shown.split_first() {
            None => printed.is_empty(),
            Some((line, rest)) if line == "..." => {
                (0..=printed.len()).any(|skipped| rest_fits(rest, &printed[skipped..]))
            }
            Some((line, rest)) => printed.first() == Some(line) && rest_fits(rest, &printed[1..]),
        }
    }
    let [shown, printed] = [shown, printed].map(|text| Vec::from_iter(text.lines().map(steady)));
    rest_fits(&shown, &printed)
}

/// The line without what differs between runs and machines.
fn steady(line: &str) -> String {
    let mut words = Vec::from_iter(line.split_whitespace());
    for place in 1..words.len() {
        let (before, word) = (words[place - 1], words[place]);
        // In the table of `verify`, the time stands before the marks of the cases.
        let is_measured = word == "ms"
            || (word == "MiB" && before.contains('.'))
            || word.chars().all(|mark| ".W".contains(mark));
        if is_measured && before.parse::<f64>().is_ok() {
            words[place - 1] = "";
        } else if let Some((tries, _minute)) = word.split_once('/')
            && before.parse::<u32>().is_ok()
            && tries.parse::<u32>().is_ok()
        {
            // On a scoreboard, the minute of a solve is also part of the penalty before it.
            (words[place - 1], words[place]) = ("", tries);
        } else if before == "isolation:" {
            words[place] = "";
        }
    }
    words.join(" ")
}

#[test]
fn only_what_varies_may_differ_from_the_page() {
    assert!(fits("1 AC 2 ms 1.4 MiB\n...\nend", "1  AC  70 ms  13.1 MiB\na\nb\nend\n"));
    for (shown, printed) in [
        ("1 AC 2 ms", "1 WA 2 ms"),
        ("1024 MiB", "2048 MiB"),
        ("a.py 100 9 ..", "a.py 50 9 .."),
        ("", "error"),
        ("...\nend", "end\nmore"),
    ] {
        assert!(!fits(shown, printed), "{shown}");
    }
}
