//! Scores every pair of a class, and marks what a pair shares.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::read::SourceText;
use super::shapes::{LENGTHS, Word, shapes, words};

pub const MAX_ENTRIES: usize = 5000;
/// Pairs from here on are always listed, and join their entries into a cluster.
pub const CLUSTER_SIMILARITY: f64 = 0.7;
/// So many pairs are listed however little they share.
const FEWEST_LISTED: usize = 10;
/// Padding hides a copy only once it is this many times the original's weight.
const MOST_PADDING: f64 = 10.0;
/// A pair that shares less than the weight of so many shapes that nobody else has scores less.
const ENOUGH_SHAPES: f64 = 3.0;
/// A shape that this share of the class has weighs nothing.
const NEARLY_ALL: f64 = 0.9;
/// In a smaller class, all may well have copied.
const FEWEST_OTHERS: usize = 4;
/// A shorter shared run of tokens is not marked.
const MARKED_RUN: usize = 8;

pub struct Comparison<'a> {
    entries: &'a [Vec<SourceText<'a>>],
    /// For each length.
    indexes: [Index; LENGTHS.len()],
    starter: HashSet<u64>,
}

#[derive(Default)]
struct Index {
    /// For each shape, the entries that have it, in order.
    holders: Vec<Vec<u32>>,
    /// For each entry, its shapes' places in `holders`.
    shapes: Vec<Vec<u32>>,
}

/// The numbers are those of entries.
#[derive(Clone, Copy)]
pub struct Pair {
    pub first: u32,
    pub second: u32,
    /// From 0 to 1.
    pub similarity: f64,
}

impl Pair {
    /// Rounded down, so that only a full match shows as 100.
    pub fn percent(&self) -> u32 {
        (self.similarity * 100.0 + 1e-6) as u32
    }
}

pub struct MarkedFile<'a> {
    pub name: &'a str,
    /// Its whole text in pieces, each with whether the other entry has it too.
    pub pieces: Vec<(&'a str, bool)>,
}

fn all_shapes(words: &[Vec<Word>], length: usize) -> impl Iterator<Item = u64> {
    words.iter().flat_map(move |words| shapes(words, length))
}

impl<'a> Comparison<'a> {
    pub fn new(entries: &'a [Vec<SourceText<'a>>], starter: &[SourceText<'_>]) -> Self {
        let given = words(starter);
        let starter =
            HashSet::from_iter(LENGTHS.into_iter().flat_map(|length| all_shapes(&given, length)));
        let mut indexes = LENGTHS.map(|_| (Index::default(), HashMap::<u64, u32>::new()));
        for (entry, files) in (0..).zip(entries) {
            let words = words(files);
            for ((index, places), length) in indexes.iter_mut().zip(LENGTHS) {
                let mut own = Vec::new();
                for shape in all_shapes(&words, length).filter(|shape| !starter.contains(shape)) {
                    let place = *places.entry(shape).or_insert_with(|| {
                        index.holders.push(Vec::new());
                        index.holders.len() as u32 - 1
                    });
                    let holders = &mut index.holders[place as usize];
                    if holders.last() != Some(&entry) {
                        holders.push(entry);
                        own.push(place);
                    }
                }
                index.shapes.push(own);
            }
        }
        Self { entries, indexes: indexes.map(|(index, _)| index), starter }
    }

