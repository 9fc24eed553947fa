//! The Contest API's objects, as far as a seat may see them.

use std::collections::BTreeSet;
use std::sync::Arc;

use gridjudge_contest::times::{MINUTE, absolute, relative};
use gridjudge_contest::{Named, Team, identifier};
use gridjudge_grading::language::Language;
use gridjudge_problem::Verdict::{self, *};
use gridjudge_standings::scoreboard::Scoring;
use serde_json::{Value, json};

use crate::model::{Clarification, Entry, Member, Moment, Result};
use crate::services::Site;
use crate::services::contests::{ContestProblem, ContestState, Seat};

/// With their fields. Each comes after those that it refers to.
pub const COLLECTIONS: [(&str, &str); 11] = [
    ("judgement-types", "id name penalty solved"),
    ("languages", "id name entry_point_required extensions"),
    (
        "problems",
        "id label name ordinal rgb color time_limit memory_limit test_data_count max_score",
    ),
    ("groups", "id name"),
    ("organizations", "id name"),
    ("teams", "id name label organization_id group_ids hidden"),
    ("accounts", "id username type team_id"),
    ("submissions", "id language_id problem_id team_id time contest_time entry_point files"),
    (
        "judgements",
        "id submission_id judgement_type_id score start_time start_contest_time end_time end_contest_time",
    ),
    (
        "clarifications",
        "id from_team_id to_team_id to_team_ids reply_to_id problem_id text time contest_time",
    ),
    ("awards", "id citation team_ids"),
];
const SINGLES: [(&str, &str); 3] = [
    (
        "contest",
        "id name formal_name shortname start_time duration scoreboard_freeze_duration scoreboard_thaw_time scoreboard_type penalty_time",
    ),
    ("state", "started frozen ended thawed finalized end_of_updates"),
    ("scoreboard", "time contest_time state rows"),
];
/// Our ids of languages, where the standard has another.
pub(super) const LANGUAGE_IDS: [(&str, &str); 2] = [("python", "python3"), ("", "answers")];

pub struct Objects<'a> {
    pub(super) seat: &'a Seat,
    pub(super) state: Arc<ContestState>,
    languages: Vec<&'a Language>,
    /// Those whose accounts the seat may know of.
    members: Vec<Member>,
}

pub fn api_information() -> Value {
    json!({
        "version": "2026-01",
        "version_url": "https://ccs-specs.icpc.io/2026-01/contest_api",
        "provider": { "name": "gridjudge", "version": env!("CARGO_PKG_VERSION") },
    })
}

/// `shortname` is for DOMjudge's client.
pub fn contest_object(Seat { contest, set, .. }: &Seat) -> Value {
    let schedule = contest.schedule;
    let mut object = json!({
        "id": contest.id,
        "name": set.title,
        "formal_name": contest.stated.formal_name.as_ref().unwrap_or(&set.title),
        "shortname": contest.id,
        "start_time": schedule.start.map(absolute),
        "duration": relative(schedule.duration),
        "scoreboard_freeze_duration": schedule.freeze.map(|freeze| relative(schedule.duration - freeze)),
        "scoreboard_thaw_time": schedule.freeze.and(schedule.over_at()).map(absolute),
        "scoreboard_type": "score",
    });
    if let Scoring::Icpc { penalty } = contest.stated.scoring {
        (object["scoreboard_type"], object["penalty_time"]) =
            (json!("pass-fail"), json!(relative(penalty * MINUTE)));
    }
    object
}

fn language_id(own: &str) -> String {
    identifier(LANGUAGE_IDS.iter().find(|(ours, _)| *ours == own).map_or(own, |(_, theirs)| theirs))
}

