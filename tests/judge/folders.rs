//! How problem folders are read.

use std::io::Write;

use serde_json::json;

use crate::judge::{RIGHT, desk, utf16};
use crate::support::{Desk, zipped};

#[test]
fn every_plain_layout_is_read_and_regenerated_under_its_own_names() {
    let desk = desk();
    for (index, [input, answer]) in [
        ["N.in", "N.ans"],
        ["N.in", "N.out"],
        ["N.in", "N.expected"],
        ["input/N", "expected/N"],
        ["input/N.txt", "output/N.txt"],
        ["N/input.txt", "N/expected.txt"],
        ["inputN.txt", "outputN.txt"],
        ["inputN.txt", "expectedN.txt"],
        ["N.in", "N.sol"],
        ["N.in.txt", "N.ans.txt"],
        ["inN.txt", "outN.txt"],
        ["N_input.txt", "N_output.txt"],
        ["in/N.txt", "out/N.txt"],
    ]
    .into_iter()
    .enumerate()
    {
        let path = |pattern: &str, case| format!("p{index}/{}", pattern.replace('N', case));
        desk.write(&path(input, "1"), "1 2\n").write(&path(answer, "1"), "3\n");
        desk.write(&path(input, "2"), "4 5\n");
        desk.run(&format!("regen p{index} --reference right.rs --json"))
            .has(0, &[json!({"changed": ["2"]})]);
        assert_eq!(desk.read(&path(answer, "2")), "9\n");
        assert_eq!(
            desk.run(&format!("grade p{index} right.rs --json")).is("AC", "").each_case("name"),
            "1|2"
        );
    }
}

#[test]
fn cases_are_in_numeric_order_but_bytewise_in_a_package() {
    let desk = desk();
    for name in ["1", "2", "10"] {
        for folder in ["plain", "package/data/secret"] {
            desk.write(&format!("{folder}/{name}.in"), "1 2")
                .write(&format!("{folder}/{name}.ans"), "3");
        }
    }
    assert_eq!(desk.run("grade plain right.rs --json").each_case("name"), "1|2|10");
    assert_eq!(
        desk.run("grade package right.rs --json").each_case("name"),
        "secret/1|secret/10|secret/2"
    );
}

#[test]
fn a_packages_samples_earn_no_points_and_its_flags_and_limits_hold() {
    let desk = desk();
    desk.write(
        "p/problem.yaml",
        "name: {en: Title}\nvalidator_flags: float_tolerance 0.1\nlimits: {memory: 99}",
    );
    desk.write("p/.timelimit", "1.5\n").cases("p/data/sample", &[("say 1", "2")]);
    desk.cases("p/data/secret", &[("say 1.05", "1"), ("say a", "A")]);
    desk.cases("p/data/secret/strict", &[("say a", "A")]);
    desk.write("p/data/secret/strict/testdata.yaml", "output_validator_flags: case_sensitive");
    let run = desk.run("grade p obedient.rs --json");
    let limits = json!({"time_seconds": 1.5, "memory_mib": 99, "output_mib": 8});
    run.has(1, &[json!({"score": 66.67, "limits": limits})]);
    assert_eq!(run.each_case("verdict"), "WA|AC|AC|WA");
    desk.run("list . --json")
        .has(0, &[json!({"problem": "add"}), json!({"title": "Title", "cases": 4})]);
}

#[test]
fn the_time_limit_is_the_flags_else_stated_else_derived() {
    let desk = desk();
    desk.cases("p/data/secret", &[("1 2", "3")]).write("p/submissions/accepted/a.rs", RIGHT);
    let limit = |flags| {
        let run = desk.run(&format!("grade p right.rs --json{flags}"));
        (run.json()[0]["limits"]["time_seconds"].as_f64().unwrap(), run.err.contains("derived"))
    };
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 7}");
    assert_eq!(limit(""), (7.0, true));
    desk.write("p/gridjudge.yaml", "time_limit: 5\ntime_factor: {rust: 3}");
    assert_eq!(limit(""), (15.0, false));
    assert_eq!(limit(" --time-limit 0.5"), (1.5, false));
}

