use gridjudge_base::text::{CaseReader, Scanner, decode};
use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::klotski::{self, Move, parse_boards, write_boards, write_list};
use gridjudge_puzzles::sokoban::{self, Collection, Game, Notation, Solution, split_solutions};
use gridjudge_puzzles::variant::{Author, Variant};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{level, rows, scanner};

const BOARD: &str = "field 4 by 3 ; move A to 2 : 1/AAB./.CB./.#..";
const LEVEL: &str = "######/#    #/#+$  #/######";

const SAMPLES: [&str; 8] = [
    "2\nfield 3 by 2 ; move A to 2 : 0\nAB.\n.B#\nTitle\nfield 1 by 1 ; move A to 0 : 0\nA\n",
    "; 1\n\n ####\n##@ #\n#.$ #\n#####\nTitle: é\n\nSolution: rdL\n5#|#@$2(-).#|5#\n",
    "map = [1 1 1 1 1; 1 4 2 3 1; 1 1 1 1 1];\n\n11111\n14231 Moves=[3]\n11111\n",
    "<?xml version=\"1.0\"?>\n<Level Id=\"é\"><L>5#</L>\n<L>#@&#36;.#</L><L>5#</L></Level>",
    "Title: x\n5 1\nu2(r)\ndL ; done",
    "Moves = [-1, 6 ... é\n6.0e0; 1 -6]';",
    "2\nB RD\nA 1 0\n-1\n",
    "17",
];

/// A good file with a few slips in it, which reaches deeper into a parser than noise does.
fn damaged_text() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![select(&b"\n\r\t #@$.|()[];:=<>&-019"[..]), any::<u8>()];
    let slips = prop::collection::vec((any::<Index>(), 0..4_usize, prop::option::of(byte)), 0..6);
    (select(&SAMPLES[..]), slips).prop_map(|(sample, slips)| {
        let mut bytes = sample.as_bytes().to_vec();
        for (at, removed, inserted) in slips {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + removed).min(bytes.len()), inserted);
        }
        bytes
    })
}

/// A walled room in which the player stands first, and boxes and goals come in pairs.
fn xsb() -> impl Strategy<Value = String> {
    (2..7_usize, 3..6_usize, 1..3_usize).prop_flat_map(|(width, height, boxes)| {
        let filling = prop::collection::vec(select(&b"   #*"[..]), width * height - 1 - 2 * boxes);
        let squares =
            filling.prop_map(move |rest| [b"@", &b"$.".repeat(boxes)[..], &rest].concat());
        squares.prop_shuffle().prop_map(move |squares| {
            let wall = "#".repeat(width + 2) + "\n";
            let inner = squares.chunks(width).map(|row| format!("#{}#\n", row.escape_ascii()));
            wall.clone() + &inner.collect::<String>() + &wall
        })
    })
}

fn run_length(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a == b);
    runs.map(|run| match run {
        [single] => char::from(*single).to_string(),
        _ => format!("{}{}", run.len(), char::from(run[0])),
    })
    .collect()
}

fn directions() -> impl Strategy<Value = Vec<Direction>> {
    prop::collection::vec(select(&Direction::ALL[..]), 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1978),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_panics_a_parser_and_errors_lie_within_it(bytes in damaged_text()) {
        let text = decode(&bytes);
        let mut errors = Vec::from_iter(parse_boards(&text).err());
        match Collection::parse(&text) {
            Ok(found) => errors.extend(found.levels.into_iter().filter_map(|one| one.level.err())),
            Err(error) => errors.push(error),
        }
        for solution in split_solutions(&text, 2).into_iter().flatten() {
            errors.extend(solution.replay(&level(LEVEL)).err());
        }
        for error in errors {
            prop_assert!((1..=text.lines().count() + 1).contains(&error.line), "{error}");
        }
        let variants: [(&dyn Variant, _); 4] = [
            (&klotski::COUNTS, BOARD),
            (&klotski::MOVE_LISTS, BOARD),
            (&sokoban::LURD, LEVEL),
            (&sokoban::CODY, LEVEL),
        ];
        for (variant, input) in variants {
            let posed = variant.pose(&rows(input), 0).unwrap();
            for author in [Author::Program, Author::Person] {
                let mut answer = Scanner::new(CaseReader::new(&bytes[..]));
                if let Err(flaw) = posed.replay(&mut answer, author) {
                    prop_assert!(!flaw.message.contains(char::is_control), "{flaw:?}");
                }
            }
        }
    }

    #[test]
    fn a_level_round_trips_through_every_notation(text in xsb()) {
        let original = level(&text);
        prop_assert_eq!(original.to_string(), &*text);
        let encoded: Vec<String> = text.lines().map(run_length).collect();
        prop_assert_eq!(&level(&encoded.join("|")), &original);
        let tags: String = text.lines().map(|row| format!("<L>{row}</L>")).collect();
        let slc = Collection::parse(&format!("<Level>{tags}</Level>")).unwrap();
        prop_assert_eq!(slc.only_level(), Ok(&original));
        let digits = level(&original.to_digit_map());
        prop_assert!(digits.plays_like(&original));
        prop_assert_eq!(digits.to_digit_map(), original.to_digit_map());
    }

    #[test]
    fn a_solution_round_trips_through_every_notation(wander in directions()) {
        let level = level("######/#    #/# @$.#/#    #/######");
        let mut game = Game::new(&level);
        let mut steps = vec![Direction::Right];
        game.step(Direction::Right).unwrap();
        steps.extend(wander.into_iter().filter(|&step| game.step(step).is_ok()));
        let Ok(solution) = Solution::checked(&level, &steps) else {
            prop_assert!(!game.is_solved());
            return Ok(());
        };
        let [lurd, cody] = [Notation::Lurd, Notation::Cody].map(|to| solution.answer(to));
        for text in [lurd, cody, run_length(&solution.write(Notation::Lurd))] {
            let replay = sokoban::replay(&level, &mut scanner(&text)).unwrap();
            prop_assert_eq!(replay.game.draw(), game.draw());
            prop_assert_eq!((replay.counts(), replay.miscased_step), (solution.counts(), None));
        }
    }

    #[test]
    fn boards_and_move_lists_round_trip(
        tries in prop::collection::vec((select(&b"ABC"[..]), select(&Direction::ALL[..])), 0..40),
    ) {
        let boards = parse_boards(&rows(BOARD)).unwrap();
        let mut game = klotski::Game::new(&boards[0]);
        let legal: Vec<_> =
            tries.into_iter().filter(|&(tile, step)| game.step(tile, step).is_ok()).collect();
        let moves: Vec<Move> = (legal.chunk_by(|a, b| a.0 == b.0))
            .map(|run| Move { tile: run[0].0, path: run.iter().map(|step| step.1).collect() })
            .collect();
        let list = write_list(&moves);
        let replay = klotski::replay_list(&boards[0], &mut scanner(&list), Author::Program).unwrap();
        prop_assert_eq!(replay.game.places(), game.places());
        prop_assert_eq!(replay.game.cost(klotski::Metric::Moves), moves.len() as u64);
        let written = format!("1\nfield 4 by 3 ; move A to 2 : 1\n{}", game.draw());
        prop_assert_eq!(write_boards(&parse_boards(&written).unwrap()), written);
    }
}
