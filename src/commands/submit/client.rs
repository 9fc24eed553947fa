//! Requests to a site's API.

use std::time::Duration;

use gridjudge_base::Error;
use serde_json::Value;
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

const PATIENCE: Duration = Duration::from_secs(120);
const MAX_REPLY_BYTES: u64 = 256 << 20;

pub struct Client {
    agent: Agent,
    /// With a scheme, and no `/` at its end.
    pub server: String,
    pub token: Option<String>,
}

pub enum Refusal {
    SignedOut(String),
    NotFound(String),
    Wrong(String),
    /// The site cannot be reached, or has failed.
    Away(String),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::SignedOut(cause) | Refusal::NotFound(cause) | Refusal::Wrong(cause) => {
                Self::input(cause)
            }
            Refusal::Away(cause) => Self::judge(cause),
        }
    }
}

/// For one part of a path.
pub fn escaped(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

impl Client {
    /// Any page's address names its site.
    pub fn new(server: &str) -> Result<Self, Error> {
        let uri = if server.contains("://") {
            server.parse::<Uri>()
        } else {
            format!("http://{server}").parse()
        };
        let parts = uri.as_ref().ok().and_then(|uri| uri.scheme_str().zip(uri.authority()));
        let Some((scheme @ ("http" | "https"), host)) = parts else {
            return Err(Error::input(format!(
                "--server takes an address such as http://HOST:8080, and not `{server}`"
            )));
        };
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        #[expect(
            deprecated,
            reason = "the database and NATS use ring too, which builds with cc alone"
        )]
        let tls =
            tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        let mut config = Agent::config_builder().http_status_as_error(false).max_redirects(0);
        if ["localhost", "127.0.0.1", "[::1]"].contains(&host.host()) {
            config = config.proxy(None);
        }
        let agent = config.timeout_global(Some(PATIENCE)).tls_config(tls.build()).build().into();
        Ok(Self { agent, server: format!("{scheme}://{host}"), token: None })
    }

    pub fn get(&self, path: &str) -> Result<Value, Refusal> {
        self.reply(
            self.agent.get(self.url(path)).header("Authorization", self.authorization()).call(),
        )
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Value, Refusal> {
        self.reply(
            self.agent
                .post(self.url(path))
                .header("Authorization", self.authorization())
                .send_json(body),
        )
    }

    pub fn delete(&self, path: &str) -> Result<Value, Refusal> {
        self.reply(
            self.agent.delete(self.url(path)).header("Authorization", self.authorization()).call(),
        )
    }

    fn url(&self, path: &str) -> String {
        format!("{}/api/v1{path}", self.server)
    }

    fn authorization(&self) -> String {
        format!("Bearer {}", self.token.as_deref().unwrap_or_default().trim())
    }

    fn reply(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<Value, Refusal> {
        let server = &self.server;
        let mut response = sent.map_err(|cause| {
            Refusal::Away(format!("{server} cannot be reached ({cause}); --server names the site"))
        })?;
        let (status, body) = (
            response.status(),
            response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_json::<Value>(),
        );
        let cause = match body {
            _ if status == StatusCode::NO_CONTENT => return Ok(Value::Null),
            Ok(body) if status.is_success() => return Ok(body),
            Ok(ref body) if let Some(error) = body["error"].as_str() => {
                format!("{server}: {error}")
            }
            _ if status.is_redirection() => {
                format!("{server} sends visitors elsewhere; try https://")
            }
            _ => format!("{server} answers with {status}, and not as a gridjudge site does"),
        };
        Err(match status.as_u16() {
            401 => Refusal::SignedOut(cause),
            404 => Refusal::NotFound(cause),
            500.. => Refusal::Away(cause),
            _ => Refusal::Wrong(cause),
        })
    }
}
