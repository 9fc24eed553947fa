//! All that was sent in a contest, from which its scoreboard at any moment follows.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::counted;
use gridjudge_standings::scoreboard::{Attempt, Outcome, Ruling, Scoring, reveal, scoreboard};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::board::Board;
use crate::feed::Objects;
use crate::model::{Problem, Team};
use crate::objects::{self, text};
use crate::times::{MINUTE, parse_absolute, parse_relative};

/// The minutes of a rejected try, unless the contest says otherwise.
pub(crate) const USUAL_PENALTY: i64 = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub name: String,
    pub scoring: Scoring,
    pub duration: i64,
    /// Since the start.
    pub freeze: Option<i64>,
    pub problems: Vec<Problem>,
    pub teams: Vec<Team>,
    pub attempts: Vec<Attempt>,
}

/// Which part of a history a scoreboard shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct View {
    /// Only what was sent before then.
    pub until: Option<i64>,
    /// What was sent in the freeze is pending.
    pub is_frozen: bool,
    /// Only the teams of the group with this id, ranked among themselves.
    pub group: Option<String>,
}

impl History {
    /// With the warnings. `name` stands in messages.
    pub fn of_feed(name: &Path, bytes: impl Read) -> Result<(Self, Vec<String>), Error> {
        Self::of(Objects::of_feed(name, bytes)?).map_err(|cause| Error::in_file(name, cause))
    }

    pub fn of_package(folder: &Path) -> Result<(Self, Vec<String>), Error> {
        Self::of(Objects::of_package(folder)?).map_err(|cause| Error::in_file(folder, cause))
    }

    fn of(mut all: Objects) -> Result<(Self, Vec<String>), String> {
        let mut history = Self::without_attempts(&all)?;
        let places = |ids: Vec<&String>| {
            HashMap::<String, usize>::from_iter(ids.into_iter().cloned().zip(0..))
        };
        let teams = places(history.teams.iter().map(|team| &team.id).collect());
        let problems = places(history.problems.iter().map(|problem| &problem.id).collect());
        let (judgements, mut strays) = (current_judgements(&all), 0_usize);
        let start = text(&all.contest, "start_time").and_then(|start| parse_absolute(&start));
        for submission in all.of("submissions").iter() {
            let id = text(submission, "id").unwrap_or_default();
            let since_start = || Some(parse_absolute(&text(submission, "time")?)? - start?);
            let time = text(submission, "contest_time")
                .and_then(|time| parse_relative(&time))
                .or_else(since_start);
            let time =
                time.ok_or_else(|| format!("submission {id} has no time that can be read"))?;
            let place =
                |all: &HashMap<String, usize>, field| all.get(&text(submission, field)?).copied();
            let Some((team, problem)) =
                place(&teams, "team_id").zip(place(&problems, "problem_id"))
            else {
                strays += 1;
                continue;
            };
            let outcome = judgements
                .get(&id)
                .map(|judgement| outcome(judgement, &all))
                .transpose()?
                .flatten();
            history.attempts.push(Attempt { team, problem, time, outcome });
        }
        let strays = (strays > 0).then(|| {
            format!("{} of a team or a problem that is not there", counted(strays, "submission"))
        });
        all.warnings.extend(strays.map(|strays| format!("left out {strays}")));
        Ok((history, all.warnings))
    }

    fn without_attempts(all: &Objects) -> Result<Self, String> {
        let contest = &all.contest;
        if !contest.is_object() {
            return Err("it describes no contest, so it is no CLICS event feed".to_owned());
        }
        let length = |field: &str| {
            let read = |text: String| {
                parse_relative(&text)
                    .ok_or_else(|| format!("the contest's `{field}` is not of the form H:MM:SS"))
            };
            text(contest, field).map(read).transpose()
        };
        let duration = length("duration")?.ok_or("the contest has no `duration`")?;
        let penalty = match text(contest, "penalty_time") {
            Some(time) => penalty_minutes(&time)
                .ok_or("the contest's `penalty_time` is no whole number of minutes")?,
            None => USUAL_PENALTY,
        };
        let team = |object| objects::team(object, all.of("groups"), all.of("organizations"));
        Ok(Self {
            name: text(contest, "formal_name")
                .or(text(contest, "name"))
                .unwrap_or_else(|| "Contest".to_owned()),
            scoring: if contest["scoreboard_type"] == "score" {
                Scoring::Points
            } else {
                Scoring::Icpc { penalty }
            },
            duration,
            freeze: length("scoreboard_freeze_duration")?
                .filter(|&length| length > 0)
                .map(|length| duration - length),
            problems: objects::problems(all.of("problems").iter()),
            teams: all.of("teams").iter().map(team).collect(),
            attempts: Vec::new(),
        })
    }

    pub fn board(&self, view: &View) -> Board {
        let (teams, attempts) = self.shown(view);
        let rows = scoreboard(self.scoring, teams.len(), &self.worths(), &attempts);
        Board { scoring: self.scoring, problems: self.problems.clone(), teams, rows, focus: None }
    }

    /// The frozen board after so many steps of its reveal, and whether it has more.
    pub fn revealed(&self, steps: usize) -> (Board, bool) {
        let (teams, attempts) = self.shown(&View::default());
        let step = reveal(
            self.scoring,
            teams.len(),
            &self.worths(),
            &attempts,
            self.freeze.unwrap_or(self.duration),
            steps,
        );
        let focus = step.last.or(step.next);
        (
            Board {
                scoring: self.scoring,
                problems: self.problems.clone(),
                teams,
                rows: step.rows,
                focus,
            },
            step.next.is_some(),
        )
    }

