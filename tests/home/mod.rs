//! What someone uses who solves problems at home.

mod grade;
mod listen;
mod run;
