//! Reads a roster's CSV, as course systems and spreadsheets save it.

use std::path::Path;

use gridjudge_base::Error;

use crate::table::{self, HEADING_LINES, Line, SEPARATORS, plain, split, without_point};

/// Headings as [`plain`] gives them. Of each list, the first that is present counts.
#[rustfmt::skip]
const FULL_NAME: &[&str] = &[
    "name", "fullname", "studentname", "student", "displayname",
    "vollständigername", "nomcomplet", "nombrecompleto", "nomecompleto",
];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "forename", "first"];
const LAST_NAME: &[&str] = &["lastname", "surname", "familyname", "last"];
#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "orgdefinedid", "studentid", "studentnumber", "idnumber", "userid", "sisuserid", "canvasuserid",
    "identifier", "identifiant", "identificador", "identificativo", "number",
    "username", "login", "loginid", "sisloginid", "user", "email", "emailaddress",
    "githubusername",
];
const LOGINS: &[&str] =
    &["username", "login", "loginid", "sisloginid", "user", "email", "emailaddress"];
const PASSWORD: &[&str] = &["password"];
/// Names an entry outright.
const ENTRY: &[&str] = &["submission", "entry", "file", "folder"];
/// As in Moodle's worksheet, in several of its languages, and in Canvas's list of a group set.
#[rustfmt::skip]
const GROUP: &[&str] = &[
    "group", "groupname", "team", "teamname",
    "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grup", "grupa", "группа", "群组",
];
/// Moodle's list of participants has all of a person's groups in one cell.
const GROUPS: &[&str] = &["groups"];
/// What Moodle calls a student in its worksheet's `Participant 123`.
#[rustfmt::skip]
const PARTICIPANT: &[&str] = &[
    "participant", "participante", "partecipante", "partaidea", "teilnehmer", "teilnehmerin",
    "deelnemer", "deltagare", "uczestnik", "uchastnik",
];
/// Rows of Canvas's gradebook that are nobody's.
const NOT_PEOPLE: &[&str] = &["pointspossible", "studenttest"];

/// When Moodle's worksheet says that the work came, and its words on it.
#[rustfmt::skip]
const SENT: &[&str] = &[
    "lastmodifiedsubmission", "zuletztgeändertabgabe", "dernièremodificationtravailremis",
    "últimamodificaciónentrega",
];
const STATUS: &[&str] = &["status"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Their full name, or else their id.
    pub name: String,
    /// The first of their handles.
    pub id: Option<String>,
    /// A user name, or else an e-mail address.
    pub login: Option<String>,
    /// For a new account.
    pub password: Option<String>,
    /// Every id, login and address that the row has.
    pub handles: Vec<String>,
    /// The one of its handles that only counts the rows, and so is another person's in the next list.
    pub row_number: Option<String>,
    /// Whether the file has no line that plainly heads a list of people.
    pub is_guessed: bool,
    /// The entries that it names outright.
    pub entries: Vec<String>,
    pub groups: Vec<String>,
    /// When a course system says that their work came, in its own words.
    pub sent: Option<String>,
    /// Such as Moodle's `Submitted for grading - 2 days late`.
    pub status: String,
}

impl Row {
    /// The 123 of Moodle's `Participant 123`.
    pub(crate) fn participant(&self) -> Option<String> {
        self.handles.iter().find_map(|handle| participant_number(handle)).map(str::to_owned)
    }

    /// Those that are the same person's in the next list too. Moodle numbers each assignment anew.
    pub fn lasting_handles(&self) -> impl Iterator<Item = &String> {
        let is_lasting = |handle: &&String| {
            Some(*handle) != self.row_number.as_ref() && participant_number(handle).is_none()
        };
        self.handles.iter().filter(is_lasting)
    }
}

fn participant_number(handle: &str) -> Option<&str> {
    let title = handle.trim_end_matches(|sign: char| sign.is_ascii_digit());
    Some(&handle[title.len()..]).filter(|number| !number.is_empty() && is_participant(title))
}

/// Whether this is what Moodle calls a student, in one of its languages.
pub(super) fn is_participant(title: &str) -> bool {
    PARTICIPANT.contains(&&*plain(&deunicode::deunicode(title)))
}

#[derive(Default)]
struct Columns {
    name: Vec<usize>,
    ids: Vec<usize>,
    entry: Vec<usize>,
    logins: Vec<usize>,
    password: Vec<usize>,
    group: Vec<usize>,
    groups: Vec<usize>,
    sent: Vec<usize>,
    status: Vec<usize>,
    row_number: Option<usize>,
    is_guessed: bool,
}

