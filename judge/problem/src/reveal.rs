//! How much of a result is shown.

use serde::{Deserialize, Serialize};

/// How much of a secret case's result a solver sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reveal {
    /// The verdict, the points, the time and the memory.
    #[default]
    Verdict,
    /// Also the checker's line, which may quote the answer.
    Message,
    /// Also the input, the difference or the replay, standard error and judgemessage.txt.
    All,
}
