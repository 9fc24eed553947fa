//! Teams from a spreadsheet with a column `team`. A team may have a row for each member.

use std::collections::HashMap;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::misspelt;
use gridjudge_class::table::{self, HEADING_LINES, Line, SEPARATORS, plain};

use super::teams::{Login, MAX_TEAMS, Roster, tidy_name};
use crate::model::{Named, Team};

const TEAM: &[&str] = &["team", "teamname"];
const ORGANIZATION: &[&str] =
    &["organization", "organisation", "school", "university", "institution", "affiliation"];
const GROUP: &[&str] = &["group", "category", "division"];
const LOGIN: &[&str] = &["username", "login", "user"];
const PASSWORD: &[&str] = &["password"];

/// `path` names the file in messages.
pub fn read_spreadsheet(bytes: &[u8], path: &Path) -> Result<Roster, Error> {
    let text = table::text_of(bytes, path)?;
    let place = |(_, cells): &Line, known: &[&str]| {
        cells.iter().position(|cell| known.contains(&&*plain(cell)))
    };
    let readings = SEPARATORS.into_iter().filter_map(|separator| {
        let mut lines = table::split(&text, separator);
        let first =
            lines.iter().take(HEADING_LINES).position(|line| place(line, TEAM).is_some())?;
        Some(lines.split_off(first))
    });
    let mut lines = readings
        .max_by_key(|lines| lines[0].1.len())
        .ok_or_else(|| Error::in_file(path, "no column is headed `team`"))?;
    let headings = lines.remove(0);
    for known in [ORGANIZATION, GROUP, LOGIN, PASSWORD]
        .into_iter()
        .filter(|known| place(&headings, known).is_none())
    {
        let slip =
            |cell: &'_ String| Some((cell.clone(), misspelt(&plain(cell), known.iter().copied())?));
        if let Some((cell, meant)) = headings.1.iter().find_map(slip) {
            let cause = format!("unknown heading `{cell}`; did you mean `{meant}`?");
            return Err(Error::in_line(path, headings.0 as usize, cause));
        }
    }
    lines.retain(|(_, cells)| *cells != headings.1);
    let mut first_rows = HashMap::new();
    let (mut roster, mut places) = (Roster::default(), HashMap::new());
    for (line, cells) in &lines {
        let refuse = |cause: String| Error::in_line(path, *line as usize, cause);
        if cells.iter().skip(headings.1.len()).any(|cell| !cell.is_empty()) {
            return Err(refuse(
                "more cells than headings; put a name that holds a comma in quotes".to_owned(),
            ));
        }
        let cell = |known| cells.get(place(&headings, known)?).filter(|cell| !cell.is_empty());
        let named = |known| {
            cell(known)
                .map(|name| tidy_name(name).map(|name| Named::called(&name)).map_err(refuse))
                .transpose()
        };
        let Named { id, name } =
            named(TEAM)?.ok_or_else(|| refuse("this row names no team".to_owned()))?;
        let place_of_team = *places.entry(id.clone()).or_insert(roster.teams.len());
        if place_of_team == MAX_TEAMS {
            return Err(refuse(format!("more than the limit of {MAX_TEAMS} teams")));
        }
        roster.teams.extend((place_of_team == roster.teams.len()).then(|| Team {
            id: id.clone(),
            name,
            ..Team::default()
        }));
        let team = &mut roster.teams[place_of_team];
        team.organization = team.organization.take().or(named(ORGANIZATION)?);
        let group = named(GROUP)?.filter(|group| !team.groups.contains(group));
        team.groups.extend(group);
        let password = cell(PASSWORD).cloned();
        let Some(name) = cell(LOGIN) else {
            if password.is_some() {
                return Err(refuse(
                    "this password is nobody's; give a `username` with it".to_owned(),
                ));
            }
            continue;
        };
        match first_rows.get(name) {
            None => {
                first_rows.insert(name, (line, place_of_team));
                roster.logins.push(Login { name: name.clone(), password, team: Some(id) });
            }
            Some(&(_, own)) if own == place_of_team => {}
            Some((first, _)) => {
                return Err(refuse(format!(
                    "line {first} gives the username `{name}` to another team"
                )));
            }
        }
    }
    match roster.teams.is_empty() {
        true => {
            Err(Error::in_line(path, headings.0 as usize, "no team is listed under these headings"))
        }
        false => Ok(roster),
    }
}
