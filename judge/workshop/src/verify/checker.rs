//! The checker against the stored answers, against garbage, and against the package's own tests.

use gridjudge_base::{Content, Error};
use gridjudge_grading::{CaseData, CaseJudge, Judge, Judgement};
use gridjudge_problem::{Case, Checker, Problem, SelfTest, Verdict};
use gridjudge_puzzles::variant::Author;

use super::{Audit, finding, for_each};

/// Outputs that answer no problem, each with what it is called.
pub(super) const GARBAGE: [(&str, &[u8]); 3] = [
    ("an empty output", b""),
    ("random words", b"qzx 7k# wvj -- ?? plugh 0x%y\nxyzzy {[<\n"),
    ("binary garbage", b"\xff\xfe\x00\x01\x80\x1b\x7f\xc3\x28\x00\n"),
];
/// A checker that accepts anything does so on any case.
const CASES_FOR_GARBAGE: usize = 3;

pub(super) fn audit(
    judge: &Judge,
    problem: &Problem,
    jobs: usize,
    audit: &mut Audit,
) -> Result<(), Error> {
    let case_judge = CaseJudge::new(judge, problem);
    if let Err(error) = case_judge.prepare() {
        audit.errors.push(error.to_string());
        return Ok(());
    }
    if problem.require_batch().is_err() {
        return Ok(());
    }
    let check = |case: &Case, output: &Content, author| {
        let (input, answer) = (&problem.file(&case.input), &problem.file(&case.answer));
        case_judge.check(Some(case), CaseData { input, answer, proved: false }, output, author)
    };
    let cases: Vec<&Case> =
        problem.data_cases().filter(|case| case.input.is_file() && case.answer.is_file()).collect();
    let judged = for_each(&cases, jobs, |case| {
        // A sample may show another output than its answer.
        let sample = problem.material.samples.iter().find(|sample| sample.name == case.name);
        let shown = sample.and_then(|sample| sample.output.as_ref());
        check(case, &problem.file(shown.unwrap_or(&case.answer)), Author::Setter)
    });
    // A secret answer may be a hint for the checker and no output. Then real outputs still pass.
    let passes_others = matches!(problem.checker, Checker::Custom(_))
        && audit.submissions.iter().any(|graded| graded.verdict() == Some(Verdict::AC));
    for (findings, is_doubtful) in [(&mut audit.errors, false), (&mut audit.warnings, true)] {
        let is_rejected = |(case, judgement): &(&&Case, &Judgement)| {
            judgement.verdict != Verdict::AC
                && is_doubtful == (passes_others && case.answer_may_be_hint)
        };
        let (names, rejections): (Vec<&str>, Vec<&Judgement>) = cases
            .iter()
            .zip(&judged)
            .filter(is_rejected)
            .map(|(case, judgement)| (&*case.name, judgement))
            .unzip();
        let fault = rejections
            .first()
            .map(|first| format!("the checker rejects the stored answer: {}", first.message));
        findings.extend(fault.and_then(|fault| finding(&names, &fault)));
    }

    let has_words =
        |case: &&&Case| problem.file(&case.answer).text().is_ok_and(|text| !text.trim().is_empty());
    for (name, garbage) in GARBAGE {
        let tried = cases
            .iter()
            .rev()
            .filter(|case| !garbage.is_empty() || has_words(case))
            .take(CASES_FOR_GARBAGE);
        let mut judged = tried
            .map(|case| (case, check(case, &Content::Bytes(garbage.to_vec()), Author::Program)));
        let fault = judged.find(|(_, judgement)| judgement.verdict != Verdict::WA);
        audit.errors.extend(fault.map(|(case, judgement)| match judgement.verdict {
            Verdict::AC => format!("{}: the checker accepts {name}", case.name),
            _ => format!("{}: on {name}, {}", case.name, judgement.message),
        }));
    }
    let (mut rejected, mut accepted) = (Vec::new(), Vec::new());
    for (test, case) in problem.checks.self_tests.iter().flatten() {
        let (output, wanted, wrong) = match test {
            SelfTest::ValidOutput(output) => (output, Verdict::AC, &mut rejected),
            SelfTest::InvalidOutput(output) => (output, Verdict::WA, &mut accepted),
            SelfTest::InvalidInput => continue,
        };
        wrong.extend(
            (check(case, &problem.file(output), Author::Program).verdict != wanted)
                .then_some(&case.name),
        );
    }
    audit.errors.extend(finding(&rejected, "the checker does not accept this output"));
    audit.errors.extend(finding(&accepted, "the checker does not reject this output"));
    Ok(())
}
