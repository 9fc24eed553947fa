//! Moments, as the database stores them and as people read them.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::Result;

/// Milliseconds since 1970. It displays and serialises as RFC 3339.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, utoipa::ToSchema,
)]
#[schema(value_type = String, format = DateTime)]
#[serde(transparent)]
pub struct Moment(pub i64);

impl Moment {
    pub fn now() -> Self {
        Timestamp::now().into()
    }

    pub fn plus(self, time: Duration) -> Self {
        Self(self.0 + time.as_millis() as i64)
    }

    pub fn minus(self, time: Duration) -> Self {
        Self(self.0 - time.as_millis() as i64)
    }

    pub fn elapsed(self) -> Duration {
        Duration::from_millis((Self::now().0 - self.0).max(0) as u64)
    }

    /// In the server's time zone, which it names.
    pub fn for_people(self) -> String {
        let local = self.timestamp().to_zoned_datetime(TimeZone::system());
        local.strftime("%Y-%m-%d %H:%M %Z").to_string()
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

impl From<Timestamp> for Moment {
    fn from(time: Timestamp) -> Self {
        Self(time.as_millisecond())
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timestamp().fmt(f)
    }
}

impl serde::Serialize for Moment {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
