//! The pairs that are alike, the closest of them side by side.

use askama::Template;
use gridjudge_base::text::{legible, printable};

use super::page::Page;
use crate::similar::{Comparison, MarkedFile, Pair, clusters};

/// So many pairs are shown side by side, and so many listed.
const MOST_SHOWN: usize = 50;
const MOST_LISTED: usize = 2000;

#[derive(Template)]
#[template(path = "similar.html", config = "src/reports/html/askama.toml")]
struct Pairs<'a> {
    comparison: &'a Comparison<'a>,
    names: &'a [&'a str],
    pairs: &'a [Pair],
    clusters: Vec<Vec<u32>>,
}

impl Pairs<'_> {
    fn name(&self, entry: &u32) -> String {
        legible(self.names[*entry as usize])
    }

    fn sides(&self, pair: &Pair) -> Vec<(u32, Vec<MarkedFile<'_>>)> {
        [pair.first, pair.second].into_iter().zip(self.comparison.marked(*pair)).collect()
    }
}

pub fn similar_page(comparison: &Comparison<'_>, names: &[&str], pairs: &[Pair]) -> String {
    let (clusters, listed) = (clusters(pairs), &pairs[..pairs.len().min(MOST_LISTED)]);
    let sections = vec![Pairs { comparison, names, pairs: listed, clusters }.to_string()];
    let cut = (listed.len() < pairs.len())
        .then(|| format!("Of {} pairs, the first {MOST_LISTED} are listed.", pairs.len()));
    let (title, facts) = ("Similar work".to_owned(), Vec::from_iter(cut));
    Page { title, sections, facts, origin: "Compared by", closing: "" }.to_string()
}
