//! Checkers and interactors that are programs: how they are called, and what their ends mean.

use std::sync::LazyLock;

use gridjudge_base::text::printable;
use gridjudge_base::{Content, Error};
use gridjudge_problem::{CustomChecker, Protocol, Verdict, given};
use gridjudge_sandbox::End;

use super::foreign;
use super::words::{number, shown_lines, with_words};
use crate::Judgement;
use crate::run::jury_program::{Call, FEEDBACK, Feedback, JuryRun};
use crate::score::Stated;

/// Where a testlib interactor writes what its checker will read.
const LOG: &str = "feedback/interactor.log";
const PARTIAL: &str = "partially correct (";
const POINTS: &str = "points ";
/// The words with which testlib starts its line.
const TESTLIB_RESULTS: [&str; 7] =
    [PARTIAL, POINTS, "ok", "wrong answer", "wrong output format", "unexpected eof", "FAIL"];

/// Any status but a rejection's or a failure's may stand for points.
static TESTLIB_APPROVALS: LazyLock<Vec<End>> = LazyLock::new(|| {
    (0..=255).filter(|status| ![1, 2, 3, 4, 8].contains(status)).map(End::Exited).collect()
});

/// What one run of a checker or an interactor decided.
pub(crate) struct CheckerResult {
    pub judgement: Judgement,
    pub score: Option<Stated>,
    /// The input of a further pass.
    pub next_input: Option<Content>,
    pub feedback: Feedback,
}

/// The call of a checker, or without `output` that of the interactor. Under the ICPC's
/// protocol the output goes to standard input.
pub(crate) fn call<'t>(
    checker: &'t CustomChecker,
    [input, answer]: [&'t Content; 2],
    output: Option<&'t Content>,
    feedback: &'t Feedback,
) -> Call<'t> {
    let mut call =
        Call { arguments: &checker.arguments, feedback: Some(feedback), ..Call::default() };
    let passed = [("case.in", Some(input)), ("case.ans", Some(answer))];
    match (checker.protocol, output) {
        (Protocol::Icpc | Protocol::Static, _) => {
            call.files = vec![passed[0], passed[1], (FEEDBACK, None)]
        }
        (Protocol::Testlib | Protocol::TestlibPercent, _) => {
            let written = if output.is_some() { "case.out" } else { LOG };
            call.files = vec![passed[0], (written, output), passed[1]];
        }
        (Protocol::Cms | Protocol::Dmoj(_), _) => {
            call.given = vec![(given::INPUT, input), (given::ANSWER, answer)];
            call.given.extend(output.map(|output| (given::OUTPUT, output)));
            if checker.protocol == Protocol::Cms && output.is_none() {
                call.starter = &foreign::MANAGER;
            }
        }
    }
    call
}

/// How an interactor ends when it has nothing against the submission.
pub(crate) fn approvals(checker: &CustomChecker) -> &'static [End] {
    match checker.protocol {
        Protocol::Icpc | Protocol::Static => &[End::Exited(42)],
        Protocol::Testlib | Protocol::TestlibPercent => &TESTLIB_APPROVALS,
        Protocol::Cms | Protocol::Dmoj(_) => &[End::Exited(0), End::Exited(7)],
    }
}

/// `name` is the program's, for a judge error.
pub(crate) fn ruling(checker: &CustomChecker, name: &str, run: JuryRun) -> CheckerResult {
    let decided = match checker.protocol {
        Protocol::Icpc | Protocol::Static => read_icpc(&run),
        Protocol::Testlib => read_testlib(&run),
        Protocol::TestlibPercent => read_testlib(&run).map(|(judgement, stated)| match stated {
            Some(Stated::Points(percent)) => (judgement, Some(Stated::Share(percent / 100.0))),
            other => (judgement, other),
        }),
        Protocol::Cms => foreign::read_cms(&run),
        Protocol::Dmoj(protocol) => foreign::read_dmoj(&run, protocol),
    };
    let (judgement, score) = decided.unwrap_or_else(|cause| {
        (Error::judge(format!("the problem's {name} {cause}")).into(), None)
    });
    let mut feedback = run.feedback;
    let next_input = feedback.remove("nextpass.in").map(Content::Bytes);
    CheckerResult { judgement, score, next_input, feedback }
}

impl CheckerResult {
    /// What a testlib interactor wrote for the checker.
    pub fn log(&self) -> Content {
        Content::Bytes(self.feedback.get(&LOG[FEEDBACK.len()..]).cloned().unwrap_or_default())
    }
}

