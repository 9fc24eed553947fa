//! What the checkers and interactors of CMS and DMOJ mean by their ends.

use gridjudge_base::text::printable;
use gridjudge_problem::{DmojProtocol, Verdict};

use super::words::{number, with_words};
use crate::Judgement;
use crate::run::jury_program::JuryRun;
use crate::score::Stated;

/// A manager reads the input and prints its outcome, and talks through two other descriptors.
pub(super) const MANAGER: [&str; 4] =
    ["/bin/sh", "-c", r#"exec "$@" 3<&0 4>&1 <input.txt >feedback/outcome"#, "sh"];

type Ruling = Result<(Judgement, Option<Stated>), String>;

pub(super) fn read_cms(run: &JuryRun) -> Ruling {
    if run.status != Ok(0) {
        return Err(run.describe());
    }
    let printed =
        run.feedback.get("outcome").map_or_else(|| printed(run), |bytes| printable(bytes));
    let share = number(printed.trim_start().lines().next().unwrap_or_default())?;
    let said = match run.stderr.lines().next().unwrap_or_default().trim() {
        "translate:success" => "",
        "translate:wrong" => "the output is not correct",
        "translate:partial" => "the output is partially correct",
        _ => &run.stderr,
    };
    Ok(match share {
        0.0 => (with_words(Verdict::WA, said), None),
        1.0 => (with_words(Verdict::AC, said), None),
        _ => (with_words(Verdict::AC, said), Some(Stated::Share(share))),
    })
}

pub(super) fn read_dmoj(run: &JuryRun, protocol: DmojProtocol) -> Ruling {
    let printed = printed(run);
    let said = format!("{printed}\n{}", run.stderr);
    let after = |start: &str| {
        let stated =
            run.stderr.lines().find_map(|line| line.strip_prefix(start)?.split_whitespace().next());
        stated.ok_or_else(|| {
            format!("exited with status 7, and wrote no line that starts with `{start}`")
        })
    };
    let lines = Vec::from_iter(printed.lines());
    let fraction = |[above, below]: &[&str; 2]| Some(number(above).ok()? / number(below).ok()?);
    let first_share =
        lines.array_windows().filter_map(fraction).find(|share| share.is_finite() && *share > 0.0);
    let (verdict, stated) = match (&run.status, protocol) {
        (Ok(0 | 1), DmojProtocol::Peg) if let Some(share) = first_share => {
            (Verdict::AC, Some(Stated::Share(share)))
        }
        (Ok(0), _) => (Verdict::AC, None),
        (Ok(1), _) | (Ok(2), DmojProtocol::Testlib | DmojProtocol::Coci) => (Verdict::WA, None),
        (Ok(7), DmojProtocol::Testlib) => {
            (Verdict::AC, Some(Stated::Points(number(after("points ")?)?)))
        }
        (Ok(7), DmojProtocol::Coci) => {
            let stated = after("partial ")?;
            let (above, below) = stated.split_once('/').unwrap_or((stated, "1"));
            (Verdict::AC, Some(Stated::Share(number(above)? / number(below)?)))
        }
        _ => return Err(run.describe()),
    };
    Ok((with_words(verdict, &said), stated))
}

fn printed(run: &JuryRun) -> String {
    printable(run.output.text().unwrap_or_default().as_bytes())
}
