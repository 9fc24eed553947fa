//! What travels through the object store: large, edited and damaged files.

use std::fs;
use std::path::PathBuf;

use async_nats::jetstream::{self, Context};
use rustix::process::Signal;
use serde_json::json;

use crate::cluster::machines::{Site, adder, c_worker, logged, nap, naps, problems};
use crate::support::BINARY;
use crate::support::services::{Nats, Worker};
use crate::support::site::eventually;

fn cached(worker: &Worker, name: &str) -> PathBuf {
    let mut files =
        walkdir::WalkDir::new(worker.desk.path("cache/v1/entries")).into_iter().flatten();
    files.find(|file| file.file_name() == name).unwrap().into_path()
}

fn with_jetstream(nats: &Nats, work: impl AsyncFnOnce(Context)) {
    let done = gridjudge_server::block_on(async {
        work(jetstream::new(async_nats::connect(nats.url()).await.unwrap())).await;
        Ok(())
    });
    done.unwrap();
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_damaged_cache_is_noticed_and_mended() {
    let nats = Nats::start();
    let (site, mut worker) = (Site::with_queue(&nats), c_worker(&nats));
    let (right, wrong) = (adder(""), adder("a += a == 20;"));
    site.judges("add", &right, "AC");
    fs::write(cached(&worker, "2.ans"), "43\n").unwrap();
    site.judges("add", &wrong, "WA");
    site.judges("add", &right, "AC");

    worker.process.end_with(Signal::TERM);
    fs::write(cached(&worker, "2.ans"), "43\n").unwrap();
    let worker = Worker::at(worker.desk, &nats.url(), "--jobs 1 --language c");
    site.judges("add", &wrong, "WA");

    fs::remove_dir_all(worker.desk.path("cache")).unwrap();
    site.judges("add", &right, "AC");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn damage_in_the_middle_of_a_job_accepts_no_wrong_answer() {
    let nats = Nats::start();
    let (site, worker) = (Site::with_queue(&nats), c_worker(&nats));
    let id = site.user.submit("slow", "c", &adder(&format!("a++; {}", nap(1))));
    eventually("it to run", || naps(&worker.process).then_some(()));
    fs::write(cached(&worker, "1.ans"), "4\n").unwrap();
    site.expect(id, "WA");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn what_is_damaged_or_deleted_in_nats_is_put_there_again() {
    let nats = Nats::start();
    let (site, mut first) = (Site::with_queue(&nats), c_worker(&nats));
    site.judges("add", &adder(""), "AC");
    first.process.end_with(Signal::TERM);
    with_jetstream(&nats, async |jetstream| {
        let files = jetstream.get_object_store("gridjudge-v1-files").await.unwrap();
        let [answer, input] =
            ["42\n", "20 22\n"].map(|text| blake3::hash(text.as_bytes()).to_hex());
        files.info(&*answer).await.unwrap();
        files.put(&*answer, &mut &b"43\n"[..]).await.unwrap();
        files.delete(&*input).await.unwrap();
    });
    let second = c_worker(&nats);
    site.judges("add", &adder("a += a == 20;"), "WA");
    assert!(second.desk.read("log").contains("missing from NATS, or damaged"));

    with_jetstream(&nats, async |jetstream| {
        jetstream.delete_stream("gridjudge-v1-jobs").await.unwrap();
        jetstream.delete_object_store("gridjudge-v1-files").await.unwrap();
    });
    site.judges("slow", &adder(""), "AC");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn sources_files_and_results_may_be_larger_than_a_message() {
    let (nats, desk) = (Nats::start(), problems());
    let input = format!("{}20 22\n", " ".repeat(20 << 20));
    desk.cases("problems/large", &[(&input, "42\n")]).write("problems/large/empty.txt", "");
    desk.write("problems/large/gridjudge.yaml", "time_limit: 10");
    let flags = format!("--workers 0 --queue {}", nats.url());
    let site = Site::launched(desk, &flags, |desk, arguments| desk.command(BINARY, arguments));
    let _worker = c_worker(&nats);
    // Each of these signs takes two bytes in JSON.
    let source = format!("{}/*{}*/\n", adder(""), "\"".repeat(1_000_000));
    assert_eq!(site.judges("large", &source, "AC")["source"], source);

    let noisy = adder("for (int i = 0; i < 60000; i++) putchar('\"'), fputc('\"', stderr);");
    let input = format!("{}20 22\n", "\n".repeat(1_000_000));
    let run = json!({ "language": "c", "source": noisy, "input": input });
    let id = site.user.post("/problems/large/runs", run).is(202)["id"].as_i64().unwrap();
    assert_eq!(site.expect(id, "AC")["output"], "\"".repeat(60_000) + "42\n");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn an_edited_problem_reaches_the_workers() {
    let nats = Nats::start();
    let (site, worker) = (Site::with_queue(&nats), c_worker(&nats));
    let before = site.judges("add", &adder(""), "AC");
    site.desk.write("problems/add/2.ans", "43\n");
    let reloaded = eventually("the edit to count", || logged(&site.desk, "reloaded").pop());
    let after = site.judges("add", &adder(""), "WA");
    site.judges("add", &adder("a += a == 20;"), "AC");
    assert_eq!(after["problem_version"], reloaded["version"]);
    assert_ne!(after["problem_version"], before["problem_version"]);
    assert_eq!(logged(&worker.desk, "fetched").len(), 2);
}
