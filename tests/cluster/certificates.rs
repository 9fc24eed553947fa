//! An authority of the test's own, and a certificate of it for this machine.

use crate::support::{Desk, in_repository};

/// It holds `ca.pem`, and `fullchain.pem` with `privkey.pem`, which serve a server or a client.
pub struct Certificates(Desk);

impl Certificates {
    pub fn new() -> Self {
        let desk = Desk::empty();
        let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2";
        for arguments in [
            "-subj /CN=authority -keyout ca.key -out ca.pem",
            "-subj /CN=localhost -keyout privkey.pem -out fullchain.pem -CA ca.pem -CAkey ca.key \
             -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:localhost",
        ] {
            let made = desk.command("openssl", &format!("{new} {arguments}")).output().unwrap();
            assert!(made.status.success(), "{made:?}");
        }
        Self(desk)
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path(name).to_str().unwrap().to_owned()
    }

    /// One of the manual's configurations, with these certificates.
    pub fn in_example(&self, name: &str) -> String {
        let text = std::fs::read_to_string(in_repository("docs/deploy").join(name)).unwrap();
        text.replace("/etc/ssl/gridjudge/", &self.path(""))
    }
}
