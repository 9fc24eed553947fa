//! Plans the order of packing by a search backwards.
//!
//! It takes the boxes off their targets, and a box that gets to a square where some box started
//! vanishes together with that square. Other moves are made only when no box can vanish.

use super::frontier::{Entry, Frontier};
use super::moves::Stop;
use super::plan::Step;
use super::position::Move;
use super::terrain::can_match;
use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::bits::{Bits, Random, mix, ones};
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;
use crate::sokoban::ground::table::Table;

/// Added to a move's side when the box vanishes.
const VANISHES: u8 = 4;
/// How many of a position's other moves are kept.
const MOST_MOVES: usize = 48;

struct Node {
    boxes: Vec<u16>,
    /// The starting squares that are left.
    sinks: Bits,
    parent: Option<(usize, Move)>,
    weight: u16,
    regions: usize,
    /// The best score on the way here, and its cell.
    best: (u64, u32),
}

struct Planner<'a> {
    board: &'a Board,
    targets: Bits,
    /// The walk from each square to the nearest target.
    remoteness: Vec<u16>,
    /// A sink nearer to the targets than this is used only when no farther one is left.
    margin: u16,
    noise: (u64, u64),
    nodes: Vec<Node>,
    seen: Table<()>,
    frontier: Frontier,
}

/// The steps that fill the goals, from a search that ends after this much work in vain.
pub fn plan(
    board: &Board,
    workspace: &mut Workspace<'_>,
    time_limit: u64,
    random: &mut Random,
    clock: &mut Clock<'_>,
) -> Result<Vec<Step>, Limit> {
    let boxes = &board.goals[..];
    let mut planner = Planner {
        board,
        targets: board.set_of(boxes),
        remoteness: board.distances(&board.floor, boxes),
        margin: random.pick(&[2, 3, 4, 6]),
        noise: (random.0, random.pick(&[1, 3, 8, 30])),
        nodes: Vec::new(),
        seen: Table::default(),
        frontier: Frontier::default(),
    };
    let mut held = 0;
    let node_bytes = 2 * size_of::<Node>() + 2 * boxes.len() + board.size / 8 + 64;
    let all_regions = board.regions(boxes);
    let mut roots = all_regions.clone();
    let mut best = (u64::MAX, 0);
    let mut end = clock.work() + time_limit;
    while clock.work() < end {
        let node = if let Some(player) = roots.pop() {
            clock.tick(workspace.position.set(board, boxes.iter().copied(), player))?;
            let (sinks, regions) = (board.set_of(&board.starts), all_regions.len());
            Node { boxes: boxes.into(), sinks, parent: None, weight: 0, regions, best: (!0, 0) }
        } else if let Some(entry) = planner.frontier.pop() {
            planner.follow(workspace, entry, clock)?
        } else {
            break;
        };
        let finished = node.boxes.is_empty();
        if let Some(score) = planner.add(workspace, node, clock)? {
            if score < best.0 {
                (best, end) = ((score, planner.nodes.len() - 1), clock.work() + time_limit);
            }
            let bytes = planner.nodes.len() * node_bytes + planner.frontier.bytes();
            clock.hold(&mut held, bytes + planner.seen.bytes())?;
        }
        if finished {
            break;
        }
    }
    clock.release(held);
    Ok(planner.steps(best.1))
}

/// From the most to the least important: boxes, regions, boxes on targets, loops, and `rest`.
fn score(boxes: usize, regions: usize, packed: usize, loops: usize, rest: u64) -> u64 {
    let field = |value: usize, bits: u32| (value as u64).min((1 << bits) - 1);
    field(boxes, 16) << 48
        | field(regions, 8) << 40
        | field(packed, 10) << 30
        | field(loops, 6) << 24
        | rest.min((1 << 24) - 1)
}

