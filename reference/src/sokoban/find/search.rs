//! One feature-space search, forwards or backwards, which can be paused.

use super::advisors::{Advisors, Case};
use super::features::Child;
use super::frontier::{Entry, Frontier};
use super::greedy;
use super::guide::Guide;
use super::position::{Move, box_hash};
use super::route::Leg;
use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;
use crate::sokoban::ground::table::Table;

/// A node files this many of its other moves at first, and three times as many each time after.
const FIRST_BATCH: usize = 4;
/// In place of a side: the entry stands for the node's moves from the `to`th best on.
const REST: u8 = 4;
const ROOT: u32 = u32::MAX;
const FILTER_BITS: usize = 1 << 21;

struct Node {
    parent: u32,
    /// The move that led here.
    step: Move,
    player: u16,
    weight: u16,
    regions: u16,
    /// The best score on the way here. A node that is no better stays in that one's cell.
    best: u64,
    cell: u32,
    /// The waste on the way here.
    waste: u16,
}

pub enum Status {
    Paused,
    Exhausted,
    Solved(Vec<Leg>),
}

pub struct Search {
    guide: Guide,
    advisors: Advisors,
    nodes: Vec<Node>,
    /// The boxes of each node.
    boxes: Vec<u16>,
    seen: Table<u32>,
    /// Tells quickly that no node has these boxes.
    filter: Vec<u64>,
    frontier: Frontier,
    /// The player's squares in the first positions that are yet to be added.
    roots: Vec<usize>,
    root_regions: u16,
    /// The least that any node has had left to pack.
    least_unpacked: u16,
    is_greedy: bool,
    /// The most that a solution may waste, where the workspace has a ration.
    allowance: u16,
    held: usize,
}

impl Search {
    pub fn new(board: &Board, guide: Guide) -> Self {
        let regions = board.regions(guide.sense.sources(board));
        Self {
            root_regions: regions.len() as u16,
            roots: if guide.sense == Sense::Push { vec![board.player] } else { regions },
            guide,
            advisors: Advisors::default(),
            nodes: Vec::new(),
            boxes: Vec::new(),
            seen: Table::default(),
            filter: vec![0; FILTER_BITS / 64],
            frontier: Frontier::default(),
            least_unpacked: u16::MAX,
            is_greedy: false,
            allowance: 0,
            held: 0,
        }
    }

    /// Makes a forward search without a plan list no moves where a box can go straight to a goal.
    pub fn greedy(self) -> Self {
        Self { is_greedy: true, ..self }
    }

    pub fn allowing(self, allowance: u16) -> Self {
        Self { allowance, ..self }
    }

    pub fn discard(self, clock: &mut Clock<'_>) {
        clock.release(self.held);
    }

    /// Goes on for this much work, which a greedy or a planned search counts from its last packing.
    /// It also ends on meeting `other`, which runs the other way.
    pub fn run(
        &mut self,
        board: &Board,
        workspace: &mut Workspace<'_>,
        (other, work): (&Self, u64),
        clock: &mut Clock<'_>,
    ) -> Result<Status, Limit> {
        let sense = self.guide.sense;
        let mut pause = clock.work().saturating_add(work);
        while clock.work() < pause {
            let entry = if let Some(player) = self.roots.pop() {
                clock.tick(workspace.position.set(
                    board,
                    sense.sources(board).iter().copied(),
                    player,
                ))?;
                Entry {
                    weight: 0,
                    score: 0,
                    parent: ROOT,
                    step: Move::default(),
                    regions: self.root_regions,
                    waste: 0,
                }
            } else if let Some(entry) = self.frontier.pop() {
                clock.tick(self.frontier.work())?;
                if entry.step.side == REST {
                    self.file_more(board, workspace, entry, clock)?;
                    continue;
                }
                clock.tick(workspace.position.set_after(
                    board,
                    self.boxes_of(entry.parent),
                    entry.step,
                ))?;
                entry
            } else {
                return Ok(Status::Exhausted);
            };
            let position = &workspace.position;
            let hash = position.hash();
            if self.seen.get(hash).is_some() {
                continue;
            }
            let has_arrived = position.box_set == self.guide.targets
                && (sense == Sense::Push || position.reach.has(board.player));
            let met = other.node_with(position.boxes_hash, hash);
            if has_arrived || met.is_some() {
                let number = self.add(workspace, entry);
                let mut halves = [self.legs(number), met.map_or(vec![], |met| other.legs(met))];
                halves.rotate_left(sense as usize);
                return Ok(Status::Solved(halves.concat()));
            }
            let moved = (entry.parent != ROOT).then_some(entry.step.to);
            if !workspace.deadlocks.judge_run(board, sense, position, moved, clock)? {
                if let Some(ration) = &mut workspace.ration {
                    ration.left = self.allowance - self.waste_before(entry.parent);
                    if ration.is_overdrawn(position, (entry.step, entry.waste), clock)? {
                        continue;
                    }
                    ration.left -= entry.waste;
                }
                let least = self.least_unpacked;
                self.expand(board, workspace, entry, other, clock)?;
                if self.least_unpacked < least && (self.is_greedy || self.guide.plan.is_some()) {
                    pause = clock.work().saturating_add(work);
                }
                let bytes = self.bytes(board);
                clock.hold(&mut self.held, bytes)?;
            }
        }
        Ok(Status::Paused)
    }

