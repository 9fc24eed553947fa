//! Every bound and every deadlock test, against the true costs of all positions of small levels.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use gridjudge_puzzles::grid::Point;
use gridjudge_puzzles::sokoban::{Collection, Solution};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::floor::Shift;
use super::freeze::freezes;
use super::walk::Walk;
use super::*;

/// The side of a level, its outer wall included.
const SIDE: usize = 7;
const MAX_ARRANGEMENTS: u64 = 7000;
/// Left, up, right and down.
const OFFSETS: [isize; 4] = [-1, -(SIDE as isize), 1, SIDE as isize];

/// The player's square, and the boxes' as bits.
type Position = (usize, u64);
type Costs = HashMap<Position, u64>;

/// A level under rules that share nothing with the solver's.
#[derive(Clone, Copy, Debug)]
struct Plain {
    floor: u64,
    goals: u64,
    start: Position,
}

fn has(set: u64, square: usize) -> bool {
    set >> square & 1 != 0
}

impl Plain {
    fn level(&self) -> Level {
        let symbol = |at| {
            let piece = 2 * usize::from(at == self.start.0) + usize::from(has(self.start.1, at));
            let symbol =
                [[' ', '$', '@'], ['.', '*', '+']][usize::from(has(self.goals, at))][piece];
            if has(self.floor, at) { symbol } else { '#' }
        };
        let row = |y| (0..SIDE).map(move |x| symbol(y * SIDE + x)).chain(['\n']);
        let text = String::from_iter((0..SIDE).flat_map(row));
        Collection::parse(&text).unwrap().only_level().unwrap().clone()
    }

    fn steps(&self, (player, boxes): Position) -> impl Iterator<Item = Position> {
        OFFSETS.into_iter().filter_map(move |offset| {
            let to = Some(player.strict_add_signed(offset)).filter(|&to| has(self.floor, to))?;
            if !has(boxes, to) {
                return Some((to, boxes));
            }
            let beyond = to.strict_add_signed(offset);
            has(self.floor & !boxes, beyond).then(|| (to, boxes ^ 1 << to ^ 1 << beyond))
        })
    }

    /// Each position's cost from the start, and for those on a solution the cost to the end.
    fn costs(&self, metric: Metric) -> [Costs; 2] {
        let behind = cheapest(vec![self.start], metric, |position| self.steps(position).collect());
        let mut earlier: HashMap<Position, Vec<Position>> = HashMap::new();
        for &position in behind.keys() {
            self.steps(position).for_each(|next| earlier.entry(next).or_default().push(position));
        }
        let ends = behind.keys().copied().filter(|&(_, boxes)| boxes == self.goals).collect();
        [cheapest(ends, metric, |position| earlier.remove(&position).unwrap_or_default()), behind]
    }
}

fn cheapest(
    sources: Vec<Position>,
    metric: Metric,
    mut next: impl FnMut(Position) -> Vec<Position>,
) -> Costs {
    let (mut costs, mut open) = (Costs::new(), BTreeMap::from([(0, sources)]));
    while let Some((cost, positions)) = open.pop_first() {
        for position in positions {
            if costs.contains_key(&position) {
                continue;
            }
            costs.insert(position, cost);
            for next in next(position) {
                let price = metric.cost(1, (next.1 != position.1).into());
                open.entry(cost + price).or_default().push(next);
            }
        }
    }
    costs
}

/// Most of the levels are their own images under a reflection or a turn.
fn plain_levels() -> impl Strategy<Value = Plain> {
    let squares =
        |range: std::ops::Range<usize>, count| prop::collection::vec((range.clone(), range), count);
    let parts = (
        0..6_usize,
        squares(1..6, 1..8),
        squares(1..6, 1..6),
        squares(2..5, 1..6),
        squares(1..6, 0..4),
        0..SIDE * SIDE,
    );
    parts.prop_filter_map(
        "it must be a level",
        |(symmetry, walls, goals, boxes, placed, player)| {
            let last = SIDE - 1;
            let turn = |(x, y)| {
                [(last - x, y), (y, x), (last - x, last - y), (last - y, x), (x, y)]
                    [symmetry.min(4)]
            };
            let set = |squares: &[(usize, usize)]| {
                let orbit =
                    |&square| std::iter::successors(Some(square), |&at| Some(turn(at))).take(4);
                squares.iter().flat_map(orbit).fold(0_u64, |set, (x, y)| set | 1 << (y * SIDE + x))
            };
            let inside = Vec::from_iter((1..last).flat_map(|x| (1..last).map(move |y| (x, y))));
            let (goals, boxes) = (set(&goals) | set(&placed), set(&boxes) | set(&placed));
            let floor = set(&inside) & !set(&walls) | goals | boxes;
            let is_level = has(floor & !boxes, player) && goals.count_ones() == boxes.count_ones();
            let (squares, count) = (u64::from(floor.count_ones()), u64::from(boxes.count_ones()));
            let arrangements = (0..count).fold(1, |ways, n| ways * (squares - n) / (n + 1));
            (is_level && arrangements <= MAX_ARRANGEMENTS).then_some(Plain {
                floor,
                goals,
                start: (player, boxes),
            })
        },
    )
}