    /// The most alike first: every pair, or those that stand out.
    pub fn pairs(&self, lists_all: bool) -> Vec<Pair> {
        let count = self.entries.len();
        // The holders besides one are the chance that a second has it without copying.
        let others = count.saturating_sub(1).max(FEWEST_OTHERS) as f64 * NEARLY_ALL;
        let weight =
            |holders: usize| (others / holders.saturating_sub(1).max(1) as f64).ln().max(0.0);
        let totals = self.indexes.each_ref().map(|index| {
            let of_entry = |own: &Vec<u32>| {
                own.iter().map(|&place| weight(index.holders[place as usize].len())).sum::<f64>()
            };
            Vec::from_iter(index.shapes.iter().map(of_entry))
        });
        let (mut pairs, mut shared, enough) =
            (Vec::new(), LENGTHS.map(|_| vec![0.0; count]), ENOUGH_SHAPES * weight(2));
        for first in 0..count {
            for (index, shared) in self.indexes.iter().zip(&mut shared) {
                shared.fill(0.0);
                for holders in
                    index.shapes[first].iter().map(|&place| &index.holders[place as usize])
                {
                    let (later, weight) = (
                        holders.partition_point(|&other| other as usize <= first),
                        weight(holders.len()),
                    );
                    holders[later..].iter().for_each(|&other| shared[other as usize] += weight);
                }
            }
            let start = pairs.len();
            pairs.extend((first + 1..count).map(|second| {
                let (mut shares, mut lengths, mut evidence) = (0.0, 0.0_f64, 0.0);
                for (totals, shared) in totals.iter().zip(&shared) {
                    let (one, other) = (totals[first], totals[second]);
                    let whole = one.min(other).max(one.max(other) / MOST_PADDING);
                    if whole > 0.0 {
                        (shares, lengths, evidence) = (
                            shares + shared[second] / whole,
                            lengths + 1.0,
                            evidence + shared[second],
                        );
                    }
                }
                let similarity = shares / lengths.max(1.0) * (evidence / enough).min(1.0);
                Pair {
                    first: first as u32,
                    second: second as u32,
                    similarity: (similarity * 1e4).round() / 1e4,
                }
            }));
            if !lists_all {
                keep_best(&mut pairs, start);
            }
        }
        match lists_all {
            true => pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity)),
            false => keep_best(&mut pairs, 0),
        }
        pairs
    }

    /// The files of the first entry, and those of the second.
    pub fn marked(&self, pair: Pair) -> [Vec<MarkedFile<'a>>; 2] {
        const LENGTH: usize = LENGTHS[LENGTHS.len() - 1];
        let files = [pair.first, pair.second].map(|entry| &self.entries[entry as usize]);
        let words = files.map(|files| words(files));
        [0, 1].map(|side| {
            let others = HashSet::from_iter(
                all_shapes(&words[1 - side], LENGTH).filter(|shape| !self.starter.contains(shape)),
            );
            let mark = |(file, words): (&'a SourceText<'a>, &Vec<Word>)| {
                let is_shared =
                    Vec::from_iter(shapes(words, LENGTH).map(|shape| others.contains(&shape)));
                let (mut pieces, mut end, mut first) = (Vec::new(), 0, 0);
                for run in is_shared.chunk_by(|a, b| a == b) {
                    if run[0] && run.len() + LENGTH > MARKED_RUN {
                        let span = words[first].span.start.max(end)
                            ..words[first + run.len() + LENGTH - 2].span.end;
                        pieces.extend([
                            (&file.text[end..span.start], false),
                            (&file.text[span.clone()], true),
                        ]);
                        end = span.end;
                    }
                    first += run.len();
                }
                pieces.push((&file.text[end..], false));
                MarkedFile { name: &file.name, pieces }
            };
            files[side].iter().zip(&words[side]).map(mark).collect()
        })
    }
}

/// Orders the pairs from `start` on, and drops those of them that do not stand out.
fn keep_best(pairs: &mut Vec<Pair>, start: usize) {
    let tail = &mut pairs[start..];
    tail.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    let above = |least: f64| tail.partition_point(|pair| pair.similarity >= least);
    let kept = above(CLUSTER_SIMILARITY).max(above(f64::MIN_POSITIVE).min(FEWEST_LISTED));
    pairs.truncate(start + kept);
}

/// The entries that close pairs join, the cluster of the closest pair first.
pub fn clusters(pairs: &[Pair]) -> Vec<Vec<u32>> {
    let (mut clusters, mut places) = (Vec::<Vec<u32>>::new(), HashMap::new());
    for pair in pairs.iter().take_while(|pair| pair.similarity >= CLUSTER_SIMILARITY) {
        let [one, other] = [pair.first, pair.second].map(|entry| {
            *places.entry(entry).or_insert_with(|| {
                clusters.push(vec![entry]);
                clusters.len() - 1
            })
        });
        if one != other {
            let moved = std::mem::take(&mut clusters[one.max(other)]);
            places.extend(moved.iter().map(|&entry| (entry, one.min(other))));
            clusters[one.min(other)].extend(moved);
        }
    }
    clusters.retain(|cluster| !cluster.is_empty());
    clusters.iter_mut().for_each(|cluster| cluster.sort_unstable());
    clusters
}