#[test]
fn an_editors_invisible_bytes_do_not_fail_a_right_program() {
    let desk = desk();
    desk.cases("p", &[("\u{feff}1 2\r\n", "\u{feff}3\r\n")])
        .write("p/gridjudge.yaml", utf16("checker: exact\r\n"));
    desk.write("p/2.in", utf16("2 2\r\n")).write("p/2.ans", utf16("4\r\n"));
    desk.write("saved.rs", utf16(&RIGHT.replace('\n', "\r\n")))
        .run("grade p saved.rs --json")
        .is("AC", "");
}

#[test]
fn a_zip_from_a_desktop_is_read_like_the_folder() {
    let files: [(&str, &[u8]); 5] = [
        ("My problem/1.in", b"1 2"),
        ("My problem/1.ans", b"3"),
        ("My problem/.DS_Store", b"\0"),
        ("My problem/Thumbs.db", b"\0"),
        ("__MACOSX/My problem/._1.in", b"\0"),
    ];
    let run = desk().write("p.zip", zipped(&files)).run("grade p.zip right.rs --json");
    assert_eq!(run.is("AC", "").each_case("name"), "1");
}

#[cfg(unix)]
#[test]
fn links_in_a_zip_are_followed_only_inside_it() {
    let with_link = |target: &str| {
        let plain = zipped(&[("1.in", b"1 2"), ("1.ans", b"3"), ("2.ans", b"3")]);
        let mut zip = zip::ZipWriter::new_append(std::io::Cursor::new(plain)).unwrap();
        zip.add_symlink("2.in", target, zip::write::SimpleFileOptions::default()).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let desk = desk();
    let run = desk.write("p.zip", with_link("1.in")).run("grade p.zip right.rs --json");
    assert_eq!(run.each_case("verdict"), "AC|AC");
    desk.write("p.zip", with_link(desk.path("add/1.in").to_str().unwrap()));
    desk.run("grade p.zip right.rs").is_refused("outside the zip");
}

#[test]
fn a_leftover_output_is_not_the_answer() {
    for [input, answer, leftover] in
        [["input1.txt", "expected1.txt", "output1.txt"], ["1.in", "1.expected", "1.out"]]
    {
        let desk = desk();
        for (name, text) in [(input, "1 2"), (answer, "3"), (leftover, "999")] {
            desk.write(&format!("p/{name}"), text);
        }
        assert!(desk.run("grade p right.rs --json").is("AC", "").err.contains("is not used"));
        desk.run(&format!("check p p/{input} p/{leftover} --json")).is("WA", "999");
    }
}

#[test]
fn an_output_is_not_silently_checked_against_itself() {
    let desk = desk();
    desk.write("p/1.in", "1 2").write("p/1.out", "999");
    assert!(desk.run("check p p/1.in p/1.out").err.contains("the stored answer itself"));
    desk.write("p/submissions/accepted/a.rs", RIGHT)
        .run("check p p/1.in p/1.out --json")
        .is("WA", "999");
}

#[test]
fn a_forgotten_answer_is_an_error_in_the_problem() {
    let run = desk().write("add/3.in", "1 1").run("grade add right.rs");
    run.is_refused("case 3 has no answer file; `gridjudge regen add`");
}

#[test]
fn a_broken_or_unsupported_problem_is_refused_with_its_cause() {
    let aliases = format!("a: &a [1]\nb: [{}]", "*a,".repeat(1000));
    let oversized = "#".repeat(1 << 20);
    for (file, text, message) in [
        ("gridjudge.yaml", "version: 1\ntime_limt: 2", "gridjudge.yaml: line 2"),
        ("gridjudge.yaml", "\nchecker: token", "gridjudge.yaml: line 2"),
        ("gridjudge.yaml", "time_limit: -1", "`time_limit` must be from"),
        ("gridjudge.yaml", "time_limit: [", "gridjudge.yaml: line "),
        ("gridjudge.yaml", "checker: tokens float_tolerance", "float_tolerance"),
        ("gridjudge.yaml", "time_factor: {pyton: 2}", "python"),
        ("gridjudge.yaml", "version: 2\nnew_key: 1", "version 2"),
        ("gridjudge.yaml", "checker: klotski", "1.in: line 1"),
        ("gridjudge.lock", "version: 2\nnew_key: 1", "version 2"),
        ("problem.yaml", &aliases, "aliases"),
        ("problem.yaml", &oversized, "limit"),
        ("problem.yaml", "type: interactive", "needs a program in output_validator/"),
        ("problem.yaml", "validation: custom", "needs a program"),
        ("domjudge-problem.ini", "special_compare = 'float'", "not in the package"),
        ("gridjudge.yaml", "checker: testlib:none.cpp", "there is no file"),
        ("gridjudge.yml", "time_limit: 1", "must be called gridjudge.yaml"),
        ("Gridjudge.yaml", "", "Gridjudge.yaml: this file must be called gridjudge.yaml"),
        ("gridjudge.yaml.txt", "", "must be called gridjudge.yaml"),
        ("gridjudge (1).yaml", "", "must be called gridjudge.yaml"),
        ("gridjuge.yaml", "", "must be called gridjudge.yaml"),
        (".gridjudge.yaml", "", "must be called gridjudge.yaml"),
        ("tests/gridjudge.yaml", "", "only in the problem's top folder"),
        ("problem.yml", "", "must be called problem.yaml"),
        ("testdata.yaml", "", "only under `data`"),
        ("problem.yaml", "validator_flag: float_tolerance 1", "did you mean `validator_flags`"),
        ("problem.yaml", "limits: {timelimit: 1}", "did you mean `time_limit`"),
        ("problem.yaml", "limits: {memroy: 3}", "did you mean `memory`"),
        ("problem.yaml", "memory_limit: 64", "belongs in gridjudge.yaml"),
        ("problem.yaml", "type: interactiv", "did you mean `interactive`"),
        ("gridjudge.yaml", "r\0a\0w\0", "UTF-16 without a byte-order mark"),
        ("output_validators/v.py", "", "`validation: custom`"),
    ] {
        desk().write(&format!("add/{file}"), text).run("grade add right.rs").is_refused(message);
    }
}

#[test]
fn every_usual_archive_is_read() {
    let desk = desk();
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all("wrapped", desk.path("add")).unwrap();
    let tar = tar.into_inner().unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar).unwrap();
    let gzip = gzip.finish().unwrap();
    let mut bzip2 = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in desk.snapshot("add") {
        let options = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Bzip2);
        bzip2.start_file(name, options).unwrap();
        bzip2.write_all(text.as_bytes()).unwrap();
    }
    let bzip2 = bzip2.finish().unwrap().into_inner();
    for (name, bytes) in [
        ("p.tar", &tar),
        ("p.tar.gz", &gzip),
        ("p.TGZ", &gzip),
        ("p.zip", &bzip2),
        ("p.kpp", &bzip2),
    ] {
        let run = desk.write(name, bytes).run(&format!("grade {name} right.rs --json"));
        assert_eq!([run.is("AC", "").each("problem"), run.each_case("name")], ["p", "1|2"]);
    }
    let cut = desk.write("cut.tar.gz", &gzip[..gzip.len() - 9]).run("grade cut.tar.gz right.rs");
    cut.is_refused("cut.tar.gz: not a readable tar file");
}

#[test]
fn a_bad_zip_is_refused() {
    let desk = desk();
    desk.write("a.zip", "text").run("grade a.zip right.rs").is_refused("a.zip: not a readable zip");
    desk.write("b.zip", zipped(&[("../1.in", b"")]))
        .run("grade b.zip right.rs")
        .is_refused("outside the zip");
}

#[test]
fn a_name_is_a_folder_then_a_local_problem_then_a_bundled_one() {
    let desk = Desk::empty();
    let count = || {
        desk.write("out/1.out", "3").run("grade sum --outputs out --json").json()[0]["cases"]
            .as_array()
            .unwrap()
            .len()
    };
    assert!(count() > 20);
    desk.cases("problems/sum", &[("", "3"), ("", "3")]);
    assert_eq!(count(), 2);
    desk.cases("sum", &[("", "3")]);
    assert_eq!(count(), 1);
}

#[test]
fn grading_writes_nothing_into_a_problem_or_a_submission() {
    let desk = desk();
    desk.write("work/main.rs", RIGHT);
    let before = ["add", "work"].map(|folder| desk.snapshot(folder));
    desk.run("grade add work --json").is("AC", "");
    assert_eq!(["add", "work"].map(|folder| desk.snapshot(folder)), before);
}
