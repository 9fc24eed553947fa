//! A plain breadth-first search, which shares nothing with the solver under test.

use std::collections::{BTreeMap, HashSet, VecDeque};

use gridjudge_puzzles::grid::{Direction, Point};
use gridjudge_puzzles::klotski::{Board, Metric, WALL};

/// A position that can be reached.
pub struct Reached {
    /// In the order of the board's tiles.
    pub places: Vec<Point>,
    pub cost: u64,
}

/// Every position that can be reached, cheapest first.
pub fn explore(board: &Board, metric: Metric) -> impl Iterator<Item = Reached> {
    let tiles = board.tiles();
    let first_twin = |tile: usize| tiles.iter().position(|other| other.shape == tiles[tile].shape);
    let kinds: Vec<Option<usize>> = (0..tiles.len())
        .map(|tile| first_twin(tile).filter(|_| tile != board.goal_tile()))
        .collect();
    let without_names = move |places: &[Point]| -> BTreeMap<(i32, i32), Option<usize>> {
        places.iter().map(|place| (place.x, place.y)).zip(kinds.iter().copied()).collect()
    };
    let start: Vec<Point> = tiles.iter().map(|tile| tile.place).collect();
    let mut seen = HashSet::from([without_names(&start)]);
    let mut queue = VecDeque::from([Reached { places: start, cost: 0 }]);
    std::iter::from_fn(move || {
        let reached = queue.pop_front()?;
        for places in successors(board, metric, &reached.places) {
            if seen.insert(without_names(&places)) {
                queue.push_back(Reached { places, cost: reached.cost + 1 });
            }
        }
        Some(reached)
    })
}

/// The optimum, or `None` if there is no solution.
pub fn optimum(board: &Board, metric: Metric) -> Option<u64> {
    let solved =
        explore(board, metric).find(|reached| reached.places[board.goal_tile()] == board.goal());
    solved.map(|reached| reached.cost)
}

fn successors(board: &Board, metric: Metric, places: &[Point]) -> Vec<Vec<Point>> {
    let mut squares = board.squares().clone();
    for point in squares.points() {
        if squares[point] != WALL {
            squares[point] = b'.';
        }
    }
    for (tile, &place) in board.tiles().iter().zip(places) {
        tile.shape.iter().for_each(|&square| squares[place + square] = tile.name);
    }
    let mut successors = Vec::new();
    for (number, tile) in board.tiles().iter().enumerate() {
        let is_free = |point| squares.get(point).is_some_and(|on| on == b'.' || on == tile.name);
        let fits = |place: Point| tile.shape.iter().all(|&square| is_free(place + square));
        for place in destinations(metric, places[number], fits) {
            let mut next = places.to_vec();
            next[number] = place;
            successors.push(next);
        }
    }
    successors
}

fn destinations(metric: Metric, from: Point, fits: impl Fn(Point) -> bool) -> Vec<Point> {
    let ray = |start: Point, direction| {
        std::iter::successors(Some(start.step(direction)), move |place| Some(place.step(direction)))
            .take_while(|&place| fits(place))
    };
    let steps = |start| Direction::ALL.into_iter().flat_map(move |way| ray(start, way).take(1));
    match metric {
        Metric::Steps => steps(from).collect(),
        Metric::Slides => Direction::ALL.into_iter().flat_map(|way| ray(from, way)).collect(),
        Metric::Moves => {
            let (mut reached, mut pending) = (vec![from], vec![from]);
            while let Some(place) = pending.pop() {
                for next in steps(place) {
                    if !reached.contains(&next) {
                        reached.push(next);
                        pending.push(next);
                    }
                }
            }
            reached.split_off(1)
        }
    }
}
