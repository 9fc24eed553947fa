//! Leases waiting jobs to those who have room, and takes back the leases that have run out.
//! Any number of servers do this side by side.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ledger::SUSPECT_DEATHS;
use super::pool::{Pool, Vacancy};
use super::{events, local};
use crate::model::{Job, LEASE, Moment, Record, Result, UserId};
use crate::queue::Lane;
use crate::services::{Hosted, Site};
use crate::store::in_time;
use crate::system::signals::Event;
use crate::task::Task;

/// How soon it notices what other servers have stored.
const TICK: Duration = Duration::from_millis(400);
const PAGE: i64 = 16;
/// How long a job waits for its problem, which may be in the middle of a move.
const PATIENCE: Duration = Duration::from_secs(30);

pub async fn run(site: Arc<Site>) {
    tokio::spawn(events::relay(site.clone()));
    let (started, mut known_workers) = (Instant::now(), None);
    loop {
        let workers = site.remote.as_ref().map(|remote| (remote.is_connected(), remote.workers()));
        if workers != known_workers {
            known_workers = workers;
            site.signals.events.send(Event::Workers);
        }
        let start = Instant::now();
        if let Err(error) = in_time(round(&site, started)).await {
            site.signals.note_outage();
            tracing::warn!(failure = %error, "no job can be handed out just now");
            tokio::time::sleep(TICK * 2).await;
        }
        let _ = tokio::time::timeout(TICK, site.signals.work.notified()).await;
        // This process was held up, so heartbeats may lie unread.
        if start.elapsed() > LEASE / 2 {
            site.signals.note_outage();
        }
    }
}

async fn round(site: &Arc<Site>, started: Instant) -> Result<()> {
    let mut leased = site.database.leased_jobs().await?;
    let own = site.local.takes_jobs().then(|| site.local.presence().clone());
    let (takes_any_language, looks_ahead) = (site.remote.is_none(), site.local.has_quick_jobs());
    let mut pools = vec![Pool {
        members: Vec::from_iter(own),
        is_remote: false,
        looks_ahead,
        takes_any_language,
    }];
    if let Some(remote) = &site.remote {
        remote.remind(&leased).await;
        let members = remote.available();
        pools.push(Pool { members, is_remote: true, looks_ahead: true, takes_any_language: false });
    }
    // Silence is a worker's fault only if this server could have heard it all along.
    if site.signals.since_outage() > LEASE {
        let is_overdue = |job: &mut Job| job.lease_until.is_some_and(|end| end < Moment::now());
        for job in Vec::from_iter(leased.extract_if(.., is_overdue)) {
            site.note_abandoned(&job).await?;
        }
    }
    Round { site, pools, leased, started }.hand_out().await
}

struct Round<'a> {
    site: &'a Arc<Site>,
    pools: Vec<Pool>,
    leased: Vec<Job>,
    started: Instant,
}

