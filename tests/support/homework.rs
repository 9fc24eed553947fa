//! A homework of three problems, which the tests of `grade` and of the site share.

use super::Desk;

/// Each problem multiplies by its factor.
pub const PROBLEMS: [(&str, i32); 3] = [("double", 2), ("triple", 3), ("negate", -1)];
pub const RULES: &str = "\
title: Week 3
order: [double, triple, negate]
points: {double: 20, triple: 30, negate: 50}
files: {negate: [q3.rs]}
due: 2021-01-31 23:59 +01:00
closes: 2021-02-05 12:00 +01:00
late: {percent_a_day: 10}
";

pub const WORKSHEET_HEADINGS: &str = "Identifier,\"Full name\",\"Email address\",Status,Group,Grade,\"Maximum Grade\",\
\"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"";

/// Of each problem's two cases, the second is negative.
pub fn write(desk: &Desk, folder: &str) {
    for (name, factor) in PROBLEMS {
        let answers = [4, -7].map(|number| format!("{}\n", number * factor));
        desk.cases(&format!("{folder}/{name}"), &[("4\n", &answers[0]), ("-7\n", &answers[1])]);
    }
    desk.write(&format!("{folder}/set.yaml"), RULES);
}

pub fn right(factor: i32) -> String {
    program(&format!("number * {factor}"))
}

/// It earns half of the points.
pub fn half(factor: i32) -> String {
    program(&format!("number.abs() * {factor}"))
}

fn program(answer: &str) -> String {
    let read = "std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap()";
    format!("fn main() {{ let number: i32 = {read}; println!(\"{{}}\", {answer}); }}\n")
}

/// These columns of a CSV file's rows: `a,1|b,2`.
pub fn columns(text: &str, wanted: &[&str]) -> String {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let headings = reader.headers().unwrap().clone();
    let places = Vec::from_iter(
        wanted.iter().map(|name| headings.iter().position(|own| own == *name).expect(name)),
    );
    let row =
        |row: csv::StringRecord| Vec::from_iter(places.iter().map(|&place| &row[place])).join(",");
    Vec::from_iter(reader.records().map(Result::unwrap).map(row)).join("|")
}
