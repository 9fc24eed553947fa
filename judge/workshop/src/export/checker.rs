//! Gives the package a checker that other judges can run.

use std::path::Path;

use gridjudge_base::{Error, files};
use gridjudge_problem::scoring::CaseScoring;
use gridjudge_problem::{Case, Checker, CustomChecker, DmojProtocol, Protocol, RowRules};

use super::scoring::number;
use super::{Draft, Format, wrapped};

/// Tells the arguments with which a case's checker is called.
pub(super) type Flags = Box<dyn Fn(&Case) -> Vec<String>>;

pub(super) fn add(draft: &mut Draft<'_>) -> Result<Flags, Error> {
    let problem = draft.problem;
    let folder = draft.format.choose("output_validators/checker", "output_validator");
    let fixed = |words: &[&str]| -> Flags {
        let words: Vec<String> = words.iter().map(|word| (*word).to_owned()).collect();
        Box::new(move |_| words.clone())
    };
    let programs = |checker: &Checker| match checker {
        Checker::Custom(own) => Some((own.protocol, own.checkers.clone(), own.interactor.clone())),
        _ => None,
    };
    if problem.data_cases().any(|case| programs(&case.checker) != programs(&problem.checker)) {
        return Err(Error::in_file(
            &problem.root,
            "its cases have different checker programs, and the format has one for all",
        ));
    }
    add_static_validator(draft)?;
    let has_rows = problem.cases.iter().any(|case| matches!(case.checker, Checker::Rows(_)));
    Ok(match &problem.checker {
        Checker::Rows(_) => add_rows(draft, folder)?,
        Checker::Exact if has_rows => add_rows(draft, folder)?,
        // Its name for people is `tokens` and then the flags.
        Checker::Tokens(_) => Box::new(|case| {
            case.checker.to_string().split(' ').skip(1).map(str::to_owned).collect()
        }),
        Checker::Exact => fixed(&["case_sensitive", "space_change_sensitive"]),
        Checker::Lines => {
            draft.traits.push("custom");
            draft.add_text(format!("{folder}/lines.py"), include_str!("lines.py"));
            fixed(&[])
        }
        Checker::Puzzle(puzzle) => {
            let is_proved = problem.cases.iter().all(|case| problem.is_proved(case) == Ok(true));
            let points = if puzzle.requires_optimal {
                "none"
            } else {
                draft.format.choose("score", "multiplier")
            };
            let settings = format!(
                "VARIANT, METRIC, POINTS, PROVED = {:?}, {:?}, {points:?}, {}",
                puzzle.builtin.name(),
                puzzle.metric_name(),
                if is_proved { "True" } else { "False" },
            );
            let source = puzzle.builtin.puzzle.validator(&settings);
            draft.add_text(format!("{folder}/puzzle.py"), &*source);
            draft.add_text("input_validators/puzzle/puzzle.py", source);
            draft.traits.push("custom");
            fixed(&[])
        }
        Checker::Custom(custom) => {
            if problem
                .cases
                .iter()
                .any(|case| matches!(&case.checker, Checker::Custom(own) if own.only.is_some()))
            {
                return Err(Error::in_file(
                    &problem.root,
                    "a group names its own output validator, which other judges would ignore",
                ));
            }
            draft.traits.push("custom");
            draft.traits.extend(custom.interactor.as_ref().map(|_| "interactive"));
            match custom.protocol {
                Protocol::Icpc | Protocol::Static => add_own(draft, custom, folder)?,
                _ => add_wrapped(draft, custom, folder)?,
            }
            Box::new(|case| {
                if let Checker::Custom(custom) = &case.checker {
                    custom.arguments.clone()
                } else {
                    Vec::new()
                }
            })
        }
    })
}

fn add_own(draft: &mut Draft<'_>, custom: &CustomChecker, folder: &str) -> Result<(), Error> {
    for (index, path) in custom.checkers.iter().chain(&custom.interactor).enumerate() {
        // Legacy judges must be told that a validator gives scores.
        if draft.problem.scoring.is_own() && mentions(&draft.problem.files_of(path)?, "score.txt") {
            draft.traits.push("score");
        }
        match (index, draft.format) {
            (0, _) => draft.add_program(path, folder)?,
            (_, Format::Legacy) => draft.add_program(path, &format!("{folder}{}", index + 1))?,
            (_, Format::Modern) => return Err(draft.lacks("several output validators")),
        }
    }
    Ok(())
}

