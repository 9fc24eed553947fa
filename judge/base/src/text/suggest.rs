//! Finds the word that someone meant.

/// Says that a name is unknown, and suggests the nearest one or else lists them.
pub fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    let likeness = |candidate: &&str| strsim::jaro_winkler(&name.to_lowercase(), candidate);
    let nearest = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|nearest| likeness(nearest) > 0.85) {
        Some(nearest) => format!("unknown {kind} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{name}`; expected one of: {}", known.join(", ")),
    }
}

/// The known word that `word` is a slip of the pen for, if it is not known itself.
pub fn misspelt<'k>(
    word: &str,
    mut known: impl Iterator<Item = &'k str> + Clone,
) -> Option<&'k str> {
    let is_known = known.clone().any(|known| known == word);
    let slips = |known: &str| strsim::damerau_levenshtein(&word.to_lowercase(), known);
    known.find(|known| !is_known && slips(known) <= 1 + known.len() / 10)
}
