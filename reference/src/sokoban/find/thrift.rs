//! Seeks solutions with about as few pushes as the bound on the waste allows.
//!
//! The auditor turns down every move after which the boxes could no longer be freed within the
//! allowance. That makes the opening of a crowded level easy, and with no slack a solution optimal.

use gridjudge_puzzles::grid::Direction;

use super::guide::Guide;
use super::ration::Ration;
use super::search::{Search, Status};
use super::workspace::Workspace;
use super::{FIRST_WORK, listings, planned, route};
use crate::Limit;
use crate::sokoban::ground::bits::Random;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;
use crate::sokoban::ground::walk::Walker;
use crate::sokoban::waste::Auditor;

pub struct Thrift<'a> {
    board: &'a Board,
    workspace: Workspace<'a>,
    /// It never runs, since its half of a solution would waste at will.
    backward: Search,
    random: Random,
    work: u64,
}

impl<'a> Thrift<'a> {
    pub fn new(
        board: &'a Board,
        auditor: Auditor<'a>,
        seed: u64,
        clock: &mut Clock<'_>,
    ) -> Result<Self, Limit> {
        let workspace =
            Workspace { ration: Some(Ration::new(auditor)), ..Workspace::new(board, clock)? };
        let mut random = Random(seed);
        let backward = Search::new(board, Guide::new(board, Sense::Pull, None, &mut random));
        Ok(Self { board, workspace, backward, random, work: FIRST_WORK + listings(board) })
    }

    pub fn auditor(&mut self) -> &mut Auditor<'a> {
        &mut self.workspace.ration.as_mut().expect("it was made with a ration").auditor
    }

    /// About the work of the next attempt.
    pub fn patience(&self) -> u64 {
        self.work
    }

    /// One search with a new plan, and a little more patience than the last.
    pub fn attempt(
        &mut self,
        allowance: u16,
        clock: &mut Clock<'_>,
    ) -> Result<Option<Vec<Direction>>, Limit> {
        let Self { board, workspace, backward, random, work } = self;
        let mut search = planned(board, workspace, *work, random, clock)?.allowing(allowance);
        let status = search.run(board, workspace, (backward, *work), clock)?;
        search.discard(clock);
        *work += *work / 16;
        let Status::Solved(legs) = status else { return Ok(None) };
        let pushes = route::pushes(board, workspace, &legs, clock)?;
        pushes.map(|pushes| Walker::new(board).spell(board, &pushes, clock)).transpose()
    }
}
