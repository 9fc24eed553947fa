use gridjudge_base::text::ParseError;
use gridjudge_puzzles::sokoban::{Collection, Level};

use crate::{assert_refused, level, rows};

const XSB: &str = "######/#  * #/#+$  #/######";
const DIGITS: &str = "11111111/11111111/11005011/11720011/11111111/11111111";

fn only_level(text: &str) -> Result<Level, ParseError> {
    Collection::parse(text)?.only_level().cloned()
}

fn slc(body: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<SokobanLevels><LevelCollection>\n{body}")
}

#[test]
fn every_spelling_of_xsb_gives_the_same_level() {
    for spelling in [
        "######/#--*-#/#+$__#/######",
        "######/#  B #/#Pb  #/######",
        "6#|#2-*-#|#+$2-#|6#|",
        "2(3#)/#  * #|#+$2 #/3(2(#))",
        "; 42 'after level #1'//######  /#  * #/#+$  #/######/ /",
        "### Level 1 ###/######/#  * #/#+$  #/######/----",
        "\t######/\t#  * #/\t#+$  #/\t######",
    ] {
        assert_eq!(level(spelling), level(XSB), "{spelling}");
    }
}

#[test]
fn every_spelling_of_a_digit_map_gives_the_same_level() {
    let parted = |between_digits: &str, between_rows: &str| {
        let row =
            |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(between_digits);
        DIGITS.split('/').map(row).collect::<Vec<_>>().join(between_rows)
    };
    for spelling in [
        parted(" ", "/"),
        parted(",", "/"),
        parted(";", "/"),
        parted("\t", "/"),
        parted("", "//"),
        parted(".0 ", ".0/"),
        format!("[{}]", parted(" ", "; ")),
        format!("map = [{}];", parted(", ", ";/  ")),
        format!("Level 11/{}/% eleven", parted("", " a comment/")),
    ] {
        assert_eq!(level(&spelling), level(DIGITS), "{spelling}");
    }
}

#[test]
fn xsb_gets_two_rings_of_wall_and_a_digit_map_is_never_trimmed() {
    assert_eq!(level(XSB).to_digit_map(), rows(DIGITS) + "\n");
    assert_eq!(level(" ####/##@ #/#.$ #/#####").to_digit_map().lines().nth(2), Some("1114011"));
    assert_eq!(level("11111/14231/11111").cody_rows(), 3);
    assert_eq!(level(&format!("11111111/{DIGITS}")).cody_rows(), 7);
}

#[test]
fn slc_keeps_spaces_and_titles_and_loads_no_dtd() {
    let text = "<?xml version=\"1.0\"?>\n<!DOCTYPE SokobanLevels SYSTEM \"SokobanLev.dtd\">\n\
        <SokobanLevels><LevelCollection><Level Id=\"Tom &amp; Jo\">\
        <L> ####</L><L>##@ #</L><L>#.&#36; #</L><L>#####</L>\
        </Level></LevelCollection></SokobanLevels>";
    let puzzle = Collection::parse(text).unwrap().levels.remove(0);
    assert_eq!(puzzle.title.as_deref(), Some("Tom & Jo"));
    assert_eq!(puzzle.level, Ok(level(" ####/##@ #/#.$ #/#####")));
}

#[test]
fn a_sok_file_gives_each_board_its_own_title_and_solutions() {
    let text = rows(
        ":: #@$.#/Collection: Tests//'Duh!'//#####/#@$.#/#####//Solution 1-1/R//\
         Ignored/######/#@$ .#/######/Title: Second/Comment:/#####/#@$.#/#####/Comment-End://\
         Saved game/R*//Best/R/R//; 3/#####/#.$@#/#####/Solution: L",
    );
    let puzzles = Collection::parse(&text).unwrap().levels;
    let titles: Vec<_> = puzzles.iter().map(|puzzle| puzzle.title.as_deref().unwrap()).collect();
    assert_eq!(titles, ["'Duh!'", "Second", "3"]);
    let mut moves = Vec::new();
    for puzzle in &puzzles {
        let replays = puzzle.solutions.iter().map(|one| one.replay(puzzle.level.as_ref().unwrap()));
        moves.push(replays.map(|replay| replay.unwrap().replay.game.moves()).collect::<Vec<_>>());
    }
    assert_eq!(moves, [vec![1], vec![1, 2], vec![1]]);
}

