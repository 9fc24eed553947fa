//! No call tells of a masked file, and the calls on a program's own files work as they do outside.

use std::process::Command;

use crate::sandbox::trial::{Trial, tests};
use crate::support::{Desk, Run};

tests![
    the_answers_size_and_existence_are_unknown,
    no_call_tells_a_masked_name_from_a_missing_one,
    another_thread_cannot_swap_the_path,
    a_compiler_says_the_same_of_a_masked_file_as_of_a_missing_one,
    random_calls_on_its_own_files_end_as_in_a_plain_shell,
    a_programs_own_timer_fails_no_call_on_a_file,
    a_problem_inside_a_toolchain_is_masked_with_its_name,
];

const PROBER: &str = include_str!("programs/prober.c");

/// The prober's verdicts on a folder beside the problem, with a case for each way.
fn probe(trial: &Trial, ways: &[&str], flags: &str) -> String {
    trial.desk.write("prober.c", PROBER).write("key/1.ans", "YES\n").write("key/inner/a", "");
    let folder = trial.desk.path("key");
    let orders = Vec::from_iter(ways.iter().map(|way| format!("{way} {}", folder.display())));
    trial.pose(&Vec::from_iter(orders.iter().map(String::as_str)));
    trial.grade(&format!("prober.c --time-limit 30{flags}")).each_case("verdict")
}

fn the_answers_size_and_existence_are_unknown(trial: &Trial) {
    let order = format!("stat {}", trial.desk.path("p/1.ans").display());
    trial.obey(&[&order], "").is("RTE", "");
    trial.obey(&[&order], " --no-isolation").is("AC", "");
}

fn no_call_tells_a_masked_name_from_a_missing_one(trial: &Trial) {
    let ways = ["plain", "dots", "root", "cwd", "descriptor", "folder-link", "link"];
    assert_eq!(probe(trial, &ways, ""), ["AC"; 7].join("|"));
    assert_eq!(probe(trial, &ways, " --no-isolation"), ["WA"; 7].join("|"));
}

fn another_thread_cannot_swap_the_path(trial: &Trial) {
    assert_eq!(probe(trial, &["race-stat", "race-chdir"], ""), "AC|AC");
    // A swap that succeeds in an `execve` is caught, and ends the run.
    let verdicts = probe(trial, &["race-exec"; 8], "");
    assert!(verdicts.split('|').all(|verdict| ["AC", "JE"].contains(&verdict)), "{verdicts}");
}

fn a_compiler_says_the_same_of_a_masked_file_as_of_a_missing_one(trial: &Trial) {
    for source in [
        "#if __has_include(\"PATH\")\n#error seen\n#endif\nint main(void) {}",
        r#"__asm__(".incbin \"PATH\"");"#,
        "#include \"PATH/x\"",
        r#"const char loader[] __attribute__((section(".interp"))) = "PATH"; int main(void) {}"#,
    ] {
        let [masked, missing] = ["1.ans", "2.ans"].map(|name| {
            let path = trial.desk.path("p").join(name).display().to_string();
            let run = trial.submit("peek.c", &source.replace("PATH", &path), "");
            // A judge's error names the build's folder, which follows from the source.
            let cause = run.each("message").rsplit(": ").next().unwrap().to_owned();
            [run.each("verdict"), cause, run.each("detail")].join("\n").replace(name, "")
        });
        assert_eq!(masked, missing);
    }
}

fn random_calls_on_its_own_files_end_as_in_a_plain_shell(trial: &Trial) {
    let source = include_str!("programs/shuffler.c");
    let plain = Desk::empty();
    let script = "cc shuffler.c && for seed in 1 2 3 4 5 6; do mkdir $seed && cd $seed && \
                  echo $seed | ../a.out >../$seed.ans && cd ..; done";
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(plain.write("shuffler.c", source).path(""));
    assert!(shell.status().unwrap().success());
    for seed in 1..=6 {
        trial.desk.write(&format!("p/{seed}.in"), seed.to_string());
        trial.desk.write(&format!("p/{seed}.ans"), plain.read(&format!("{seed}.ans")));
    }
    trial.desk.write("shuffler.c", source);
    trial.grade("shuffler.c --time-limit 30").is("AC", "");
}

fn a_programs_own_timer_fails_no_call_on_a_file(trial: &Trial) {
    trial.obey(&["tick 400", "tick 1"], " --time-limit 30").is("AC", "");
}

fn a_problem_inside_a_toolchain_is_masked_with_its_name(trial: &Trial) {
    let desk = &trial.desk;
    let language = format!(
        "version: 1\nlanguages:\n  shell: {{name: Shell, extensions: [sh], tools: [sh], \
             version: [-c, 'echo 1'], expose: [{:?}], run: ['{{tool}}', '{{program}}/{{entry}}']}}",
        desk.path("")
    );
    let script = "read top; cd $top && for name in p p/1.ans a.sh open/note; \
                      do [ -e $name ] && echo $name; done; true";
    desk.write("languages.yaml", language).write("a.sh", script).write("open/note", "");
    desk.cases("p", &[(&format!("{}\n", desk.path("").display()), "open/note\n")]);
    let mut command = trial.command("grade p a.sh --json");
    let output = command.env("GRIDJUDGE_LANGUAGES", desk.path("languages.yaml")).output();
    Run::from(output.unwrap()).is("AC", "");
}
