//! Where NATS is, and how to be let in. Credentials are taken out of the URL before anything sees it.

use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use async_nats::ConnectErrorKind::{Dns, Io, TimedOut};
use async_nats::{Client, ConnectOptions, Event};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use url::Url;

use crate::model::{Result, invalid};

#[derive(Clone, Default)]
pub struct QueueFiles {
    /// A `.creds` file.
    pub credentials: Option<PathBuf>,
    /// The certificate of the authority that signed the server's.
    pub authority: Option<PathBuf>,
    /// This client's certificate and key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

/// One or more NATS servers. It displays without any credentials.
#[derive(Clone)]
pub struct QueueAddress {
    servers: Vec<String>,
    /// A user and a password, or a token alone.
    login: Option<(String, Option<String>)>,
    files: QueueFiles,
}

impl QueueAddress {
    /// Reads URLs with commas between them. An error never quotes the text.
    pub fn parse(text: &str, files: QueueFiles) -> Result<Self> {
        let malformed = || {
            invalid(
                "the queue's URL is not of the form nats://USER:PASSWORD@HOST:PORT, or tls://...; \
                 write signs such as @ , and / in a password as %40 %2C and %2F",
            )
        };
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (mut servers, mut login) = (Vec::new(), None);
        for part in text.split(',') {
            let url = Url::parse(part.trim()).map_err(|_| malformed())?;
            let is_plain =
                url.path().len() <= 1 && url.query().is_none() && url.fragment().is_none();
            let host =
                url.host_str().filter(|_| is_plain && ["nats", "tls"].contains(&url.scheme()));
            let (host, port) = (host.ok_or_else(malformed)?, url.port().unwrap_or(4222));
            servers.push(format!("{}://{host}:{port}", url.scheme()));
            if !url.username().is_empty() {
                login = Some((decoded(url.username()), url.password().map(decoded)));
            }
        }
        Ok(Self { servers, login, files })
    }

    /// Fails if NATS refuses this client. If it is only absent, the client goes on trying.
    pub(crate) async fn connect(&self, name: &str) -> Result<Client> {
        let refused = |cause: &dyn fmt::Display| invalid(format!("{self}: {cause}"));
        let error = match self.options(name).await?.connect(&self.servers).await {
            Ok(client) => return Ok(client),
            Err(error) => error,
        };
        let is_absent = matches!(error.kind(), Io | TimedOut | Dns);
        // TLS reports a failed handshake as invalid data on the socket.
        let cause =
            std::error::Error::source(&error).and_then(|cause| cause.downcast_ref::<io::Error>());
        if !is_absent || cause.is_some_and(|cause| cause.kind() == io::ErrorKind::InvalidData) {
            return Err(refused(&error));
        }
        tracing::warn!(queue = %self, cause = %error, "NATS cannot be reached; waiting for it");
        let patient = self.options(name).await?.retry_on_initial_connect();
        patient.connect(&self.servers).await.map_err(|error| refused(&error))
    }

    async fn options(&self, name: &str) -> Result<ConnectOptions> {
        let last = Mutex::default();
        let mut options = ConnectOptions::new()
            .name(name)
            .max_reconnects(None)
            .reconnect_delay_callback(|tries| Duration::from_millis(100 * tries.min(10) as u64))
            .ping_interval(Duration::from_secs(3))
            .request_timeout(Some(Duration::from_secs(4)))
            .event_callback(move |event| {
                log(event, &last);
                std::future::ready(())
            });
        options = match self.login.clone() {
            Some((user, Some(password))) => options.user_and_password(user, password),
            Some((token, None)) => options.token(token),
            None => options,
        };
        let QueueFiles { credentials, authority, identity } = self.files.clone();
        let pair = identity.iter().flat_map(|(certificate, key)| [certificate, key]);
        for file in pair.chain(&authority).chain(&credentials) {
            let opened = std::fs::File::open(file);
            opened.map_err(|cause| invalid(format!("{}: {cause}", file.display())))?;
        }
        if let Some(file) = credentials {
            let unusable = |_| invalid(format!("{}: this is no .creds file", file.display()));
            options = options.credentials_file(&file).await.map_err(unusable)?;
        }
        if let Some(file) = authority {
            options = options.add_root_certificates(file).require_tls(true);
        }
        if let Some((certificate, key)) = identity {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }
}

/// Each try to connect fails in the same way, and only the first is worth a line.
fn log(event: Event, last: &Mutex<Option<Event>>) {
    if last.lock().replace(event.clone()).as_ref() == Some(&event) {
        return;
    }
    match event {
        Event::Connected => tracing::info!("connected to NATS"),
        Event::Disconnected => tracing::warn!("NATS is gone; waiting for it"),
        Event::ServerError(cause) => tracing::warn!(%cause, "NATS objects"),
        Event::ClientError(cause) => tracing::warn!(%cause, "no connection to NATS"),
        _ => {}
    }
}

impl fmt::Display for QueueAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.servers.join(","))
    }
}
