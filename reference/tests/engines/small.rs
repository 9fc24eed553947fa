//! Random puzzles that are small enough for a naive search.

use gridjudge_puzzles::grid::{Grid, Point};
use gridjudge_puzzles::klotski::{Board, parse_boards};
use gridjudge_puzzles::sokoban::{Collection, Level};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

pub fn level(text: &str) -> Level {
    Collection::parse(&text.replace('/', "\n")).unwrap().only_level().unwrap().clone()
}

/// A room of 5 by 4 with two boxes. They start off the walls, or few levels would have a solution.
pub fn levels() -> impl Strategy<Value = Level> {
    let boxes = subsequence(vec![6, 7, 8, 11, 12, 13], 2);
    let others = Just(Vec::from_iter(0..20_usize)).prop_shuffle();
    (boxes, others, 0..5_usize).prop_map(|(boxes, mut others, walls)| {
        let mut squares = [' '; 20];
        others.retain(|square| !boxes.contains(square));
        let symbols = "$$@..####".chars().take(5 + walls);
        boxes.iter().chain(&others).zip(symbols).for_each(|(&at, symbol)| squares[at] = symbol);
        let rows = squares.chunks(5).map(|row| format!("#{}#/", String::from_iter(row)));
        level(&format!("#######/{}#######", rows.collect::<String>()))
    })
}

/// A layout with an L, twins or a wall, turned some way, and any tile with any goal that fits.
pub fn boards() -> impl Strategy<Value = Board> {
    let layouts = ["AAB./ACB./D...", "AB./CCD/E..", "ABB./C#D./C..E", "AAB/AAC/D../EE."];
    let choices = (select(layouts.to_vec()), 0..8_usize, select(&b"ABCD"[..]), 0..4, 0..4);
    choices.prop_filter_map("the goal must fit", |(layout, image, tile, x, y)| {
        let rows: Vec<Vec<u8>> = layout.split('/').map(Vec::from).collect();
        board_of(&Grid::from_rows(&rows, b'.').images().nth(image)?, tile, Point { x, y })
    })
}

pub fn board_of(squares: &Grid<u8>, tile: u8, goal: Point) -> Option<Board> {
    let (width, height, tile) = (squares.width(), squares.height(), char::from(tile));
    let rows = squares.draw(|point| squares[point].into());
    parse_boards(&format!("field {width} by {height} ; move {tile} to {goal}\n{rows}")).ok()?.pop()
}
