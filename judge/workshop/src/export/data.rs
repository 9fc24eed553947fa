//! The cases, and the arguments that go with each.

use std::collections::BTreeMap;

use gridjudge_base::{Content, Error};
use gridjudge_grading::check::{Evidence, check};
use gridjudge_problem::{Case, Checker, InputValidator, Problem, STAND_INS, Verdict, given};
use gridjudge_puzzles::variant::Author;
use gridjudge_reference::Builtin;
use serde_json::{Value, json};

use super::checker::Flags;
use super::{Draft, Format, wrapped};

pub(super) fn add(draft: &mut Draft<'_>, flags: &Flags) -> Result<(), Error> {
    let problem = draft.problem;
    let (cases, is_grouped) = (draft.cases.clone(), is_grouped(problem));
    for (name, case) in &cases {
        let input = match &case.checker {
            Checker::Puzzle(puzzle) => plain_puzzle(draft, case, puzzle.builtin)?,
            _ => problem.file(&case.input),
        };
        draft.files.insert(format!("data/{name}.in"), input);
        draft.files.insert(format!("data/{name}.ans"), problem.answer(case));
        if draft.format == Format::Legacy && (case.files.is_some() || !case.arguments.is_empty()) {
            return Err(draft.lacks("cases with arguments or files"));
        }
        for extension in draft
            .format
            .choose(&["hint", "desc", "png"][..], &["files", "png", "svg"])
            .iter()
            .filter(|_| is_grouped && case.input.starts_with(problem.root.join("data")))
        {
            draft.copy_if_present(
                &case.input.with_extension(extension),
                &format!("data/{name}.{extension}"),
            )?;
        }
    }
    add_stand_ins(draft)?;
    for folder in draft
        .format
        .choose(&[][..], &["data/invalid_input", "data/invalid_output", "data/valid_output"])
    {
        draft.copy_if_present(&problem.root.join(folder), folder)?;
    }

    let format = draft.format;
    let as_value = |words: Vec<String>| {
        (!words.is_empty()).then(|| format.choose(json!(words.join(" ")), json!(words)))
    };
    let validators =
        Vec::from_iter(problem.checks.input_validators.iter().map(InputValidator::name));
    let validator_arguments = |case: &Case| {
        let stated = &case.validator_arguments;
        let own = |name: &String| match &stated.only {
            Some(only) if only != name => as_value(vec![wrapped::NOT_YOURS.to_owned()]),
            _ => {
                let variables =
                    stated.environment.iter().map(|(name, value)| format!("{name}={value}"));
                as_value(variables.chain(stated.for_validator(name).iter().cloned()).collect())
            }
        };
        match validators.iter().all(|name| own(name) == own(&validators[0])) {
            true => validators.first().and_then(own),
            false => Some(
                validators.iter().filter_map(|name| Some((name.clone(), own(name)?))).collect(),
            ),
        }
    };
    let each = |value: &dyn Fn(&Case) -> Option<Value>| {
        cases.iter().map(|(name, case)| (name, value(case))).collect()
    };
    set_for_cases(
        draft,
        format.choose("output_validator_flags", "output_validator_args"),
        each(&|case| as_value(flags(case))),
    )?;
    set_for_cases(
        draft,
        format.choose("input_validator_flags", "input_validator_args"),
        each(&validator_arguments),
    )?;
    // A stub that opens two FIFOs can open the standard streams as well.
    let as_stream = |word: &String| {
        word.replace(given::FROM_SUBMISSION, "/dev/stdin")
            .replace(given::TO_SUBMISSION, "/dev/stdout")
    };
    set_for_cases(
        draft,
        "args",
        each(&|case| as_value(case.arguments.iter().map(as_stream).collect())),
    )
}

/// The files that are shown or offered in place of a case's own.
fn add_stand_ins(draft: &mut Draft<'_>) -> Result<(), Error> {
    let problem = draft.problem;
    if draft.format == Format::Legacy
        && problem.cases.iter().any(|case| case.is_sample && !case.is_public)
    {
        return Err(draft.lacks("a sample that shows other files than its own"));
    }
    let samples = &problem.material.samples;
    let cases = problem.cases.iter().filter(|case| !case.is_sample).map(|case| &case.name);
    for name in samples.iter().map(|sample| &sample.name).chain(cases) {
        for ending in draft.format.choose(&["interaction"][..], &STAND_INS) {
            let name = format!("data/{name}.{ending}");
            draft.copy_if_present(&problem.root.join(&name), &name)?;
        }
    }
    Ok(())
}

