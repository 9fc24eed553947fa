//! A set's grades, with all that puts one in doubt.

use std::collections::{BTreeSet, HashMap};

use gridjudge_base::spreadsheet;
use gridjudge_base::text::spreadsheet_cell;
use gridjudge_standings::{grade_without_score, takes_part, total};

use super::{HostedSet, Site};
use crate::model::{Kind, Result, User, UserId};

pub struct Grades {
    /// The problems' names.
    pub columns: Vec<String>,
    /// The class comes first, and then those who are not on its list.
    pub rows: Vec<GradeRow>,
}

pub struct GradeRow {
    pub user: User,
    /// The site has a class list, and they are not on it.
    pub is_apart: bool,
    pub cells: Vec<Grade>,
    pub total: f64,
}

pub struct Grade {
    pub score: Option<f64>,
    /// Why it may still change.
    pub doubts: BTreeSet<&'static str>,
}

impl Site {
    /// Administrators have no row unless they have a score.
    pub async fn grades(&self, set: &HostedSet, kind: Kind) -> Result<Grades> {
        let mut columns = Vec::new();
        for column in &set.columns {
            // They are read first, so that a result that arrives in between is not missed by both.
            let mut doubts: HashMap<UserId, BTreeSet<_>> = HashMap::new();
            for doubt in self.database.doubts(&column.id, kind, &column.rules).await? {
                let is_older = column
                    .alike
                    .as_ref()
                    .zip(doubt.version)
                    .is_some_and(|(alike, own)| !alike.contains(&own));
                let causes = [
                    (doubt.is_waiting, "waits to be judged"),
                    (doubt.has_failed, "the judge failed"),
                    (is_older, "judged by an older version"),
                ];
                doubts
                    .entry(doubt.user_id)
                    .or_default()
                    .extend(causes.into_iter().find(|(holds, _)| *holds).map(|(_, cause)| cause));
            }
            let standings = self.database.standings_on(&column.id, &set.id, kind).await?;
            let standings: HashMap<_, _> =
                standings.into_iter().map(|standing| (standing.user_id, standing)).collect();
            columns.push((column, standings, doubts));
        }
        let users = self.accounts.all().await?;
        let (has_list, mut rows) = (users.iter().any(|user| user.is_listed), Vec::new());
        for user in users.into_iter().filter(|user| takes_part(&set.rules.groups, &user.groups)) {
            let standings =
                || columns.iter().filter_map(|(_, standings, _)| standings.get(&user.id));
            let cells = columns.iter().map(|(column, standings, doubts)| Grade {
                score: standings
                    .get(&user.id)
                    .and_then(|standing| standing.score)
                    .or(grade_without_score(column.minimises)),
                doubts: doubts.get(&user.id).cloned().unwrap_or_default(),
            });
            if !user.is_admin || standings().next().is_some() {
                let (cells, total) =
                    (cells.collect(), total(standings().filter_map(|standing| standing.in_set)));
                rows.push(GradeRow { is_apart: has_list && !user.is_listed, user, cells, total });
            }
        }
        rows.sort_by_key(|row| row.is_apart);
        // Within one set the folders' names mostly serve, and they do not change as other sets come.
        let is_plain = |name: &String| {
            set.columns.iter().filter(|column| column.place.name == *name).count() == 1
        };
        let names = set.columns.iter().map(|column| {
            if is_plain(&column.place.name) { &column.place.name } else { &column.name }
        });
        Ok(Grades { columns: names.cloned().collect(), rows })
    }
}

impl Grades {
    /// It has a last column `notes` only if there is something to note.
    pub fn spreadsheet(&self) -> String {
        let notes = Vec::from_iter(self.rows.iter().map(|row| self.notes(row)));
        let has_notes = notes.iter().any(|notes| !notes.is_empty());
        let headings = ["user", "name", "id"]
            .into_iter()
            .chain(self.columns.iter().map(String::as_str))
            .chain(["total"])
            .chain(has_notes.then_some("notes"));
        let rows =
            self.rows.iter().zip(&notes).map(|(GradeRow { user, cells, total, .. }, notes)| {
                let texts =
                    [Some(&*user.name), user.full_name.as_deref(), user.student_id.as_deref()]
                        .map(|text| spreadsheet_cell(text.unwrap_or_default()));
                let scores = cells
                    .iter()
                    .map(|cell| cell.score)
                    .chain([Some(*total)])
                    .map(|score| score.map(|score| score.to_string()).unwrap_or_default());
                Vec::from_iter(
                    texts
                        .into_iter()
                        .chain(scores)
                        .chain(has_notes.then(|| spreadsheet_cell(notes))),
                )
            });
        spreadsheet([Vec::from_iter(headings.map(spreadsheet_cell))].into_iter().chain(rows))
    }

    fn notes(&self, row: &GradeRow) -> String {
        let doubts = self.columns.iter().zip(&row.cells).flat_map(|(name, cell)| {
            cell.doubts.iter().map(move |doubt| format!("{name}: {doubt}"))
        });
        Vec::from_iter(
            row.is_apart.then(|| "not on the class list".to_owned()).into_iter().chain(doubts),
        )
        .join("; ")
    }
}
