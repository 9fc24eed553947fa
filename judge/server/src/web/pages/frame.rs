//! Who is reading a page, and where they are.

use std::sync::Arc;

use axum::extract::{FromRequestParts, OriginalUri};
use axum::http::request::Parts;
use axum::http::{Uri, header};

use super::show::{Count, Points};
use crate::model::{Moment, Result, SiteError, User, links};
use crate::services::contests::Seat;
use crate::services::{HostedSet, Listed, Registration, Site};
use crate::web::visitor::{Peer, Visitor};

/// What every page has around it.
pub struct Frame {
    pub site_title: String,
    pub user: Option<User>,
    pub uri: Uri,
    pub peer: Peer,
    /// The site's address as this browser knows it.
    pub origin: String,
    /// Whether to offer a guest to register.
    pub may_register: bool,
}

impl FromRequestParts<Arc<Site>> for Frame {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self> {
        let Ok(OriginalUri(uri)) = OriginalUri::from_request_parts(parts, site).await;
        let Visitor { user, peer, .. } = Visitor::from_request_parts(parts, site).await?;
        let host = parts.headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let scheme = if peer.is_https { "https" } else { "http" };
        let origin = format!("{scheme}://{}", host.unwrap_or("HOST"));
        // The page that says that the database has failed needs a frame too.
        let may_register = user.is_none()
            && site
                .accounts
                .admission()
                .await
                .is_ok_and(|admission| admission.registration != Registration::Closed);
        Ok(Self {
            site_title: site.catalog.listing().title.clone(),
            user,
            uri,
            peer,
            origin,
            may_register,
        })
    }
}

impl Frame {
    pub fn is_admin(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.is_admin)
    }

    /// What scripts store a user's drafts and games under. No other account has it, even under the
    /// same name or after a restore. It is empty for a guest.
    pub fn storage_key(&self) -> String {
        self.user
            .as_ref()
            .map(|user| format!("u{}-{}", user.id, user.created_at.0))
            .unwrap_or_default()
    }

    /// For a form's reply that shows another page, whose links must not lead to the form's address.
    pub fn at(self, path: &str) -> Self {
        Self { uri: path.parse().unwrap_or_default(), ..self }
    }

    pub fn is_shut_out(&self, listed: &Listed) -> bool {
        listed.is_closed_to(self.user.as_ref())
    }

    /// The viewer's own `due` and `closes`.
    pub fn times(&self, set: &HostedSet) -> [Option<Moment>; 2] {
        let own = set.deadline_for(self.user.as_ref());
        [own.due, own.closes].map(|time| time.map(Moment))
    }

    pub fn has_extension(&self, set: &HostedSet) -> bool {
        set.deadline_for(self.user.as_ref()) != set.rules.deadline()
    }

    /// What a program that is sent now would earn, if that is not all of its points.
    pub fn late_notice(&self, listed: &Listed) -> Option<String> {
        let rules = listed.rules_for(self.user.as_ref());
        if !rules.counts(listed.at.0) {
            let is_practice =
                rules.deadline.has_closed_by(listed.at.0) && !self.is_shut_out(listed);
            return is_practice.then(|| "This set has closed. What you send now is judged for practice, and changes no score.".to_owned());
        }
        let (days, worth) = (rules.deadline.days_late(listed.at.0), rules.worth.possible());
        let cost = match rules.penalty(days) {
            0.0 => ", which costs no points".to_owned(),
            percent => format!(
                ", and loses {percent}%: it earns at most {} of {}. Your best result after the penalty counts",
                rules.after_penalty(worth, days),
                worth.points()
            ),
        };
        (days > 0).then(|| format!("What you send now is {} late{cost}.", days.of("day")))
    }

    /// `None` for a set that is no contest.
    pub fn seat(&self, set: &Arc<HostedSet>) -> Option<Seat> {
        Seat::at(set, self.user.as_ref())
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.user.as_ref().is_some_and(|user| user.name == name)
    }

    /// The value of `aria-current` for a link to this part of the site.
    pub fn current(&self, start: &str) -> &'static str {
        let path = self.uri.path();
        let is_current = path.starts_with(start) || (path == "/" && start == "/problems");
        if is_current { "page" } else { "false" }
    }

    /// A query that leads back here after signing in.
    pub fn way_back(&self) -> String {
        match self.uri.path() {
            "/login" | "/register" => {
                self.uri.query().map(|query| format!("?{query}")).unwrap_or_default()
            }
            _ => format!("?next={}", links::escaped(self.here())),
        }
    }

    pub fn here(&self) -> &str {
        self.uri.path_and_query().map_or("/", |here| here.as_str())
    }
}
