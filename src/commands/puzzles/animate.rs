//! Positions as text: one marked position, or a whole film played in the terminal.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anstyle::Style;
use gridjudge_puzzles::grid::{Grid, Point};
use gridjudge_puzzles::picture::{Film, Mark};

use crate::terminal::{self, BAD, BOLD, FAINT, paint};

/// Redraws each frame in place. Into a pipe or a file, it prints them one after another at once.
pub fn play(film: &Film) {
    let is_live = io::stdout().is_terminal();
    let mut frames = film.in_symbols().peekable();
    while let Some((frame, symbols)) = frames.next() {
        let note = paint(BOLD, &frame.note);
        let text = format!("{}\n{}\n{note}", board(&frame.marks, &symbols, 0), frame.caption());
        terminal::print(&text);
        if is_live && frames.peek().is_some() {
            std::thread::sleep(Duration::from_millis(frame.milliseconds().into()));
            // Up to the frame's first line, and clear all below.
            terminal::print_raw(&format!("\x1b[{}F\x1b[J", text.split('\n').count()));
        }
    }
}

/// Two columns for each square: its symbol, and any mark on it.
pub fn board(marks: &[Mark], symbols: &Grid<char>, indent: usize) -> String {
    let (width, height) = (symbols.width() as i32, symbols.height() as i32);
    // A collision with the edge is marked on the nearest square.
    let on_board = |(Point { x, y }, sign): (Point, char)| {
        (Point { x: x.clamp(0, width - 1), y: y.clamp(0, height - 1) }, sign)
    };
    let marks: Vec<_> = marks.iter().map(Mark::symbol).map(on_board).collect();
    let square = |point: Point| match marks.iter().rfind(|mark| mark.0 == point) {
        Some((_, sign)) => paint(BAD, format_args!("{}{sign}", symbols[point])),
        None => match symbols[point] {
            ' ' => "  ".to_owned(),
            symbol => paint(style(symbol), symbol) + " ",
        },
    };
    let row = |y| {
        let squares: String = (0..width).map(|x| square(Point { x, y })).collect();
        format!("{:indent$}{squares}", "").trim_end().to_owned()
    };
    (0..height).map(row).collect::<Vec<_>>().join("\n")
}

fn style(symbol: char) -> Style {
    if symbol == '#' { FAINT } else { BOLD }
}
