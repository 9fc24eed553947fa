//! Files that are no sources arrive as they are.

use super::left_out;
use crate::judge::{RIGHT, desk};
use crate::support::Desk;

const BINARY: [u8; 6] = [0x01, 0x0d, 0x0a, 0xc8, 0xff, 0x02];

#[test]
fn included_files_and_a_submissions_own_arrive_byte_for_byte() {
    let desk = Desk::empty();
    desk.cases("p", &[("", &format!("{BINARY:?} [97, 13, 10] {BINARY:?} false"))]);
    desk.write("p/include/default/table.bin", BINARY).write("work/own.bin", BINARY);
    desk.write("work/words.txt", "a\r\n").write("work/input.txt", "1").write(
        "work/main.rs",
        r#"fn main() {
            let read = |name| std::fs::read(name).unwrap();
            print!("{:?} {:?} {:?} ", read("table.bin"), read("words.txt"), include_bytes!("own.bin"));
            print!("{}", std::fs::File::open("input.txt").is_ok());
        }"#,
    );
    let run = desk.run("grade p work --json");
    assert!(left_out(&run.is("AC", "").json()[0]).starts_with("input.txt: "));
}

#[test]
fn a_validators_data_arrives_byte_for_byte() {
    let desk = desk();
    desk.write("add/problem.yaml", "validation: custom");
    desk.write("add/output_validators/v/table.bin", BINARY).write(
        "add/output_validators/v/v.rs",
        format!(
            "fn main() {{ std::process::exit(if *include_bytes!(\"table.bin\") == {BINARY:?} {{ 42 }} else {{ 43 }}) }}"
        ),
    );
    desk.run("grade add wrong.rs --json").is("AC", "");
}

#[test]
fn utf16_without_a_mark_is_named_as_the_cause() {
    let desk = desk();
    desk.write("a.rs", Vec::from_iter(RIGHT.encode_utf16().flat_map(u16::to_le_bytes)));
    desk.run("grade add a.rs --json").is("CE", "UTF-16 without a byte-order mark");
}
