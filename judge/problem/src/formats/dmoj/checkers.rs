//! The standard checkers, the native ones, and the interactor.

use gridjudge_base::Error;
use gridjudge_base::text::unknown;
use serde_yaml::Value;

use super::node::Node;
use super::programs::Programs;
use crate::{Checker, DmojProtocol, Protocol, RowRules, Tolerance, given};

const NAMES: [&str; 12] = [
    "standard",
    "floats",
    "floatsabs",
    "floatsrel",
    "identical",
    "rstripped",
    "sorted",
    "unordered",
    "easy",
    "linecount",
    "linematches",
    "bridged",
];

pub(super) struct Checkers {
    /// It outranks those of `init.yml`.
    stated: Option<Checker>,
    /// The last program that was read, with its settings, since most cases share one.
    last: Option<(Option<Value>, Checker)>,
}

impl Checkers {
    pub fn new(stated: Option<Checker>) -> Self {
        Self { stated, last: None }
    }

    /// With `is_last`, a failure skips no other case of a batch.
    pub fn of(
        &mut self,
        case: &Node<'_>,
        is_last: bool,
        programs: &mut Programs<'_>,
    ) -> Result<Checker, Error> {
        let settings = case.get("checker");
        let known = self.last.as_ref().filter(|(last, _)| last.as_ref() == settings);
        if let Some(checker) = self.stated.as_ref().or(known.map(|(_, checker)| checker)) {
            return Ok(checker.clone());
        }
        let checker = read(case, is_last, programs)?;
        if let Checker::Custom(_) = checker {
            self.last = Some((settings.cloned(), checker.clone()));
        }
        Ok(checker)
    }
}

fn read(case: &Node<'_>, is_last: bool, programs: &mut Programs<'_>) -> Result<Checker, Error> {
    let (name, arguments) = match case.get("checker") {
        Some(Value::Mapping(_)) if let Some(node) = case.inner("checker")? => {
            (node.text("name")?, node.inner("args")?)
        }
        _ => (case.text("checker")?, None),
    };
    let name = name.as_deref().unwrap_or("standard");
    let refuse = |cause: String| case.error_at("checker", cause);
    if let Some(interactor) = case.inner("interactive")? {
        return match name {
            "standard" => native(&interactor, true, programs),
            _ => Err(refuse("a checker beside an interactor cannot be run".to_owned())),
        };
    }
    let text =
        |key| Ok::<_, Error>(arguments.as_ref().map(|node| node.text(key)).transpose()?.flatten());
    let flag =
        |key| Ok::<_, Error>(arguments.as_ref().map(|node| node.flag(key)).transpose()?.flatten());
    Ok(Checker::Rows(match name {
        "standard" => RowRules::Words { skips_blank_lines: true },
        "identical" => return Ok(Checker::Exact),
        "floats" | "floatsabs" | "floatsrel" => {
            let precision = text("precision")?.map_or(Some(6), |digits| digits.parse::<i16>().ok());
            let bound = precision
                .and_then(|digits| Tolerance::either(&format!("1e{}", -i32::from(digits))));
            let bound = bound
                .ok_or_else(|| case.error_at("precision", "`precision` is a number of digits"))?;
            RowRules::Numbers(match (name, text("error_mode")?.as_deref()) {
                ("floatsabs", _) | (_, Some("absolute")) => bound.only_absolute(),
                ("floatsrel", _) | (_, Some("relative")) => bound.only_relative(),
                (_, None | Some("default")) => bound,
                (_, Some(other)) => {
                    return Err(refuse(unknown(
                        "error_mode",
                        other,
                        &["default", "absolute", "relative"],
                    )));
                }
            })
        }
        "rstripped" => {
            RowRules::Trimmed { skips_empty_lines: flag("filter_new_line")?.unwrap_or(false) }
        }
        "unordered" => RowRules::SortedWords,
        "sorted" => match text("split_on")?.as_deref() {
            None | Some("lines") => RowRules::SortedLines,
            Some("whitespace") => RowRules::SortedWords,
            Some(other) => {
                return Err(refuse(unknown("split_on", other, &["lines", "whitespace"])));
            }
        },
        "easy" => RowRules::Characters,
        "linecount" => RowRules::Counted { is_partial: is_last },
        "linematches" => {
            let stated =
                arguments.as_ref().map(|node| node.numbers("point_distribution")).transpose()?;
            let weights = stated.filter(|weights| !weights.is_empty()).unwrap_or_else(|| vec![1.0]);
            if weights.iter().all(|weight| *weight == 0.0) {
                return Err(case.error_at("point_distribution", "some line must be worth points"));
            }
            RowRules::Weighted {
                weights,
                needs_all_lines: flag("filler_lines_required")?.unwrap_or(true),
            }
        }
        "bridged" => {
            let arguments = arguments
                .as_ref()
                .ok_or_else(|| refuse("`bridged` needs `args` with `files`".to_owned()))?;
            return native(arguments, false, programs);
        }
        _ if name.contains('.') => {
            return Err(refuse(format!(
                "the checker {name} is written against DMOJ's Python classes, which cannot be run here; `checker` in gridjudge.yaml can name another"
            )));
        }
        _ => return Err(refuse(unknown("checker", name, &NAMES))),
    }))
}

fn native(
    node: &Node<'_>,
    is_interactor: bool,
    programs: &mut Programs<'_>,
) -> Result<Checker, Error> {
    let path = programs.read(node, "files", "lang")?;
    let (two, three) = ("{input_file} {answer_file}", "{input_file} {output_file} {answer_file}");
    let usual = if is_interactor { two } else { three };
    let (protocol, usual) = match node.text("type")?.as_deref().unwrap_or("default") {
        "default" => (Protocol::Dmoj(DmojProtocol::Default), usual),
        "testlib" if node.flag("treat_checker_points_as_percentage")? == Some(true) => {
            (Protocol::TestlibPercent, "")
        }
        "testlib" => (Protocol::Dmoj(DmojProtocol::Testlib), three),
        "coci" => (Protocol::Dmoj(DmojProtocol::Coci), usual),
        "peg" if !is_interactor => {
            (Protocol::Dmoj(DmojProtocol::Peg), "{answer_file} {output_file} {input_file}")
        }
        "cms" if !is_interactor => (Protocol::Cms, "{input_file} {answer_file} {output_file}"),
        other => {
            return Err(
                node.error_at(other, format!("a program of the type `{other}` cannot be run here"))
            );
        }
    };
    let output = if is_interactor { "/dev/null" } else { given::OUTPUT };
    let template = node.text("args_format_string")?.unwrap_or_else(|| usual.to_owned());
    let line = template
        .replace("{input_file}", given::INPUT)
        .replace("{output_file}", output)
        .replace("{answer_file}", given::ANSWER);
    let arguments = shlex::split(&line)
        .ok_or_else(|| node.error_at("args_format_string", "a quote is not closed"))?;
    let (checkers, interactor) =
        if is_interactor { (Vec::new(), Some(path)) } else { (vec![path], None) };
    Ok(Checker::custom(programs.root, &programs.recipes, protocol, checkers, interactor)?
        .with_arguments(arguments))
}