fn add_rows(draft: &mut Draft<'_>, folder: &str) -> Result<Flags, Error> {
    let has = |wanted: fn(&RowRules) -> bool| {
        draft
            .problem
            .cases
            .iter()
            .any(|case| matches!(&case.checker, Checker::Rows(rules) if wanted(rules)))
    };
    let is_counted = has(|rules| matches!(rules, RowRules::Counted { is_partial: true }));
    if draft.format == Format::Legacy
        && (is_counted || has(|rules| matches!(rules, RowRules::Weighted { .. })))
    {
        return Err(draft.lacks("points for single lines"));
    }
    if is_counted {
        let change = "the format gives a failed case no points, so an output with some right lines is AC, and a run that fails earns none";
        draft.warnings.push(change.to_owned());
    }
    draft.traits.push("custom");
    draft.add_text(format!("{folder}/rows.py"), include_str!("rows.py"));
    Ok(Box::new(|case| {
        case.checker.to_string().trim_start_matches("rows ").split(' ').map(str::to_owned).collect()
    }))
}

fn add_static_validator(draft: &mut Draft<'_>) -> Result<(), Error> {
    for case in draft.problem.cases.iter().filter(|case| case.is_static()) {
        let (Checker::Custom(custom), Format::Modern) = (&case.checker, draft.format) else {
            return Err(draft.lacks("a static validator"));
        };
        draft.add_program(&custom.checkers[0], "static_validator")?;
        let group = case.name.rsplit_once('/').map_or("", |(group, _)| group);
        let worth = if let CaseScoring::UpTo(points) = case.scoring {
            number(points)
        } else {
            "pass-fail".into()
        };
        draft.set_in_group(group, "static_validation_score", worth);
        if !custom.arguments.is_empty() {
            draft.set_in_group(group, "static_validator_args", custom.arguments.clone());
        }
    }
    Ok(())
}

/// Scripts build the programs, and translate between the two protocols.
fn add_wrapped(draft: &mut Draft<'_>, custom: &CustomChecker, folder: &str) -> Result<(), Error> {
    let checkers = custom.checkers.iter().map(|path| ("checker", &**path));
    let roles: Vec<(&str, &Path)> =
        checkers.chain(custom.interactor.iter().map(|path| ("interactor", &**path))).collect();
    let (mut gives_points, is_scored) = (false, draft.problem.scoring.is_own());
    for (_, path) in &roles {
        let found = draft.problem.files_of(path)?;
        gives_points |= mentions(&found, "quitp") || mentions(&found, "_pc(");
    }
    if gives_points && is_scored && draft.format == Format::Legacy {
        return Err(draft.lacks("a testlib checker's points"));
    }
    if gives_points && !is_scored {
        draft.warnings.push(
            "the package is pass-fail, so points from the testlib checker are not counted"
                .to_owned(),
        );
    }
    let olympiad = |name: &str| include_str!("olympiad.sh").replace("PROTOCOL", name);
    let script = match custom.protocol {
        Protocol::Cms => olympiad("cms"),
        Protocol::Dmoj(DmojProtocol::Default) => olympiad("default"),
        Protocol::Dmoj(DmojProtocol::Testlib) => olympiad("testlib"),
        Protocol::Dmoj(DmojProtocol::Coci) => olympiad("coci"),
        Protocol::Dmoj(DmojProtocol::Peg) => olympiad("peg"),
        Protocol::TestlibPercent => include_str!("testlib.sh").replace(
            r#"echo "$points" >"$feedback/score.txt""#,
            r#"awk "BEGIN { printf \"%.17g\", $points / 100 }" >"$feedback/score_multiplier.txt""#,
        ),
        // An unbounded group takes no output without a score.
        _ if draft.problem.scoring.best().is_none() => include_str!("testlib.sh")
            .replace("0) exit 42", r#"0) echo 0 >"$feedback/score.txt" && exit 42"#),
        _ => include_str!("testlib.sh").to_owned(),
    };
    let lines =
        script.split_inclusive('\n').filter(|line| is_scored || !line.contains("$feedback/score"));
    wrapped::add(draft, folder, &roles, lines.collect())
}

/// Headers are left out, since a library names all that it could do.
fn mentions(found: &[files::Found], word: &str) -> bool {
    let mut sources = found.iter().filter(|file| files::extension(&file.name) != "h");
    sources.any(|file| {
        std::fs::read(&file.path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(word))
    })
}
