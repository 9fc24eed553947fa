//! Gives the package a checker that other judges can run.

use gridjudge_grading::checker::{Checker, CustomChecker, Protocol};
use gridjudge_grading::{Case, Error, files};

use super::{Draft, Format};

/// Tells the arguments with which a case's checker is called.
pub(super) type Flags = Box<dyn Fn(&Case) -> Vec<String>>;

pub(super) fn add(draft: &mut Draft<'_>) -> Result<Flags, Error> {
    let problem = draft.problem;
    let folder = draft.format.choose("output_validators/checker", "output_validator");
    let fixed = |words: &[&str]| -> Flags {
        let words: Vec<String> = words.iter().map(|word| (*word).to_owned()).collect();
        Box::new(move |_| words.clone())
    };
    Ok(match &problem.checker {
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
                "CONTEST, METRIC, POINTS, PROVED = {:?}, {:?}, {points:?}, {}",
                puzzle.builtin.contest.name(),
                puzzle.metric_name(),
                if is_proved { "True" } else { "False" },
            );
            let lines = include_str!("puzzle.py").lines();
            let source: String = lines
                .flat_map(|line| {
                    [if line.starts_with("CONTEST, ") { &*settings } else { line }, "\n"]
                })
                .collect();
            draft.add_text(format!("{folder}/puzzle.py"), &*source);
            draft.add_text("input_validators/puzzle/puzzle.py", source);
            draft.traits.push("custom");
            fixed(&[])
        }
        Checker::Custom(custom) => {
            draft.traits.push("custom");
            draft.traits.extend(custom.interactor.as_ref().map(|_| "interactive"));
            match custom.protocol {
                Protocol::Icpc => add_own(draft, custom, folder)?,
                Protocol::Testlib => add_testlib(draft, custom, folder)?,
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
        if draft.problem.scoring.is_own()
            && mentions(&draft.problem.program_files(path)?, "score.txt")
        {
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

/// Scripts build the programs, and translate between the two protocols.
fn add_testlib(draft: &mut Draft<'_>, custom: &CustomChecker, folder: &str) -> Result<(), Error> {
    let roles = custom
        .checkers
        .iter()
        .map(|path| ("checker", path))
        .chain(custom.interactor.iter().map(|path| ("interactor", path)));
    let mut gives_points = false;
    let mut build = "#!/bin/sh\nset -e\n".to_owned();
    for (role, path) in roles {
        let found = draft.problem.program_files(path)?;
        gives_points |= mentions(&found, "quitp");
        let mut extensions: Vec<String> =
            found.iter().map(|file| files::extension(&file.name)).collect();
        extensions.retain(|extension| ["cpp", "cc", "cxx"].contains(&&**extension));
        let Some(extension) = extensions.first() else {
            return Err(Error::in_file(
                path,
                "a testlib program can be exported only if it is in C++",
            ));
        };
        draft.add_program(path, &format!("{folder}/{role}-source"))?;
        build += &format!("c++ -O2 -std=gnu++17 -o {role} {role}-source/*.{extension}\n");
    }
    draft.add_text(format!("{folder}/build"), build);
    let is_scored = draft.problem.scoring.is_own();
    if gives_points && is_scored && draft.format == Format::Legacy {
        return Err(draft.lacks("a testlib checker's points"));
    }
    if gives_points && !is_scored {
        draft.warnings.push(
            "the package is pass-fail, so points from the testlib checker are not counted"
                .to_owned(),
        );
    }
    let lines = include_str!("testlib.sh").split_inclusive('\n');
    draft.add_text(
        format!("{folder}/run"),
        lines.filter(|line| is_scored || !line.contains("score.txt")).collect::<String>(),
    );
    Ok(())
}

/// Headers are left out, since a library names all that it could do.
fn mentions(found: &[files::Found], word: &str) -> bool {
    let mut sources = found.iter().filter(|file| files::extension(&file.name) != "h");
    sources.any(|file| {
        std::fs::read(&file.path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(word))
    })
}
