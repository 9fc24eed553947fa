//! The bundled problems' generated files. They also pin what a seed gives, on every machine.

use std::fs;

use crate::support::{Desk, in_repository};

/// Runs each line of a problem's script, and gives the files that it writes.
fn regenerated(problem: &str) -> Vec<String> {
    let read = |name: &str| {
        fs::read_to_string(in_repository(&format!("problems/{problem}/{name}"))).expect(name)
    };
    let (desk, script) = (Desk::empty(), read("generators/make.sh"));
    let commands = script.lines().filter_map(|line| line.strip_prefix("gridjudge "));
    let compared = commands.filter_map(|line| line.split_once(" > ")).map(|(arguments, file)| {
        let made = desk.run(&format!("{arguments} --jobs 1 --time-limit 600"));
        assert_eq!(made.out, read(file), "{problem}/{file}");
        file.to_owned()
    });
    compared.collect()
}

#[track_caller]
fn is_made_from_its_seeds(problem: &str, practice: usize) {
    let files = regenerated(problem);
    let count = |folder| files.iter().filter(|file| file.starts_with(folder)).count();
    assert!(count("data/secret/") >= 20 && count("practice/") == practice, "{files:?}");
}

#[test]
fn the_boards_are_those_of_their_seeds() {
    is_made_from_its_seeds("klotski", 0);
    is_made_from_its_seeds("klotski-moves", 30);
}

#[test]
fn the_levels_are_those_of_their_seeds() {
    is_made_from_its_seeds("sokoban", 30);
    is_made_from_its_seeds("sokoban-cody", 0);
}

#[test]
fn the_cars_are_those_of_their_seeds() {
    is_made_from_its_seeds("rush-hour", 30);
}
