//! Gives one owner's files back the names under which they were uploaded, since it is by these
//! that they import each other.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use gridjudge_base::files::{self, Found};
use gridjudge_base::text::decode;
use gridjudge_grading::Submitted;

use super::{System, Upload, canvas};

/// Imports stand near the top.
const SURVEYED_BYTES: u64 = 64 << 10;

/// The files, and a line for each that a later upload of the same name has replaced. An answer
/// file keeps a name that is among `case_names`.
pub(in crate::people) fn as_uploaded(
    mut uploads: Vec<(&Path, Upload<'_>)>,
    case_names: &HashSet<String>,
) -> (Submitted, Vec<String>) {
    uploads.sort_by_key(|(_, upload)| upload.serial);
    let stored = |(path, upload): &(&Path, Upload<'_>)| match upload.file {
        "" => files::name_of(path),
        file => file.to_owned(),
    };
    let mut by_name: BTreeMap<String, usize> = BTreeMap::new();
    let mut replaced = Vec::new();
    let names = match uploads[0].1.system {
        System::Canvas => first_names(&uploads, case_names),
        System::Moodle => uploads.iter().map(stored).collect(),
    };
    for (index, name) in names.iter().enumerate() {
        replaced.extend(by_name.insert(name.clone(), index));
    }
    let replaced = replaced.into_iter().map(|index| {
        let [old, new] = [index, by_name[&names[index]]].map(|index| stored(&uploads[index]));
        format!("{old}: replaced by the later upload {new}")
    });
    let replaced = replaced.collect();
    let part = |(name, index): (String, usize)| {
        let (path, upload) = &uploads[index];
        (Found { name, path: path.to_path_buf() }, upload.serial)
    };
    (Submitted::of_parts(by_name.into_iter().map(part).collect()), replaced)
}

/// The names without Canvas's additions. A UUID is never the student's own, but a count may be.
fn first_names(uploads: &[(&Path, Upload<'_>)], case_names: &HashSet<String>) -> Vec<String> {
    let last = |name: &str, strip: fn(&str) -> Option<String>| {
        let forms = std::iter::successors(Some(name.to_owned()), |name| strip(name));
        forms.last().unwrap_or_default()
    };
    let names = Vec::from_iter(uploads.iter().map(|(_, one)| last(one.file, canvas::without_uuid)));
    let roots = Vec::from_iter(names.iter().map(|name| last(name, canvas::without_count)));
    if roots == names {
        return names;
    }
    let present: HashSet<&String> = names.iter().collect();
    let mut kin: HashMap<&String, usize> = HashMap::new();
    roots.iter().for_each(|root| *kin.entry(root).or_default() += 1);
    let imported: HashSet<String> = uploads.iter().flat_map(|(path, _)| imports(path)).collect();
    let is_wanted =
        |name: &str| [&imported, case_names].iter().any(|set| set.contains(canvas::split(name).0));
    let first_name = |(name, root): (&String, &String)| {
        let mut forms =
            std::iter::successors(Some(name.clone()), |name| canvas::without_count(name));
        // `part-1.c` and `part-2.c` are two files, unless there is a `part.c` that they replace.
        let shorter = forms.clone().skip(1).filter(|form| present.contains(form)).last();
        let lone = || if kin[root] == 1 { root } else { name }.clone();
        forms.find(|form| is_wanted(form)).or(shorter).unwrap_or_else(lone)
    };
    names.iter().zip(&roots).map(first_name).collect()
}

/// The words on those of a file's lines that bring in other files.
fn imports(path: &Path) -> Vec<String> {
    let mut bytes = Vec::new();
    // A file that cannot be read is reported when it is graded.
    let _ = File::open(path).and_then(|file| file.take(SURVEYED_BYTES).read_to_end(&mut bytes));
    let is_boundary = |sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '-';
    let text = decode(&bytes);
    let lines = text.lines().map(|line| line.split(is_boundary));
    let is_keyword = |word| ["import", "include", "require", "mod"].contains(&word);
    lines.filter(|words| words.clone().any(is_keyword)).flatten().map(str::to_owned).collect()
}
