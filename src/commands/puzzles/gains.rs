//! The table of before and after that `solve --output` ends with.

use gridjudge_base::text::{legible, shortened};
use gridjudge_reference::engine::Change;
use gridjudge_reference::puzzle::{Faulty, Solved};
use gridjudge_reference::{Outcome, Puzzle};

const MAX_TITLE: usize = 60;

pub struct Table {
    /// The number, before, after, the result and the title.
    rows: Vec<[String; 5]>,
    /// Before and after, over the boards that had a solution before.
    totals: [Vec<u64>; 2],
    compared: usize,
    puzzle: &'static Puzzle,
}

impl Table {
    pub fn new(puzzle: &'static Puzzle) -> Self {
        let totals = [(); 2].map(|()| vec![0; puzzle.counts.len()]);
        Self { rows: Vec::new(), totals, compared: 0, puzzle }
    }

    pub fn add(&mut self, solved: &Solved<'_>, Change { before, after, gain }: &Change) {
        if let (Some(before), Some(after)) = (before, after) {
            self.compared += 1;
            for (total, counts) in self.totals.iter_mut().zip([before, after]) {
                total.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            }
        }
        let outcome = &solved.report.outcome;
        let result = match (before, gain, outcome) {
            (Some(_), Some(_), _) => "improved",
            (None, Some(_), _) => "new",
            (_, None, _) if solved.shown.cost == Some(0) => "starts solved",
            (Some(_), None, _) => "kept",
            (None, None, Outcome::Unsolvable) => "unsolvable",
            (None, None, _) => "gave up",
        };
        let proof = if *outcome == Outcome::Optimal(()) && solved.shown.cost != Some(0) {
            ", optimal"
        } else {
            ""
        };
        let [before, after] = [before, after].map(|counts| written(counts.as_deref()));
        self.push(solved.number, solved.title, [before, after, format!("{result}{proof}")]);
    }

    pub fn add_faulty(&mut self, faulty: &Faulty<'_>) {
        self.push(faulty.number, faulty.title, ["-", "-", "invalid"].map(str::to_owned));
    }

    fn push(&mut self, number: usize, title: Option<&str>, [before, after, result]: [String; 3]) {
        let title = legible(&shortened(title.unwrap_or_default(), MAX_TITLE));
        self.rows.push([number.to_string(), before, after, result, title]);
    }

    pub fn text(&self) -> String {
        let head = [self.puzzle.noun, "before", "after", "result", "title"].map(str::to_owned);
        let [before, after] = [0, 1].map(|side| written(Some(&self.totals[side])));
        let total = ["total".to_owned(), before, after, String::new(), String::new()];
        let rows =
            [&head].into_iter().chain(&self.rows).chain((self.compared > 1).then_some(&total));
        let width = |column: usize| rows.clone().map(|row| row[column].len()).max().unwrap_or(0);
        let [first, second, third, fourth] = [0, 1, 2, 3].map(width);
        let line = |[number, before, after, result, title]: &[String; 5]| {
            let line = format!(
                "{number:>first$}  {before:>second$}  {after:>third$}  {result:fourth$}  {title}"
            );
            line.trim_end().to_owned() + "\n"
        };
        let mut legend = format!("Counts are {}.", self.puzzle.counts.join("/"));
        if self.compared > 1 && self.compared < self.rows.len() {
            let (count, noun) = (self.compared, self.puzzle.noun);
            legend += &format!(" The total is of the {count} {noun}s that had a solution before.");
        }
        String::from_iter(rows.map(line)) + &legend
    }
}

fn written(counts: Option<&[u64]>) -> String {
    counts.map_or("-".to_owned(), |counts| {
        Vec::from_iter(counts.iter().map(u64::to_string)).join("/")
    })
}
