//! Each example submission against what its folder promises, and the time limit against them.

use std::sync::Mutex;

use gridjudge_base::{Content, Error, Fault};
use gridjudge_grading::{CaseResult, Event, Judge, Plan, Report, Submission, Work};
use gridjudge_problem::scoring::{CaseScoring, Rule, Scoring};
use gridjudge_problem::{Example, Expectation, Limits, Problem, Verdict};

use super::{Audit, Options};
use crate::Workspace;
use crate::transaction::Replacement;

pub struct Graded {
    /// Such as `accepted/sum.py`.
    pub name: String,
    /// The verdict that its folder stands for, or else the folder's name.
    pub expected: String,
    /// `None` if it cannot run here.
    pub report: Option<Report>,
    pub is_as_expected: bool,
}

impl Graded {
    pub fn verdict(&self) -> Option<Verdict> {
        self.report.as_ref().map(|report| report.judgement.verdict)
    }
}

pub(super) fn audit(
    judge: &Judge,
    problem: &Problem,
    options: Options<'_>,
    audit: &mut Audit,
) -> Result<(), Error> {
    let examples = problem.checks.examples.as_ref().map_err(Clone::clone)?;
    if !examples.iter().any(|example| example.expected == "AC") {
        audit.warnings.push("there is no program in submissions/accepted, so nothing shows that the problem can be solved".to_owned());
    }
    let is_ready = |case: &&gridjudge_problem::Case| {
        problem.require_ready(&[case]).is_ok() && problem.is_proved(case).is_ok()
    };
    let cases: Vec<_> = problem.cases.iter().filter(is_ready).collect();
    if cases.is_empty() || examples.is_empty() {
        return Ok(());
    }
    if !problem.timing.is_stated && (problem.timing.is_derived || options.always_derives) {
        (options.progress)("deriving the time limit");
        if let Some(derived) = judge.derive_time_limit(problem, options.jobs)? {
            audit.time_limit = derived.seconds;
            audit.derived_from =
                Some(format!("{}, which took {} ms", derived.example, derived.cpu_ms));
        }
    }

    let (mut submissions, mut skipped) = (Vec::new(), Vec::new());
    for example in examples {
        let name = example.name.clone();
        match Work::of_example(judge, problem, example) {
            Ok(work) => submissions.push(Submission { name, work }),
            Err(cause) if cause.fault == Fault::Judge => skipped.push((name, cause)),
            Err(error) => submissions.push(Submission { name, work: Work::Unusable(error) }),
        }
    }
    for alike in skipped.chunk_by(|one, next| one.1 == next.1) {
        let names: Vec<&str> = alike.iter().map(|(name, _)| &**name).collect();
        audit.warnings.extend(super::finding(&names, &format!("not run: {}", alike[0].1)));
    }
    let limits = Limits { time_seconds: audit.time_limit, ..problem.limits };
    let plan = Plan { problem, cases, limits, jobs: options.jobs, fail_fast: false, reuse: None };
    let reports = Mutex::new(Vec::new());
    judge.grade(&plan, &submissions, &|event| match event {
        Event::Started(_) => {}
        Event::Judged(index, case, _) => {
            (options.progress)(&format!("{}: {}", submissions[index].name, case.name))
        }
        Event::Finished(_, report) => {
            reports.lock().expect("no listener panics").push(report.clone())
        }
    })?;
    let mut reports = reports.into_inner().expect("no listener panics");
    for example in examples {
        let report = reports.extract_if(.., |report| report.submission == example.name).next();
        let errors = audit.errors.len();
        report.iter().for_each(|report| examine(problem, example, report, audit));
        audit.submissions.push(Graded {
            name: example.name.clone(),
            expected: example.expected.clone(),
            is_as_expected: report.is_some() && audit.errors.len() == errors,
            report,
        });
    }
    Ok(())
}

