use gridjudge_base::Error;

use crate::Limit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<S> {
    /// A solution, and a proof that none is cheaper.
    Optimal(S),
    /// A solution that may not be the cheapest.
    Solved(S),
    /// A proof that there is no solution.
    Unsolvable,
    /// Neither a solution nor a proof within this limit.
    GaveUp(Limit),
}

impl<S> Outcome<S> {
    pub fn status(&self) -> &'static str {
        match self {
            Self::Optimal(_) => "optimal",
            Self::Solved(_) => "solved",
            Self::Unsolvable => "unsolvable",
            Self::GaveUp(_) => "gave-up",
        }
    }

    pub fn bare(&self) -> Outcome<()> {
        match self {
            Self::Optimal(_) => Outcome::Optimal(()),
            Self::Solved(_) => Outcome::Solved(()),
            Self::Unsolvable => Outcome::Unsolvable,
            Self::GaveUp(limit) => Outcome::GaveUp(*limit),
        }
    }

    /// The solution as text, or else `-1` if there is none and `?` if the solver gave up.
    pub(crate) fn write(&self, write: impl FnOnce(&S) -> String) -> String {
        match self {
            Self::Optimal(solution) | Self::Solved(solution) => write(solution),
            Self::Unsolvable => "-1".to_owned(),
            Self::GaveUp(_) => "?".to_owned(),
        }
    }

    pub fn solution(&self) -> Option<&S> {
        match self {
            Self::Optimal(solution) | Self::Solved(solution) => Some(solution),
            Self::Unsolvable | Self::GaveUp(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report<S> {
    pub outcome: Outcome<S>,
    /// No solution costs less. For an optimal solution, this is its cost.
    pub lower_bound: u64,
    /// How many distinct positions the search met.
    pub positions: u64,
}

impl<S> Report<S> {
    /// Has the solution replayed by `replay`, which gives it back checked and with its cost.
    pub(crate) fn verified<T>(
        self,
        replay: impl FnOnce(S) -> Result<(T, u64), String>,
    ) -> Result<Report<T>, Defect> {
        let Self { outcome, lower_bound, positions } = self;
        let claimed_optimal = matches!(outcome, Outcome::Optimal(_));
        let outcome = match outcome {
            Outcome::Unsolvable => Outcome::Unsolvable,
            Outcome::GaveUp(limit) => Outcome::GaveUp(limit),
            Outcome::Optimal(found) | Outcome::Solved(found) => {
                match replay(found).map_err(Defect)? {
                    (solution, cost) if cost == lower_bound && claimed_optimal => {
                        Outcome::Optimal(solution)
                    }
                    (solution, cost) if cost >= lower_bound && !claimed_optimal => {
                        Outcome::Solved(solution)
                    }
                    (_, cost) => {
                        return Err(Defect(format!(
                            "it costs {cost}, against a bound of {lower_bound}"
                        )));
                    }
                }
            }
        };
        Ok(Report { outcome, lower_bound, positions })
    }
}

/// A solver's solution failed its replay: a bug in gridjudge, and never an answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the solver's solution failed its replay ({0}); this is a bug in gridjudge")]
pub struct Defect(pub String);

impl From<Defect> for Error {
    fn from(defect: Defect) -> Self {
        Self::judge(defect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_that_contradicts_its_bound_is_a_defect() {
        let check = |outcome, cost| {
            Report { outcome, lower_bound: 5, positions: 1 }.verified(|()| Ok(((), cost))).is_ok()
        };
        assert!(check(Outcome::Optimal(()), 5));
        assert!(!check(Outcome::Optimal(()), 4));
        assert!(!check(Outcome::Optimal(()), 6));
        assert!(check(Outcome::Solved(()), 6));
        assert!(!check(Outcome::Solved(()), 4));
    }
}
