//! Boards that are played by hand.

mod boards;
mod browser_rules;
mod games;

use std::fs;
use std::path::{Path, PathBuf};

use gridjudge_problem::Problem;
use gridjudge_workshop::practice::{self, Board};
use tempfile::TempDir;

const PUZZLES: [&str; 4] = ["klotski", "klotski-moves", "sokoban", "sokoban-cody"];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn bundled(name: &str) -> Problem {
    gridjudge_problem::load(&in_repository("problems").join(name), name).unwrap()
}

/// A problem of these files, and the folder that holds it.
fn made(files: &[(&str, &str)]) -> (Problem, TempDir) {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    (gridjudge_problem::load(folder.path(), "made").unwrap(), folder)
}

fn board(problem: &Problem, case: &str) -> Board {
    practice::boards(problem).unwrap().into_iter().find(|board| board.case == case).unwrap()
}
