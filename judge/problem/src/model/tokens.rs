//! The flags of the `tokens` checker.

use gridjudge_base::text::unknown;

use super::tolerance::{Number, Tolerance};

const FLAGS: [&str; 6] = [
    "case_sensitive",
    "ignore_case",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

#[derive(Clone, Debug, Default)]
pub struct TokenRules {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub tolerance: Tolerance,
}

/// The flags, each after a space.
impl std::fmt::Display for TokenRules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let switches =
            [("case", self.case_sensitive), ("space_change", self.space_change_sensitive)];
        for (name, _) in switches.iter().filter(|(_, is_on)| *is_on) {
            write!(f, " {name}_sensitive")?;
        }
        self.tolerance.fmt(f)
    }
}

impl TokenRules {
    /// Adds flags as the ICPC format writes them. A later tolerance replaces an earlier one.
    pub fn with_flags(mut self, flags: &[impl AsRef<str>]) -> Result<Self, String> {
        let mut words = flags.iter().map(AsRef::as_ref);
        while let Some(flag) = words.next() {
            let mut bound = || {
                let number = words.next().and_then(|word| Number::parse(word.as_bytes()));
                number
                    .filter(Number::is_bound)
                    .map(Some)
                    .ok_or_else(|| format!("`{flag}` needs a number from 0 after it"))
            };
            match flag {
                "case_sensitive" => self.case_sensitive = true,
                "ignore_case" => self.case_sensitive = false,
                "space_change_sensitive" => self.space_change_sensitive = true,
                "float_absolute_tolerance" => self.tolerance.absolute = bound()?,
                "float_relative_tolerance" => self.tolerance.relative = bound()?,
                "float_tolerance" => {
                    self.tolerance.absolute = bound()?;
                    self.tolerance.relative.clone_from(&self.tolerance.absolute);
                }
                _ => return Err(unknown("flag", flag, &FLAGS)),
            }
        }
        Ok(self)
    }

    pub fn case_sensitive() -> Self {
        Self { case_sensitive: true, ..Self::default() }
    }

    pub(super) fn strictest(&self) -> Self {
        Self { space_change_sensitive: self.space_change_sensitive, ..Self::case_sensitive() }
    }
}
