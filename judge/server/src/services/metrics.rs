//! What Prometheus reads. Counters are this server's own; the queue is the whole site's.

use std::time::Duration;

use gridjudge_problem::Verdict;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::QueueState;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Label = [(&'static str, String); 1];

pub struct Metrics {
    verdicts: Family<Label, Counter>,
    waits: Histogram,
    judgings: Histogram,
    lost_attempts: Counter,
    responses: Family<Label, Counter>,
    response_times: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds = |least| Histogram::new(exponential_buckets(least, 2.0, 18));
        let verdicts = Family::<Label, Counter>::default();
        // A rate needs the zero before the first event.
        for verdict in ["AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE", "JE"] {
            drop(verdicts.get_or_create(&[("verdict", verdict.to_owned())]));
        }
        Self {
            verdicts,
            waits: seconds(0.01),
            judgings: seconds(0.01),
            lost_attempts: Counter::default(),
            responses: Family::default(),
            response_times: seconds(0.000_25),
        }
    }
}

impl Metrics {
    pub fn job_started(&self, waited: Duration) {
        self.waits.observe(waited.as_secs_f64());
    }

    pub fn job_finished(&self, verdict: Verdict, took: Option<Duration>) {
        self.verdicts.get_or_create(&[("verdict", verdict.to_string())]).inc();
        took.iter().for_each(|took| self.judgings.observe(took.as_secs_f64()));
    }

    pub fn attempt_lost(&self) {
        self.lost_attempts.inc();
    }

    pub fn responded(&self, status: u16, took: Duration) {
        self.responses.get_or_create(&[("status", status.to_string())]).inc();
        self.response_times.observe(took.as_secs_f64());
    }

    /// Without `queue`, the database has not answered. Anyone may read this, so while a scoreboard is
    /// frozen it tells neither verdicts nor how long one took.
    pub fn render(&self, queue: Option<&QueueState>, faults: usize, is_frozen: bool) -> String {
        let mut all = Registry::with_prefix("gridjudge");
        if !is_frozen {
            all.register("verdicts", "Jobs finished", self.verdicts.clone());
            all.register(
                "queue_wait_seconds",
                "From a job's arrival to its start",
                self.waits.clone(),
            );
            all.register(
                "judging_seconds",
                "From a job's start to its result",
                self.judgings.clone(),
            );
        }
        let lost = self.lost_attempts.clone();
        all.register("lost_attempts", "Jobs taken from a silent worker", lost);
        all.register("http_responses", "Responses", self.responses.clone());
        all.register("http_response_seconds", "Time to respond", self.response_times.clone());
        let mut gauge = |name: &str, help: &str, value: usize| {
            let gauge = Gauge::<i64>::default();
            gauge.set(value as i64);
            all.register(name, help, gauge);
        };
        gauge("faults", "Problems and sets that cannot be hosted as they are", faults);
        gauge("database_up", "Whether the database answers", queue.is_some().into());
        if let Some(queue) = queue {
            if !is_frozen {
                gauge("queue_depth", "Jobs that wait", queue.queued);
                gauge("jobs_running", "Jobs that are being judged", queue.judging);
                let longest = queue.oldest.map_or(0, |oldest| oldest.elapsed().as_secs() as usize);
                gauge(
                    "queue_oldest_seconds",
                    "How long the oldest waiting job has waited",
                    longest,
                );
            }
            gauge("workers", "Workers, this server included if it judges", queue.workers.len());
            let slots = queue.workers.iter().map(|worker| worker.presence.slots).sum();
            gauge("slots", "How many jobs they take at once", slots);
            if let Some(is_up) = queue.nats_connected {
                gauge("nats_up", "Whether NATS answers", is_up.into());
            }
        }
        let mut text = String::new();
        encode(&mut text, &all).expect("a string takes any write");
        text
    }
}
