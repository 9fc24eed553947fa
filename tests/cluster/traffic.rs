//! Programs with known verdicts that keep arriving while a fault strikes.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::json;

use crate::cluster::machines::{Site, adder, logged};
use crate::support::site::{Client, eventually};

const PAUSE: Duration = Duration::from_millis(350);
const KINDS: [(&str, &str); 7] = [
    ("AC", ""),
    ("WA", "a += a == 20;"),
    ("RTE", "return 3;"),
    ("CE", "oops"),
    ("AC", "usleep(100000);"),
    ("TLE", "while (a == 20) getpid();"),
    (
        "MLE",
        "static volatile char all[99 << 20]; if (a == 1) for (int i = 0; i < 99 << 20; i += 4096) all[i] = 1;",
    ),
];

#[derive(Default)]
struct Book {
    /// Each id with its source.
    acknowledged: BTreeMap<i64, String>,
    /// Answered with an error, or not at all.
    failed: usize,
}

pub struct Traffic {
    book: Arc<Mutex<Book>>,
    is_over: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    user: Client,
}

impl Traffic {
    /// One user sends to these servers in turn. It returns once some have been acknowledged.
    pub fn to(sites: &[&Site]) -> Self {
        let user = sites[0].server.register("traffic");
        let clients = Vec::from_iter(sites.iter().map(|site| user.at(&site.server)));
        let (book, is_over) = <(Arc<Mutex<Book>>, Arc<AtomicBool>)>::default();
        let (own_book, must_end) = (book.clone(), is_over.clone());
        let thread = std::thread::spawn(move || {
            for number in (0..).take_while(|_| !must_end.load(Ordering::Relaxed)) {
                send(&clients[number % clients.len()], number, &own_book);
                std::thread::sleep(PAUSE);
            }
        });
        let traffic = Self { book, is_over, thread: Some(thread), user };
        traffic.await_acknowledged(3);
        traffic
    }

    /// So many more than now.
    #[track_caller]
    pub fn await_acknowledged(&self, more: usize) {
        self.await_more(more, |book| book.acknowledged.len());
    }

    #[track_caller]
    pub fn await_failed(&self, more: usize) {
        self.await_more(more, |book| book.failed);
    }

    #[track_caller]
    fn await_more(&self, more: usize, count: impl Fn(&Book) -> usize) {
        let now = || count(&self.book.lock().unwrap());
        let wanted = now() + more;
        eventually("more submissions", || {
            assert!(!self.thread.as_ref().unwrap().is_finished(), "the sender has failed");
            (now() >= wanted).then_some(())
        });
    }

    /// Sends one more of each kind, checks every result at the first site, and tells how many
    /// submissions failed.
    #[track_caller]
    pub fn confirm(mut self, sites: &[&Site]) -> usize {
        self.await_acknowledged(KINDS.len());
        self.is_over.store(true, Ordering::Relaxed);
        self.thread.take().unwrap().join().unwrap();
        let (book, user) = (self.book.lock().unwrap(), self.user.at(&sites[0].server));
        // One whose reply was lost may be stored too, and must then be right as well.
        let stored = user.get("/submissions?limit=1000").is(200);
        let ids = stored.as_array().unwrap().iter().map(|row| row["id"].as_i64().unwrap());
        let results = BTreeMap::from_iter(ids.map(|id| (id, user.result(id))));
        assert!(results.len() <= book.acknowledged.len() + book.failed);
        for (id, source) in &book.acknowledged {
            assert_eq!(results.get(id).map(|result| &result["source"]), Some(&json!(source)));
        }
        sites[0].await_metric("queue_depth", 0.0);
        sites[0].await_metric("jobs_running", 0.0);
        let noted = Vec::from_iter(sites.iter().flat_map(|site| logged(&site.desk, "judged")));
        for (id, result) in &results {
            let expected = result["source"].as_str().unwrap().split(' ').nth(1).unwrap();
            assert_eq!(result["verdict"], expected, "{result}\n{}", sites[0].desk.read("log"));
            assert_eq!(&user.result(*id), result);
            // A server may die between storing a result and logging it.
            assert!(noted.iter().filter(|line| line["submission"] == *id).count() <= 1, "{id}");
        }
        book.failed
    }
}

impl Drop for Traffic {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
    }
}

fn send(client: &Client, number: usize, book: &Mutex<Book>) {
    let (verdict, work) = KINDS[number % KINDS.len()];
    let source = format!("// {verdict} {number}\n{}", adder(work));
    let body = json!({ "language": "c", "source": source }).to_string();
    match client.try_send("POST", "/api/v1/problems/add/submissions", &[], body.as_bytes()) {
        Ok(reply) if reply.status == 202 => {
            let id = reply.is(202)["id"].as_i64().unwrap();
            assert_eq!(book.lock().unwrap().acknowledged.insert(id, source), None);
        }
        // The queue has grown long on a slow machine.
        Ok(reply) if reply.status == 429 => {}
        failed => {
            failed.iter().for_each(|reply| reply.is_refused(503, "try again"));
            book.lock().unwrap().failed += 1;
        }
    }
}
