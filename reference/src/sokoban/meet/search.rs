//! One search from both ends, by single pushes and pulls.

use super::cells::Cells;
use super::rules::Rules;
use super::set::Set;
use super::style::{Grouping, Style};
use crate::Limit;
use crate::sokoban::ground::bits::{Random, mix};
use crate::sokoban::ground::board::{Board, Push};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::matching::Matching;
use crate::sokoban::ground::sense::Sense;
use crate::sokoban::ground::table::Table;

/// How many positions one end takes before the other's turn.
const TURN: usize = 64;
const ROOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    boxes: Set<N>,
    parent: u32,
    player: u16,
    sense: Sense,
}

struct End<const N: usize> {
    rules: Rules<N>,
    matching: Matching,
    cells: Cells,
    /// The work that it has had.
    work: u64,
}

pub struct Search<'a, const N: usize> {
    board: &'a Board,
    style: Style,
    /// For each sense.
    ends: [End<N>; 2],
    nodes: Vec<Node<N>>,
    seen: Table<u32>,
    squares: Vec<u16>,
    meeting: Option<[Node<N>; 2]>,
    /// The work that the clock has not been told of.
    work: usize,
}

pub enum Status {
    Solved(Vec<Push>),
    Paused,
    /// One end has no move left. That proves nothing, since positions are known by their hashes.
    Exhausted,
}

impl<'a, const N: usize> Search<'a, N> {
    pub fn new(board: &'a Board, style: Style) -> Self {
        let ends = [Sense::Push, Sense::Pull].map(|sense| End {
            rules: Rules::new(board, sense).far_first(board, style.far_price),
            matching: Matching::new(board.goals.len(), board.size),
            cells: Cells::new(style.fatigue),
            work: 0,
        });
        let (nodes, seen, squares, meeting, work) = Default::default();
        let mut search = Self { board, style, ends, nodes, seen, squares, meeting, work };
        let pulls = board.regions(&board.goals).into_iter().map(|player| (Sense::Pull, player));
        for (sense, player) in pulls.chain([(Sense::Push, board.player)]) {
            let boxes = Set::of(sense.reversed().target_set(board));
            search.offer(Node { boxes, parent: ROOT, player: player as u16, sense });
        }
        search
    }

    /// Searches for about this much work.
    pub fn run(
        mut self,
        work: u64,
        random: &mut Random,
        clock: &mut Clock<'_>,
    ) -> Result<Status, Limit> {
        let (pause, mut held) = (clock.work().saturating_add(work), 0);
        let mut status = Status::Paused;
        while self.meeting.is_none() && clock.work() < pause {
            let behind = self.ends.iter().min_by_key(|end| end.work).expect("there are two");
            let (sense, before) = (behind.rules.sense, clock.work());
            if !self.take_turn(sense, random, clock)? {
                status = Status::Exhausted;
                break;
            }
            self.ends[sense as usize].work += clock.work() - before;
            clock.hold(&mut held, self.bytes())?;
        }
        clock.release(held);
        Ok(self.meeting.map_or(status, |meeting| Status::Solved(self.pushes(meeting))))
    }

    fn bytes(&self) -> usize {
        let ends = self.ends.iter().map(|end| end.cells.bytes() + 4 * end.rules.distances.len());
        self.nodes.capacity() * size_of::<Node<N>>() + self.seen.bytes() + ends.sum::<usize>()
    }

    /// Tells whether the end still had moves.
    fn take_turn(
        &mut self,
        sense: Sense,
        random: &mut Random,
        clock: &mut Clock<'_>,
    ) -> Result<bool, Limit> {
        let (board, is_deep) = (self.board, self.style.is_deep);
        for _ in 0..TURN {
            let End { rules, cells, .. } = &mut self.ends[sense as usize];
            let pick = |count| if is_deep { count - 1 } else { random.below(count) };
            let Some(parent) = cells.pop(pick) else { return Ok(false) };
            let Node { boxes, player, .. } = self.nodes[parent as usize];
            let open = rules.floor & !boxes;
            let reach = open.flood(player.into(), rules.stride);
            let movable = rules.worth_moving(boxes, reach);
            let movers = [0, 1, 2, 3].map(|side| movable & rules.movers(open, reach, side));
            for (side, movers) in movers.into_iter().enumerate() {
                movers.for_each(|from| {
                    let (to, _) = sense.shift(board, from, side);
                    let player = board.next(to, side) as u16;
                    self.offer(Node { boxes: boxes.flip(from).flip(to), parent, player, sense });
                });
            }
            clock.tick(8 * N + std::mem::take(&mut self.work))?;
        }
        Ok(true)
    }

    /// Files a position, unless it is known or lost.
    fn offer(&mut self, node: Node<N>) {
        let End { rules, matching, cells, .. } = &mut self.ends[node.sense as usize];
        let (boxes, open) = (node.boxes, rules.floor & !node.boxes);
        let frozen = rules.frozen(boxes);
        if (frozen & !rules.targets).any() {
            return;
        }
        let (reach, work) = open.spread(Set::EMPTY.flip(node.player.into()), rules.stride);
        self.work += 8 + 3 * N + 2 * work;
        let hash = boxes.hash(reach.first().unwrap_or(0) as u64);
        if let Some(number) = self.seen.get(hash) {
            if let other = self.nodes[number as usize]
                && other.sense != node.sense
                && other.boxes == boxes
                && reach.has(other.player.into())
            {
                self.meeting.get_or_insert([node, other]);
            }
            return;
        }
        let number = self.nodes.len() as u32;
        self.seen.insert(hash, number);
        self.nodes.push(node);
        self.squares.clear();
        boxes.for_each(|square| self.squares.push(square as u16));
        self.work += 24 + 2 * self.squares.len();
        let Some(distance) = matching.cost(&rules.distances, &self.squares) else { return };
        let mut closed = open & !reach;
        if self.style.spares_finished {
            closed = closed
                .spread(
                    closed & (rules.targets | (boxes & !rules.targets).beside(rules.stride)),
                    rules.stride,
                )
                .0;
        }
        let regions = closed.pieces(rules.stride);
        let features = |distance: u32| u64::from(distance) << 16 | u64::from(regions);
        let key = match self.style.grouping {
            Grouping::Distance => mix(features(distance)),
            Grouping::Packing => frozen.hash(features(distance / 2)),
            Grouping::PackingAndPlace => {
                frozen.hash(features(distance / 4) | u64::from(node.player) << 48)
            }
        };
        cells.push(key, distance + self.style.region_price * regions, number);
    }

    /// The pushes from the start to the goals, through two nodes of the same position.
    fn pushes(&self, mut meeting: [Node<N>; 2]) -> Vec<Push> {
        meeting.sort_by_key(|node| node.sense as usize);
        let [mut way, rest] = meeting.map(|node| {
            let parent = |node: &Node<N>| self.nodes.get(node.parent as usize).copied();
            Vec::from_iter(std::iter::successors(Some(node), parent).map(|node| node.boxes))
        });
        way.reverse();
        way.extend(&rest[1..]);
        let push = |pair: &[Set<N>]| {
            let (from, to) = ((pair[0] & !pair[1]).first()?, (pair[1] & !pair[0]).first()?);
            Some(Push::new(from, (0..4).find(|&side| self.board.next(from, side) == to)?))
        };
        way.windows(2).map(|pair| push(pair).expect("a node is one push from its parent")).collect()
    }
}
