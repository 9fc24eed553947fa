//! The tariff and the auditor, against the true costs of all positions of small levels.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::Budget;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::samples::{State, neighbours, solved_boards, start_at};
use crate::sokoban::ground::sense::Sense;

/// The least waste of a solution from each position.
fn true_wastes(board: &Board, tariff: &Tariff) -> BTreeMap<State, u32> {
    let ends = board.regions(&board.goals).into_iter();
    let mut open = BTreeSet::from_iter(ends.map(|player| (0, (board.goals.clone(), player))));
    let mut wastes = BTreeMap::new();
    while let Some((waste, state)) = open.pop_first() {
        if let Entry::Vacant(entry) = wastes.entry(state.clone()) {
            for (from, to, earlier) in neighbours(board, Sense::Pull, &state) {
                let side =
                    (0..4).find(|&side| board.next(from.into(), side) == usize::from(to)).unwrap();
                open.insert((waste + tariff.waste(to.into(), side), earlier));
            }
            entry.insert(waste);
        }
    }
    wastes
}

/// The most waste that the auditor shows, if that is at most `limit`.
fn audited(
    auditor: &mut Auditor<'_>,
    board: &Board,
    state: &State,
    (limit, work): (u32, u64),
    clock: &mut Clock<'_>,
) -> u32 {
    let (at, mut waste) = ((&board.set_of(&state.0), state.1, None), 0);
    while waste <= limit
        && let Audit::Overdrawn(more) = auditor.audit(at, waste, work, clock).unwrap()
    {
        waste = more;
    }
    waste
}

#[test]
fn no_audit_exceeds_the_true_waste_whatever_was_learnt_or_broken_off_before() {
    let (budget, mut positions, mut exact, mut large) = (Budget::default(), 0, 0, 0);
    for (board, _) in solved_boards(400) {
        let clock = &mut Clock::start(&budget);
        let tariff = Tariff::new(&board, clock).unwrap().unwrap();
        let wastes = true_wastes(&board, &tariff);
        let mut auditor = Auditor::new(&board, tariff);
        for (state, &waste) in &wastes {
            for work in [150, u64::MAX] {
                let shown = audited(&mut auditor, &board, state, (waste, work), clock);
                assert!(shown <= waste, "{shown} > {waste} in {state:?}");
                exact += usize::from(work > 150 && shown == waste && waste > 0);
                large += usize::from(shown >= 6);
            }
            positions += 1;
        }
    }
    assert!(positions > 50_000 && exact > 1000 && large > 100, "{positions}, {exact}, {large}");
}

#[test]
fn the_bound_on_the_pushes_is_true_from_every_start() {
    let (budget, mut raised) = (Budget::default(), 0);
    for (mut board, depths) in solved_boards(400) {
        for (state, &pushes) in depths.iter().step_by(depths.len() / 100 + 1) {
            start_at(&mut board, state);
            let clock = &mut Clock::start(&budget);
            let tariff = Tariff::new(&board, clock).unwrap().unwrap();
            let (base, mut auditor) = (tariff.base, Auditor::new(&board, tariff));
            let waste = audited(&mut auditor, &board, state, (pushes as u32, u64::MAX), clock);
            assert!(base + u64::from(waste) <= pushes as u64, "{base} + {waste} in {state:?}");
            raised += usize::from(waste > 0);
        }
    }
    assert!(raised > 300, "{raised}");
}
