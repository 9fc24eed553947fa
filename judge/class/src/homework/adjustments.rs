//! The spreadsheet in which a teacher keeps extensions, overrides and comments.

use std::collections::HashMap;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::unknown;
use gridjudge_problem::set::Set;
use gridjudge_standings::{Deadline, is_same_group};
use serde::Serialize;

use super::dates;
use crate::people::{Person, name_key};
use crate::table::{self, HEADING_LINES, Line, SEPARATORS, id_key, plain};

/// The headings, each with others that mean the same. `notes` are the teacher's own.
const HEADINGS: [(&str, &[&str]); 11] = [
    (
        "id",
        &[
            "studentid",
            "idnumber",
            "user",
            "username",
            "login",
            "email",
            "emailaddress",
            "submission",
        ],
    ),
    ("name", &["student", "fullname", "person"]),
    ("group", &["team"]),
    ("problem", &[]),
    ("points", &["override"]),
    ("reason", &[]),
    ("comment", &["comments"]),
    ("due", &[]),
    ("closes", &[]),
    ("days", &["extradays"]),
    ("notes", &["note"]),
];
const DAY: f64 = 24.0 * 3600.0 * 1000.0;

/// The teacher's word on one person's answer to one problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Adjustment {
    /// They stand in place of all that was earned.
    #[serde(rename = "override", skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// For the record. The student does not see it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

/// All that the spreadsheet says of one person.
#[derive(Clone, Default)]
pub struct Adjusted {
    pub(super) extensions: Vec<Deadline>,
    /// By the problem's place, each with the line of its points and whether that is a group's.
    pub(super) problems: HashMap<usize, (Adjustment, Option<(u64, bool)>)>,
}

/// A line's filled cells, by their headings.
type Cells<'a> = HashMap<&'static str, &'a str>;

impl Adjusted {
    /// One for each of `people`. A line that fits nobody, or several, is an error.
    pub fn read(
        path: &Path,
        set: &Set,
        problems: &[&str],
        people: &[Person],
    ) -> Result<Vec<Self>, Error> {
        let (headings, lines) = parse(&table::text_of(&table::read(path)?, path)?, path)?;
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, person) in people.iter().enumerate() {
            let ids = person.handles.iter().chain(&person.id).chain([&person.submission]);
            for key in ids.map(|id| id_key(id)).chain([name_key(&person.name)]) {
                let bearers = by_key.entry(key).or_default();
                bearers.extend((bearers.last() != Some(&index)).then_some(index));
            }
        }
        let mut adjusted = vec![Self::default(); people.len()];
        for (line, cells) in &lines {
            let apply = |adjusted: &mut [Self]| {
                let cells = cells_of(&headings, cells)?;
                let (extension, adjustment) =
                    (extension(&cells, set)?, adjustment(&cells, problems)?);
                if extension.is_none() && adjustment.is_none() {
                    return Ok(());
                }
                let (chosen, is_group) = chosen(&cells, people, &by_key)?;
                for index in chosen {
                    adjusted[index].extensions.extend(extension);
                    if let Some((problem, adjustment)) = &adjustment {
                        adjusted[index].add(*problem, adjustment, *line, is_group)?;
                    }
                }
                Ok(())
            };
            apply(&mut adjusted)
                .map_err(|cause: String| Error::in_line(path, *line as usize, cause))?;
        }
        Ok(adjusted)
    }

    /// A person's own points outrank their group's, and comments add up.
    fn add(
        &mut self,
        problem: usize,
        new: &Adjustment,
        line: u64,
        is_group: bool,
    ) -> Result<(), String> {
        let (old, origin) = self.problems.entry(problem).or_default();
        match (*origin, new.points) {
            (_, None) => {}
            (Some((first, was_group)), _) if was_group == is_group && old.points != new.points => {
                return Err(format!(
                    "line {first} gives the same person other points for this problem"
                ));
            }
            (Some((_, false)), _) if is_group => {}
            _ => {
                (old.points, old.reason, *origin) =
                    (new.points, new.reason.clone(), Some((line, is_group)))
            }
        }
        if !old.comment.contains(&new.comment) {
            old.comment = format!("{}\n{}", old.comment, new.comment).trim().to_owned();
        }
        Ok(())
    }
}

/// The heading of each column, and the lines below them.
fn parse(text: &str, path: &Path) -> Result<(Vec<Option<&'static str>>, Vec<Line>), Error> {
    let heading = |cell: &String| {
        let cell = plain(cell);
        HEADINGS
            .iter()
            .find(|(name, others)| *name == cell || others.contains(&&*cell))
            .map(|(name, _)| *name)
    };
    let known = |(_, cells): &Line| cells.iter().filter_map(heading).count();
    let readings = SEPARATORS.into_iter().filter_map(|separator| {
        let mut lines = table::split(text, separator);
        let first = lines.iter().take(HEADING_LINES).position(|line| known(line) > 1)?;
        Some(lines.split_off(first))
    });
    let example = "start with a line such as `id,problem,points,reason,comment,due`";
    let mut lines = readings
        .max_by_key(|lines| known(&lines[0]))
        .ok_or_else(|| Error::in_file(path, format!("it has no headings; {example}")))?;
    let (line, cells) = lines.remove(0);
    let headings = Vec::from_iter(cells.iter().map(heading));
    let refuse = |cause: String| Err(Error::in_line(path, line as usize, cause));
    for (column, cell) in cells.iter().enumerate() {
        match headings[column] {
            None if !cell.is_empty() => {
                return refuse(unknown("heading", cell, &HEADINGS.map(|(name, _)| name)));
            }
            Some(name)
                if !["id", "notes"].contains(&name) && headings[..column].contains(&Some(name)) =>
            {
                return refuse(format!("two columns are headed `{name}`"));
            }
            _ => {}
        }
    }
    // Pasting one table under another repeats its headings.
    lines.retain(|(_, others)| *others != cells);
    Ok((headings, lines))
}

