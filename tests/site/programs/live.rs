//! The stream of events.

use rustix::process::Signal;

use crate::site::desk;
use crate::support::sent::events;
use crate::support::site::Server;

#[test]
fn a_stream_tells_only_of_ones_own_submissions_and_ends_with_the_server() {
    let desk = desk();
    let mut server = Server::start(&desk, "--workers 0");
    let (host, ann, bo) = (server.admin(&desk, ""), server.register("ann"), server.register("bo"));
    let [mut to_host, mut to_ann] = [&host, &ann].map(events);
    let is_id = |word: &String| word.parse::<i64>().is_ok();
    let others = bo.submit("add", "rust", "x");
    assert_eq!(to_host.find(is_id), Some(others.to_string()));
    let own = ann.submit("add", "rust", "x");
    assert_eq!(to_ann.find(is_id), Some(own.to_string()));
    assert!(server.process.end_with(Signal::TERM).success());
    // Reading fails if the stream was cut off after the server's patience ran out.
    assert_eq!(to_ann.find(is_id), None);
}

#[test]
fn a_change_that_another_server_stores_in_the_same_file_arrives() {
    let desk = desk();
    let servers = [(); 2].map(|()| Server::start(&desk, "--workers 0"));
    let ann = servers[0].register("ann");
    let mut words = events(&ann);
    // A heartbeat shows that all before it has been told.
    assert!(words.any(|word| word == "nothing"));
    ann.at(&servers[1]).submit("add", "rust", "x");
    assert!(words.any(|word| word == "anything"));
}
