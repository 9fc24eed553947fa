//! The degrees of isolation.

use serde::{Deserialize, Serialize};

/// A way to isolate programs, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tier {
    /// Namespaces of an ordinary user's own.
    UserNamespaces,
    /// Namespaces made by root, with an unprivileged uid inside.
    Root,
    /// Landlock and seccomp, where there are no namespaces.
    Landlock,
    None,
}

impl Tier {
    /// Its number in the manual.
    pub fn number(self) -> u8 {
        self as u8 + 1
    }

    /// The means that it uses, in a few words.
    pub fn means(self) -> &'static str {
        match self {
            Self::UserNamespaces => "user namespaces and seccomp",
            Self::Root => "namespaces, an unprivileged uid and seccomp",
            Self::Landlock => "Landlock and seccomp",
            Self::None => "limits only",
        }
    }
}
