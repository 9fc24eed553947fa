//! What each free box would add to the price of the rest of a window, if it were the only one.
//!
//! The tables are filled backwards through the gaps. They know when the other boxes are in the
//! way, when the player passes by, and where a parked box makes the player go round.

use std::collections::VecDeque;

use super::line::Prices;
use super::window::{Gap, MOST_FREE, Window};
use crate::Limit;
use crate::sokoban::ground::bits::ones;
use crate::sokoban::ground::board::{Board, FAR, opposite};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::walk::{BLOCKED, Walker, map_of};

/// The price of the impossible.
pub const NEVER: i32 = 1 << 27;
/// A guess at the walk to another side of a box, where the short way round is blocked.
const LONG_WAY_ROUND: i32 = 8;

/// A price for each target.
pub type Row = [i32; MOST_FREE];

/// For one open gap, and each square of a box.
#[derive(Default)]
pub struct Outlook {
    /// With the player at the gap's entrance.
    pub waiting: Vec<Row>,
    /// With the player on each side of the box. This includes the walk to the exit.
    pub attended: Vec<[Row; 4]>,
    /// The length of the walk from the entrance to the exit.
    pub walk: u16,
}

impl Outlook {
    pub fn bytes(board: &Board) -> usize {
        5 * board.size * size_of::<Row>()
    }
}

#[derive(Default)]
pub struct Estimates {
    /// For the open gaps, the last first. Any further ones are left from earlier windows.
    pub outlooks: Vec<Outlook>,
    /// For each gap, the price of all that comes after it on a board without the free boxes.
    pub rest: Vec<u64>,
    held: usize,
}

impl Estimates {
    pub fn fill(
        &mut self,
        board: &Board,
        window: &Window,
        prices: Prices,
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let open = window.gaps.iter().filter(|gap| gap.is_open).count();
        let count = open.max(self.outlooks.len());
        clock.hold(&mut self.held, count * Outlook::bytes(board))?;
        self.outlooks.resize_with(count, Outlook::default);
        let mut map = map_of(board, &window.fixed);
        window.gaps.iter().filter_map(|gap| gap.push).for_each(|push| push.make(board, &mut map));
        let mut waiting = vec![[NEVER; MOST_FREE]; board.size];
        for (target, &square) in window.targets.iter().enumerate() {
            waiting[usize::from(square)][target] = 0;
        }
        self.rest.clear();
        let (mut outlooks, mut rest) = (self.outlooks.iter_mut(), 0);
        for gap in window.gaps.iter().rev() {
            if let Some(push) = gap.push {
                (map[push.square as usize], map[push.target(board)]) = (BLOCKED, FAR);
                waiting[push.target(board)] = [NEVER; MOST_FREE];
                waiting[push.square as usize] = [NEVER; MOST_FREE];
                rest += u64::from(prices.push);
            }
            self.rest.push(rest);
            if let Some(exit) = gap.exit {
                waiting[exit] = [NEVER; MOST_FREE];
            }
            let mut outlook = if gap.is_open { outlooks.next() } else { None };
            let scene = Scene { board, gap, prices };
            if let Some(outlook) = &mut outlook {
                scene.attend(&map, &waiting, &mut outlook.attended, walker, clock)?;
            }
            let walk = scene.charge_detours(&mut map, &mut waiting, walker, clock)?;
            rest += u64::from(prices.walk) * u64::from(walk);
            if let Some(outlook) = outlook {
                scene.approach(&map, walk, &mut waiting, &outlook.attended, walker);
                outlook.waiting.clone_from(&waiting);
                outlook.walk = walk;
                clock.tick(board.size + walker.take_work())?;
            }
        }
        self.rest.reverse();
        Ok(())
    }
}

/// Lowers `row` to `other` plus `extra` wherever that is less, and tells whether it was anywhere.
#[inline]
fn relax(row: &mut Row, other: Row, extra: i32) -> bool {
    let before = *row;
    *row = std::array::from_fn(|target| before[target].min(other[target] + extra));
    *row != before
}

struct Scene<'a> {
    board: &'a Board,
    gap: &'a Gap,
    prices: Prices,
}

