//! A scoreboard that is made once, for all who see the same one.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use gridjudge_contest::{Board, View};
use parking_lot::Mutex;
use serde_json::json;

/// A contest that stands still is shown in few ways, but its minutes go on.
const MAX_KEPT: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sight {
    pub view: View,
    pub has_problems: bool,
    /// Another judge's teams are there, with what they sent before then.
    pub field_until: Option<i64>,
}

#[derive(Default)]
pub struct Boards(Mutex<HashMap<Sight, Arc<Shown>>>);

pub struct Shown {
    pub board: Board,
    html: OnceLock<Html>,
    /// What turns an earlier one into this, by that one's tag.
    patches: Mutex<HashMap<u64, Arc<str>>>,
}

struct Html {
    cells: Vec<String>,
    table: String,
    tag: u64,
}

impl Boards {
    pub fn get(&self, sight: Sight, make: impl FnOnce(&Sight) -> Board) -> Arc<Shown> {
        let mut boards = self.0.lock();
        if boards.len() > MAX_KEPT {
            boards.clear();
        }
        boards.entry(sight).or_insert_with_key(|sight| Shown::new(make(sight))).clone()
    }
}

impl Shown {
    pub(super) fn new(board: Board) -> Arc<Self> {
        Arc::new(Self { board, html: OnceLock::new(), patches: Mutex::default() })
    }

    /// As HTML.
    pub fn table(&self) -> &str {
        &self.html().table
    }

    /// Two that look the same have the same.
    pub fn tag(&self) -> u64 {
        self.html().tag
    }

    /// JSON for a page that shows `old`: the whole `table`, or else the numbers of `solvers` and all
    /// `rows`. A row is its team and its rank, and its cells if they have changed.
    pub fn patch_from(&self, old: Option<&Self>) -> Arc<str> {
        let old = old.filter(|old| {
            old.board.problems == self.board.problems && old.board.scoring == self.board.scoring
        });
        let make = || {
            let Some(old) = old else { return json!({ "table": self.table() }).to_string().into() };
            let known: HashMap<&str, &String> =
                old.rows().map(|(team, _, cells)| (team, cells)).collect();
            let rows = self.rows().map(|(team, rank, cells)| {
                if known.get(team) == Some(&cells) {
                    json!([team, rank])
                } else {
                    json!([team, rank, cells])
                }
            });
            let solvers =
                (0..self.board.problems.len()).map(|problem| self.board.solvers(&problem));
            json!({ "rows": Vec::from_iter(rows), "solvers": Vec::from_iter(solvers) })
                .to_string()
                .into()
        };
        self.patches.lock().entry(old.map_or(0, Self::tag)).or_insert_with(make).clone()
    }

    fn rows(&self) -> impl Iterator<Item = (&str, usize, &String)> {
        self.board
            .rows
            .iter()
            .zip(&self.html().cells)
            .map(|(row, cells)| (&*self.board.team(row).id, row.rank, cells))
    }

    fn html(&self) -> &Html {
        self.html.get_or_init(|| {
            let (cells, mut hasher) = (self.board.cells(), DefaultHasher::new());
            let table = self.board.table(&cells);
            table.hash(&mut hasher);
            Html { cells, table, tag: hasher.finish() }
        })
    }
}
