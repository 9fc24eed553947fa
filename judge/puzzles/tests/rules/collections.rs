//! What a collection's titles, saved games and solutions are taken for, and how it is written back.

use gridjudge_base::text::decode;
use gridjudge_puzzles::Rules;
use gridjudge_puzzles::sokoban::{
    Addition, Collection, Notation, Sokoban, Solution, StoredLevel, StoredSolution,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_refused, level, rows};

/// Solved by `RR`.
const LANE: &str = "######/#@$ .#/######";

/// `B` stands for that board.
fn with_boards(text: &str) -> String {
    rows(&text.replace('B', LANE))
}

/// Each level's title, then its games; a saved one is in braces.
fn outline(text: &str) -> String {
    let game = |game: &StoredSolution| {
        let moves = game.text.replace(char::is_whitespace, "");
        if game.is_saved_game { format!("{{{moves}}}") } else { moves }
    };
    let level = |level: &StoredLevel| {
        let games = Vec::from_iter(level.solutions.iter().map(game)).join(",");
        format!("{}={games}", level.title.as_deref().unwrap_or_default())
    };
    Vec::from_iter(Collection::parse(text).unwrap().levels.iter().map(level)).join(" | ")
}

fn game(text: &str) -> StoredSolution {
    StoredSolution { line: 1, text: text.to_owned(), is_saved_game: false }
}

/// Adds `RR` to these levels.
fn written_back(saved: &[u8], indices: impl IntoIterator<Item = usize>) -> Vec<u8> {
    let solution: &Solution = &game("RR").record(&level(LANE)).unwrap().solution().unwrap();
    let addition = |index| Addition { index, solution, remark: "new".to_owned() };
    let additions = Vec::from_iter(indices.into_iter().map(addition));
    Collection::parse(&decode(saved)).unwrap().write_back(saved, &additions)
}

#[test]
fn a_saved_game_is_known_by_its_title_or_its_mark() {
    for (notes, games) in [
        ("/SaveGame 1-1/R//Solution/RR", "{R},RR"),
        ("/Solution/RR//Savegame:/R", "RR,{R}"),
        ("saved game//R//RR", "{R},RR"),
        ("/[Snapshot 3]/R/l//Reverse Mode Snapshot/[rr]L", "{Rl},{[rr]L}"),
        ("Saved game: R/Solution: RR", "{R},RR"),
        ("/My try/R*R", "{RR}"),
        ("/Solution from a snapshot/R*R", "RR"),
        ("Title: Snapshot/RR", "RR"),
    ] {
        let found = outline(&with_boards(&format!("B/{notes}")));
        assert_eq!(found.split_once('=').unwrap().1, games, "{notes}");
    }
}

#[test]
fn a_name_made_of_steps_is_a_title_and_moves_stay_moves() {
    for (text, expected) in [
        ("Dull//B//Dull//B", "Dull= | Dull="),
        ("B//Dull//B", "= | Dull="),
        ("B/Dull/B", "= | Dull="),
        ("B//; 2/Dr Dull//B", "= | 2 Dr Dull="),
        ("B//Dull/Author: X/B", "= | Dull Author: X="),
        ("B//Solution/RR//Lulu 2//B", "=RR | Lulu 2="),
        ("B/Solution: RR/Dud/B", "=RR | Dud="),
        ("B/Solution/RR/Ruler/B", "=RR | Ruler="),
        ("B/Solution/RR/2/B", "=RR | 2="),
        ("B//R2D2//B", "= | R2D2="),
        ("One//B//DULL//B//dud//B//[Dull]//B", "One= | DULL= | dud= | [Dull]="),
        ("B/Dull//B", "= | ="),
        ("B//RR//B", "=RR | ="),
        ("B//RR/B", "=RR | ="),
        ("One//B//RR//B", "One=RR | ="),
        ("One//B//RlR//B", "One=RlR | ="),
        ("B//R//B", "=R | ="),
        ("B//Solution/Rudd//B", "=Rudd | ="),
        ("One//B//Solution://R//B", "One=R | ="),
    ] {
        assert_eq!(outline(&with_boards(text)), expected, "{text}");
    }
}

