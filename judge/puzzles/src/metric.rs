//! What the cost of a solution counts.

/// Declares a puzzle's `Metric`, with the names for flags and settings.
macro_rules! metrics {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)+) => {
        /// What the cost of a solution counts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Metric {
            $($(#[$doc])* $variant,)+
        }

        impl Metric {
            /// Every metric, the default first.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            /// Their names, in the same order.
            pub const NAMES: &[&str] = &[$($name),+];

            /// The name in flags and settings.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The metric with this name.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|metric| metric.name() == name)
            }
        }
    };
}
pub(crate) use metrics;
