//! A class: course systems' exports, rosters, grades, reports and similar work. Internal to
//! gridjudge: no stable interface.

#![forbid(unsafe_code)]

pub mod code;
pub mod gradebook;
pub mod homework;
pub mod people;
pub mod reports;
pub mod similar;
pub mod table;