#[test]
fn notes_on_a_solution_are_no_moves_and_a_slip_hides_no_solution() {
    for (notes, games) in [
        ("Solution/RR/Solution name: Dull/Own solution: yes", "RR"),
        ("Solution/RR/Solution comment: first try/R/Solution comment end:", "RR"),
        ("Solution comment: no end//Solution/RR//Solution comment end:", "RR"),
        ("Solution/RxR", "RxR"),
        ("Solution: RxR", "RxR"),
        ("Solution: unknown", ""),
    ] {
        assert_eq!(outline(&with_boards(&format!("B/{notes}"))), format!("={games}"), "{notes}");
    }
}

#[test]
fn a_game_in_reverse_mode_stands_for_its_pushes() {
    let room = level("#######/#     #/#@$ . #/#     #/#######");
    for (reversed, forwards) in [
        ("[rr]LL", "RR"),
        ("Found backwards\n[2r]\n2L", "RR"),
        ("[]urrdLL", "RR"),
        ("[uuurrddd]L[]L", "RR"),
        ("[rr]LLu", "udRR"),
        ("[rr]L[u]dL", "RudR"),
    ] {
        let solution = game(reversed).record(&room).unwrap().solution().unwrap();
        assert_eq!(solution.write(Notation::Lurd), forwards, "{reversed}");
    }
    let cut_off = level("######/#@$. #/######");
    let beyond = level("#######/#@ $. #/#######");
    let crossed = level("#######/#@ .$ #/#######");
    for (level, reversed, message) in [
        (&room, "[rr]L", "not solved after 3 moves"),
        (&room, "[r]L", "step 2 is illegal: in reverse mode, the player at row 3, column 3 pulls"),
        (&room, "[rr]r", "walks right into a box"),
        (&room, "[rrr]l", "jumps to a square that is not free"),
        (&room, "[99u]l", "jumps to a square that is not free"),
        (&cut_off, "[r]Ll", "walks left into a wall"),
        (&beyond, "[rr]L[rr]", "cannot be walked to"),
        (&crossed, "[rrr]R", "cannot walk to the start"),
    ] {
        let flaw = game(reversed).record(level).unwrap().solution().unwrap_err();
        assert!(flaw.message.contains(message), "{reversed}: {flaw:?}");
    }
    assert_refused(game("[rr]L[u").replay(&room), 1, "never closed");
    assert_refused(game("[rr]]L").replay(&room), 1, "a step");
}

#[test]
fn answers_that_are_handed_in_are_forwards_and_no_unfinished_game() {
    let text = with_boards("B//SaveGame/R//Snapshot/RR//Solution/[rr]LL//Solution/R");
    let answers = Sokoban::solutions_in(&text, &mut [rows(LANE)].into_iter()).unwrap();
    assert_eq!(answers, [["RR", "RR", "R"]]);
}

#[test]
fn a_solution_goes_under_the_notes_and_above_the_next_title() {
    for (before, after) in [
        ("B", "B/+"),
        ("B/Author: X///; 2/B/", "B/Author: X/+///; 2/B/+/"),
        ("B/Two/B/\x1a", "B/+//Two/B/+/\x1a"),
        ("B\x1a", "B/+\x1a"),
        ("B/Title: 1/; 2/B", "B/Title: 1/+//; 2/B/+"),
        ("B/Comment:/B/Comment-End://:: x/B", "B/Comment:/B/Comment-End:/+//:: x/B/+"),
    ] {
        let [before, after] = [before, after].map(with_boards);
        let count = Collection::parse(&decode(before.as_bytes())).unwrap().levels.len();
        let written = String::from_utf8(written_back(before.as_bytes(), 0..count)).unwrap();
        assert_eq!(written, after.replace('+', "\nSolution 2/2 (new)\nRR"));
    }
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let before = with_boards("Caf\u{e9} \u{10a}\u{a0d}/B//Zwei/B/");
    let after = before.replace("\n\nZ", "\n\nSolution 2/2 (new)\nRR\n\nZ");
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16());
    let encodings = [
        &(|text: &str| text.into()) as &dyn Fn(&str) -> Vec<u8>,
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.chars().filter_map(|c| u8::try_from(c).ok()).collect(),
        &|text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect(),
        &|text| utf16(text).into_iter().flat_map(u16::to_be_bytes).collect(),
    ];
    for (encode, end) in encodings.iter().flat_map(|it| ["\n", "\r\n", "\r"].map(|end| (it, end))) {
        let [before, after] = [&before, &after].map(|text| encode(&text.replace('\n', end)));
        assert_eq!(written_back(&before, [0]), after, "{end:?}");
    }
}

