//! The browser's rules must say what these do, of legal moves and of illegal ones.

use std::io::Write;
use std::process::Command;

use gridjudge_puzzles::grid::{Direction, Point};
use gridjudge_puzzles::{klotski, sokoban};
use gridjudge_workshop::practice::boards;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use crate::{PUZZLES, bundled, in_repository, made};

const STEPS: usize = 120;

/// Tiles with holes and overhangs, walls, and room for winding ways.
const ROOMY: &str = "field 7 by 6 ; move a to 6 : 5\n\
    a..#..B\n.#...BB\nCCC.#..\nC1C....\nCCC.D#.\n..DDD..\n";
/// Boxes in rows, and a player who starts on a goal.
const CROWDED: &str = "########\n#+$$ . #\n# $* . #\n#      #\n########\n";

fn any_direction(random: &mut TestRng) -> Direction {
    Direction::ALL[random.random_range(0..4)]
}

fn rows(view: &Value) -> String {
    let rows = view["rows"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
    rows.collect::<Vec<_>>().join("\n")
}

fn klotski_vectors(view: &Value, random: &mut TestRng) -> Vec<Value> {
    use klotski::{Game, Metric};
    let rows = rows(view);
    let (height, width) = (rows.lines().count(), rows.lines().next().unwrap().len());
    let (tile, goal) = (view["goal_tile"].as_str().unwrap(), &view["goal"]);
    let header =
        format!("field {width} by {height} ; move {tile} to {} : {}", goal["x"], goal["y"]);
    let board = &klotski::parse_boards(&format!("{header}\n{rows}")).unwrap()[0];
    let counts = |game: &Game<'_>| -> Value {
        Metric::ALL.iter().map(|&metric| (metric.name(), game.cost(metric))).collect()
    };
    let (mut game, mut name) = (Game::new(board), board.tiles()[0].name);
    let vector = |_| {
        if random.random_bool(0.5) {
            name = board.tiles()[random.random_range(0..board.tiles().len())].name;
        }
        let direction = any_direction(random);
        let is_legal = game.step(name, direction).is_ok();
        let [x, y] = [width, height].map(|side| random.random_range(-1..=side as i32));
        let position = game.position();
        let mut trip = Game::new(&position);
        let travel = trip.travel(name, Point { x, y }).ok().map(|()| counts(&trip));
        json!({
            "tile": char::from(name), "letter": direction.letter(), "legal": is_legal,
            "drawn": game.draw(), "counts": counts(&game), "solved": game.is_solved(),
            "to": {"x": x, "y": y}, "travel": travel,
        })
    };
    (0..STEPS).map(vector).collect()
}

fn sokoban_vectors(view: &Value, random: &mut TestRng) -> Vec<Value> {
    use sokoban::{Collection, Game, Metric};
    let collection = Collection::parse(&rows(view).replace('_', "#")).unwrap();
    let mut game = Game::new(collection.only_level().unwrap());
    let vector = |_| {
        let direction = any_direction(random);
        let is_legal = game.step(direction).is_ok();
        let counts: Value =
            Metric::ALL.iter().map(|&metric| (metric.name(), game.cost(metric))).collect();
        json!({
            "letter": direction.letter(), "legal": is_legal,
            "drawn": game.draw(), "counts": counts, "solved": game.is_solved(),
        })
    };
    (0..STEPS).map(vector).collect()
}

#[test]
#[ignore = "needs node"]
fn the_browser_plays_by_the_same_rules() {
    let own = [("klotski", ROOMY), ("sokoban", CROWDED)].map(|(checker, input)| {
        made(&[("gridjudge.yaml", &format!("checker: {checker}")), ("data/sample/1.in", input)])
    });
    let bundled = PUZZLES.map(bundled);
    let problems = bundled.iter().chain(own.iter().map(|(problem, _)| problem));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let games = problems.flat_map(|problem| boards(problem).unwrap()).map(|board| {
        let view = board.view();
        let vectors = match view["puzzle"].as_str() {
            Some("klotski") => klotski_vectors(&view, &mut random),
            _ => sokoban_vectors(&view, &mut random),
        };
        json!({"case": board.case, "view": view, "vectors": vectors})
    });
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(games.collect::<Value>().to_string().as_bytes()).unwrap();
    let mut node = Command::new("node");
    node.arg(in_repository("tests/browser/rules.mjs")).env("VECTORS", file.path());
    let output = node.output().expect("node is installed");
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}