impl Round<'_> {
    async fn hand_out(&mut self) -> Result<()> {
        let mut after = None;
        // A job for a spare slot is among the first, since users take turns.
        let mut languages = self.languages(|vacancy| vacancy != Vacancy::Full);
        while languages.as_ref().is_none_or(|languages| !languages.is_empty()) {
            let database = &self.site.database;
            let mut page =
                database.waiting_jobs(languages.as_deref(), after.as_ref(), PAGE).await?;
            for job in &page {
                self.offer(job).await?;
            }
            if page.len() < PAGE as usize {
                break;
            }
            (after, languages) = (page.pop(), self.languages(|vacancy| vacancy == Vacancy::Free));
        }
        Ok(())
    }

    /// The languages in which there is such a vacancy; `None` for any.
    fn languages(&self, is_wanted: impl Fn(Vacancy) -> bool) -> Option<Vec<String>> {
        let mut found = BTreeSet::new();
        for pool in &self.pools {
            if pool.takes_any_language && is_wanted(pool.vacancy(&[], &self.leased)) {
                return None;
            }
            let known =
                BTreeSet::from_iter(pool.members.iter().flat_map(|member| &member.languages));
            let has_room = |language: &&String| {
                is_wanted(pool.vacancy(std::slice::from_ref(*language), &self.leased))
            };
            found.extend(known.into_iter().filter(has_room).cloned());
        }
        Some(Vec::from_iter(found))
    }

    async fn offer(&mut self, job: &Job) -> Result<()> {
        let Some(hosted) = self.site.catalog.listing().hosted(&job.problem).cloned() else {
            return self.give_up(job).await;
        };
        let is_suspect = |job: &Job| job.deaths >= SUSPECT_DEATHS;
        if is_suspect(job) && self.leased.iter().any(is_suspect) {
            return Ok(());
        }
        let mut lane = Lane::new(&job.language, &hosted.jury_languages);
        let vacancy = |pool: &Pool| (pool.vacancy(&lane.languages, &self.leased), pool.is_remote);
        let mut vacancies = Vec::from_iter(self.pools.iter().map(vacancy));
        let is_busy_here = !self.site.local.has_free_slot();
        vacancies.sort_by_key(|(vacancy, is_remote)| {
            (*vacancy != Vacancy::Free, is_busy_here && !is_remote)
        });
        for (vacancy, is_remote) in vacancies {
            lane.is_spare = match vacancy {
                Vacancy::Free => false,
                Vacancy::HoggedBy(owner) if owner != job.owner && self.has_more(owner).await? => {
                    true
                }
                _ => continue,
            };
            return self.lease(job, &hosted, lane, is_remote).await;
        }
        Ok(())
    }

    async fn has_more(&self, owner: UserId) -> Result<bool> {
        let is_at_hand =
            self.leased.iter().any(|job| job.owner == owner && job.started_at.is_none());
        Ok(is_at_hand || self.site.database.has_waiting_job(owner).await?)
    }

    async fn lease(
        &mut self,
        job: &Job,
        hosted: &Hosted,
        lane: Lane,
        is_remote: bool,
    ) -> Result<()> {
        let (site, snapshot) = (self.site, &hosted.snapshot);
        let remote = site.remote.as_ref().filter(|_| is_remote);
        if remote.is_some_and(|remote| !remote.has_uploaded(snapshot)) {
            return Ok(());
        }
        let worker = remote.is_none().then(|| site.local.presence().name.clone());
        let slot = remote.is_none().then(|| site.local.free_slot()).flatten();
        let waits = slot.is_none() && !lane.is_spare && site.local.has_quick_jobs();
        let lease = match &worker {
            Some(worker) if waits => site.database.reserve(job, worker).await?,
            _ => site.database.lease(job, worker.as_deref()).await?,
        };
        let Some(lease) = lease else { return Ok(()) };
        let task = Task {
            ticket: lease.ticket,
            submission: job.submission_id,
            problem: snapshot.problem.name.clone(),
            version: snapshot.version.clone(),
            limits: hosted.limits,
            language: job.language.clone(),
            standards: site
                .catalog
                .listing()
                .with_id(&job.problem)
                .flat_map(|(set, _)| set.rules.standards.clone())
                .collect(),
            work: lease.work,
            input: lease.input,
            leased_at: Moment::now().0,
        };
        let started_at = (!is_remote && !waits).then(Moment::now);
        self.leased.push(Job { started_at, worker, ..job.clone() });
        match remote {
            Some(remote) => {
                tokio::spawn(remote.clone().publish(lane, task));
            }
            None if waits => {
                tokio::spawn(local::judge_next(site.clone(), task, snapshot.clone()));
            }
            None => {
                site.note_started(job);
                tokio::spawn(local::judge(site.clone(), task, snapshot.clone(), slot));
            }
        }
        Ok(())
    }

    async fn give_up(&self, job: &Job) -> Result<()> {
        if job.queued_at.elapsed().min(self.started.elapsed()) < PATIENCE {
            return Ok(());
        }
        let name = &self.site.local.presence().name;
        if let Some(lease) = self.site.database.lease(job, Some(name)).await? {
            let record =
                Record::judge_error("the problem is broken or gone; rejudge it once it is back");
            self.site.note_result(lease.ticket, &record).await?;
        }
        Ok(())
    }
}
