//! Every format that gridjudge reads.

use super::format::Format;
use super::{cms, dmoj, icpc, plain, polygon};

/// The first that recognises a folder reads it.
pub(super) static FORMATS: &[&dyn Format] =
    &[&icpc::Icpc, &polygon::Polygon, &cms::Cms, &dmoj::Dmoj, &plain::Plain];
