//! The compiler is contained too.

use crate::sandbox::trial::{SLOW_TO_COMPILE, Trial, in_every_mode, tests};

tests![including_the_answer_is_ce_and_quotes_nothing,];

fn including_the_answer_is_ce_and_quotes_nothing(trial: &Trial) {
    let answer = trial.desk.path("p/1.ans");
    let embed = format!(".incbin {answer:?}");
    let include = format!("int a =\n#include {answer:?}\n;");
    for source in [&include, &format!("__asm__({embed:?}); int main(void) {{}}")] {
        assert!(!trial.submit("peek.c", source, "").is("CE", "").out.contains("done"));
    }
    trial.submit("peek.c", &include, " --no-isolation").is("CE", "done");
}

#[test]
#[ignore = "needs root, user namespaces, Landlock, gcc and its assembler"]
fn exhausting_the_compilers_time_memory_or_output_is_ce() {
    in_every_mode(|trial| {
        let noisy =
            r#"__asm__(".rept 20000\n.print \"TEXT\"\n.endr");"#.replace("TEXT", &"x".repeat(1000));
        for (source, limits, said) in [
            (SLOW_TO_COMPILE, "compilation_time: 0.5", "more than 0.5 s"),
            ("int a[] = {[0 ... 19999999] = 1};", "compilation_memory: 128", "128 MiB of memory"),
            (&noisy, "", "printed more than"),
        ] {
            trial.pose(&["nothing 0"]);
            trial
                .desk
                .write("p/problem.yaml", format!("limits: {{{limits}}}"))
                .write("greedy.c", source);
            trial.grade("greedy.c").is("CE", said);
        }
    });
}
