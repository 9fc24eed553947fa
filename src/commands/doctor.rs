//! `doctor`: runs a real program in every language, and says how programs are isolated.

use std::convert::Infallible;
use std::ops::ControlFlow;

use gridjudge_base::Error;
use gridjudge_base::parallel::in_order;
use gridjudge_grading::language::Language;
use gridjudge_grading::{Isolation, Judge, Refusal, Tier};
use serde::Serialize;
use serde_json::json;

use crate::arguments::{Jobs, Sandboxing};
use crate::status::Status;
use crate::terminal::{self, BAD, BOLD, CAUTION, GOOD, indented, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge doctor
  gridjudge doctor cpp python
  gridjudge doctor --sandbox landlock      what works without namespaces, as in Docker

Exits 3 if programs cannot be isolated, or an installed language does not work.";

#[derive(clap::Args)]
pub struct Arguments {
    /// Try only these [default: all]
    #[arg(value_name = "LANGUAGE")]
    languages: Vec<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

#[derive(Serialize)]
struct Finding<'a> {
    language: &'a str,
    /// `ok`, `missing`, `untested` or `broken`.
    status: &'static str,
    version: Option<&'a str>,
    path: Option<String>,
    message: String,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let judge = self.sandboxing.judge()?;
        let named = self.languages.iter().map(|name| judge.languages().named(name));
        let mut languages = named.collect::<Result<Vec<&Language>, _>>()?;
        let mut tools = Vec::new();
        if languages.is_empty() {
            languages.extend(judge.languages().all());
            tools.extend(judge.languages().of_validators());
        }
        let (tier, refusals) = judge.probe();
        let reasons: Vec<String> = refusals
            .iter()
            .map(|Refusal { tier, error }| format!("tier {} failed at {error}", tier.number()))
            .collect();
        let advice = advice(*tier, refusals);
        if !json {
            let style = [GOOD, GOOD, CAUTION, BAD][usize::from(tier.number() - 1)];
            let isolation = paint(style, Isolation::from(*tier));
            terminal::print(format_args!(
                "{} {isolation} (tier {}: {})",
                paint(BOLD, "Isolation:"),
                tier.number(),
                tier.means()
            ));
            reasons
                .iter()
                .map(String::as_str)
                .chain(advice)
                .for_each(|line| terminal::print(indented(line, 2)));
            terminal::print(format_args!(
                "{} {}",
                paint(BOLD, "Cache:"),
                judge.cache().root().display()
            ));
            terminal::print(paint(BOLD, "Languages:"));
        }
        let mut findings = Vec::new();
        let ControlFlow::<Infallible>::Continue(()) = in_order(
            &languages,
            self.jobs.count(),
            |language| examine(&judge, language),
            |_, finding| {
                if !json {
                    print(&finding);
                }
                findings.push(finding);
                ControlFlow::Continue(())
            },
        );
        let tools = Vec::from_iter(tools.into_iter().map(|own| examine(&judge, own)));
        if !json && !tools.is_empty() {
            terminal::print(paint(BOLD, "For input validators:"));
            tools.iter().for_each(print);
        }
        if json {
            terminal::print_json(&json!({
                "isolation": Isolation::from(*tier),
                "tier": tier.number(),
                "reasons": reasons,
                "advice": advice,
                "cache": judge.cache().root().to_string_lossy(),
                "languages": findings,
                "validators": tools,
            }));
        }
        let is_sound = judge.tier().is_ok()
            && findings.iter().chain(&tools).all(|finding| finding.status != "broken");
        Ok(if is_sound { Status::Yes } else { Status::JudgeError })
    }
}

fn examine<'a>(judge: &Judge, language: &'a Language) -> Finding<'a> {
    let toolchain = language.toolchain();
    let (status, message) = match &toolchain {
        Err(error) => ("missing", error.to_string()),
        Ok(_) if judge.tier().is_err() => ("untested", "nothing runs without isolation".to_owned()),
        Ok(_) if !language.has_sample() => ("untested", "its entry has no `sample`".to_owned()),
        Ok(_) => judge
            .check_health(language)
            .map_or_else(|error| ("broken", error.to_string()), |()| ("ok", String::new())),
    };
    let toolchain = toolchain.ok();
    let (version, path) =
        toolchain.map(|found| (&*found.version, found.tool.display().to_string())).unzip();
    Finding { language: language.id(), status, version, path, message }
}

fn print(finding: &Finding<'_>) {
    let Finding { language, status, version, path, message } = finding;
    let style = match *status {
        "ok" => GOOD,
        "broken" => BAD,
        _ => CAUTION,
    };
    let found = version.zip(path.as_ref()).map(|(version, path)| format!("{version}, at {path}"));
    let summary = terminal::plain(found.as_ref().unwrap_or(message));
    terminal::print(format_args!(
        "  {language:13} {} {summary}",
        paint(style, format!("{status:8}"))
    ));
    if found.is_some() && !message.is_empty() {
        terminal::print(indented(message, 6));
    }
}

/// How to get a better tier.
fn advice(tier: Tier, refusals: &[Refusal]) -> Option<&'static str> {
    Some(match (tier, refusals.first().map(|refusal| refusal.tier)) {
        (Tier::UserNamespaces | Tier::Root, _) => return None,
        (_, None) => "--sandbox, GRIDJUDGE_SANDBOX or --no-isolation rules out the better tiers.",
        (Tier::None, _) => {
            "Isolation needs Linux 5.12 with namespaces, or 5.19 with Landlock and ptrace.\n\
             On Windows use WSL2, and on macOS a Linux container.\n\
             --no-isolation runs programs that you trust, with all your own rights."
        }
        (Tier::Landlock, Some(Tier::Root)) => {
            "This is usual in a container. Full isolation needs namespaces: run gridjudge outside it,\n\
             or start it with --cap-add SYS_ADMIN --security-opt apparmor=unconfined."
        }
        (Tier::Landlock, _) => {
            "Full isolation needs user namespaces. On Ubuntu 24.04 and later, give gridjudge an AppArmor\n\
             profile with the rule `userns,`, or run it as root. In a container, run it outside."
        }
    })
}
