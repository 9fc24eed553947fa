//! The forms in which results are shown.

pub mod text;

use gridjudge_grading::{Costs, Judgement};

/// `100 points`, or nothing after a judge error.
pub fn points(judgement: &Judgement) -> Option<String> {
    judgement.score.map(|score| format!("{score} points"))
}

/// What a replay counted, in words. `metric` names what `cost` counts.
pub fn costs(costs: Costs, metric: Option<&str>) -> Option<String> {
    match costs {
        Costs { moves: Some(moves), pushes: Some(pushes), .. } => {
            Some(format!("moves + pushes = {moves} + {pushes} = {}", moves + pushes))
        }
        Costs { cost, .. } => Some(format!("{} = {}", metric?, cost?)),
    }
}

pub fn mebibytes(kibibytes: u64) -> String {
    format!("{:.1}", kibibytes as f64 / 1024.0)
}
