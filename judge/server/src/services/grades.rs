//! A set's grades, with all that puts one in doubt.

use std::collections::{BTreeSet, HashMap};

use gridjudge_base::spreadsheet;
use gridjudge_base::text::{counted, spreadsheet_cell};
use gridjudge_standings::{Rules, grade_without_score, takes_part, total};

use super::{Column, HostedSet, Site};
use crate::model::{
    Adjustment, Doubt, Kind, Result, Standing, SubmissionId, User, UserId, extensions_for,
};

const WAITING: &str = "waits to be judged";
const FAILED: &str = "the judge failed";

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
    pub has_tried: bool,
    pub cells: Vec<Grade>,
    pub total: f64,
}

pub struct Grade {
    /// The points in the set, or the problem's own score where lower is better.
    pub score: Option<f64>,
    pub points: f64,
    pub before_penalty: f64,
    pub worth: f64,
    pub days_late: u32,
    /// The submission that counts.
    pub best: Option<SubmissionId>,
    pub adjustment: Option<Adjustment>,
    /// Why it may still change.
    pub doubts: BTreeSet<&'static str>,
}

/// Everyone's work on one problem.
struct Work<'s> {
    column: &'s Column,
    doubts: HashMap<UserId, Vec<Doubt>>,
    standings: HashMap<UserId, Standing>,
}

impl Work<'_> {
    fn grade(&self, user: UserId, rules: &Rules, adjustment: Option<Adjustment>) -> Grade {
        let (standing, worth) = (self.standings.get(&user), rules.worth);
        let cause = |doubt: &Doubt| {
            let versions = self.column.alike.as_ref().zip(doubt.version.as_ref());
            let is_older = versions.is_some_and(|(alike, own)| !alike.contains(own));
            let causes = [
                (doubt.is_waiting, WAITING),
                (doubt.has_failed, FAILED),
                (is_older, "judged by an older version"),
            ];
            causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
        };
        let is_overridden = adjustment.as_ref().is_some_and(|own| own.points.is_some());
        let doubts = self
            .doubts
            .get(&user)
            .into_iter()
            .flatten()
            .filter(|doubt| !is_overridden && rules.counts(doubt.first_sent.0));
        let shows_own_score = worth.shows_own_score() && !is_overridden;
        let score = standing.and_then(|own| if shows_own_score { own.score } else { own.in_set });
        Grade {
            score: score.or(grade_without_score(shows_own_score)),
            points: standing.and_then(|own| own.in_set).unwrap_or(0.0),
            before_penalty: standing.and_then(|own| own.before_penalty).unwrap_or(0.0),
            worth: worth.possible(),
            days_late: standing.map_or(0, |own| own.days_late),
            best: standing.and_then(|own| own.submission_id),
            doubts: doubts.filter_map(cause).collect(),
            adjustment,
        }
    }
}

impl Grade {
    pub fn is_overridden(&self) -> bool {
        self.adjustment.as_ref().is_some_and(|own| own.points.is_some())
    }

    pub fn lateness(&self) -> Option<String> {
        (self.days_late > 0).then(|| format!("{} late", counted(self.days_late, "day")))
    }

    /// Why its points may be too low, so that they must not go into a gradebook.
    pub(super) fn shortfall(&self) -> Option<&'static str> {
        [WAITING, FAILED]
            .into_iter()
            .find(|doubt| self.doubts.contains(doubt) && self.points < self.worth)
    }
}

impl Site {
    /// Administrators have no row unless they have a score.
    pub async fn grades(&self, set: &HostedSet, kind: Kind) -> Result<Grades> {
        let mut columns = Vec::new();
        for column in &set.columns {
            // They are read first, so that a result that arrives in between is not missed by both.
            let mut doubts: HashMap<UserId, Vec<Doubt>> = HashMap::new();
            for doubt in self.database.doubts(&column.id, kind, column.rules.from).await? {
                doubts.entry(doubt.user_id).or_default().push(doubt);
            }
            let standings = self.database.standings_on(&column.id, &set.id, kind).await?;
            let standings =
                standings.into_iter().map(|standing| (standing.user_id, standing)).collect();
            columns.push(Work { column, doubts, standings });
        }
        let extensions = self.database.extensions_in(&set.id).await?;
        let adjustments = self
            .database
            .adjustments(&set.id, None)
            .await?
            .into_iter()
            .filter(|_| kind == Kind::Programs);
        let mut adjustments: HashMap<_, _> =
            adjustments.map(|own| ((own.user_id, own.problem.clone()), own)).collect();
        let users = self.accounts.all().await?;
        let (has_list, mut rows) = (users.iter().any(|user| user.is_listed), Vec::new());
        for user in users.into_iter().filter(|user| takes_part(&set.rules.groups, &user.groups)) {
            let cells = Vec::from_iter(columns.iter().map(|work| {
                let rules = work.column.rules.extended(extensions_for(
                    &extensions,
                    &set.id,
                    user.id,
                    &user.groups,
                ));
                work.grade(user.id, &rules, adjustments.remove(&(user.id, work.column.id.clone())))
            }));
            let has_tried = columns.iter().any(|work| work.standings.contains_key(&user.id));
            if !user.is_admin || cells.iter().any(|cell| cell.best.is_some()) {
                let (total, is_apart) =
                    (total(cells.iter().map(|cell| cell.points)), has_list && !user.is_listed);
                rows.push(GradeRow { user, is_apart, has_tried, cells, total });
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
            let set = cell.adjustment.as_ref().filter(|_| cell.is_overridden());
            let set = set.map(|Adjustment { changed_by, reason, .. }| {
                format!("set by {changed_by} ({reason})")
            });
            let doubts = cell.doubts.iter().map(|doubt| (*doubt).to_owned());
            cell.lateness()
                .into_iter()
                .chain(set)
                .chain(doubts)
                .map(move |note| format!("{name}: {note}"))
        });
        Vec::from_iter(
            row.is_apart.then(|| "not on the class list".to_owned()).into_iter().chain(doubts),
        )
        .join("; ")
    }
}
