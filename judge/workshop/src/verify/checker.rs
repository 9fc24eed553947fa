//! The checker against the stored answers, against garbage, and against the package's own tests.

use std::path::Path;

use gridjudge_grading::checker::Checker;
use gridjudge_grading::files::{self, Links};
use gridjudge_grading::{
    Case, Content, Error, Examiner, Judge, Judgement, Problem, Question, Verdict,
};
use gridjudge_puzzles::contest::Author;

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
    let examiner = Examiner::new(judge, problem);
    if let Err(error) = examiner.prepare() {
        audit.errors.push(error.to_string());
        return Ok(());
    }
    if problem.require_batch().is_err() {
        return Ok(());
    }
    let check = |case: &Case, output: &Content, author| {
        let (input, answer) = (&problem.file(&case.input), &problem.file(&case.answer));
        examiner.check(Some(case), Question { input, answer, proved: false }, output, author)
    };
    let cases: Vec<&Case> =
        problem.cases.iter().filter(|case| case.input.is_file() && case.answer.is_file()).collect();
    let judged = for_each(&cases, jobs, |case| {
        // A sample may show another output than its answer.
        let shown = Some(case.input.with_extension("out"))
            .filter(|path| problem.is_package && path.is_file());
        check(case, &problem.file(shown.as_ref().unwrap_or(&case.answer)), Author::Setter)
    });
    // A secret answer may be a hint for the checker and no output. Then real outputs still pass.
    let passes_others = matches!(problem.checker, Checker::Custom(_))
        && audit.submissions.iter().any(|graded| graded.verdict() == Some(Verdict::AC));
    for (findings, is_doubtful) in [(&mut audit.errors, false), (&mut audit.warnings, true)] {
        let is_rejected = |(case, judgement): &(&&Case, &Judgement)| {
            judgement.verdict != Verdict::AC
                && is_doubtful == (passes_others && problem.is_package && !case.is_sample)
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
    for (folder, wanted, fault) in [
        ("valid_output", Verdict::AC, "does not accept"),
        ("invalid_output", Verdict::WA, "does not reject"),
    ] {
        let mut wrong = Vec::new();
        for file in inputs_in(problem, &problem.root.join("data").join(folder))? {
            let output = problem.file(&file.path.with_extension("out"));
            if check(&problem.side_case(&file.path)?, &output, Author::Program).verdict != wanted {
                wrong.push(format!("{folder}/{}", file.name.trim_end_matches(".in")));
            }
        }
        audit.errors.extend(finding(&wrong, &format!("the checker {fault} this output")));
    }
    Ok(())
}

/// The inputs in one of the folders that test the validators.
pub(super) fn inputs_in(problem: &Problem, folder: &Path) -> Result<Vec<files::Found>, Error> {
    let mut found = if folder.is_dir() {
        files::walk_within(folder, &problem.root, Links::Inside, |_| false)?
    } else {
        Vec::new()
    };
    found.retain(|file| file.name.ends_with(".in"));
    Ok(found)
}
