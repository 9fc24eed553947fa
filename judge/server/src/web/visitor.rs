//! Who is asking, and from where.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{ConnectInfo, FromRequestParts, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use ipnet::IpNet;
use serde::de::DeserializeOwned;

use super::{App, Reply};
use crate::model::{Forbidden, Result, SignedOut, SiteError, User, internal, invalid};
use crate::services::contests::{Juror, Seat};
use crate::services::{Listed, Site, TOKEN_LIFETIME};

const COOKIE: &str = "gridjudge";

/// The address or network of a reverse proxy.
#[derive(Clone, Debug)]
pub struct Proxy(IpNet);

impl FromStr for Proxy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        network
            .map(Self)
            .map_err(|_| "expected an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
    }
}

/// The client, behind any trusted proxies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peer {
    pub address: IpAddr,
    pub is_https: bool,
}

#[derive(Clone)]
pub struct Visitor {
    pub peer: Peer,
    pub user: Option<User>,
    pub token: Option<String>,
}

pub struct Admin(pub User);

/// The user's name, on a response, for the log.
#[derive(Clone)]
pub struct SignedIn(pub String);

impl Peer {
    /// Each proxy appends the address that it saw, and all before the last untrusted one is hearsay.
    fn of(socket: IpAddr, headers: &HeaderMap, proxies: &[Proxy]) -> Self {
        let is_trusted = |address: IpAddr| proxies.iter().any(|proxy| proxy.0.contains(&address));
        let values = |name| {
            let lines =
                headers.get_all(name).into_iter().map(|line| line.to_str().unwrap_or_default());
            lines.flat_map(|line| line.split(',')).map(str::trim)
        };
        let mut address = socket.to_canonical();
        let is_https = is_trusted(address) && values("x-forwarded-proto").next() == Some("https");
        for hop in values("x-forwarded-for").rev() {
            match hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())) {
                Ok(hop) if is_trusted(address) => address = IpAddr::to_canonical(&hop),
                _ => break,
            }
        }
        Self { address, is_https }
    }

    /// The `Set-Cookie` header that signs a browser in, or without a token out.
    pub fn session(self, token: Option<String>) -> [(header::HeaderName, String); 1] {
        let seconds = if token.is_some() { TOKEN_LIFETIME.as_secs() } else { 0 };
        let cookie = Cookie::build((COOKIE, token.unwrap_or_default())).path("/").http_only(true);
        let cookie = cookie.same_site(SameSite::Lax).secure(self.is_https);
        [(header::SET_COOKIE, format!("{cookie}; Max-Age={seconds}"))]
    }
}

/// The token with which a response signs a browser in.
pub fn granted_token(headers: &HeaderMap) -> Option<String> {
    let cookie = Cookie::parse(headers.get(header::SET_COOKIE)?.to_str().ok()?).ok()?;
    (cookie.name() == COOKIE && !cookie.value().is_empty()).then(|| cookie.value().to_owned())
}

/// The scheme of a request's `Authorization` header, and what follows it.
pub fn authorization(headers: &HeaderMap) -> Option<(&str, &str)> {
    headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')
}

pub async fn locate(
    State(proxies): State<Arc<[Proxy]>>,
    ConnectInfo(socket): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let peer = Peer::of(socket.ip(), request.headers(), &proxies);
    request.extensions_mut().insert(peer);
    next.run(request).await
}

pub async fn identify(site: App, peer: Extension<Peer>, mut request: Request, next: Next) -> Reply {
    let headers = request.headers();
    let bearer = authorization(headers).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let cookie = || Some(CookieJar::from_headers(headers).get(COOKIE)?.value().to_owned());
    let token = bearer.map(|(_, token)| token.trim().to_owned()).or_else(cookie);
    let user = match &token {
        Some(token) => site.user_with_token(token).await?,
        None => None,
    };
    let name = user.as_ref().map(|user| SignedIn(user.name.clone()));
    request.extensions_mut().insert(Visitor { peer: *peer, user, token });
    let mut response = next.run(request).await;
    name.into_iter().for_each(|name| drop(response.extensions_mut().insert(name)));
    Ok(response)
}

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        parts.extensions.get().cloned().ok_or_else(|| internal("this route identifies nobody"))
    }
}

impl<S: Sync> FromRequestParts<S> for User {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Visitor { user, token, .. } = Visitor::from_request_parts(parts, state).await?;
        user.ok_or_else(|| {
            SignedOut.because(match token {
                Some(_) => "the token is unknown or has expired; sign in again",
                None => "sign in first: send `Authorization: Bearer TOKEN`, with a token from POST /api/v1/tokens",
            })
        })
    }
}

impl<S: Sync> FromRequestParts<S> for Admin {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let user = User::from_request_parts(parts, state).await?;
        user.is_admin
            .then_some(Self(user))
            .ok_or_else(|| Forbidden.because("this is for administrators only"))
    }
}

/// The problem that the route's `{problem}` names, if the visitor may see it.
impl FromRequestParts<Arc<Site>> for Listed {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self> {
        let Path(names) =
            Path::<Vec<String>>::from_request_parts(parts, site).await.map_err(invalid)?;
        site.problem(&names[0], Visitor::from_request_parts(parts, site).await?.user.as_ref())
    }
}

/// The visitor's seat in the contest that the route's `{contest}` names.
impl FromRequestParts<Arc<Site>> for Seat {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self> {
        let Path(names) =
            Path::<Vec<String>>::from_request_parts(parts, site).await.map_err(invalid)?;
        site.seat(&names[0], Visitor::from_request_parts(parts, site).await?.user.as_ref())
    }
}

impl FromRequestParts<Arc<Site>> for Juror {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self> {
        Seat::from_request_parts(parts, site).await?.juror()
    }
}

pub struct Id<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Id<T> {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let id = Path::from_request_parts(parts, state).await.map(|Path(id)| Self(id));
        id.map_err(|_| invalid("the id in this address is not a number"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peer(socket: &str, forwarded: &str, proxies: &[&str]) -> (String, bool) {
        let mut headers = HeaderMap::new();
        headers.insert("x-forwarded-for", forwarded.parse().unwrap());
        headers.insert("x-forwarded-proto", "https".parse().unwrap());
        let proxies = Vec::from_iter(proxies.iter().map(|proxy| proxy.parse().unwrap()));
        let Peer { address, is_https } = Peer::of(socket.parse().unwrap(), &headers, &proxies);
        (address.to_string(), is_https)
    }

    #[test]
    fn forwarded_addresses_count_only_as_far_as_proxies_are_trusted() {
        let (forwarded, local) = ("192.0.2.1, 192.0.2.2, 10.1.1.1", "127.0.0.1");
        assert_eq!(peer(local, forwarded, &[]), (local.into(), false));
        assert_eq!(peer(local, forwarded, &["10.0.0.0/8"]), (local.into(), false));
        assert_eq!(peer("::ffff:127.0.0.1", forwarded, &[local]), ("10.1.1.1".into(), true));
        assert_eq!(peer(local, forwarded, &[local, "10.0.0.0/8"]), ("192.0.2.2".into(), true));
        assert_eq!(peer(local, "192.0.2.1, unknown", &[local]), (local.into(), true));
    }
}
