//! The manual: its links lead somewhere, and its tutorials do what they show.

mod links;
mod reader;
mod tutorials;
