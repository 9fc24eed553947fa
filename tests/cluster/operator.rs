//! What NATS's own tool `nsc` would make: an operator, an account with JetStream, and a user.

use data_encoding::BASE64URL_NOPAD;
use nkeys::KeyPair;
use serde_json::{Value, json};

pub struct Operator {
    /// For the NATS server.
    pub settings: String,
    /// The user's `.creds` file.
    pub creds: String,
}

fn token(issuer: &KeyPair, subject: &KeyPair, mut claims: Value) -> String {
    claims["version"] = 2.into();
    let head = json!({ "typ": "JWT", "alg": "ed25519-nkey" });
    let body = json!({ "iss": issuer.public_key(), "sub": subject.public_key(), "iat": 1, "nats": claims });
    let signed =
        [head, body].map(|part| BASE64URL_NOPAD.encode(part.to_string().as_bytes())).join(".");
    format!("{signed}.{}", BASE64URL_NOPAD.encode(&issuer.sign(signed.as_bytes()).unwrap()))
}

impl Operator {
    pub fn new() -> Self {
        let (operator, user) = (KeyPair::new_operator(), KeyPair::new_user());
        let [system, account] = [(); 2].map(|()| KeyPair::new_account());
        let limits = json!({
            "subs": -1, "data": -1, "payload": -1, "conn": -1, "disk_storage": -1, "streams": -1, "consumer": -1,
        });
        let settings = format!(
            "operator: {:?}\nresolver: MEMORY\nsystem_account: {system_key}\n\
             resolver_preload {{ {system_key}: {:?}, {}: {:?} }}",
            token(&operator, &operator, json!({ "type": "operator" })),
            token(&operator, &system, json!({ "type": "account" })),
            account.public_key(),
            token(&operator, &account, json!({ "type": "account", "limits": limits })),
            system_key = system.public_key(),
        );
        let rights = json!({ "type": "user", "subs": -1, "data": -1, "payload": -1 });
        let parts = [
            ("NATS USER JWT", token(&account, &user, rights)),
            ("USER NKEY SEED", user.seed().unwrap()),
        ];
        let creds = parts.map(|(name, text)| {
            format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n")
        });
        Self { settings, creds: creds.join("\n") }
    }
}
