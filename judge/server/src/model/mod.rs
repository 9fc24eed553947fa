//! The types that all layers share. Nothing here knows of SQL, NATS or HTTP.

mod catalog;
mod contest;
mod error;
mod homework;
mod ids;
mod job;
pub mod links;
mod moment;
mod record;
mod rejudge;
mod standings;
mod submission;
mod user;

pub use self::{
    catalog::*, contest::*, error::*, homework::*, ids::*, job::*, moment::*, record::*,
    rejudge::*, standings::*, submission::*, user::*,
};

#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub offset: i64,
    pub limit: i64,
}