/// The same levels in every run, each with a metric and its true costs.
fn samples(count: usize) -> impl Iterator<Item = (Plain, Metric, [Costs; 2])> {
    let metrics = Metric::ALL.iter().copied().cycle().take(count);
    let (strategy, mut runner) = (plain_levels(), TestRunner::deterministic());
    metrics.map(move |metric| {
        let plain = strategy.new_tree(&mut runner).unwrap().current();
        (plain, metric, plain.costs(metric))
    })
}

#[test]
fn no_bound_exceeds_the_true_cost_and_no_deadlock_test_rejects_a_position_on_a_solution() {
    let (mut positions, mut largest_group) = (0, 0);
    for (plain, metric, costs) in samples(300).filter(|(.., [ahead, _])| !ahead.is_empty()) {
        let (level, budget, quota) = (plain.level(), Budget::default(), Quota::new(None));
        let (floor, meter) = (Floor::new(&level), Meter::start(&budget));
        assert!(!floor.starts_lost(), "\n{level}");
        if floor.goals.is_empty() {
            continue;
        }
        let mut tables = Vec::new();
        while Groups::next_effort(&floor, tables.last()).is_some() {
            let table = Groups::learn(&floor, &quota, tables.last(), &mut Spending::new(&meter, 1))
                .unwrap();
            largest_group = table.size.max(largest_group);
            tables.push(table);
        }
        let squares = || 1..floor.maze.size() as u16;
        let plain_square = |square| {
            let Point { x, y } = floor.maze.point(square);
            y as usize * SIDE + x as usize
        };
        let mut bounds = Sense::BOTH.map(|sense| Bound::new(&floor, sense, Prices::of(metric)));
        let mut walk = Walk::new(&floor.maze);
        for position in BTreeMap::from_iter(&costs[0]).into_keys() {
            let player = squares().find(|&square| plain_square(square) == position.0).unwrap();
            let boxes =
                Vec::from_iter(squares().filter(|&square| has(position.1, plain_square(square))));
            for (bound, costs) in bounds.iter_mut().zip(&costs) {
                let least =
                    bound.of_boxes(&boxes).map(|of_boxes| bound.with_player(of_boxes, player));
                assert!(
                    least.is_some_and(|least| least <= costs[position] as i64),
                    "{position:?}\n{level}"
                );
            }
            walk.explore(player, &boxes);
            for (&from, side) in
                boxes.iter().flat_map(|from| Direction::ALL.map(|side| (from, side)))
            {
                assert!(floor.is_live(from), "{position:?}\n{level}");
                let push = Shift::new(&floor.maze, Sense::Push, from, side.opposite());
                if push.stand != player {
                    continue;
                }
                let others = Vec::from_iter(boxes.iter().copied().filter(|&other| other != from));
                assert!(
                    tables.iter().all(|table| table.allows(from, side, &others)),
                    "{position:?}\n{level}"
                );
                if walk.is_free(push.to) && freezes(&floor, &walk, push) {
                    let [from, to] = [from, push.to].map(plain_square);
                    let after = (from, position.1 ^ 1 << from ^ 1 << to);
                    assert!(!costs[0].contains_key(&after), "{after:?}\n{level}");
                }
            }
            positions += 1;
        }
    }
    assert!(
        positions > 50_000 && largest_group >= 4,
        "{positions} positions, groups of {largest_group}"
    );
}

#[test]
fn the_result_is_the_plain_searchs_and_the_bound_is_true_at_every_pause() {
    let (mut solvable, mut symmetric) = (0, 0);
    for (plain, metric, [ahead, _]) in samples(450) {
        let (level, best) = (plain.level(), ahead.get(&plain.start).copied());
        let (budget, quota) = (Budget::default(), Quota::new(None));
        let (floor, meter) = (Floor::new(&level), Meter::start(&budget));
        // With no solution known, and with ones that are just too dear or just right.
        for known in [None, best.map(|best| best + 1), best] {
            let mut prover = Prover::new(&floor, Aim::Best(metric), &quota, &meter);
            known.into_iter().for_each(|cost| prover.set_ceiling(cost));
            while !prover.advance(1).unwrap() {
                assert!(best.is_none_or(|best| prover.progress().lower_bound <= best), "\n{level}");
            }
            let cost = |steps: Vec<_>| Solution::checked(&level, &steps).unwrap().cost(metric);
            assert_eq!(prover.take_solution().map(cost).or(known), best, "\n{level}");
            assert!(best.is_none_or(|best| prover.progress().lower_bound == best), "\n{level}");
        }
        solvable += usize::from(best > Some(0));
        symmetric += usize::from(best > Some(0) && floor.symmetries.len() > 1);
    }
    assert!(
        (60..350).contains(&solvable) && symmetric > 25,
        "{solvable} solvable, {symmetric} symmetric"
    );
}
