//! A host's files are edited, broken, renamed and restored at random.

use super::{Course, add_echo};
use crate::site::{leaders, table};

/// Each with its rules and its one problem, whose title and cases are its first name.
const SETS: [(&str, &str); 3] = [
    ("title: Past\ncloses: 2999-01-01", "alpha"),
    ("title: Now", "beta"),
    ("title: Exam\nopens: 2999-01-01", "secret"),
];

#[derive(Clone, Copy, Debug)]
enum Mishap {
    EditStatement,
    BreakSettings,
    LoseAnswer,
    LoseProblem,
    RenameProblem,
    RestoreProblem,
    EmptyRules,
    BreakRules,
    LoseRules,
    RestoreRules,
    RenameSet,
}

use Mishap::*;

const MISHAPS: [Mishap; 11] = [
    EditStatement,
    BreakSettings,
    LoseAnswer,
    LoseProblem,
    RenameProblem,
    RestoreProblem,
    EmptyRules,
    BreakRules,
    LoseRules,
    RestoreRules,
    RenameSet,
];

/// Where one of [`SETS`] and its problem are now.
struct Folders {
    set: String,
    problem: String,
}

impl Folders {
    fn suffer(&mut self, course: &Course, mishap: Mishap, (rules, word): (&str, &str)) {
        let problem = format!("{}/{}", self.set, self.problem);
        let path = |name: &str| format!("problems/{name}");
        let write = |name: String, text: &str| {
            course.desk.write(&path(&name), text);
        };
        let remove = |name: String| {
            if course.desk.path(&path(&name)).exists() {
                course.remove(&name)
            }
        };
        let (is_there, rules_file) =
            (course.desk.path(&path(&problem)).exists(), format!("{}/set.yaml", self.set));
        match mishap {
            EditStatement if is_there => write(format!("{problem}/problem.md"), &problem),
            BreakSettings if is_there => {
                write(format!("{problem}/gridjudge.yaml"), "time_limit: [")
            }
            LoseAnswer => remove(format!("{problem}/1.ans")),
            LoseProblem => remove(problem),
            RenameProblem if is_there => {
                self.problem.push('x');
                course.rename(&problem, &format!("{problem}x"));
            }
            RestoreProblem => {
                remove(problem.clone());
                add_echo(&course.desk, &problem, word);
            }
            EmptyRules => write(rules_file, ""),
            BreakRules => write(rules_file, "opens: soon"),
            LoseRules => remove(rules_file),
            RestoreRules => write(rules_file, rules),
            RenameSet => {
                course.rename(&self.set, &format!("{}x", self.set));
                self.set.push('x');
            }
            EditStatement | BreakSettings | RenameProblem => {}
        }
    }
}

#[test]
fn no_mishap_changes_a_result_or_shows_what_has_not_opened() {
    let desk = Course::desk(&[], &[]);
    let mut folders = [0, 1, 2]
        .map(|number| Folders { set: format!("set{number}"), problem: SETS[number].1.to_owned() });
    for (Folders { set, problem }, (rules, word)) in folders.iter().zip(SETS) {
        add_echo(
            desk.write(&format!("problems/{set}/set.yaml"), rules),
            &format!("{set}/{problem}"),
            word,
        );
    }
    let mut course = Course::on(desk, "", "--workers 1");
    for problem in ["alpha", "beta"] {
        course.solve(&course.ann, problem);
    }
    let results = |course: &Course| {
        table(&course.ann.get("/submissions").is(200), &["id", "verdict", "score"])
    };
    let (before, mut history) = (results(&course), Vec::new());

    for seed in 0..70_u8 {
        let [number, mishap, restarts, ..] = blake3::hash(&[seed]).as_bytes().map(usize::from);
        let step @ (number, mishap, restarts) =
            (number % SETS.len(), MISHAPS[mishap % MISHAPS.len()], restarts % 3 == 0);
        history.push(step);
        let mut suffer = |course: &Course| folders[number].suffer(course, mishap, SETS[number]);
        if restarts {
            course.restart(suffer);
        } else {
            suffer(&course);
            course.settle();
        }

        assert_eq!(results(&course), before, "{history:?}");
        let sets = course.ann.get("/sets").is(200);
        let board = |set: &serde_json::Value| {
            leaders(&course.ann, &format!("/sets/{}/leaderboard", set["set"].as_str().unwrap()))
        };
        let boards = Vec::from_iter(sets.as_array().unwrap().iter().map(board));
        assert_eq!(boards, ["ann 100.0"; 2], "{sets} after {history:?}");
        for page in ["/", "/api/v1/problems", "/api/v1/sets", "/leaderboard"] {
            let text = course.ann.page(page).text;
            assert!(!text.contains("secret") && !text.contains("Exam"), "{page} after {history:?}");
        }
    }
}