    fn bytes(&self, board: &Board) -> usize {
        let nodes = self.nodes.capacity() * size_of::<Node>() + 2 * self.boxes.capacity();
        nodes
            + self.seen.bytes()
            + self.frontier.bytes()
            + self.advisors.bytes(board)
            + FILTER_BITS / 8
    }

    fn boxes_of(&self, number: u32) -> &[u16] {
        let count = self.boxes.len() / self.nodes.len();
        &self.boxes[number as usize * count..][..count]
    }

    fn waste_before(&self, parent: u32) -> u16 {
        self.nodes.get(parent as usize).map_or(0, |node| node.waste)
    }

    fn may_have(&self, boxes_hash: u64) -> bool {
        self.filter[boxes_hash as usize % FILTER_BITS / 64] >> (boxes_hash % 64) & 1 != 0
    }

    fn node_with(&self, boxes_hash: u64, hash: u64) -> Option<u32> {
        self.may_have(boxes_hash).then(|| self.seen.get(hash))?
    }

    /// Makes a node of `workspace.position`.
    fn add(&mut self, workspace: &Workspace<'_>, entry: Entry) -> u32 {
        let (position, number) = (&workspace.position, self.nodes.len() as u32);
        let Entry { parent, step, weight, regions, .. } = entry;
        let (best, cell) = self.nodes.get(parent as usize).map_or((!0, 0), |up| (up.best, up.cell));
        let player = position.player as u16;
        let waste = self.waste_before(parent) + entry.waste;
        self.nodes.push(Node { parent, step, player, weight, regions, best, cell, waste });
        self.boxes.extend_from_slice(&position.boxes);
        self.seen.insert(position.hash(), number);
        let hash = position.boxes_hash;
        self.filter[hash as usize % FILTER_BITS / 64] |= 1 << (hash % 64);
        number
    }

    fn expand(
        &mut self,
        board: &Board,
        workspace: &mut Workspace<'_>,
        entry: Entry,
        other: &Self,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let regions = entry.regions;
        let parent = self.add(workspace, entry);
        if self.is_greedy && self.try_delivery(board, workspace, parent, clock)? {
            return Ok(());
        }
        let Some(own) = self.guide.list(board, workspace, regions, clock)? else { return Ok(()) };
        if self.guide.rejects(&workspace.deadlocks.frozen, own.features) {
            return Ok(());
        }
        self.least_unpacked = self.least_unpacked.min(own.features.unpacked);
        let node = &mut self.nodes[parent as usize];
        if own.score < node.best {
            (node.best, node.cell) =
                (own.score, self.frontier.cell(own.features.cell(), own.score));
        }
        let cell = node.cell;
        let case = Case { board, guide: &self.guide, own, seen: &self.seen };
        self.advisors.consult(&case, workspace, clock)?;
        let is_forced = workspace.children.len() <= 2;
        for (index, child) in workspace.children.iter().enumerate() {
            let Move { from, to, .. } = child.step;
            let boxes_hash = workspace.position.boxes_hash ^ box_hash(from) ^ box_hash(to);
            let meets = other.may_have(boxes_hash) && {
                clock.tick(workspace.trial.set_after(
                    board,
                    &workspace.position.boxes,
                    child.step,
                ))?;
                other.seen.get(workspace.trial.hash()).is_some()
            };
            if meets {
                self.frontier.push(cell, Entry { score: 0, ..child.entry(parent, 0) });
            } else if is_forced || self.advisors.advice.contains(&index) {
                self.frontier.push(cell, child.entry(parent, entry.weight));
            }
        }
        if !is_forced {
            self.file_batch(&mut workspace.children, parent, 0);
        }
        clock.tick(workspace.children.len())
    }

