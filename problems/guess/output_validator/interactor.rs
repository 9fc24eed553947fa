//! Answers the guesses. It is called as: interactor INPUT ANSWER FEEDBACK_FOLDER.

use std::cmp::Ordering;
use std::{env, fs, io, process};

const MAX_GUESSES: usize = 30;

fn play(size: u64, secret: u64) -> Result<(), String> {
    let mut lines = io::stdin().lines();
    // Rust flushes its output at the end of every line.
    println!("{size}");
    for turn in 1..=MAX_GUESSES {
        let line = lines.next().and_then(Result::ok).ok_or(format!("guess {turn} is missing"))?;
        let guess = line.trim().parse().ok().filter(|guess| (1..=size).contains(guess));
        match secret.cmp(&guess.ok_or(format!("guess {turn} is not a number from 1 to {size}"))?) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => {
                println!("correct");
                return Ok(());
            }
        }
    }
    Err(format!("the number was not found in {MAX_GUESSES} guesses"))
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let input = fs::read_to_string(&arguments[1]).unwrap();
    let numbers: Vec<u64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    if let Err(fault) = play(numbers[0], numbers[1]) {
        fs::write(format!("{}/judgemessage.txt", arguments[3]), fault).unwrap();
        process::exit(43);
    }
    process::exit(42);
}