    /// Adds another contest's teams, with their attempts at the problems that have the same id or else label.
    pub fn add_field(&mut self, past: &Self) {
        let place = |theirs: &Problem| {
            let find = |is_same: &dyn Fn(&Problem) -> bool| self.problems.iter().position(is_same);
            let is_free = |own: &Problem| {
                past.problems.iter().all(|other| !other.id.eq_ignore_ascii_case(&own.id))
            };
            find(&|own| own.id.eq_ignore_ascii_case(&theirs.id))
                .or_else(|| find(&|own| own.label == theirs.label && is_free(own)))
        };
        let problems = Vec::from_iter(past.problems.iter().map(place));
        let own: HashMap<_, _> =
            self.teams.iter().map(|team| (team.id.clone(), team.name.clone())).zip(0..).collect();
        let teams = Vec::from_iter(past.teams.iter().map(|team| {
            own.get(&(team.id.clone(), team.name.clone())).copied().unwrap_or_else(|| {
                self.teams.push(Team { id: format!("past/{}", team.id), ..team.clone() });
                self.teams.len() - 1
            })
        }));
        let moved = |attempt: &Attempt| {
            Some(Attempt {
                team: teams[attempt.team],
                problem: problems[attempt.problem]?,
                ..attempt.clone()
            })
        };
        self.attempts.extend(
            past.attempts.iter().filter(|attempt| attempt.time < past.duration).filter_map(moved),
        );
    }

    fn worths(&self) -> Vec<gridjudge_standings::Worth> {
        self.problems.iter().map(|problem| problem.worth).collect()
    }

    /// The teams by name, and their attempts.
    fn shown(&self, view: &View) -> (Vec<Team>, Vec<Attempt>) {
        let is_chosen = |team: &Team| {
            view.group.as_ref().is_none_or(|id| team.groups.iter().any(|group| group.id == *id))
        };
        let mut chosen = Vec::from_iter(
            self.teams.iter().enumerate().filter(|(_, team)| !team.is_hidden && is_chosen(team)),
        );
        chosen.sort_by_cached_key(|(_, team)| deunicode::deunicode(&team.name).to_lowercase());
        let mut places = vec![None; self.teams.len()];
        chosen.iter().enumerate().for_each(|(place, (team, _))| places[*team] = Some(place));
        let end = view.until.map_or(self.duration, |until| until.min(self.duration));
        let hidden_from = self.freeze.filter(|_| view.is_frozen).unwrap_or(i64::MAX);
        let attempts =
            self.attempts.iter().filter(|attempt| (0..end).contains(&attempt.time)).filter_map(
                |attempt| {
                    let outcome = attempt.outcome.clone().filter(|_| attempt.time < hidden_from);
                    Some(Attempt { team: places[attempt.team]?, outcome, ..*attempt })
                },
            );
        let attempts = attempts.collect();
        (chosen.into_iter().map(|(_, team)| team.clone()).collect(), attempts)
    }
}

/// As a number until 2026, and since then as a length of time.
pub(crate) fn penalty_minutes(text: &str) -> Option<i64> {
    let whole = || parse_relative(text).filter(|time| time % MINUTE == 0).map(|time| time / MINUTE);
    text.trim().parse().ok().or_else(whole).filter(|minutes| (0..=1_000_000).contains(minutes))
}

fn verdict(judgement: &Value) -> Option<String> {
    text(judgement, "judgement_type_id").or(text(judgement, "simplified_judgement_type_id"))
}

/// By submission: of its finished judgements that are not withdrawn, the one that started last.
fn current_judgements(all: &Objects) -> HashMap<String, &Value> {
    let is_standing = |judgement: &&Value| {
        verdict(judgement).is_some() && judgement["current"] != false && judgement["valid"] != false
    };
    let mut standing = Vec::from_iter(all.of("judgements").iter().filter(is_standing));
    standing.sort_by_cached_key(|judgement| {
        text(judgement, "start_time").and_then(|time| parse_absolute(&time))
    });
    standing
        .into_iter()
        .filter_map(|judgement| Some((text(judgement, "submission_id")?, judgement)))
        .collect()
}

/// `None` for a judge error. A feed need not define the standard's own verdicts.
fn outcome(judgement: &Value, all: &Objects) -> Result<Option<Outcome>, String> {
    const REJECTIONS: &str = "RE WA TLE RTE OLE PE EO IO NO WTL ILE TCO TWA TPE TEO TIO TNO MLE SV IF RCO RWA RPE REO RIO RNO";
    let id = verdict(judgement).unwrap_or_default();
    let ruling = match (all.of("judgement-types").get(&id), &*id) {
        (_, "JE" | "SE" | "CS") => return Ok(None),
        (Some(kind), _) if kind["solved"] == true => Ruling::Accepted,
        (Some(kind), _) if kind["penalty"] == false => Ruling::Excused,
        (Some(kind), _) if kind["penalty"] == true => Ruling::Rejected,
        (None, "AC" | "APE") => Ruling::Accepted,
        (_, "CE" | "CTL") => Ruling::Excused,
        (kind, _) if kind.is_some() || REJECTIONS.split(' ').any(|known| known == id) => {
            Ruling::Rejected
        }
        _ => {
            return Err(format!(
                "the verdict `{id}` is neither the standard's nor among the judgement types"
            ));
        }
    };
    Ok(Some(Outcome {
        ruling,
        score: judgement["score"].as_f64().unwrap_or(0.0),
        groups: Vec::new(),
        cost: None,
    }))
}
