//! What holds for every registered variant.

use gridjudge_base::salted;
use gridjudge_reference::Builtin;

/// First the length, and then the squares that are in play.
fn size(builtin: Builtin, input: &str) -> (usize, usize) {
    let idle = if builtin.puzzle.name == "sokoban" { "#1" } else { ".o" };
    let weight = |symbol| match symbol {
        '$' | '*' | '2' | '5' => 2,
        _ => usize::from(!idle.contains(symbol)),
    };
    (input.len(), input.chars().map(weight).sum())
}

fn small_input(Builtin { puzzle, variant }: Builtin, seed: u64) -> String {
    (puzzle.small_input)(seed as usize, seed, variant).unwrap().unwrap()
}

fn suited(text: &str) -> Vec<&'static str> {
    Builtin::all().filter(|builtin| builtin.variant.suits(text)).map(Builtin::name).collect()
}

#[test]
fn fresh_and_shrunk_inputs_obey_the_rules_and_shrinking_ends() {
    for (builtin, seed) in Builtin::all().flat_map(|builtin| (0..8).map(move |n| (builtin, n))) {
        let first = small_input(builtin, seed);
        let (mut input, mut steps) = (first.clone(), 0);
        loop {
            builtin.variant.pose(&input, 0).unwrap();
            let mut smaller = (builtin.puzzle.shrink)(&input, builtin.variant);
            smaller.retain(|other| *other != input);
            let Some(next) = (salted(steps, seed) as usize).checked_rem(smaller.len()) else {
                break;
            };
            (input, steps) = (smaller.swap_remove(next), steps + 1);
            assert!(steps < 200, "{first} is still shrinking at\n{input}");
        }
        assert!(size(builtin, &input) < size(builtin, &first), "{first}{input}");
    }
}

#[test]
fn an_input_suits_one_variant_and_that_is_of_its_own_puzzle() {
    for (builtin, seed) in Builtin::all().flat_map(|builtin| (0..4).map(move |n| (builtin, n))) {
        let input = small_input(builtin, seed);
        let puzzles =
            suited(&input).into_iter().map(|name| Builtin::named(name).unwrap().puzzle.name);
        assert_eq!(Vec::from_iter(puzzles), [builtin.puzzle.name], "{input}");
    }
}

#[test]
fn a_faulty_file_suits_a_variant_only_if_it_cannot_be_meant_for_another() {
    for (text, names) in [
        ("field 3 by 2 ; move 1 to 0 : 0\n112\n1123", &["klotski"][..]),
        ("feild 3 by 2 ; move 1 to 0 : 0\n112\n113", &[]),
        ("Field trip: move on\n#####\n#@$ #\n#####", &["sokoban"]),
    ] {
        assert_eq!(suited(text), names, "{text}");
    }
}
