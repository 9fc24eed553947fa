//! `similar`: finds the pairs in a class whose programs are alike.

use std::path::PathBuf;

use gridjudge_base::text::{counted, legible};
use gridjudge_base::{Cache, Error, files};
use gridjudge_class::people::{authors, read_class};
use gridjudge_class::reports::html::similar_page;
use gridjudge_class::similar::{Comparison, MAX_ENTRIES, Pair, SourceText, clusters, sources};
use gridjudge_grading::Submitted;
use gridjudge_grading::language::Languages;
use serde_json::json;

use crate::output;
use crate::status::Status;
use crate::terminal::{self, FAINT, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge similar submissions.zip
  gridjudge similar submissions --template starter.py --html pairs.html";

/// So many lines are printed at once.
const BATCH: usize = 4096;

#[derive(clap::Args)]
pub struct Arguments {
    /// A class, as a folder or a zip: each entry is one person's submission
    #[arg(value_name = "DIR")]
    class: PathBuf,
    /// Code that everyone was given, as a file or a folder; may be repeated
    #[arg(long, value_name = "PATH")]
    template: Vec<PathBuf>,
    /// List every pair, and not only those that stand out
    #[arg(long)]
    all: bool,
    /// Write one page with the closest pairs side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let (languages, cache) = (Languages::from_environment()?, Cache::from_environment()?);
        let page = self.html.as_deref();
        if let Some(page) =
            page.filter(|page| page.is_file() && !files::extension(page).starts_with("htm"))
        {
            return Err(Error::in_file(page, "this is no page, and would be overwritten"));
        }
        let starter = self.starter(&languages, &cache)?;
        let (names, entries) = self.entries(&languages, &cache)?;
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let comparison = Comparison::new(&entries, &starter);
        let pairs = comparison.pairs(self.all);
        if let Some(page) = page {
            output::write(page, similar_page(&comparison, &names, &pairs).as_bytes())?;
        }
        if !page.is_some_and(output::is_standard_output) {
            print(&names, &pairs, json);
        }
        Ok(Status::Yes)
    }

    fn starter<'j>(
        &self,
        languages: &'j Languages,
        cache: &Cache,
    ) -> Result<Vec<SourceText<'j>>, Error> {
        let mut starter = Vec::new();
        for path in &self.template {
            let texts = sources(languages, cache, &Submitted::entry(path))?;
            if texts.is_empty() {
                return Err(Error::in_file(path, "it holds no source in a known language"));
            }
            starter.extend(texts);
        }
        Ok(starter)
    }

    /// A group's work is one entry.
    fn entries<'j>(
        &self,
        languages: &'j Languages,
        cache: &Cache,
    ) -> Result<(Vec<String>, Vec<Vec<SourceText<'j>>>), Error> {
        let foreign = Vec::from_iter(self.template.iter().chain(&self.html).map(PathBuf::as_path));
        let (people, notes) = read_class(&self.class, &foreign, true, &[], cache)?;
        notes
            .iter()
            .filter(|note| !note.contains("--no-grouping"))
            .for_each(|note| terminal::note(note));
        let (works, mut found) = (authors(&people), Vec::new());
        if works.len() > MAX_ENTRIES {
            return Err(Error::in_file(
                &self.class,
                format!("more than the limit of {MAX_ENTRIES} submissions"),
            ));
        }
        for authors in works {
            let name = Vec::from_iter(authors.iter().map(|person| &*person.submission)).join(" & ");
            let texts = authors[0]
                .submitted
                .as_ref()
                .map(|work| sources(languages, cache, work))
                .transpose();
            match texts.map(Option::unwrap_or_default) {
                Ok(texts) if !texts.is_empty() => found.push((name, texts)),
                Ok(_) => terminal::warning(&format!(
                    "{name} is left out: it holds no source in a known language"
                )),
                Err(cause) => terminal::warning(&format!("{name} is left out: {cause}")),
            }
        }
        match found.len() {
            0 | 1 => {
                Err(Error::in_file(&self.class, "there are no two submissions in it to compare"))
            }
            _ => Ok(found.into_iter().unzip()),
        }
    }
}

fn print(names: &[&str], pairs: &[Pair], json: bool) {
    let line = |&Pair { first, second, similarity }: &Pair| {
        let (first, second) = (names[first as usize], names[second as usize]);
        match json {
            true => format!(
                "{}\n",
                json!({ "first": first, "second": second, "similarity": similarity })
            ),
            false => format!("{similarity:10.2}  {}  {}\n", legible(first), legible(second)),
        }
    };
    if !json {
        terminal::print(paint(FAINT, "similarity  pair"));
    }
    pairs
        .chunks(BATCH)
        .for_each(|pairs| terminal::print_raw(&String::from_iter(pairs.iter().map(line))));
    if json {
        return;
    }
    for (number, cluster) in (1..).zip(clusters(pairs)) {
        let members = Vec::from_iter(cluster.iter().map(|&entry| legible(names[entry as usize])));
        terminal::print(format_args!("cluster {number}: {}", members.join(", ")));
    }
    terminal::note(&format!(
        "compared {}; a high figure is a reason to read a pair, which --html shows side by side, and proves nothing",
        counted(names.len(), "submission")
    ));
}
