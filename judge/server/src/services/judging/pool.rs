//! Those who judge, and whether they have room for one more job.

use std::collections::HashSet;
use std::time::Duration;

use crate::model::{Job, UserId, WorkerInfo};

/// Once one user has held every slot for this long, another's job gets a spare one.
const HOGGING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vacancy {
    Free,
    /// This owner's jobs hold all slots, and nobody has the spare one.
    HoggedBy(UserId),
    Full,
}

/// A server's threads, or all remote workers.
pub struct Pool {
    pub members: Vec<WorkerInfo>,
    pub is_remote: bool,
    /// A few more jobs are kept at hand, so that a free slot need not wait for the database.
    pub looks_ahead: bool,
    /// With nobody else to wait for, a missing compiler is a judge error.
    pub takes_any_language: bool,
}

impl Pool {
    /// For a job that needs all of these languages.
    pub fn vacancy(&self, languages: &[String], leased: &[Job]) -> Vacancy {
        let is_able = |member: &&WorkerInfo| {
            let has = |language| member.languages.contains(language);
            member.slots > 0 && (self.takes_any_language || languages.iter().all(has))
        };
        let able = Vec::from_iter(self.members.iter().filter(is_able));
        let names: HashSet<&str> = able.iter().map(|member| &*member.name).collect();
        let is_theirs = |job: &&Job| match &job.worker {
            Some(worker) => names.contains(&**worker),
            None => {
                let suits = |member: &&WorkerInfo| {
                    job.language.is_empty() || member.languages.contains(&job.language)
                };
                self.is_remote && able.iter().any(suits)
            }
        };
        let theirs = Vec::from_iter(leased.iter().filter(is_theirs));
        let slots: usize = able.iter().map(|member| member.slots).sum();
        let ahead = if self.looks_ahead { slots.min(1 + slots.div_ceil(4)) } else { 0 };
        let is_long = |job: &&&Job| job.started_at.is_some_and(|start| start.elapsed() > HOGGING);
        match theirs.first() {
            _ if theirs.len() < slots + ahead => Vacancy::Free,
            Some(first)
                if theirs.iter().all(|job| job.owner == first.owner)
                    && theirs.iter().filter(is_long).count() >= slots =>
            {
                Vacancy::HoggedBy(first.owner)
            }
            _ => Vacancy::Full,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Moment;
    use gridjudge_grading::Isolation;

    fn pool(members: &[(&str, usize, &str)]) -> Pool {
        let member = |&(name, slots, languages): &(&str, usize, &str)| WorkerInfo {
            name: name.to_owned(),
            slots,
            languages: languages.split(' ').map(str::to_owned).collect(),
            isolation: Isolation::None,
            version: String::new(),
        };
        Pool {
            members: members.iter().map(member).collect(),
            is_remote: true,
            looks_ahead: true,
            takes_any_language: false,
        }
    }

    fn job(owner: u8, language: &str, worker: Option<&str>) -> Job {
        let long_ago = Moment::now().minus(HOGGING * 60);
        let job = serde_json::json!({
            "submission_id": 1, "owner": owner, "problem": "", "language": language, "turn": 0, "deaths": 0,
            "is_practice": true, "is_trial": false,
            "queued_at": 0, "is_remote": true, "worker": worker, "started_at": worker.map(|_| long_ago.0),
        });
        serde_json::from_value(job).unwrap()
    }

    fn needs(languages: &str) -> Vec<String> {
        languages.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_busy_language_leaves_the_others_their_workers() {
        let pool = pool(&[("a", 1, "c"), ("b", 1, "c java")]);
        let leased = [job(1, "java", Some("b")), job(2, "java", None)];
        assert_eq!(pool.vacancy(&needs("java"), &leased), Vacancy::Full);
        assert_eq!(pool.vacancy(&needs("c"), &leased), Vacancy::Free);
        assert_eq!(pool.vacancy(&needs("c rust"), &[]), Vacancy::Full);
    }

    #[test]
    fn there_is_one_spare_slot_while_one_user_holds_the_rest() {
        let pool = pool(&[("a", 1, "c")]);
        let mut leased = vec![job(7, "c", Some("a")), job(7, "c", None)];
        assert_eq!(pool.vacancy(&needs("c"), &leased), Vacancy::HoggedBy(UserId(7)));
        leased.push(job(8, "c", None));
        assert_eq!(pool.vacancy(&needs("c"), &leased), Vacancy::Full);
    }
}