#[test]
fn decoration_and_empty_inner_rows_are_part_of_the_board() {
    let decorated = level("  */-/#####/#@$.#/#####");
    assert_eq!(decorated.squares().height(), 5);
    assert_eq!(level(&decorated.to_string()), decorated);
}

#[test]
fn a_faulty_level_leaves_its_neighbours_usable() {
    let puzzles = Collection::parse(&rows("#####/#@$ #/#####//#####/#@$.#/#####")).unwrap().levels;
    assert_eq!(puzzles.iter().map(|one| one.level.is_ok()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn every_refusal_names_its_line_and_cause() {
    let tall = format!("###/#@#/#$#/#.#/{}###", "# #/".repeat(251));
    let deep = format!("#####/#@$.{}#{}/#####", "(".repeat(33), ")".repeat(33));
    for (text, line, cause) in [
        ("#####/# $.#/#####", 1, "no player"),
        ("#####/#@$.#/#@  #/#####", 3, "more than one player"),
        ("#####/#@  #/#####", 1, "no box"),
        ("#######/#@$.$ #/#######", 1, "2 boxes but 1 goal"),
        ("######/#@$..#/######", 1, "1 box but 2 goals"),
        ("#####/#@$.#/## ##", 3, "walk off the map"),
        ("#####/#@$.*/#####", 2, "walk off the map"),
        ("######/#@$x.#/######", 2, "`x` is not a square"),
        ("######/#@$\t.#/######", 2, "a tab in a board"),
        ("5#/#@$0-.#/5#", 2, "at least 1"),
        ("5#/#@$2().#/5#", 2, "an empty run-length group"),
        ("5#/#@$2(.#/5#", 2, "never closed"),
        ("5#/#@$).#/5#", 2, "closes no group"),
        ("5#/#@$(.2)#/5#", 2, "nothing to repeat"),
        ("5#/#@$.#3|5#", 2, "nothing to repeat"),
        ("999999999999999999999#/#@$.#/5#", 1, "too large"),
        ("5#/#@$.99(99(99#))/5#", 2, "too large"),
        (&tall, 256, "too large"),
        (&deep, 2, "nest too deeply"),
        ("11111/14261/11111", 2, "6 is not a square"),
        ("11111/142311/11111", 2, "6 digits, but the first has 5"),
        ("11111/14230/11111", 2, "walk off the map"),
        ("NaN,1,1,1,1/1,1,1,1,1/1,4,2,3,1/1,1,1,1,1", 1, "not a digit"),
        ("11111/14231/11111/l1111", 4, "not a digit"),
        ("#####/#@$.#/#####//#####/#@$.#/#####", 5, "a second level"),
        ("", 1, "the file is empty"),
        ("/just words", 2, "no Sokoban level found"),
    ] {
        assert_refused(only_level(&rows(text)), line, cause);
    }
}

#[test]
fn malformed_slc_names_its_line_and_cause() {
    for (body, line, cause) in [
        ("<Level>\n<L>#####</L>", 4, "ends inside a Level"),
        ("<L>#####</L>", 3, "outside a Level"),
        ("<Level></Level>", 3, "no rows"),
        ("<Level>\n<L>&wall;</L></Level>", 4, "entity"),
        ("<Level>\n<L>###</Level>", 4, "malformed SLC"),
        ("<Level><L>5#</L>\n<L>#@$.?</L></Level>", 4, "`?` is not a square"),
    ] {
        assert_refused(only_level(&slc(body)), line, cause);
    }
}
