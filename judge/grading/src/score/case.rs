//! One case's score.

use gridjudge_problem::Verdict;
use gridjudge_problem::scoring::CaseScoring;

use crate::Judgement;

#[derive(Clone, Copy)]
pub(crate) enum Stated {
    Points(f64),
    /// It is a share of what the case can earn.
    Share(f64),
    /// The same, of an output that may have failed all the same.
    Kept(f64),
}

/// Gives a judgement its score. A score that the rules forbid is the judge's error.
pub(crate) fn scored(
    scoring: CaseScoring,
    judgement: Judgement,
    stated: Option<Stated>,
) -> Judgement {
    let Some(percent) = judgement.score else { return judgement };
    let within = |given: f64, max: f64| match (0.0..=max * (1.0 + 1e-9)).contains(&given) {
        true => Ok(given),
        false => Err(format!("gave the score {given}, which is not from 0 to {max}")),
    };
    let score = match (scoring, stated, judgement.verdict == Verdict::AC) {
        (CaseScoring::Percent, Some(Stated::Kept(share)), _) => Ok(100.0 * share),
        (CaseScoring::UpTo(max), Some(Stated::Kept(share)), _) => Ok(max * share),
        (_, Some(Stated::Kept(_)), _) => return scored(scoring, judgement, None),
        (CaseScoring::Nothing | CaseScoring::UpTo(0.0), ..) | (CaseScoring::Percent, _, false) => {
            Ok(0.0)
        }
        (CaseScoring::Fixed { rejected, .. }, _, false) => Ok(rejected),
        (_, Some(_), false) => Err("gave a score to an output that it rejected".to_owned()),
        (_, None, false) => Ok(0.0),
        (CaseScoring::AllOrNothing(_), Some(_), _) => {
            Err("gave a score in a pass-fail group".to_owned())
        }
        (CaseScoring::AllOrNothing(given), None, _) => Ok(given),
        (CaseScoring::Fixed { .. }, Some(Stated::Points(given)), _) => Ok(given),
        (CaseScoring::Unbounded, Some(Stated::Points(given)), _) => within(given, f64::INFINITY),
        (CaseScoring::Unbounded, ..) => Err("gave no score.txt in an unbounded group".to_owned()),
        (CaseScoring::Percent, None, _) => Ok(percent),
        (CaseScoring::Percent, Some(Stated::Points(given)), _) => within(given, 100.0),
        (CaseScoring::Percent, Some(Stated::Share(share)), _) => {
            within(share, 1.0).map(|share| 100.0 * share)
        }
        (CaseScoring::UpTo(max), Some(Stated::Points(given)), _) => within(given, max),
        (
            CaseScoring::UpTo(max) | CaseScoring::Fixed { accepted: max, .. },
            Some(Stated::Share(share)),
            _,
        ) => within(share, 1.0).map(|share| max * share),
        (CaseScoring::UpTo(max) | CaseScoring::Fixed { accepted: max, .. }, None, _) => {
            Ok(max * (percent / 100.0))
        }
    };
    match score {
        Ok(score) => Judgement { score: Some(score), ..judgement },
        Err(cause) => Judgement::new(Verdict::JE, format!("the problem's checker {cause}")),
    }
}