    /// Files one delivery as the node's only move, if it has one.
    fn try_delivery(
        &mut self,
        board: &Board,
        workspace: &mut Workspace<'_>,
        parent: u32,
        clock: &mut Clock<'_>,
    ) -> Result<bool, Limit> {
        let Some(step) = greedy::delivery(board, workspace, clock)? else {
            workspace.deadlocks.judge_run(board, Sense::Push, &workspace.position, None, clock)?;
            return Ok(false);
        };
        let strays =
            workspace.position.boxes.iter().filter(|&&at| !board.goal_set.has(at.into())).count()
                as u16;
        self.least_unpacked = self.least_unpacked.min(strays);
        let Node { weight, cell, best, .. } = self.nodes[parent as usize];
        let cell = if best == !0 { self.frontier.cell(0, best) } else { cell };
        let regions = board.regions(&workspace.trial.boxes).len() as u16;
        self.frontier.push(cell, Entry { weight, score: 0, parent, step, regions, waste: 0 });
        Ok(true)
    }

    /// Files the next few of a node's moves, from the `first`th best on, and an entry for the rest.
    fn file_batch(&mut self, children: &mut [Child], parent: u32, first: usize) {
        let Node { cell, weight, .. } = self.nodes[parent as usize];
        let weight = weight.saturating_add(1);
        let end = (3 * first + FIRST_BATCH).min(children.len());
        if end < children.len() {
            let next = *children.select_nth_unstable_by_key(end, Child::rank).1;
            let step = Move { from: 0, to: end as u16, side: REST };
            self.frontier.push(cell, Entry { step, ..next.entry(parent, weight) });
        }
        if 0 < first && first < end {
            children[..end].select_nth_unstable_by_key(first, Child::rank);
        }
        for child in children[..end].iter().skip(first) {
            self.frontier.push(cell, child.entry(parent, weight));
        }
    }

    /// Lists a node's moves again, which is cheaper than keeping hundreds that may never be tried.
    fn file_more(
        &mut self,
        board: &Board,
        workspace: &mut Workspace<'_>,
        entry: Entry,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let Node { player, regions, waste, .. } = self.nodes[entry.parent as usize];
        workspace.ration.iter_mut().for_each(|ration| ration.left = self.allowance - waste);
        let boxes = self.boxes_of(entry.parent).iter().copied();
        clock.tick(workspace.position.set(board, boxes, player.into()))?;
        workspace.deadlocks.judge_run(board, self.guide.sense, &workspace.position, None, clock)?;
        self.guide.list(board, workspace, regions, clock)?;
        self.file_batch(&mut workspace.children, entry.parent, entry.step.to.into());
        let bytes = self.bytes(board);
        clock.hold(&mut self.held, bytes)
    }

    /// The moves between a node and its root, in the order and the sense of play.
    fn legs(&self, number: u32) -> Vec<Leg> {
        let mut legs = Vec::new();
        let mut node = &self.nodes[number as usize];
        while let Some(parent) = self.nodes.get(node.parent as usize) {
            let Move { from, to, .. } = node.step;
            legs.push(match self.guide.sense {
                Sense::Push => Leg { from, to, player: node.player },
                Sense::Pull => Leg { from: to, to: from, player: parent.player },
            });
            node = parent;
        }
        if self.guide.sense == Sense::Push {
            legs.reverse();
        }
        legs
    }
}

impl Child {
    fn entry(&self, parent: u32, weight: u16) -> Entry {
        let Self { score, step, waste, features } = *self;
        Entry { weight, score, parent, step, regions: features.regions, waste }
    }
}