/// For the fields that may be missing, but not null.
pub(super) fn without_nulls(mut object: Value) -> Value {
    object
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

impl Site {
    pub async fn objects<'a>(&'a self, seat: &'a Seat) -> Result<Objects<'a>> {
        let (state, mut languages) = (self.contest_state(seat).await?, self.languages());
        let used: BTreeSet<&str> =
            state.sent.entries.iter().map(|entry| &*entry.language).collect();
        let gone = self
            .judge
            .languages()
            .all()
            .iter()
            .filter(|language| used.contains(language.id()) && !languages.contains(language));
        languages.extend(Vec::from_iter(gone));
        let mut members =
            if seat.is_jury() { self.database.members(&seat.set.id).await? } else { Vec::new() };
        members.retain(|member| {
            (member.is_jury || member.team_id.is_some())
                && seat.user.as_ref().is_some_and(|user| user.id != member.user_id)
        });
        Ok(Objects { seat, state, languages, members })
    }
}

impl Objects<'_> {
    /// `None` for a kind that is not among the [`COLLECTIONS`].
    pub fn collection(&self, kind: &str) -> Option<Vec<Value>> {
        let named = |all: BTreeSet<&Named>| {
            let mut all = Vec::from_iter(all);
            all.dedup_by_key(|own| &own.id);
            all.into_iter()
                .map(|own| json!({ "id": identifier(&own.id), "name": own.name }))
                .collect()
        };
        Some(match kind {
            "judgement-types" => [AC, WA, TLE, MLE, OLE, RTE, CE, JE].map(judgement_type).into(),
            "languages" => self.languages(),
            "problems" => self
                .state
                .problems_for(self.seat)
                .unwrap_or_default()
                .iter()
                .enumerate()
                .map(|(place, own)| self.problem(place, own))
                .collect(),
            "groups" => named(self.teams().flat_map(|team| &team.groups).collect()),
            "organizations" => named(self.teams().flat_map(|team| &team.organization).collect()),
            "teams" => self.teams().map(team).collect(),
            "accounts" => self
                .account()
                .into_iter()
                .chain(self.members.iter().map(|member| self.account_of(member, false)))
                .collect(),
            "submissions" => self.entries().filter_map(|entry| self.submission(entry)).collect(),
            "judgements" => self.entries().filter_map(|entry| self.judgement(entry)).collect(),
            "clarifications" => self
                .state
                .clarifications_for(self.seat)
                .map(|own| self.clarification(own))
                .collect(),
            "awards" => self.awards(),
            _ => return None,
        })
    }

    pub fn access(&self) -> Value {
        let capabilities: &[&str] = match (self.seat.is_jury(), self.seat.team()) {
            (true, _) => &[
                "contest_start",
                "contest_thaw",
                "post_clar",
                "proxy_submit",
                "proxy_clar",
                "admin_clar",
            ],
            (false, Some(_)) => &["team_submit", "post_clar"],
            (false, None) => &[],
        };
        let endpoint = |(kind, fields): (&str, &str)| json!({ "type": kind, "properties": Vec::from_iter(fields.split(' ')) });
        json!({ "capabilities": capabilities, "endpoints": Vec::from_iter(SINGLES.into_iter().chain(COLLECTIONS).map(endpoint)) })
    }

    /// The seat's own.
    pub fn account(&self) -> Option<Value> {
        let (user, team_id) = (self.seat.user.as_ref()?, self.seat.team().map(str::to_owned));
        let member = Member {
            user_id: user.id,
            name: user.name.clone(),
            team_id,
            is_jury: self.seat.is_jury(),
            ..Member::default()
        };
        Some(self.account_of(&member, user.is_admin))
    }

    fn account_of(&self, member: &Member, is_admin: bool) -> Value {
        let team = member.team_id.as_ref().filter(|id| self.state.team(id).is_some());
        let kinds = [(is_admin, "admin"), (member.is_jury, "judge"), (team.is_some(), "team")];
        let kind = kinds.into_iter().find_map(|(is_it, kind)| is_it.then_some(kind));
        json!({ "id": member.user_id.to_string(), "username": member.name, "type": kind, "team_id": team })
    }

    /// The jury may rule at any time, so the updates never end.
    pub fn contest_state(&self) -> Value {
        let (schedule, now) = (self.seat.contest.schedule, self.seat.at.0);
        let past = |time: Option<i64>| time.filter(|&time| time <= now).map(absolute);
        let is_settled = self.entries().all(|entry| entry.outcome().is_some());
        json!({
            "started": past(schedule.start),
            "frozen": past(schedule.start.zip(schedule.freeze).map(|(start, freeze)| start + freeze)),
            "ended": past(schedule.end()),
            "thawed": past(schedule.freeze.and(schedule.over_at())),
            "finalized": past(if self.seat.is_jury() { schedule.end() } else { schedule.over_at() }.filter(|_| is_settled)),
            "end_of_updates": null,
        })
    }

    fn languages(&self) -> Vec<Value> {
        let object = |id: &str, name: &str, extensions: &[String]| json!({ "id": language_id(id), "name": name, "entry_point_required": false, "extensions": extensions });
        let answers = self
            .entries()
            .any(|entry| entry.language.is_empty())
            .then(|| object("", "Answers", &["zip".to_owned()]));
        self.languages
            .iter()
            .map(|own| object(own.id(), own.name(), own.extensions()))
            .chain(answers)
            .collect()
    }

    fn problem(
        &self,
        place: usize,
        ContestProblem { shown, hosted, .. }: &ContestProblem,
    ) -> Value {
        let limits = hosted.as_ref().map(|hosted| hosted.limits);
        without_nulls(json!({
            "id": shown.id,
            "label": shown.label,
            "name": shown.name,
            "ordinal": place,
            "rgb": shown.rgb,
            "color": shown.color,
            "time_limit": limits.map(|limits| (limits.time_seconds * 1000.0).round() / 1000.0),
            "memory_limit": limits.map(|limits| limits.memory_mib),
            "test_data_count": hosted.as_ref().map_or(0, |hosted| hosted.problem().cases.len()),
            "max_score": self.is_by_points().then(|| shown.worth.possible()),
        }))
    }

    pub(super) fn is_by_points(&self) -> bool {
        self.state.history.scoring == Scoring::Points
    }

    fn is_known(&self, team: &Team) -> bool {
        !team.is_hidden || self.seat.is_jury() || self.seat.team() == Some(&team.id)
    }

    fn teams(&self) -> impl Iterator<Item = &Team> {
        self.state.history.teams.iter().filter(|team| self.is_known(team))
    }

    /// The standard has no way to say that one is ignored, but to delete it.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.state.sent.entries.iter().filter(|entry| {
            let is_known = self.state.team(&entry.team_id).is_some_and(|team| self.is_known(team))
                && self.state.problem_of(entry).is_some();
            is_known && !entry.is_ignored && self.seat.sees_problems()
        })
    }

    pub(super) fn times(&self, moment: Moment) -> (String, String) {
        (absolute(moment.0), relative(self.seat.since_start(moment)))
    }

    /// Only its team and the jury may fetch its files.
    pub fn submission(&self, entry: &Entry) -> Option<Value> {
        let (time, contest_time) = self.times(entry.created_at);
        let href = format!("contests/{}/submissions/{}/files", self.seat.contest.id, entry.id);
        Some(json!({
            "id": entry.id.to_string(),
            "language_id": language_id(&entry.language),
            "problem_id": self.state.problem_of(entry)?.id,
            "team_id": entry.team_id,
            "time": time,
            "contest_time": contest_time,
            "entry_point": null,
            "files": [{ "href": href, "filename": "files.zip", "mime": "application/zip" }],
        }))
    }

    /// A submission has one, with its own id. A new result changes it.
    fn judgement(&self, entry: &Entry) -> Option<Value> {
        let verdict = entry.verdict.filter(|_| self.seat.sees_verdict(entry))?;
        let (start, end) =
            (self.times(entry.created_at), self.times(entry.judged_at.unwrap_or(entry.created_at)));
        let points =
            self.state.problem_of(entry)?.worth.earned(entry.score.unwrap_or(0.0), verdict == AC);
        Some(without_nulls(json!({
            "id": entry.id.to_string(),
            "submission_id": entry.id.to_string(),
            "judgement_type_id": verdict,
            "score": self.is_by_points().then_some(points.max(0.0)),
            "start_time": start.0,
            "start_contest_time": start.1,
            "end_time": end.0,
            "end_contest_time": end.1,
        })))
    }

    /// The standard's text names the recipients in a list, and its schema names one.
    pub fn clarification(&self, own: &Clarification) -> Value {
        let (time, contest_time) = self.times(own.created_at);
        let question = own
            .reply_to
            .filter(|id| self.state.clarifications_for(self.seat).any(|known| known.id == *id));
        json!({
            "id": own.id.to_string(),
            "from_team_id": own.from_team,
            "to_team_id": own.to_team,
            "to_team_ids": own.to_team.as_ref().map(|team| [team]),
            "reply_to_id": question.map(|id| id.to_string()),
            "problem_id": own.problem,
            "text": own.text,
            "time": time,
            "contest_time": contest_time,
        })
    }
}

fn judgement_type(verdict: Verdict) -> Value {
    json!({ "id": verdict, "name": verdict.meaning(), "penalty": ![AC, CE, JE].contains(&verdict), "solved": verdict == AC })
}

fn team(team: &Team) -> Value {
    json!({
        "id": team.id,
        "name": team.name,
        "label": team.label.as_ref().unwrap_or(&team.id),
        "organization_id": team.organization.as_ref().map(|own| identifier(&own.id)),
        "group_ids": BTreeSet::from_iter(team.groups.iter().map(|group| identifier(&group.id))),
        "hidden": team.is_hidden,
    })
}
