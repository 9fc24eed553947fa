//! Files, the network and other processes. Each order is tried without isolation too, to show that
//! it is the sandbox that stops it.

use std::net::TcpListener;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::sandbox::trial::{Trial, tests};
use crate::support::Run;

tests![
    doctor_names_the_tier,
    the_answer_cannot_be_opened,
    nothing_outside_scratch_can_be_changed,
    scratch_is_writable_up_to_its_cap,
    an_earlier_cases_file_is_gone,
    loopback_is_out_of_reach,
    a_socket_pair_reaches_no_other_socket,
    a_descriptor_for_reading_changes_nothing,
    a_refusal_is_named_only_where_it_may_be_the_cause,
    another_process_cannot_be_signalled,
    a_background_child_is_rte,
    threads_work_up_to_their_cap,
];

/// `is_unharmed` must hold after the sandboxed run, and not after the other.
#[track_caller]
fn is_stopped(trial: &Trial, order: &str, is_unharmed: impl Fn() -> bool) {
    trial.obey(&[order], "").is("RTE", "");
    assert!(is_unharmed());
    trial.obey(&[order], " --no-isolation").is("AC", "");
    assert!(!is_unharmed());
}

fn doctor_names_the_tier(trial: &Trial) {
    let run = Run::from(trial.command("doctor c --json").output().unwrap());
    run.has(0, &[serde_json::json!({"tier": trial.mode.tier})]);
}

fn the_answer_cannot_be_opened(trial: &Trial) {
    let order = format!("read {}", trial.desk.path("p/1.ans").display());
    trial.obey(&[&order], "").is("RTE", "");
    trial.obey(&[&order], " --no-isolation").is("AC", "");
}

fn nothing_outside_scratch_can_be_changed(trial: &Trial) {
    let (old, new) = (trial.desk.write("old", "kept").path("old"), trial.desk.path("new"));
    let mode = old.metadata().unwrap().permissions();
    is_stopped(trial, &format!("write {}", new.display()), || !new.exists());
    is_stopped(trial, &format!("write {}", old.display()), || trial.desk.read("old") == "kept");
    is_stopped(trial, &format!("chmod {}", old.display()), || {
        old.metadata().unwrap().permissions() == mode
    });
    is_stopped(trial, &format!("touch {}", old.display()), || {
        old.metadata().unwrap().modified().unwrap() > std::time::UNIX_EPOCH
    });
    is_stopped(trial, &format!("delete {}", old.display()), || old.exists());
}

fn scratch_is_writable_up_to_its_cap(trial: &Trial) {
    assert_eq!(
        trial.obey(&["fill 10", "fill 200", "fill 60"], " --time-limit 20").each_case("verdict"),
        "AC|RTE|AC"
    );
    let run = trial.obey(&["spread 15", "spread 30", "stash 40", "stash 90"], " --time-limit 20");
    assert_eq!(run.each_case("verdict"), "AC|RTE|AC|RTE");
}

fn an_earlier_cases_file_is_gone(trial: &Trial) {
    for folder in [".", "/tmp", "/dev/shm"] {
        let [write, read] = ["write", "read"].map(|order| format!("{order} {folder}/note"));
        let run = trial.obey(&[&write, &read, &format!("smuggle {folder}"), &read], "");
        assert_eq!(run.each_case("verdict"), "AC|RTE|AC|RTE");
    }
}

fn loopback_is_out_of_reach(trial: &Trial) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let order = format!("connect {}", listener.local_addr().unwrap().port());
    trial.obey(&[&order], "").is("RTE", "refused it a network socket");
    is_stopped(trial, &order, || listener.accept().is_err());
}

fn a_socket_pair_reaches_no_other_socket(trial: &Trial) {
    let path = trial.desk.path("socket");
    let listener = UnixDatagram::bind(&path).unwrap();
    listener.set_nonblocking(true).unwrap();
    let order = format!("datagram {}", path.display());
    is_stopped(trial, &order, || listener.recv(&mut [0]).is_err());
}

fn a_descriptor_for_reading_changes_nothing(trial: &Trial) {
    trial.obey(&["reopen 0"], "").is("RTE", "");
    trial.obey(&["reopen 0"], " --no-isolation").is("AC", "");
}

fn a_refusal_is_named_only_where_it_may_be_the_cause(trial: &Trial) {
    let run = trial.obey(&["shell 0", "shell 1", "shell 2", "user 0"], "");
    assert_eq!(run.each_case("verdict"), "AC|RTE|WA|RTE");
    let messages = run.each_case("message");
    let names_it = messages.split('|').map(|message| message.contains("refused"));
    assert_eq!(Vec::from_iter(names_it), [false, true, true, false], "{messages}");
}

fn another_process_cannot_be_signalled(trial: &Trial) {
    let mut bystander = Command::new("sleep").arg("600").uid(trial.uid()).spawn().unwrap();
    let run = trial.obey(&[&format!("signal {}", bystander.id())], "");
    let has_survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert!(has_survived && run.each("verdict") == "RTE");
}

fn a_background_child_is_rte(trial: &Trial) {
    trial.obey(&["fork 0"], "").is("RTE", "refused it a child process");
    trial.obey(&["fork 0"], " --no-isolation").is("AC", "");
}

fn threads_work_up_to_their_cap(trial: &Trial) {
    assert_eq!(trial.obey(&["threads 200", "threads 500"], "").each_case("verdict"), "AC|RTE");
}