/// Writes `time_limit` into `gridjudge.yaml`, which has no such key with a value yet.
pub fn store_time_limit(
    problem: &Problem,
    workspace: &Workspace,
    seconds: f64,
) -> Result<(), Error> {
    let path = problem.root.join("gridjudge.yaml");
    let old =
        if path.is_file() { Content::Raw(path.clone()).text()? } else { "version: 1".to_owned() };
    if old.lines().any(|line| line.starts_with(['{', ' ']) && line.trim_start().starts_with('{')) {
        return Err(Error::in_file(
            &path,
            format!("this is written in braces; add `time_limit: {seconds}` by hand"),
        ));
    }
    let kept = old.lines().filter(|line| !line.starts_with("time_limit:") && *line != "...");
    let text: String =
        kept.map(|line| format!("{line}\n")).chain([format!("time_limit: {seconds}\n")]).collect();
    workspace
        .replace_all([(&*path, Replacement::File(&Content::Bytes(text.into_bytes())))].into_iter())
}

fn examine(problem: &Problem, example: &Example, report: &Report, audit: &mut Audit) {
    let (name, judgement) = (&example.name, &report.judgement);
    let may_not_compile = example
        .expectations
        .iter()
        .flat_map(|rule| &rule.overall)
        .any(|own| own.contains(&Verdict::CE));
    if judgement.verdict == Verdict::JE
        || (judgement.verdict == Verdict::CE
            && !example.expectations.is_empty()
            && !may_not_compile)
    {
        let detail: Vec<&str> = judgement.detail.lines().take(6).collect();
        let text =
            format!("{name}: {}: {}\n{}", judgement.verdict, judgement.message, detail.join("\n"));
        return audit.errors.push(text.trim_end().to_owned());
    }
    if example.expectations.is_empty() && example.path.starts_with(problem.root.join("submissions"))
    {
        audit.warnings.push(format!("{name}: the folder {} promises no verdict", example.folder()));
    }
    for rule in &example.expectations {
        let cases: Vec<&CaseResult> =
            report.cases.iter().filter(|case| rule.covers(&case.name)).collect();
        match broken_promise(problem, rule, report, &cases) {
            // Judges of the legacy format stop at the first failure, so packages count on that.
            Some(fault)
                if example.stops_at_failure
                    && broken_promise(problem, rule, report, until_failure(&cases)).is_none() =>
            {
                audit.warnings.push(format!("{name}: after its first failure, {fault}"));
            }
            Some(fault) => audit.errors.push(format!("{name}: {fault}")),
            None => audit.warnings.extend(
                narrow_margin(problem, rule, report, &cases)
                    .map(|fault| format!("{name}: {fault}")),
            ),
        }
    }
    let (score, best) = (judgement.score, problem.scoring.best());
    if let (Scoring::Groups { root, .. }, Some(score), Verdict::AC) =
        (&problem.scoring, score, judgement.verdict)
        && let Rule::Legacy { range: [low, high], .. } = root.rule
        && !(low..=high).contains(&score)
    {
        audit
            .errors
            .push(format!("{name}: it earns {score} points, and `range` is from {low} to {high}"));
    }
    match (example.is_partial, example.expected == "AC") {
        (true, _)
            if score == best || score.is_none_or(|score| score == 0.0 && !report.minimises) =>
        {
            audit.errors.push(format!(
                "{name}: it must earn some points but not all, and earns {}",
                score.unwrap_or(0.0)
            ));
        }
        (_, true) if judgement.verdict == Verdict::AC && best.is_some() && score != best => {
            audit.warnings.push(format!(
                "{name}: it earns {} points, and the best is {}",
                score.unwrap_or(0.0),
                best.unwrap_or(0.0)
            ));
        }
        _ => {}
    }
}

/// Where the checker alone gives the points, none are full.
fn is_partial(problem: &Problem, result: &CaseResult) -> bool {
    let case = problem.cases.iter().find(|case| case.name == result.name);
    let full = match case.map(|case| case.scoring) {
        Some(CaseScoring::UpTo(points)) => points,
        Some(CaseScoring::Percent) => 100.0,
        _ => f64::INFINITY,
    };
    result.judgement.verdict == Verdict::AC
        && result.judgement.score.is_some_and(|score| score < full - 1e-6)
}

