//! A class: course systems' exports, rosters and records. Internal to gridjudge: no stable interface.

#![forbid(unsafe_code)]

pub mod people;