impl Planner<'_> {
    fn follow(
        &self,
        workspace: &mut Workspace<'_>,
        entry: Entry,
        clock: &mut Clock<'_>,
    ) -> Result<Node, Limit> {
        let (parent, step) = (&self.nodes[entry.parent as usize], entry.step);
        let mut boxes = Vec::from_iter(parent.boxes.iter().copied().filter(|&at| at != step.from));
        let mut sinks = parent.sinks.clone();
        let mut player = step.player(self.board);
        if step.side < VANISHES {
            boxes.push(step.to);
        } else {
            sinks.remove(step.to.into());
            player = step.to.into();
        }
        clock.tick(workspace.position.set(self.board, boxes.iter().copied(), player))?;
        clock.tick(self.frontier.work())?;
        let (regions, best) = (entry.regions.into(), parent.best);
        let parent = Some((entry.parent as usize, step));
        Ok(Node { boxes, sinks, parent, weight: entry.weight, regions, best })
    }

    /// Whether the boxes but the one on `absent` can reach the sinks but `used`, one each.
    fn can_finish(&self, workspace: &Workspace<'_>, node: &Node, absent: u16, used: u16) -> bool {
        let all_sinks = &self.board.starts;
        if all_sinks.len() > 64 {
            return true;
        }
        let is_left = |&(_, &at): &(usize, &u16)| at != used && node.sinks.has(at.into());
        let left = all_sinks.iter().enumerate().filter(is_left).fold(0, |all, (i, _)| all | 1 << i);
        let terrain = workspace.deadlocks.bare_terrain(Sense::Pull);
        let boxes = node.boxes.iter().filter(|&&at| at != absent);
        can_match(boxes.map(|&at| terrain.all_targets_from(at.into()) & left))
    }

    /// Files the moves of a node that is in `workspace.position`, and returns its score if it is new.
    fn add(
        &mut self,
        workspace: &mut Workspace<'_>,
        mut node: Node,
        clock: &mut Clock<'_>,
    ) -> Result<Option<u64>, Limit> {
        let hash = node.sinks.hash(workspace.position.hash());
        if self.seen.get(hash).is_some() {
            return Ok(None);
        }
        self.seen.insert(hash, ());
        if node.parent.is_some() && !self.can_finish(workspace, &node, 0, 0) {
            return Ok(None);
        }
        workspace.obstacles.place(self.board, &node.boxes);
        clock.tick(workspace.obstacles.link() + 4 * node.boxes.len())?;
        let packed = node.boxes.iter().filter(|&&at| self.targets.has(at.into())).count();
        let own = score(node.boxes.len(), node.regions, packed, workspace.obstacles.loops, 0);
        if own < node.best.0 {
            node.best = (own, self.frontier.cell(own >> 24, own));
        }
        let (mut vanishing, mut others) = self.moves(workspace, &node, packed, clock)?;
        let moves = if vanishing.is_empty() { &mut others } else { &mut vanishing };
        keep_best(moves);
        // The advice: the best move, and the best that takes a box off a target.
        let unpacks = |&(score, _): &(u64, Move)| (score >> 30) & 1023 < packed as u64;
        let unpacking = moves.iter().position(unpacks);
        for (rank, &(score, step)) in moves.iter().enumerate() {
            let advised =
                rank == 0 && score < own || Some(rank) == unpacking && step.side < VANISHES;
            let weight = node.weight.saturating_add(u16::from(!advised));
            let parent = self.nodes.len() as u32;
            self.frontier.push(
                node.best.1,
                Entry {
                    weight,
                    score,
                    parent,
                    step,
                    regions: (score >> 40) as u16 & 255,
                    waste: 0,
                },
            );
        }
        self.nodes.push(node);
        Ok(Some(own))
    }

    /// The moves that make a box vanish, one for each box, and the others, with their scores.
    fn moves(
        &self,
        workspace: &mut Workspace<'_>,
        node: &Node,
        packed: usize,
        clock: &mut Clock<'_>,
    ) -> Result<(Scored, Scored), Limit> {
        let (board, count) = (self.board, node.boxes.len());
        let remoteness = |square: u16| self.remoteness[usize::from(square)];
        let margin =
            node.sinks.iter().map(|at| self.remoteness[at]).fold(0, u16::max).min(self.margin);
        let noise = |square: u16| mix(self.noise.0 ^ u64::from(square)) % self.noise.1;
        let is_sink = |at: u16| node.sinks.has(at.into()) && remoteness(at) >= margin;
        let spread: u64 = node.boxes.iter().map(|&at| u64::from(remoteness(at))).sum();
        let (mut vanishing, mut others) = (Vec::new(), Vec::new());
        for (index, &from) in node.boxes.iter().enumerate() {
            let sides = board.sides_in(from.into(), &workspace.position.reach);
            if sides == 0 {
                continue;
            }
            clock.tick(workspace.obstacles.lift(board, index))?;
            let terrain = workspace.deadlocks.bare_terrain(Sense::Pull);
            workspace.mover.explore(board, &workspace.obstacles, terrain, from, sides);
            workspace.obstacles.put_back(board, index);
            let stops = &workspace.mover.stops;
            clock.tick(3 * stops.len())?;
            let regions = (node.regions + 1).saturating_sub(stops[0].pieces.into());
            let packed = packed - usize::from(self.targets.has(from.into()));
            let loops = workspace.obstacles.loops;
            let mut sinks = Vec::from_iter(stops.iter().filter(|stop| is_sink(stop.square)));
            let depth = sinks.first().map_or(0, |&nearest| depth(stops, nearest));
            sinks.sort_by_key(|stop| !(u64::from(remoteness(stop.square)) + noise(stop.square)));
            if let Some(sink) =
                sinks.iter().find(|at| self.can_finish(workspace, node, from, at.square))
            {
                let step = Move { from, to: sink.square, side: VANISHES };
                vanishing
                    .push((score(count - 1, regions, packed, loops, depth + noise(from)), step));
            } else if vanishing.is_empty() {
                others.extend(stops[1..].iter().map(|stop| {
                    let regions = (regions + usize::from(stop.pieces)).saturating_sub(1);
                    let packed = packed + usize::from(self.targets.has(stop.square.into()));
                    let spread = spread + u64::from(remoteness(stop.square)) + noise(stop.square)
                        - u64::from(remoteness(from));
                    let rest = ((1u64 << 24) - 1).saturating_sub(spread);
                    let score =
                        score(count, regions, packed, loops + usize::from(stop.loops), rest);
                    (score, Move { from, to: stop.square, side: stop.side })
                }));
                if others.len() > 64 * MOST_MOVES {
                    keep_best(&mut others);
                }
            }
        }
        Ok((vanishing, others))
    }

    /// Reads the way to a node backwards. Its own boxes come first, the most hemmed in before all.
    fn steps(&self, last: usize) -> Vec<Step> {
        let mut node = self.nodes.get(last);
        let mut left = node.map_or(&self.board.goals, |node| &node.boxes).to_vec();
        left.sort_by_key(|&at| ones(self.board.sides_in(at.into(), &self.board.floor)).count());
        let mut steps = Vec::from_iter(left.into_iter().map(|to| Step { from: None, to }));
        while let Some((parent, step)) = node.and_then(|node| node.parent) {
            let from = (step.side < VANISHES).then_some(step.to);
            match steps.last_mut() {
                Some(last) if Some(last.to) == from => last.to = step.from,
                _ => steps.push(Step { from, to: step.from }),
            }
            steps.pop_if(|last| last.from == Some(last.to));
            node = self.nodes.get(parent);
        }
        steps
    }
}

type Scored = Vec<(u64, Move)>;

fn keep_best(moves: &mut Scored) {
    if moves.len() > MOST_MOVES {
        moves.select_nth_unstable(MOST_MOVES);
        moves.truncate(MOST_MOVES);
    }
    moves.sort_unstable();
}

/// How many squares the box travels to a stop.
fn depth(stops: &[Stop], stop: &Stop) -> u64 {
    let before = |&index: &u32| (index != 0).then(|| stops[index as usize].previous);
    std::iter::successors(Some(stop.previous), before).count() as u64
}
