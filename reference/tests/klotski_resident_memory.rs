//! The memory that the system charges to the process. A program of its own, so that no other test
//! adds to it.
#![cfg(target_os = "linux")]

use gridjudge_puzzles::klotski::{Metric, parse_boards};
use gridjudge_reference::klotski::solve;
use gridjudge_reference::{Budget, Limit, Outcome};

const LIMIT: u64 = 40 << 20;
/// Code, stacks and small allocations.
const MARGIN: u64 = 7 << 20;
const ROWS: &str = "AABBCDD\nAAEECFD\nGHHIJFK\nGLMIJNK\nOLMPPN.\nOOQR...\n";

fn peak_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    kibibytes.parse::<u64>().unwrap() << 10
}

#[test]
fn what_one_board_frees_does_not_add_to_the_next() {
    let before = peak_bytes();
    let budget = Budget { memory: Some(LIMIT), extra_threads: 1, ..Budget::default() };
    for header in ["A to 5 : 4", "C to 0 : 4", "A to 5 : 0"] {
        let boards = parse_boards(&format!("field 7 by 6 ; move {header}\n{ROWS}")).unwrap();
        let report = solve(&boards[0], Metric::Moves, &budget).unwrap();
        assert_eq!(report.outcome, Outcome::GaveUp(Limit::Memory), "{header}");
    }
    let taken = peak_bytes() - before;
    assert!((LIMIT / 2..LIMIT + MARGIN).contains(&taken), "{} MiB", taken >> 20);
}