/// Reads the people in a CSV file. `path` names it in messages.
pub fn parse_roster(bytes: &[u8], path: &Path) -> Result<Vec<Row>, Error> {
    let at_line = |line: u64, cause: &str| Error::in_file(path, format!("line {line}: {cause}"));
    let text = &table::text_of(bytes, path)?;
    // The right separator is the one under which the most headings are known, or cells are found.
    let readings = SEPARATORS.into_iter().filter_map(|separator| {
        let lines = split(text, separator);
        let headings = lines.iter().enumerate().take(HEADING_LINES).rev();
        let headings = headings.map(|(index, (_, cells))| (index, Columns::headed(cells)));
        let (index, columns) = headings.max_by_key(|(_, columns)| columns.count())?;
        Some((lines, index, columns))
    });
    let best =
        readings.max_by_key(|(lines, index, columns)| (columns.count(), lines[*index].1.len()));
    let (lines, heading, columns) = best.ok_or_else(|| at_line(1, "the roster is empty"))?;
    let (heading_line, headings) = &lines[heading];
    let is_headed = !columns.name.is_empty() || !columns.ids.is_empty();
    let is_guessed = !is_headed || (columns.count() < 2 && heading > 0);
    let (columns, people) = match columns.name.is_empty() && columns.ids.is_empty() {
        false if columns.name.is_empty() => {
            // The names may stand under headings in another language.
            let guessed = Columns::unheaded(&lines[heading..]).map(|(guessed, _)| guessed.name);
            let mut name = guessed.unwrap_or_default();
            let taken = [&columns.ids, &columns.entry, &columns.password, &columns.group];
            name.retain(|column| !taken.iter().any(|taken| taken.contains(column)));
            let is_varied = |column: &usize| {
                let mut cells = lines[heading + 1..].iter().map(|(_, cells)| cells.get(*column));
                cells.next().is_some_and(|first| cells.any(|cell| cell != first))
            };
            if !name.iter().any(is_varied) {
                name.clear();
            }
            (Columns { name, ..columns }, &lines[heading + 1..])
        }
        false => (columns, &lines[heading + 1..]),
        true => Columns::unheaded(&lines).ok_or_else(|| {
            at_line(
                *heading_line,
                "no column is headed `name` or `id`; start with a line such as `name,id`",
            )
        })?,
    };
    let people =
        Vec::from_iter(people.iter().filter(|(_, cells)| Columns::headed(cells).count() < 2));
    let row_number = columns.ids.iter().copied().find(|&column| {
        counts_rows(
            &people,
            column,
            headings.get(column).filter(|_| is_headed).map(|cell| plain(cell)).as_deref(),
        )
    });
    let columns = Columns { row_number, is_guessed, ..columns };
    let mut rows: Vec<Row> = Vec::new();
    let mut by_id = std::collections::HashMap::new();
    for (line, cells) in people {
        if cells.iter().skip(headings.len()).any(|cell| !cell.is_empty()) {
            let cause = "more cells than headings; put a name that holds a comma in quotes";
            return Err(at_line(*line, cause));
        }
        if cells.iter().any(|cell| cell.contains('\n')) && cells.len() < headings.len() {
            return Err(at_line(*line, "a quote is opened here and not closed"));
        }
        let Some(row) = columns.row(cells) else { continue };
        let place = (*line, rows.len());
        match row.id.clone().map_or(place, |id| *by_id.entry(id).or_insert(place)) {
            first if first == place => rows.push(row),
            (_, index) if rows[index] == row => {}
            (first, _) => return Err(at_line(*line, &format!("the same id as in line {first}"))),
        }
    }
    if rows.is_empty() {
        return Err(at_line(*heading_line, "nobody is listed under these headings"));
    }
    Ok(rows)
}