#[test]
fn a_digit_map_gets_a_vector() {
    let map = "map = [1 1 1 1 1 1\n1 4 2 0 3 1\n1 1 1 1 1 1\n];\n";
    let level = Collection::parse(map).unwrap().only_level().unwrap().clone();
    let solution = &game("RR").record(&level).unwrap().solution().unwrap();
    let addition = Addition { index: 0, solution, remark: String::new() };
    let text = format!("{map}\n% Second\n{map}");
    let written =
        decode(&Collection::parse(&text).unwrap().write_back(text.as_bytes(), &[addition]));
    assert_eq!(written, text.replacen("];", "% Moves=[3 3]\n];", 1));
    assert_eq!(outline(&written), "=[33] | Second=");
}

#[test]
fn slc_becomes_a_sok_with_all_that_it_says() {
    let lane = String::from_iter(LANE.split('/').map(|row| format!("<L>{row}</L>")));
    let slc = format!(
        "<?xml version=\"1.0\"?><SokobanLevels><Title>Tom &amp; Jo</Title>\
         <Description>\n See\n#@$.#\nend</Description><Url>a.test</Url>\
         <LevelCollection Copyright=\"Jo\" MaxWidth=\"6\">\
         <Level Id=\"1\" Width=\"6\" Copyright=\"Tom\">{lane}</Level>\
         <Level Id=\"Odd\"><L>#####</L><L>#@$&wall;#</L><L>#####</L></Level>\
         <Level Id=\"RR\">{lane}</Level></LevelCollection></SokobanLevels>"
    );
    let written = decode(&written_back(slc.as_bytes(), [2]));
    let expected = "Collection: Tom & Jo/Description: See/; #@$.#/end/Homepage: a.test/Author: Jo//\
        1//B/Author: Tom//Odd//#####/#@$&wall;#/#####//Level 3//B/Title: RR//";
    assert_eq!(written, with_boards(expected) + "Solution 2/2 (new)\nRR\n");
    assert_eq!(outline(&written), "1= | Odd= | RR=RR");
}

fn collection() -> impl Strategy<Value = String> {
    let parts = [
        "B",
        "B",
        "B",
        "",
        "",
        "",
        "6#|#@$-.#|6#",
        "#####/#@$ #/#####",
        "Name",
        "Dull",
        "; 7",
        "12",
        "Title: T",
        "Author: A",
        "Solution/RlRR",
        "SaveGame/R*",
        "Solution: RR",
        "[rr]LL",
        ":: x",
        "Comment:/B/Comment-End:",
        "----",
    ];
    let part = (
        prop::sample::select(parts.to_vec()),
        prop::sample::select(vec!["\n", "\r\n", "\r\r\n", " \r"]),
    );
    prop::collection::vec(part, 0..14).prop_map(|parts| {
        let lines = parts.iter().map(|(part, end)| with_boards(part) + end);
        String::from_iter(lines) + "\n" + &rows(LANE)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1982),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn writing_back_changes_nothing_but_the_added_solutions(text in collection(), chosen: u16) {
        let before = Collection::parse(&decode(text.as_bytes())).unwrap().levels;
        let is_chosen = |index: &usize| chosen >> index & 1 == 1 && before[*index].level.is_ok();
        let written = written_back(text.as_bytes(), (0..before.len()).filter(is_chosen));
        let mut rest = written.iter();
        prop_assert!(text.bytes().all(|byte| rest.any(|kept| *kept == byte)));
        let after = Collection::parse(&decode(&written)).unwrap().levels;
        prop_assert_eq!(after.len(), before.len());
        let games = |level: &StoredLevel| {
            Vec::from_iter(level.solutions.iter().map(|game| (game.text.clone(), game.is_saved_game)))
        };
        for (index, (before, after)) in before.iter().zip(&after).enumerate() {
            let added = is_chosen(&index).then(|| ("RR".to_owned(), false));
            prop_assert_eq!(games(after), [games(before), Vec::from_iter(added)].concat());
            prop_assert_eq!(&after.title, &before.title);
            prop_assert_eq!(after.level.as_ref().ok(), before.level.as_ref().ok());
        }
    }
}
