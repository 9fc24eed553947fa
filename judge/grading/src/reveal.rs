//! What a solver is shown of a secret case.

use serde::{Deserialize, Serialize};

/// How much of a secret case's result a solver sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reveal {
    /// The verdict, the points, the time and the memory.
    #[default]
    Verdict,
    /// Also the checker's line.
    Message,
    /// Also the input, the difference and the explanation.
    All,
}