fn until_failure<'a>(cases: &'a [&'a CaseResult]) -> &'a [&'a CaseResult] {
    cases.split_inclusive(|case| case.judgement.verdict != Verdict::AC).next().unwrap_or_default()
}

fn broken_promise(
    problem: &Problem,
    rule: &Expectation,
    report: &Report,
    cases: &[&CaseResult],
) -> Option<String> {
    let is_among = |verdicts: &[Verdict], case: &CaseResult| {
        let verdict = case.judgement.verdict;
        // Judges disagree on what too much output counts as.
        verdicts.contains(&verdict.in_packages())
            || (verdict == Verdict::OLE && verdicts.contains(&Verdict::RTE))
    };
    let either = |verdicts: &[Verdict]| {
        verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
    };
    let scope = rule.scope.as_ref().map(|scope| format!(" in {scope}")).unwrap_or_default();
    let said = |case: &&CaseResult, text: &str| {
        format!("{}\n{}", case.judgement.message, case.judgement.detail).contains(text)
    };
    // A program that is too large to link has a verdict and no cases.
    let is_whole = |verdicts: &[Verdict]| {
        report.cases.is_empty() && verdicts.contains(&report.judgement.verdict.in_packages())
    };
    let verdict = report.judgement.verdict;
    if let Some(overall) = rule
        .overall
        .as_ref()
        .filter(|own| !own.contains(&verdict) && !own.contains(&verdict.in_packages()))
    {
        return Some(format!("it must be {}, and its verdict is {verdict}", either(overall)));
    }
    if let Some(permitted) = &rule.permitted
        && let Some(CaseResult { name, judgement, .. }) =
            cases.iter().find(|case| !is_among(permitted, case))
    {
        return Some(
            format!(
                "{name} is {}, and may only be {}: {}",
                judgement.verdict,
                either(permitted),
                judgement.message
            )
            .trim_end_matches([':', ' '])
            .to_owned(),
        );
    }
    if let Some(required) = rule.required.as_ref().filter(|required| {
        let counts_partial = rule.counts_partial && required.contains(&Verdict::WA);
        !is_whole(required)
            && !cases.iter().any(|case| {
                is_among(required, case) || (counts_partial && is_partial(problem, case))
            })
    }) {
        return Some(format!(
            "some case{scope} must be {}, and its verdict is {}",
            either(required),
            report.judgement.verdict
        ));
    }
    if let Some(message) =
        rule.message.as_ref().filter(|text| !cases.iter().any(|case| said(case, text)))
    {
        return Some(format!("the checker must say `{message}` of some case{scope}"));
    }
    let [least, most] = rule.score?;
    let own_score = if rule.scope.is_some() {
        cases.iter().map(|case| case.judgement.score).sum()
    } else {
        report.judgement.score
    };
    let group =
        report.groups.iter().rfind(|group| rule.scope.is_some() && rule.covers(&group.name));
    let score = group.map(|group| group.score).or(own_score).unwrap_or(0.0);
    (!(least - 1e-6..=most + 1e-6).contains(&score))
        .then(|| format!("it must earn from {least} to {most} points{scope}, and earns {score}"))
}

/// Whether a slightly faster or slower machine would give another verdict.
fn narrow_margin(
    problem: &Problem,
    rule: &Expectation,
    report: &Report,
    cases: &[&CaseResult],
) -> Option<String> {
    let limit = report.limits.time_seconds;
    let slowest = cases.iter().map(|case| case.cpu_ms).max()? as f64 / 1000.0;
    // A run is killed at twice the limit, and one that sleeps uses no time at all.
    let margin = problem.timing.derivation.margin.min(2.0);
    if rule.bounds_from_above() && (limit..limit * margin).contains(&slowest) {
        return Some(format!(
            "it takes only {slowest} s, which is less than {margin} times the limit"
        ));
    }
    let multiplier = problem.timing.derivation.multiplier.min(2.0);
    (rule.bounds_from_below() && slowest * multiplier > limit)
        .then(|| format!("it takes {slowest} s, which is close to the limit of {limit} s"))
}