fn is_grouped(problem: &Problem) -> bool {
    problem.cases.iter().all(|case| case.is_sample || case.name.starts_with("secret/"))
}

/// Ungrouped cases become secret ones, numbered so that they keep their order.
pub(super) fn named_cases(problem: &Problem) -> Vec<(String, &Case)> {
    let is_safe = |case: &Case| {
        case.name.starts_with(char::is_alphanumeric)
            && case.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let keeps_names =
        problem.cases.iter().all(is_safe) && problem.cases.is_sorted_by_key(|case| &case.name);
    let width = problem.cases.len().to_string().len();
    let is_grouped = is_grouped(problem);
    let name = |(number, case): (usize, &Case)| match (is_grouped, keeps_names) {
        (true, _) => case.name.clone(),
        (false, true) => format!("secret/{}", case.name),
        (false, false) => format!(
            "secret/{number:0width$}-{}",
            case.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        ),
    };
    (1..).zip(problem.data_cases()).map(|(number, case)| (name((number, case)), case)).collect()
}

/// States a value as high in the folders as it holds for all the cases below.
fn set_for_cases(
    draft: &mut Draft<'_>,
    key: &str,
    values: Vec<(&String, Option<Value>)>,
) -> Result<(), Error> {
    let is_uniform =
        |values: &[(&String, Option<Value>)]| values.iter().all(|(_, value)| *value == values[0].1);
    if values.iter().all(|(_, value)| value.is_none()) {
        return Ok(());
    }
    if let (true, Some(value), "output_validator_flags") = (is_uniform(&values), &values[0].1, key)
    {
        // DOMjudge reads only this one.
        draft.set("problem.yaml", "validator_flags", value.clone());
        return Ok(());
    }
    let mut by_folder: BTreeMap<&str, Vec<(&String, Option<Value>)>> = BTreeMap::new();
    for (name, value) in values {
        // In the modern version, a file in a deeper folder would make that a group.
        let end = draft.format.choose(name.rfind('/'), name.find('/'));
        by_folder.entry(&name[..end.unwrap_or(0)]).or_default().push((name, value));
    }
    for (folder, values) in by_folder {
        match (is_uniform(&values), draft.format) {
            // An empty value keeps a folder from inheriting another.
            (true, format) => draft.set_in_group(
                folder,
                key,
                values[0].1.clone().unwrap_or(format.choose(json!(""), json!([]))),
            ),
            (false, Format::Legacy) => {
                return Err(draft.lacks("arguments that differ within one folder"));
            }
            (false, Format::Modern) => {
                let stated = values.into_iter().filter_map(|(name, value)| Some((name, value?)));
                stated
                    .for_each(|(name, value)| draft.set(&format!("data/{name}.yaml"), key, value));
            }
        }
    }
    Ok(())
}

/// The stand-alone checker reads only the plainest notation, and answers as a program prints them.
fn plain_puzzle(
    draft: &mut Draft<'_>,
    case: &Case,
    Builtin { puzzle, variant }: Builtin,
) -> Result<Content, Error> {
    let (input, answer) = (draft.problem.file(&case.input), draft.problem.file(&case.answer));
    let evidence = Evidence {
        input: &input,
        answer: &answer,
        proved: false,
        output: &answer,
        author: Author::Program,
    };
    let judgement = check(&case.checker, &evidence);
    if judgement.verdict != Verdict::AC {
        return Err(answer.error(format!(
            "as an output this would be rejected ({}); delete it and run regen",
            judgement.message
        )));
    }
    let text = input.text()?;
    let plain = input.parse(|text| (puzzle.plain)(text, variant))?;
    let rows = |text: &str| -> Vec<String> {
        // A first line that only counts the boards may come or go.
        let is_row = |line: &&str| {
            !(line.is_empty() || (text.starts_with(*line) && line.parse::<u8>().is_ok()))
        };
        text.lines().map(str::trim_end).filter(is_row).map(str::to_owned).collect()
    };
    if rows(&plain) == rows(&text) {
        return Ok(input);
    }
    draft.warnings.push(format!(
        "the input of {} is rewritten in the plain notation, which the checker reads",
        case.name
    ));
    Ok(Content::Bytes(plain.into_bytes()))
}
