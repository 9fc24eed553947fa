//! `similar`.

use crate::support::Desk;

const STARTER: &str = "
import sys
def read_numbers(path):
    with open(path) as file:
        return [int(word) for line in file for word in line.split() if word.isdigit()]
def report(title, values):
    print(title.upper(), ', '.join(str(value) for value in values), file=sys.stderr)
";
const FIRST: &str = "
def longest(values):
    best, run = 0, 1
    for index in range(1, len(values)):
        run = run + 1 if values[index] >= values[index - 1] else 1
        best = max(best, run)
    return best
";
const SECOND: &str = "
def spread(values):
    ordered = sorted(values)
    while ordered and ordered[0] < -17:
        ordered.pop(0)
    return (ordered[-1] - ordered[0]) / 2.5
";
const OTHERS: [&str; 4] = [
    "def f(xs):\n    return sum(1 for a, b in zip(xs, xs[1:]) if a <= b)\n",
    "class Runs:\n    def __init__(self):\n        self.seen = {}\n    def add(self, x):\n        self.seen[x] = True\n",
    "import itertools\nanswer = lambda v: max(len(list(g)) for _, g in itertools.groupby(v))\n",
    "",
];

fn class() -> Desk {
    let desk = Desk::empty();
    let renames = [
        ("values", "xs"),
        ("best", "top"),
        ("run", "k"),
        ("ordered", "o"),
        ("longest", "solve"),
        (" + ", "+"),
        (":\n", ":  # <b>mine</b>\n\n"),
    ];
    let disguised =
        renames.iter().fold(format!("{SECOND}{FIRST}"), |text, (old, new)| text.replace(old, new));
    desk.write("starter.py", STARTER).write("class/original.py", [STARTER, FIRST, SECOND].concat());
    desk.write("class/copy/main.py", [STARTER, &disguised].concat())
        .write("class/third.py", [FIRST, STARTER, SECOND].concat());
    for (number, own) in OTHERS.iter().enumerate() {
        desk.write(&format!("class/own{number}.py"), [STARTER, own].concat());
    }
    desk
}

#[test]
fn a_disguised_copy_stands_out_and_what_everyone_has_does_not() {
    let desk = class();
    for flags in ["", " --template starter.py"] {
        let pairs = desk.run(&format!("similar class --all --json{flags}")).json();
        let similarity = |index: usize| pairs[index]["similarity"].as_f64().unwrap();
        assert!(pairs.len() == 21 && similarity(2) > 0.8 && similarity(3) < 0.7, "{pairs:#?}");
        assert!(pairs[..3].iter().all(|pair| !pair.to_string().contains("own")), "{pairs:#?}");
    }
    let run = desk.run("similar class --template starter.py --html pairs.html");
    assert!(
        run.status == 0
            && run.out.contains("cluster 1: copy, original.py, third.py\n")
            && !run.out.contains("cluster 2"),
        "{run:#?}"
    );
    let page = desk.read("pairs.html");
    let marked = String::from_iter(
        page.split("<mark>").skip(2).map(|rest| rest.split("</mark>").next().unwrap()),
    );
    assert!(
        marked.contains("o.pop(0)") && !marked.contains("isdigit") && !page.contains("<b>mine")
    );
}

#[test]
fn what_cannot_be_compared_is_named() {
    let desk = class();
    assert!(
        desk.write("class/essay.pdf", "")
            .run("similar class")
            .err
            .contains("essay.pdf is left out")
    );
    desk.run("similar class/copy").is_refused("no two submissions");
    desk.run("similar class --template class/essay.pdf").is_refused("no source");
    desk.run("similar class --html starter.py").is_refused("would be overwritten");
}
