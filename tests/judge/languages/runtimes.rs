//! What each language's compiler and runtime must be told, so that a right program is accepted.

use std::process::Command;

use super::accepted;
use crate::judge::desk;
use crate::support::{BINARY, Desk, Run};

const PYTHON: &str = "print(sum(map(int, input().split())))\n";

#[test]
#[ignore = "needs python3"]
fn python_starts_whatever_its_files_are_called() {
    let (adder, start) = ("def f(a, b):\n    return a + b", "print(f(*map(int, input().split())))");
    let relative = format!("from .u import f\n{start}");
    let desk = desk();
    accepted(
        &desk,
        &[
            &[("encodings.py", PYTHON)],
            &[("random.py", PYTHON)],
            &[("bisect.py", &format!("import random, bisect\nbisect.insort\n{PYTHON}"))],
            &[("pkg/__main__.py", &relative), ("pkg/u.py", adder)],
            &[
                ("__main__.py", &format!("import enum\n{relative}")),
                ("u.py", adder),
                ("types.py", ""),
            ],
            &[("a/b/run.py", &format!("from ..u import f\n{start}")), ("a/u.py", adder)],
            &[
                ("__main__.py", "from main import go\ngo()"),
                ("main.py", &format!("def go():\n    {PYTHON}")),
            ],
            &[("main.py", &format!("from queue import f\n{start}")), ("queue.py", adder)],
            &[("a.py", &format!("open('log.txt', 'a').write('x')\n{PYTHON}")), ("log.txt", "")],
        ],
    );
    desk.write("pkg/__main__.py", format!("from pkg.u import f\n{start}")).write("pkg/u.py", adder);
    desk.run("grade add pkg --json").is("AC", "");
    desk.write("pkg/__main__.py", "from .u import f\ninput(")
        .run("grade add pkg --json")
        .is("CE", "");
}

#[test]
#[ignore = "needs python3"]
fn python_adds_numbers_of_5000_digits() {
    let [one, two] = ["1", "2"].map(|digit| digit.repeat(5000));
    let desk = Desk::empty();
    desk.cases("add", &[(&format!("{one} {one}"), &two)]);
    accepted(&desk, &[&[("a.py", PYTHON)], &[("a.py", &format!("print({two})"))]]);
}

#[test]
#[ignore = "needs python3 with venv"]
fn python_finds_the_packages_of_the_virtual_environment() {
    for flag in ["--symlinks", "--copies"] {
        let desk = desk();
        let mut make = Command::new("python3");
        make.args(["-m", "venv", "--without-pip", flag]).arg(desk.path("env"));
        assert!(make.status().unwrap().success());
        let path = format!("{}:{}", desk.path("env/bin").display(), std::env::var("PATH").unwrap());
        let grade = || {
            let mut command = desk.command(BINARY, "grade add --each class --json");
            Run::from(command.env("PATH", &path).output().unwrap())
        };
        desk.write("class/a.py", format!("import installed\n{PYTHON}"));
        assert!(grade().each("detail").contains("No module named 'installed'"));
        let library = desk.path("env/lib").read_dir().unwrap().next().unwrap().unwrap().path();
        std::fs::write(library.join("site-packages/installed.py"), "").unwrap();
        grade().is("AC", "");
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp_link_with_each_other() {
    let main = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let adder = "int add(int a, int b) { return a + b; }";
    let only_c = "int add(int new, int b) { return new + b; }";
    let declared = format!("int add(int, int);\n{main}");
    let header = "#ifdef __cplusplus\nextern \"C\"\n#endif\nint add(int, int);";
    let left_out = accepted(
        &desk(),
        &[
            &[("main.cpp", &declared), ("u.c", adder), ("stray.c", "int other() { ? }")],
            &[("main.cpp", &format!("#include \"u.h\"\n{main}")), ("u.h", header), ("u.c", only_c)],
            &[("main.c", &declared), ("u.cpp", &format!("extern \"C\" {adder}"))],
            &[("main.cpp", &format!("#include \"u.c\"\n{main}")), ("u.c", adder)],
            &[("main.c", &declared), ("list.c", "int one() { return 1; }"), ("list_copy.c", adder)],
        ],
    );
    assert_eq!(left_out, ["stray.c: main.cpp does not use it", "", "", "", ""]);
}

#[test]
#[ignore = "needs a JDK"]
fn java_has_deep_threads_and_the_whole_limit_for_one_array() {
    let desk = Desk::empty();
    desk.cases("p", &[("", "500000")]);
    let grade = |limit: u32, body: &str| {
        let depth = "static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }";
        desk.write(
            "A.java",
            format!("class A {{ {depth} public static void main(String[] x) {{ {body} }} }}"),
        );
        desk.run(&format!("grade p A.java --memory-limit {limit} --time-limit 10 --json"))
    };
    let array = |mebibytes: u32| {
        format!(
            "java.util.Arrays.fill(new byte[{mebibytes} << 20], (byte) 1); System.out.println(500000);"
        )
    };
    grade(256, "new Thread(() -> System.out.println(f(500000))).start();").is("AC", "");
    grade(256, &array(245)).is("AC", "");
    grade(64, &array(58)).is("AC", "");
    grade(256, &array(260)).is("MLE", "");
}