fn read_icpc(run: &JuryRun) -> Result<(Judgement, Option<Stated>), String> {
    let text = |name: &str| {
        run.feedback.get(name).map(|bytes| printable(&bytes[..bytes.len().min(1 << 16)]))
    };
    let verdict = match run.status {
        Ok(42) => Verdict::AC,
        Ok(43) if run.feedback.contains_key("nextpass.in") => {
            return Err("rejected the output, and still asked for another pass".to_owned());
        }
        Ok(43) => Verdict::WA,
        Ok(0) => return Err("exited with status 0, but must exit with 42 or 43".to_owned()),
        _ => return Err(run.describe()),
    };
    let score = match (text("score.txt"), text("score_multiplier.txt")) {
        (Some(_), Some(_)) => {
            return Err("wrote both score.txt and score_multiplier.txt".to_owned());
        }
        (Some(score), None) => Some(Stated::Points(number(&score)?)),
        (None, Some(share)) => Some(Stated::Share(number(&share)?)),
        (None, None) => None,
    };
    let said = ["teammessage.txt", "judgemessage.txt"].map(text);
    let public_message = said[0].as_deref().and_then(|words| {
        let lines: Vec<String> = shown_lines(words).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    });
    let judgement = with_words(verdict, &said.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    Ok((Judgement { public_message, ..judgement }, score))
}

/// `_pc(n)` exits with n, which may be any other result's status, so the checker's words decide.
fn read_testlib(run: &JuryRun) -> Result<(Judgement, Option<Stated>), String> {
    let said = run.stderr.trim();
    // Later lines may quote the contestant.
    let result =
        said.lines().find(|line| TESTLIB_RESULTS.iter().any(|start| line.starts_with(start)));
    let after = |start: &str| result.and_then(|line| line.strip_prefix(start));
    let partial = after(PARTIAL).and_then(|rest| rest.split(')').next()?.parse::<i32>().ok());
    let points = match (&run.status, partial) {
        // Builds for TESTSYS add 50, and a status has 8 bits.
        (&Ok(status), Some(points))
            if [points, points.wrapping_add(50)].iter().any(|code| code & 0xff == status) =>
        {
            points.into()
        }
        (Ok(0), _) => return Ok((Judgement::new(Verdict::AC, ""), None)),
        // A wrong answer, a presentation error, leftover output, an early end.
        (Ok(1 | 2 | 4 | 8), _) => 0.0,
        (Ok(7), _) => {
            let word =
                after(POINTS).and_then(|words| words.split_whitespace().next()).unwrap_or(said);
            number(word.strip_prefix("points_info=").unwrap_or(word))?
        }
        _ => return Err(run.describe()),
    };
    let verdict = if points == 0.0 { Verdict::WA } else { Verdict::AC };
    Ok((with_words(verdict, said), (points != 0.0).then_some(Stated::Points(points))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(status: i32, files: &[(&str, &str)]) -> JuryRun {
        JuryRun {
            status: Ok(status),
            output: Content::Bytes(Vec::new()),
            stderr: "expected 42".to_owned(),
            written: None,
            is_stopped: false,
            feedback: files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
        }
    }

    #[test]
    fn testlibs_words_tell_points_from_results_of_the_same_status() {
        for (status, said, expected) in [
            (0, "ok 1 number", Some((Verdict::AC, None))),
            (0, "partially correct (0) none", Some((Verdict::WA, None))),
            (50, "debugging\npartially correct (50) half", Some((Verdict::AC, Some(50.0)))),
            (1, "partially correct (1) ", Some((Verdict::AC, Some(1.0)))),
            (3, "partially correct (3) ", Some((Verdict::AC, Some(3.0)))),
            (7, "partially correct (7) ", Some((Verdict::AC, Some(7.0)))),
            (75, "partially correct (25) ", Some((Verdict::AC, Some(25.0)))),
            (7, "points 12.5 good", Some((Verdict::AC, Some(12.5)))),
            (7, "points points_info=40 good", Some((Verdict::AC, Some(40.0)))),
            (1, "wrong answer found\npartially correct (1) ", Some((Verdict::WA, None))),
            (7, "points points_info=a;b", None),
            (3, "FAIL no answer", None),
            (50, "", None),
        ] {
            let run = JuryRun { stderr: said.to_owned(), ..run(status, &[]) };
            let points =
                |stated| if let Stated::Points(points) = stated { points } else { f64::NAN };
            let read = read_testlib(&run)
                .ok()
                .map(|(judgement, stated)| (judgement.verdict, stated.map(points)));
            assert_eq!(read, expected, "{said}");
        }
    }

    #[test]
    fn only_the_team_message_is_public() {
        let secret = ("judgemessage.txt", "expected 42");
        let both = run(43, &[secret, ("teammessage.txt", "too small\n\ntry again\n")]);
        let (judgement, _) = read_icpc(&both).unwrap();
        assert_eq!(judgement.public_message.as_deref(), Some("too small\ntry again"));
        assert_eq!(judgement.detail, "try again\nexpected 42\n");
        assert!(!serde_json::to_string(&judgement).unwrap().contains("public_message"));

        let blank = run(43, &[secret, ("teammessage.txt", " \n")]);
        assert_eq!(read_icpc(&blank).unwrap().0.public_message, None);
        assert_eq!(read_testlib(&run(1, &[])).unwrap().0.public_message, None);
    }
}
