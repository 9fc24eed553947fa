//! Reads the one request of a connection, and takes it only if no web page can have sent it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Shutdown, TcpStream};
use std::time::Duration;

const MAX_HEAD_BYTES: u64 = 16 << 10;
const MAX_BODY_BYTES: u64 = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(10);
const EXTENSIONS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub struct Refusal {
    status: u16,
    pub cause: String,
}

impl Refusal {
    pub fn new(status: u16, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into() }
    }
}

impl From<io::Error> for Refusal {
    fn from(cause: io::Error) -> Self {
        Self::new(400, format!("it broke off: {cause}"))
    }
}

/// Gives the body.
pub fn read(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let (mut reader, mut head) = (BufReader::new(stream).take(MAX_HEAD_BYTES), Vec::new());
    while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
        return Err(Refusal::new(400, "it is not HTTP"));
    }
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    // A page's request names its origin. One that reaches this port under the page's own name names that host.
    let is_extension = |origin: String| EXTENSIONS.iter().any(|start| origin.starts_with(start));
    if !(header("origin").is_none_or(is_extension)
        && header("host").is_none_or(|host| is_loopback(&host)))
    {
        return Err(Refusal::new(403, "it comes from a web page, and not from an extension"));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new(405, "only POST is taken"));
    }
    if header("content-type")
        .is_none_or(|kind| kind.split(';').next().map(str::trim) != Some("application/json"))
    {
        return Err(Refusal::new(415, "its Content-Type is not application/json"));
    }
    let length = header("content-length").and_then(|length| length.parse::<u64>().ok());
    let length = length.ok_or_else(|| Refusal::new(411, "it has no Content-Length"))?;
    if length > MAX_BODY_BYTES {
        return Err(Refusal::new(
            413,
            format!("it is larger than the limit of {} MiB", MAX_BODY_BYTES >> 20),
        ));
    }
    let mut body = Vec::new();
    reader.set_limit(length);
    reader.read_to_end(&mut body)?;
    Ok(body)
}

/// A client that has gone needs no answer.
pub fn answer(mut stream: TcpStream, result: Result<(), Refusal>) {
    let Refusal { status, cause } = result.err().unwrap_or(Refusal::new(200, "ok"));
    let head = format!(
        "Content-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\nConnection: close",
        cause.len()
    );
    let _ = stream.write_all(format!("HTTP/1.1 {status} \r\n{head}\r\n\r\n{cause}").as_bytes());
    // Closing with unread bytes would reset the connection before the answer is read.
    let _ = stream.shutdown(Shutdown::Write);
    let _ = io::copy(&mut stream.take(2 * MAX_BODY_BYTES), &mut io::sink());
}

fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    name == "localhost"
        || name.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