fn cells_of<'a>(
    headings: &[Option<&'static str>],
    cells: &'a [String],
) -> Result<Cells<'a>, String> {
    let mut found = Cells::new();
    for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let unheaded =
            || format!("`{cell}` stands under no heading; put a text that holds a comma in quotes");
        found.entry(headings.get(column).copied().flatten().ok_or_else(unheaded)?).or_insert(cell);
    }
    if cells.len() < headings.len() && cells.iter().any(|cell| cell.contains('\n')) {
        return Err("a quote is opened here and not closed".to_owned());
    }
    Ok(found)
}

fn amount(cells: &Cells<'_>, heading: &str) -> Result<Option<f64>, String> {
    let read = |cell: &&str| {
        let number = table::number(cell).filter(|number| (0.0..=1e6).contains(number));
        number.ok_or_else(|| format!("`{heading}` takes a number from 0 up, and `{cell}` is none"))
    };
    cells.get(heading).map(read).transpose()
}

fn extension(cells: &Cells<'_>, set: &Set) -> Result<Option<Deadline>, String> {
    let time =
        |heading| cells.get(heading).map(|cell| dates::moment(cell, &set.zone())).transpose();
    let stated = Deadline { due: time("due")?, closes: time("closes")? };
    let extension = match amount(cells, "days")? {
        None if stated == Deadline::default() => return Ok(None),
        None => stated,
        Some(_) if stated != Deadline::default() => {
            return Err("give either `days` or a time".to_owned());
        }
        Some(days) => {
            let (Deadline { due, closes }, later) =
                (set.deadline(), |time| time + (days * DAY) as i64);
            Deadline { due: due.map(later), closes: closes.map(later) }
        }
    };
    match extension {
        Deadline { due: Some(due), closes: Some(closes) } if closes < due => {
            Err("it closes before it is due".to_owned())
        }
        _ => Ok(Some(extension)),
    }
}

/// With its problem's place.
fn adjustment(cells: &Cells<'_>, problems: &[&str]) -> Result<Option<(usize, Adjustment)>, String> {
    let [reason, comment] = ["reason", "comment"]
        .map(|heading| cells.get(heading).copied().unwrap_or_default().to_owned());
    let points = amount(cells, "points")?;
    if points.is_none() && comment.is_empty() {
        let is_extension =
            ["due", "closes", "days"].iter().any(|heading| cells.contains_key(heading));
        return match is_extension && cells.contains_key("problem") {
            true => Err("an extension is for the whole homework; leave `problem` empty".to_owned()),
            false => Ok(None),
        };
    }
    if points.is_some() && reason.is_empty() {
        return Err("points need a `reason`".to_owned());
    }
    let problem = match cells.get("problem") {
        Some(name) => {
            let exact = problems.iter().position(|own| own == name);
            let alike = || problems.iter().position(|own| id_key(own) == id_key(name));
            exact.or_else(alike).ok_or_else(|| unknown("problem", name, problems))?
        }
        None if problems.len() == 1 => 0,
        None => return Err("points and comments need a `problem`".to_owned()),
    };
    Ok(Some((problem, Adjustment { points, reason, comment })))
}

/// The people whom a line means, and whether it names them as a group.
fn chosen(
    cells: &Cells<'_>,
    people: &[Person],
    by_key: &HashMap<String, Vec<usize>>,
) -> Result<(Vec<usize>, bool), String> {
    let bearers = |who: &str| {
        let found = [id_key(who), name_key(who)].into_iter().find_map(|key| by_key.get(&key));
        found.cloned().unwrap_or_default()
    };
    let Some(who) = cells.get("id").or(cells.get("name")) else {
        let group = cells.get("group").ok_or("it names nobody; fill in `id`, `name` or `group`")?;
        let is_member = |person: &Person| {
            person.listed_groups.iter().chain(&person.group).any(|own| is_same_group(own, group))
        };
        let members = Vec::from_iter((0..people.len()).filter(|&index| is_member(&people[index])));
        return match members.is_empty() {
            true => Err(format!(
                "nobody is in the group `{group}`; a roster's column `group` says who is"
            )),
            false => Ok((members, true)),
        };
    };
    let (found, named) =
        (bearers(who), cells.get("name").map(|name| bearers(name)).unwrap_or_default());
    let is_one_person = found
        .iter()
        .all(|&index| people[index].row.is_some() && people[index].row == people[found[0]].row);
    match found[..] {
        [] => Err(format!("`{who}` is nobody in this class")),
        [_, _, ..] if !is_one_person => {
            Err(format!("`{who}` fits several people; give their `id`"))
        }
        [first, ..] if !named.is_empty() && !named.contains(&first) => {
            Err(format!("`{who}` is {}, but the name is someone else's", people[first].name))
        }
        _ => Ok((found, false)),
    }
}
