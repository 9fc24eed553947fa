//! A contest in the terms of CLICS: the Contest API's objects, its event feed, and the Contest Package.

mod feed;
mod intake;
mod objects;
mod package;
mod results;

pub use self::feed::Cursor;
pub(in crate::services) use self::feed::Feeds;
pub use self::intake::Posted;
pub use self::objects::{api_information, contest_object};
