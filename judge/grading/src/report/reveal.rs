//! What a solver is shown of a result. The site and the feedback pages both go through here.

use gridjudge_problem::{Case, Checker, Protocol, Reveal, Verdict};

use super::result::ADVICE;
use crate::{CaseResult, Judgement};

/// The judge's own errors can name secret files and quote answers.
const JUDGE_ERROR: &str = "the judge failed, through no fault of yours; the host can see why";

#[derive(Clone, Copy, Debug)]
pub struct Secrecy {
    pub is_public: bool,
    /// What its checker says is for the jury, except for `teammessage.txt`.
    pub checker_tells_jury: bool,
}

impl Secrecy {
    /// For a case of which nothing is known any more.
    pub const STRICTEST: Self = Self { is_public: false, checker_tells_jury: true };

    /// A testlib checker's line counts as a built-in one's. An interactor's may give its secret away.
    pub fn of(case: &Case) -> Self {
        let checker_tells_jury = case.checker.is_interactive()
            || matches!(&case.checker, Checker::Custom(own) if matches!(own.protocol, Protocol::Icpc | Protocol::Static));
        Self { is_public: case.is_public, checker_tells_jury }
    }

    /// Whether a case's input, replay and standard error may be shown.
    pub fn is_open(self, reveal: Reveal) -> bool {
        self.is_public || reveal == Reveal::All
    }

    /// What is left of one case's judgement.
    pub fn shown(self, mut judgement: Judgement, reveal: Reveal) -> Judgement {
        judgement
            .message
            .truncate(judgement.message.rfind(ADVICE).unwrap_or(judgement.message.len()));
        let Judgement { verdict, score, .. } = judgement;
        if verdict == Verdict::JE {
            return Judgement::new(verdict, JUDGE_ERROR);
        }
        if reveal == Reveal::All {
            return judgement;
        }
        // Every other verdict comes of the run, and its words are the judge's.
        let is_ruling = matches!(verdict, Verdict::AC | Verdict::WA);
        let for_team = judgement.public_message.clone();
        let for_team = for_team.or((self.checker_tells_jury && is_ruling).then(String::new));
        if self.is_public {
            let Some(words) = for_team else { return judgement };
            let (message, detail) = words.split_once('\n').unwrap_or((&words, ""));
            return Judgement { message: message.into(), detail: detail.into(), ..judgement };
        }
        let message = match reveal {
            Reveal::Message => for_team.map_or(judgement.message, |words| words.replace('\n', " ")),
            _ => String::new(),
        };
        Judgement { score, ..Judgement::new(verdict, message) }
    }
}

/// What is left of a total. It quotes its first failure, so it is worded again from the cases as
/// [`Secrecy::shown`] left them.
pub fn total<'c>(total: Judgement, shown: impl IntoIterator<Item = &'c CaseResult>) -> Judgement {
    if total.verdict == Verdict::JE {
        return Judgement::new(Verdict::JE, JUDGE_ERROR);
    }
    let failure = shown.into_iter().find(|case| case.judgement.verdict != Verdict::AC);
    let Some(CaseResult { name, judgement, .. }) = failure else { return total };
    let words = match &*judgement.message {
        "" => judgement.verdict.meaning(),
        message => message,
    };
    Judgement {
        message: format!("{name}: {words}"),
        detail: judgement.detail.clone(),
        lesson: Box::default(),
        ..total
    }
}