/// Whether a column holds row numbers: small ones that rise from line to line, or in any order 1 to n.
fn counts_rows(people: &[&Line], column: usize, heading: Option<&str>) -> bool {
    let cells =
        people.iter().filter_map(|(_, cells)| cells.get(column)).filter(|cell| !cell.is_empty());
    let number = |cell: &String| {
        let digits = cell.strip_suffix(".0").or(cell.strip_suffix('.')).unwrap_or(cell);
        digits.parse::<usize>().ok().filter(|number| number.to_string() == digits)
    };
    let Some(numbers) = cells.map(number).collect::<Option<Vec<_>>>() else { return false };
    let is_a_count = numbers.iter().all(|&number| number <= numbers.len());
    // A list that goes on from another, or from which rows were deleted.
    let is_part_of_a_count = numbers.is_sorted() && numbers.iter().all(|&number| number < 1000);
    match (heading, column) {
        (Some("id"), 0) => is_a_count,
        (Some("number"), _) | (None, 0) => is_a_count || is_part_of_a_count,
        _ => false,
    }
}

/// Whether a text starts as a list of people does, a roster or a table of grades.
pub(in crate::people) fn has_headings(text: &str) -> bool {
    let is_heading = |(_, cells): &Line| Columns::headed(cells).count() > 1;
    SEPARATORS
        .iter()
        .any(|&separator| split(text, separator).iter().take(HEADING_LINES).any(is_heading))
}

impl Columns {
    fn headed(headings: &[String]) -> Self {
        let headings = Vec::from_iter(headings.iter().map(|cell| plain(cell)));
        let all = |known: &[&str]| -> Vec<usize> {
            let place = |known: &&str| headings.iter().position(|cell| cell == known);
            known.iter().filter_map(place).collect()
        };
        let [full, first, last] =
            [FULL_NAME, FIRST_NAME, LAST_NAME].map(|known| all(known).first().copied());
        // Beside a first or a last name, `name` is the other half.
        let name = match (full, first, last) {
            (_, Some(_), Some(_)) => [first, last],
            (_, Some(_), None) => [first, full],
            (_, None, _) => [full, last],
        };
        Self {
            name: name.into_iter().flatten().collect(),
            ids: all(IDS),
            entry: all(ENTRY),
            logins: all(LOGINS),
            password: all(PASSWORD),
            group: all(GROUP),
            groups: all(GROUPS),
            sent: all(SENT),
            status: all(STATUS),
            ..Self::default()
        }
    }

    /// Without known headings: ids are the columns full of digits or addresses, and the one or two
    /// others make the name. Also gives the lines that are people's.
    fn unheaded(lines: &[Line]) -> Option<(Self, &[Line])> {
        let has_id = |(_, cells): &Line, column: usize| {
            cells
                .get(column)
                .is_some_and(|cell| cell.contains(|c: char| c.is_ascii_digit() || c == '@'))
        };
        let body = &lines[usize::from(lines.len() > 1)..];
        let (ids, name): (Vec<usize>, Vec<usize>) =
            (0..lines[0].1.len()).partition(|&column| body.iter().all(|line| has_id(line, column)));
        let people = if ids.iter().all(|&column| has_id(&lines[0], column)) { lines } else { body };
        (name.len() <= 2).then(|| (Self { name, ids, ..Self::default() }, people))
    }

    fn count(&self) -> usize {
        self.name.len() + self.ids.len() + self.entry.len()
    }

    fn row(&self, cells: &[String]) -> Option<Row> {
        let filled = |columns: &[usize]| -> Vec<String> {
            let cells = columns.iter().filter_map(|&column| cells.get(column));
            cells.filter(|cell| !cell.is_empty()).cloned().collect()
        };
        let handles: Vec<String> = filled(&self.ids).into_iter().map(without_point).collect();
        let id = handles.first().cloned();
        let name = Some(filled(&self.name).join(" ")).filter(|name| !name.is_empty());
        let name = name.or(id.clone()).filter(|name| !NOT_PEOPLE.contains(&&*plain(name)))?;
        let address = || handles.iter().find(|handle| handle.contains('@')).cloned();
        let login = filled(&self.logins).into_iter().next().map(without_point).or_else(address);
        let password = filled(&self.password).pop();
        let mut groups = filled(&self.group);
        groups.extend(
            filled(&self.groups).iter().flat_map(|cell| cell.split(", ")).map(str::to_owned),
        );
        let row_number = filled(self.row_number.as_slice()).pop().map(without_point);
        let (entries, is_guessed) = (filled(&self.entry), self.is_guessed);
        let sent = filled(&self.sent).pop().filter(|time| time != "-");
        let status = filled(&self.status).pop().filter(|_| sent.is_some()).unwrap_or_default();
        Some(Row {
            name,
            id,
            login,
            password,
            handles,
            row_number,
            is_guessed,
            entries,
            groups,
            sent,
            status,
        })
    }
}
