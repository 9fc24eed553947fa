//! The manual's reverse proxy, in front of a real server.

use rustix::process::Signal;
use serde_json::json;

use crate::cluster::certificates::Certificates;
use crate::cluster::machines::{Site, adder, logged};
use crate::support::services::{free_port, installed};
use crate::support::site::{PASSWORD, Process, eventually};
use crate::support::{Desk, Run};

/// The client's own address, which is not the proxy's.
const CLIENT: &str = "127.0.0.9";

struct Proxy {
    process: Process,
    url: String,
    certificates: Certificates,
    desk: Desk,
}

impl Proxy {
    fn before(site: &Site) -> Self {
        let (desk, certificates, port) = (Desk::empty(), Certificates::new(), free_port());
        let example = (certificates.in_example("nginx.conf"))
            .replace("127.0.0.1:8080", site.server.url.trim_start_matches("http://"))
            .replace("listen 80", &format!("listen 127.0.0.1:{}", free_port()))
            .replace("listen 443", &format!("listen 127.0.0.1:{port}"));
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let folders = String::from_iter(folders.map(|name| format!("{name}_temp_path {name};")));
        let own = "daemon off; master_process off; pid pid; events {}";
        desk.write("nginx.conf", format!("{own} http {{ access_log off; {folders}\n{example} }}"));
        let mut command =
            desk.command(installed("nginx").to_str().unwrap(), "-e stderr -c nginx.conf -p");
        let process = Process::logged(&desk, command.arg(desk.path(""))).listening(&desk, port);
        Self { process, url: format!("https://127.0.0.1:{port}"), certificates, desk }
    }

    /// The reply's head and body.
    #[track_caller]
    fn ask(&self, path: &str, arguments: &[&str]) -> String {
        let (url, authority) = (&self.url, self.certificates.path("ca.pem"));
        let fixed =
            format!("-q -sSi --noproxy * --interface {CLIENT} --cacert {authority} {url}{path}");
        let run = Run::from(self.desk.command("curl", &fixed).args(arguments).output().unwrap());
        assert_eq!(run.status, 0, "{run:?}");
        run.out
    }

    /// Signs in as a browser does, with a forged address. Gives the reply, and the logged address.
    fn sign_in(&self, site: &Site) -> (String, serde_json::Value) {
        site.server.register("ada");
        let (origin, form) =
            (format!("Origin: {}", self.url), format!("name=ada&password={PASSWORD}"));
        let reply =
            self.ask("/login", &["-H", &origin, "-H", "X-Forwarded-For: 192.0.2.7", "-d", &form]);
        assert!(reply.starts_with("HTTP/1.1 303"), "{reply}");
        let find =
            || logged(&site.desk, "request").into_iter().find(|line| line["path"] == "/login");
        (reply, eventually("its line in the log", find)["address"].take())
    }
}

#[test]
#[ignore = "needs nginx, openssl, curl and gcc"]
fn behind_a_trusted_proxy_the_site_knows_its_clients() {
    let site = Site::start("--workers 1 --trusted-proxy 127.0.0.1");
    let mut proxy = Proxy::before(&site);
    let (reply, address) = proxy.sign_in(&site);
    assert!(reply.contains("; Secure") && address == CLIENT, "{address} {reply}");
    let foreign =
        proxy.ask("/login", &["-H", "Origin: https://other.example.org", "-d", "name=ada"]);
    assert!(foreign.starts_with("HTTP/1.1 403"), "{foreign}");
    assert!(proxy.ask("/metrics", &[]).starts_with("HTTP/1.1 404"));

    let source = format!("{}/*{}*/", adder(""), "\"".repeat(1_000_000));
    proxy.desk.write("body", json!({ "language": "c", "source": source }).to_string());
    let token = format!("Authorization: Bearer {}", site.user.token.as_ref().unwrap());
    let reply =
        proxy.ask("/api/v1/problems/add/submissions", &["-H", &token, "--data-binary", "@body"]);
    assert!(reply.contains("HTTP/1.1 202") && reply.ends_with(r#"{"id":1}"#), "{reply}");
    let result = proxy.ask("/api/v1/submissions/1?wait=30", &["-H", &token]);
    assert!(result.contains(r#""verdict":"AC""#));
    assert!(proxy.process.end_with(Signal::TERM).success());
}

#[test]
#[ignore = "needs nginx, openssl and curl"]
fn a_proxy_that_is_not_named_is_not_believed() {
    let site = Site::start("--workers 0");
    let (reply, address) = Proxy::before(&site).sign_in(&site);
    assert!(!reply.contains("; Secure") && address == "127.0.0.1", "{address} {reply}");
}