impl Scene<'_> {
    /// Prices pushing a box on, leaving it, and walking to the exit.
    fn attend(
        &self,
        map: &[u16],
        waiting: &[Row],
        attended: &mut Vec<[Row; 4]>,
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let board = self.board;
        attended.clear();
        attended.resize(board.size, [[NEVER; MOST_FREE]; 4]);
        walker.walk_everywhere(board, map, self.gap.exit.unwrap_or(self.gap.entrance));
        let is_open = |square: usize| walker.distances[square] < BLOCKED;
        let (mut queue, mut queued) = (VecDeque::new(), vec![false; board.size]);
        for square in
            board.floor.iter().filter(|&at| is_open(at) && waiting[at] != [NEVER; MOST_FREE])
        {
            for side in (0..4).filter(|&side| is_open(board.next(square, side))) {
                let way_out =
                    self.gap.exit.map_or(0, |_| walker.distances[board.next(square, side)]);
                relax(&mut attended[square][side], waiting[square], self.prices.walking(way_out));
            }
            queue.push_back(square);
            queued[square] = true;
        }
        let way =
            |is_open, steps| self.prices.walking(if is_open { steps } else { LONG_WAY_ROUND });
        while let Some(square) = queue.pop_front() {
            clock.tick(6)?;
            queued[square] = false;
            let (ring, rows) = (board.ring(square).map(is_open), attended[square]);
            let goes_round = |side: usize| (0..3).all(|step| ring[(2 * side + step) % 8]);
            for side in (0..4).filter(|&side| ring[2 * side]) {
                let (left, right) = ((side + 3) % 4, (side + 1) % 4);
                let across = goes_round(side) && goes_round(right)
                    || goes_round(left) && goes_round(opposite(side));
                let mut row = rows[side];
                relax(&mut row, rows[right], way(goes_round(side), 2));
                relax(&mut row, rows[left], way(goes_round(left), 2));
                relax(&mut row, rows[opposite(side)], way(across, 4));
                attended[square][side] = row;
                let from = board.next(square, side);
                if is_open(board.next(from, side))
                    && relax(&mut attended[from][side], row, self.prices.push as i32)
                    && !std::mem::replace(&mut queued[from], true)
                {
                    queue.push_back(from);
                }
            }
        }
        Ok(())
    }

    /// Adds what a box on the player's way would cost, and returns the length of that way.
    fn charge_detours(
        &self,
        map: &mut [u16],
        waiting: &mut [Row],
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<u16, Limit> {
        let (board, entrance) = (self.board, self.gap.entrance);
        waiting[entrance] = [NEVER; MOST_FREE];
        let Some(exit) = self.gap.exit else { return Ok(0) };
        let mut steps = Vec::new();
        walker.append_walk(board, map, (entrance, exit), &mut steps);
        let mut square = entrance;
        for &step in &steps {
            square = board.next(square, step as usize);
            if waiting[square] != [NEVER; MOST_FREE] {
                map[square] = BLOCKED;
                let around = walker.between(board, map, entrance, exit);
                map[square] = FAR;
                let detour = around.map_or(NEVER, |length| {
                    self.prices.walking(i32::from(length) - steps.len() as i32)
                });
                waiting[square] = waiting[square].map(|price| NEVER.min(price + detour));
            }
            clock.tick(1 + walker.take_work())?;
        }
        Ok(steps.len() as u16)
    }

    /// Prices going to a box from the entrance instead of making the plain `walk`.
    fn approach(
        &self,
        map: &[u16],
        walk: u16,
        waiting: &mut [Row],
        attended: &[[Row; 4]],
        walker: &mut Walker,
    ) {
        let board = self.board;
        walker.walk_everywhere(board, map, self.gap.entrance);
        let distances = &walker.distances;
        for square in board.floor.iter().filter(|&square| distances[square] < BLOCKED) {
            for side in ones(board.sides_in(square, &board.floor)) {
                let (stand, to) = (board.next(square, side), board.next(square, opposite(side)));
                if distances[stand] < BLOCKED && attended[to][side] != [NEVER; MOST_FREE] {
                    let extra = self.prices.walking(i32::from(distances[stand]) - i32::from(walk));
                    let row = attended[to][side]
                        .map(|price| if price < NEVER { price + extra } else { NEVER });
                    relax(&mut waiting[square], row, self.prices.push as i32);
                }
            }
        }
    }
}

/// For each target, the least sum of prices with which `rows` take all the other targets.
pub fn assign_others(rows: &[Row]) -> Row {
    let mut least = [0; 1 << MOST_FREE];
    let all = (2 << rows.len()) - 1;
    for taken in 1..all {
        let row = &rows[usize::count_ones(taken) as usize - 1];
        let sums = ones(taken as u64).map(|target| least[taken ^ 1 << target] + row[target]);
        least[taken] = sums.fold(NEVER, i32::min);
    }
    std::array::from_fn(
        |target| if target <= rows.len() { least[all ^ 1 << target] } else { NEVER },
    )
}

/// The least sum of prices when `row` takes the target that `others` leave.
#[inline]
pub fn assign(others: &Row, row: &Row) -> i32 {
    others.iter().zip(row).map(|(a, b)| a + b).fold(NEVER, i32::min)
}
