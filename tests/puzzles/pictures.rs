use serde_json::Value;

use crate::puzzles::desk;

/// The film of each player on a page.
fn films(page: &str) -> Vec<Value> {
    let scripts = page.split(r#"<script type="application/json">"#).skip(1);
    scripts
        .map(|rest| serde_json::from_str(rest.split("</script>").next().unwrap()).unwrap())
        .collect()
}

fn frames(film: &Value) -> &[Value] {
    film["frames"].as_array().unwrap()
}

#[test]
fn an_svg_is_animated_unless_one_position_is_asked_for() {
    let desk = desk();
    for (flags, is_animated, caption) in [("", true, "moves 17,"), (" --at 3", false, "moves 3,")] {
        let run = desk.run(&format!("solve klotski boards.txt --level 1 --picture p.svg{flags}"));
        let svg = desk.read("p.svg");
        assert_eq!((&*run.out, svg.contains("<animate")), ("17\n", is_animated));
        assert!(svg.starts_with("<svg") && svg.contains(caption) && !svg.contains("<script"));
    }
}

#[test]
fn a_gif_decodes_to_a_frame_or_more_for_each_step() {
    let desk = desk();
    assert_eq!(desk.run("solve sokoban levels.xsb --level 1 --picture p.gif").status, 0);
    let file = std::fs::File::open(desk.path("p.gif")).unwrap();
    let frames = gif::DecodeOptions::new().read_info(file).unwrap().into_iter();
    assert!(frames.map(Result::unwrap).count() > "urrdL".len());
}

#[test]
fn an_illegal_step_is_marked_in_the_player_and_the_terminal() {
    let desk = desk();
    let run = desk.pipe("RR", "replay sokoban levels.xsb --level 2 --picture p.html --animate");
    assert!(run.status == 1 && run.out.contains("#   @ * #X\n"), "{run:?}");
    let film = &films(&desk.read("p.html"))[0];
    let [_, last] = frames(film) else { panic!("{film}") };
    assert_eq!(last[4], "step 2 is illegal");
    assert!(last[5].as_str().unwrap().contains("<circle"));
}

#[test]
fn a_long_solution_is_sampled_and_keeps_its_end() {
    let desk = desk();
    let run = desk.pipe("500000(lr)R", "replay sokoban map.txt - --picture p.html");
    assert!(run.status == 0 && run.err.contains("one position in 334"), "{run:?}");
    let film = &films(&desk.read("p.html"))[0];
    assert!(frames(film).len() <= 3001);
    assert_eq!(frames(film).last().unwrap()[0][0], 1_000_001);
}

#[test]
fn a_title_stays_text() {
    let desk = desk();
    let title = r#"</script><b>"a\b""#;
    desk.write("l.sok", format!("#####\n#@$.#\n#####\nTitle: {title}\n"));
    for picture in ["p.html", "p.svg"] {
        assert_eq!(
            desk.pipe("R", &format!("replay sokoban l.sok - --picture {picture}")).status,
            0
        );
        assert!(!desk.read(picture).contains("<b>"));
    }
    assert!(films(&desk.read("p.html"))[0]["title"].as_str().unwrap().contains("</script><b>\"a"));
}

#[test]
fn a_picture_that_cannot_be_written_is_refused_before_the_work() {
    let desk = desk();
    desk.run("solve sokoban map.txt --picture p.png").is_refused(".svg, .gif or .html");
    desk.run("solve sokoban map.txt --picture gone/p.svg").is_refused("there is no folder gone");
}

#[test]
fn the_pages_of_a_class_play_each_failed_case_also_when_it_is_reused() {
    let desk = desk();
    let levels = [("#####\n#@$.#\n#####", "1 1\nR"), ("#####\n#.$@#\n#####", "1 1\nL")];
    desk.cases("p", &levels).write("p/gridjudge.yaml", "checker: sokoban");
    desk.write("class/ann.rs", r#"fn main() { println!("1 1\nR") }"#);
    for reused in ["false", "true"] {
        let run = desk.run("grade p --each class --html class.html --record r --reveal all --json");
        assert_eq!([run.each("reused"), run.each_case("verdict")], [reused, "AC|WA"]);
        for page in ["class.html", "r/ann.rs/feedback.html"].map(|page| desk.read(page)) {
            let [film] = &films(&page)[..] else { panic!("{page}") };
            assert!(frames(film)[0][4].as_str().unwrap().contains("step 1 is illegal"));
            assert!(page.contains("class Player") && page.contains("A best first step: push left"));
        }
        assert!(!run.out.contains("<svg"));
    }
}
