//! Finds the cells that matter, as Canvas's `lib/gradebook_importer.rb` and Moodle's
//! `mod/assign/feedback/offline/importgradeslib.php` do.

use crate::table::{self, HEADING_LINES, SEPARATORS, plain, trimmed};

/// Moodle's headings in English, German, French and Spanish, as [`plain`] gives them.
const IDENTIFIER: [&str; 4] = ["identifier", "id", "identifiant", "identificador"];
const GRADE: [&str; 4] = ["grade", "bewertung", "note", "calificación"];
const MAXIMUM: [&str; 4] = ["maximumgrade", "bestwertung", "notemaximale", "calificaciónmáxima"];
const LOCK: [&str; 4] = [
    "gradecanbechanged",
    "bewertungkanngeändertwerden",
    "lanotepeutêtremodifiée",
    "lacalificaciónpuedesercambiada",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum System {
    Canvas,
    Moodle,
}

pub(super) struct Layout {
    pub system: System,
    /// The headings and the lines below them, all equally long.
    pub rows: Vec<Vec<String>>,
    /// The columns that are written back.
    pub columns: Vec<usize>,
    pub id: usize,
    pub grade: usize,
    /// The column that says whether a grade may change.
    pub lock: Option<usize>,
    pub maximum: Option<f64>,
}

impl Layout {
    pub fn find(text: &str, column: Option<&str>) -> Result<Self, String> {
        for separator in SEPARATORS {
            let mut rows =
                Vec::from_iter(table::raw_lines(text, separator).map(|(_, cells)| cells));
            let heading = |(index, cells): (usize, &Vec<String>)| Some((index, system_of(cells)?));
            let Some((start, system)) =
                rows.iter().take(HEADING_LINES).enumerate().find_map(heading)
            else {
                continue;
            };
            rows.drain(..start);
            rows.retain(|cells| {
                cells.iter().any(|cell| !cell.trim().is_empty()) && !cells[0].starts_with("# ")
            });
            // The importers compare headings letter for letter.
            rows[0].iter_mut().for_each(|cell| *cell = trimmed(cell).to_owned());
            let width =
                rows[0].iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            rows.iter_mut().for_each(|cells| cells.resize(width, String::new()));
            return match system {
                System::Canvas => Self::of_canvas(rows, column),
                System::Moodle => Self::of_moodle(rows),
            };
        }
        Err("this is neither Canvas's gradebook export, which starts `Student,ID`, nor Moodle's grading worksheet, which has `Identifier` and `Grade`".to_owned())
    }

    /// Other assignments' columns are left out, since an older export would undo their newer grades.
    fn of_canvas(rows: Vec<Vec<String>>, name: Option<&str>) -> Result<Self, String> {
        let [id, section] = [["id"], ["section"]].map(|known| place(&rows[0], &known).unwrap_or(0));
        let title = |column: usize| {
            let (title, number) = rows[0][column].strip_suffix(')')?.rsplit_once(" (")?;
            number.parse::<u64>().ok().map(|_| (title, number))
        };
        let all =
            Vec::from_iter((section + 1..rows[0].len()).filter(|&column| title(column).is_some()));
        let is_named = |&&column: &&usize| {
            let forms = title(column)
                .into_iter()
                .flat_map(|(title, number)| [title, number, &rows[0][column]]);
            name.is_none_or(|name| {
                forms.map(str::to_lowercase).any(|form| form == name.trim().to_lowercase())
            })
        };
        let listed = |columns: &[&usize]| {
            Vec::from_iter(columns.iter().map(|&&column| &*rows[0][column])).join(", ")
        };
        let grade = match (&Vec::from_iter(all.iter().filter(is_named))[..], name) {
            ([only], _) => **only,
            _ if all.is_empty() => {
                return Err(
                    "it has no assignment; publish it in Canvas, and export again".to_owned()
                );
            }
            ([], Some(name)) => {
                return Err(format!(
                    "it has no assignment `{name}`; it has {}",
                    listed(&Vec::from_iter(&all))
                ));
            }
            (several, _) => {
                return Err(format!(
                    "name the assignment's column with --column, one of: {}",
                    listed(several)
                ));
            }
        };
        let possible = rows.iter().find(|row| plain(&row[0]) == "pointspossible");
        let maximum =
            possible.and_then(|row| table::number(&row[grade])).filter(|&points| points > 0.0);
        let columns = (0..=section).chain([grade]).collect();
        Ok(Self { system: System::Canvas, rows, columns, id, grade, lock: None, maximum })
    }

    fn of_moodle(rows: Vec<Vec<String>>) -> Result<Self, String> {
        let [id, grade] = [IDENTIFIER, GRADE].map(|known| place(&rows[0], &known).unwrap_or(0));
        if place(&rows[0], &["scale", "skala", "barème", "escala"]).is_some() {
            return Err("this assignment is graded on a scale of words; give it points in Moodle"
                .to_owned());
        }
        let maximum = place(&rows[0], &MAXIMUM)
            .and_then(|column| rows.iter().find_map(|row| table::number(&row[column])));
        let (lock, columns) = (place(&rows[0], &LOCK), (0..rows[0].len()).collect());
        Ok(Self { system: System::Moodle, rows, columns, id, grade, lock, maximum })
    }
}

fn system_of(headings: &[String]) -> Option<System> {
    let has = |known: &[&str]| place(headings, known).is_some();
    let starts_with_name = matches!(place(headings, &["student", "lastname"]), Some(0));
    if starts_with_name && has(&["id"]) && has(&["section"]) {
        return Some(System::Canvas);
    }
    (place(headings, &IDENTIFIER) == Some(0) && has(&GRADE) && headings.len() > 4)
        .then_some(System::Moodle)
}

fn place(headings: &[String], known: &[&str]) -> Option<usize> {
    headings.iter().position(|cell| known.contains(&&*plain(cell)))
}
