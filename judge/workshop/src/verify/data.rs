//! The cases' files: missing, doubled, oddly ordered, stale, or with bytes that nobody sees.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{BufRead, BufReader};
use std::path::Path;

use gridjudge_base::{Content, Digest, Error, files};
use gridjudge_problem::{Case, Problem};

use super::{Audit, finding};

/// Each with what it is called.
const INVISIBLE: [(&[u8], &str); 7] = [
    (b"\xef\xbb\xbf", "a byte-order mark"),
    (b"\r", "carriage returns, as in CRLF line ends"),
    (b"\0", "NUL bytes, as in UTF-16"),
    (b"\x1a", "a DOS end-of-file mark"),
    (b"\xc2\xa0", "no-break spaces"),
    (b"\xe2\x80\x8b", "zero-width spaces"),
    (b"\xe2\x80\x8e", "direction marks"),
];

pub(super) fn audit(problem: &Problem, audit: &mut Audit) -> Result<(), Error> {
    let named = |wanted: &dyn Fn(&Case) -> bool| -> Vec<&str> {
        problem.cases.iter().filter(|case| wanted(case)).map(|case| &*case.name).collect()
    };
    let unanswered = named(&|case| !case.input.is_file() || !problem.has_answer(case));
    audit
        .errors
        .extend(finding(&unanswered, "a file of the case is missing; `gridjudge regen` writes it"));
    let present = || problem.data_cases().filter(|case| !unanswered.contains(&&*case.name));
    let stale: Vec<&str> =
        present().filter(|case| problem.is_proved(case).is_err()).map(|case| &*case.name).collect();
    audit.errors.extend(finding(
        &stale,
        "the input has changed since its answer was made; run `gridjudge regen`",
    ));
    let unready = present().find_map(|case| {
        problem
            .require_ready(&[case])
            .err()
            .filter(|_| case.checker.validate_input(&problem.file(&case.input)).is_ok())
    });
    audit.errors.extend(unready.map(|error| error.to_string()));
    let is_swapped = |[one, next]: &&[Case; 2]| {
        one.input.parent() == next.input.parent()
            && one.input.starts_with(problem.root.join("data"))
            && files::natural_order(&one.name, &next.name).is_gt()
    };
    audit.warnings.extend(problem.cases.array_windows().find(is_swapped).map(|[one, next]| {
        format!(
            "{} runs before {}, since a package's order is bytewise; pad the numbers with zeros",
            one.name, next.name
        )
    }));

    let mut by_input: HashMap<_, &Case> = HashMap::new();
    let mut doubles = Vec::new();
    // A link is a copy on purpose.
    let copied =
        problem.generation.inputs.iter().filter(|listed| listed.origin.command().is_none());
    let copied = HashSet::<_>::from_iter(copied.map(|listed| problem.root.join(&listed.file)));
    let is_own = |case: &&Case| {
        !case.input.is_symlink() && case.files.is_none() && !copied.contains(&case.input)
    };
    for case in present().filter(is_own) {
        let first = by_input
            .entry((Digest::of(&problem.file(&case.input))?, &case.arguments))
            .or_insert(case);
        doubles.extend(
            (first.input != case.input).then(|| format!("{} (as {})", case.name, first.name)),
        );
    }
    audit.warnings.extend(finding(&doubles, "a duplicate of an earlier input"));

    let mut by_fault: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let paths = present().flat_map(|case| [&case.input, &case.answer]);
    for path in
        paths.filter(|path| path.is_file() && !matches!(problem.file(path), Content::Raw(_)))
    {
        let name = path.strip_prefix(&problem.root).unwrap_or(path).display().to_string();
        for fault in invisible_faults(path).map_err(|cause| Error::in_file(path, cause))? {
            by_fault.entry(fault).or_default().push(name.clone());
        }
    }
    audit.warnings.extend(
        by_fault
            .iter()
            .filter_map(|(fault, names)| finding(names, &format!("the file has {fault}"))),
    );
    Ok(())
}

fn invisible_faults(path: &Path) -> std::io::Result<Vec<&'static str>> {
    let mut reader = BufReader::new(std::fs::File::open(path)?);
    let (mut faults, mut line) = (Vec::new(), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 {
        if !line.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
            let found = INVISIBLE
                .iter()
                .filter(|(bytes, _)| line.windows(bytes.len()).any(|window| window == *bytes));
            faults.extend(found.map(|(_, fault)| *fault));
            faults.extend(str::from_utf8(&line).is_err().then_some("bytes that are not UTF-8"));
            faults.sort_unstable();
            faults.dedup();
        }
        faults.extend((!line.ends_with(b"\n")).then_some("no line end after its last line"));
        line.clear();
    }
    Ok(faults)
}
