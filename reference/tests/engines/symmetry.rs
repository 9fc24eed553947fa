use gridjudge_puzzles::grid::Grid;
use gridjudge_puzzles::{klotski, sokoban};
use gridjudge_reference::Budget;
use gridjudge_reference::sokoban::Aim;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{seeded, small};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn turning_or_mirroring_a_level_keeps_its_optimum(
        level in small::levels(),
        metric in select(sokoban::Metric::ALL),
    ) {
        let optimum = |level: &sokoban::Level| {
            let solve = gridjudge_reference::sokoban::solve;
            let report = solve(level, Aim::Best(metric), &Budget::default()).unwrap();
            report.outcome.solution().map(|solution| solution.cost(metric))
        };
        let rows: Vec<Vec<u8>> = level.to_string().lines().map(Vec::from).collect();
        for image in Grid::from_rows(&rows, b' ').images() {
            let turned = small::level(&image.draw(|point| image[point].into()));
            prop_assert_eq!(optimum(&turned), optimum(&level));
        }
    }

    #[test]
    fn turning_or_mirroring_a_board_keeps_its_optimum(
        board in small::boards(),
        metric in select(klotski::Metric::ALL),
    ) {
        let optimum = |board: &klotski::Board| {
            let report = gridjudge_reference::klotski::solve(board, metric, &Budget::default());
            report.unwrap().outcome.solution().map(|solution| solution.cost)
        };
        let tile = &board.tiles()[board.goal_tile()];
        let target = board.squares().map(|point, _| tile.shape.contains(&(point - board.goal())));
        for (squares, target) in board.squares().images().zip(target.images()) {
            let goal = target.points().find(|&point| target[point]).unwrap();
            let turned = small::board_of(&squares, tile.name, goal).unwrap();
            prop_assert_eq!(optimum(&turned), optimum(&board));
        }
    }
}
