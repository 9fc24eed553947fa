//! A class: course systems' exports, rosters, reports and records. Internal to gridjudge: no stable interface.

#![forbid(unsafe_code)]

pub mod people;
pub mod reports;
