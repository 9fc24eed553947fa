//! Gives the package a checker that other judges can run.

use std::path::Path;

use gridjudge_base::{Content, Error, files};
use gridjudge_problem::{Case, Checker, CustomChecker, Protocol};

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
            && mentions(&gridjudge_problem::program_files(&draft.problem.root, path)?, "score.txt")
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
        let found = gridjudge_problem::program_files(&draft.problem.root, path)?;
        gives_points |= mentions(&found, "quitp") || mentions(&found, "_pc(");
        let is_cpp =
            |file: &&files::Found| ["cpp", "cc", "cxx"].contains(&&*files::extension(&file.name));
        let sources = Vec::from_iter(
            found.iter().filter(is_cpp).map(|file| quoted(&format!("{role}-source/{}", file.name))),
        );
        if sources.is_empty() {
            return Err(Error::in_file(
                path,
                "a testlib program can be exported only if it is in C++",
            ));
        }
        // DOMjudge keeps no folder within the validator's, so the script makes them again.
        for file in &found {
            let (flat, inner) = (
                format!("{role}-{}", file.name.replace('/', "--")),
                format!("{role}-source/{}", file.name),
            );
            let place = files::folder_of(Path::new(&inner)).to_string_lossy();
            build += &format!(
                "mkdir -p {} && cp {} {}\n",
                quoted(&place),
                quoted(&flat),
                quoted(&inner)
            );
            draft.files.insert(format!("{folder}/{flat}"), Content::Bytes(draft.read(&file.path)?));
        }
        build += &format!("c++ -O2 -std=gnu++17 -I{role}-source -o {role} {}\n", sources.join(" "));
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

fn quoted(name: &str) -> String {
    shlex::try_quote(name).expect("a file's name holds no NUL").into_owned()
}

/// Headers are left out, since a library names all that it could do.
fn mentions(found: &[files::Found], word: &str) -> bool {
    let mut sources = found.iter().filter(|file| files::extension(&file.name) != "h");
    sources.any(|file| {
        std::fs::read(&file.path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(word))
    })
}
