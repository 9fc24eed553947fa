//! Every format that gridjudge reads.

use super::format::Format;
use super::{icpc, plain};

/// The first that recognises a folder reads it.
pub(super) static FORMATS: &[&dyn Format] = &[&icpc::Icpc, &plain::Plain];
