//! Floating-point tolerances, decided as if in exact decimal arithmetic.

use bigdecimal::BigDecimal;

/// Beyond this power of ten, exact arithmetic would need too many digits.
const MAX_SCALE: i64 = 100_000;

/// A decimal number as written: no hexadecimal, infinity or not-a-number.
#[derive(Clone, Debug)]
pub struct Number {
    pub text: String,
    nearest: f64,
}

impl Number {
    /// `None` for any other word.
    pub fn parse(token: &[u8]) -> Option<Self> {
        // Rust's syntax for floats is the format's, once its words are ruled out.
        let text = str::from_utf8(token)
            .ok()
            .filter(|text| text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte)))?;
        Some(Self { nearest: text.parse().ok()?, text: text.to_owned() })
    }

    pub fn value(&self) -> f64 {
        self.nearest
    }

    pub(super) fn is_bound(&self) -> bool {
        self.nearest >= 0.0 && self.nearest.is_finite()
    }

    fn exact(&self) -> Option<BigDecimal> {
        let (mantissa, exponent) = self.text.split_once(['e', 'E']).unwrap_or((&self.text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent
            .parse::<i64>()
            .ok()
            .filter(|exponent| (-MAX_SCALE..=MAX_SCALE).contains(exponent))?;
        Some(BigDecimal::new(
            format!("{whole}{fraction}").parse().ok()?,
            fraction.len() as i64 - exponent,
        ))
    }
}

/// Either bound suffices.
#[derive(Clone, Debug, Default)]
pub struct Tolerance {
    pub(super) absolute: Option<Number>,
    pub(super) relative: Option<Number>,
}

/// As flags, each after a space.
impl std::fmt::Display for Tolerance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (name, bound) in [("absolute", &self.absolute), ("relative", &self.relative)] {
            bound
                .iter()
                .try_for_each(|bound| write!(f, " float_{name}_tolerance {}", bound.text))?;
        }
        Ok(())
    }
}

impl Tolerance {
    /// One bound, as an absolute and as a relative one. `None` unless it is a number from 0.
    pub fn either(bound: &str) -> Option<Self> {
        let bound = Number::parse(bound.as_bytes()).filter(Number::is_bound)?;
        Some(Self { absolute: Some(bound.clone()), relative: Some(bound) })
    }

    pub(crate) fn only_absolute(self) -> Self {
        Self { relative: None, ..self }
    }

    pub(crate) fn only_relative(self) -> Self {
        Self { absolute: None, ..self }
    }

    /// Whether numbers are compared by their values.
    pub fn is_set(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    pub fn allows(&self, expected: &Number, found: &Number) -> bool {
        let nearest = |bound: &Option<Number>| bound.as_ref().map_or(0.0, |bound| bound.nearest);
        let bound = nearest(&self.absolute).max(nearest(&self.relative) * expected.nearest.abs());
        let error = (expected.nearest - found.nearest).abs();
        // Doubles decide unless rounding could: in them, 0.4 - 0.3 is more than 0.1.
        let doubt =
            (expected.nearest.abs() + found.nearest.abs() + bound) * 1e-14 + f64::MIN_POSITIVE;
        if (error - bound).abs() > doubt {
            return error <= bound;
        }
        self.allows_exactly(expected, found).unwrap_or(error.is_finite() && error <= bound)
    }

    fn allows_exactly(&self, expected: &Number, found: &Number) -> Option<bool> {
        let exact = |bound: &Option<Number>| {
            bound.as_ref().map_or(Some(BigDecimal::default()), Number::exact)
        };
        let expected = expected.exact()?;
        let bound = exact(&self.absolute)?.max(exact(&self.relative)? * expected.abs());
        Some((expected - found.exact()?).abs() <= bound)
    }
}
