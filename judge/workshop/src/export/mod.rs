//! Writes a problem as a package that other judges run without gridjudge.

mod checker;
mod data;
mod fresh;
mod latex;
mod metadata;
mod regroup;
mod samples;
mod scoring;
mod statement;
mod svg;
mod wrapped;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use gridjudge_base::{Content, Error, Fault, files};
use gridjudge_problem::{Case, Problem};
use serde_json::{Map, Value, json};
use zip::write::SimpleFileOptions;

pub use self::fresh::require_fresh;

/// The folders of example submissions that the legacy format has.
const LEGACY_FOLDERS: [&str; 5] =
    ["accepted", "partially_accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The one that most judges read.
    Legacy,
    /// 2025-09.
    Modern,
}

pub struct Exported {
    pub format: Format,
    /// What other judges will do differently.
    pub warnings: Vec<String>,
}

struct Draft<'a> {
    problem: &'a Problem,
    format: Format,
    /// Those with an input, each under its name in the package.
    cases: Vec<(String, &'a Case)>,
    files: BTreeMap<String, Content>,
    settings: BTreeMap<String, Map<String, Value>>,
    /// Words for `type` or `validation`, such as `interactive`.
    traits: Vec<&'static str>,
    warnings: Vec<String>,
}

impl Format {
    /// As `problem_format_version` has it.
    pub fn name(self) -> &'static str {
        self.choose("legacy", "2025-09")
    }

    fn choose<T>(self, legacy: T, modern: T) -> T {
        if self == Self::Legacy { legacy } else { modern }
    }
}

/// Writes the zip whole or not at all. Without a `format` it is legacy, if that can say it all.
pub fn export(
    problem: &Problem,
    format: Option<Format>,
    time_limit: f64,
    out: &Path,
) -> Result<Exported, Error> {
    let cases: Vec<_> = problem.cases.iter().collect();
    problem.require_ready(&cases)?;
    cases
        .iter()
        .try_for_each(|case| problem.is_proved(case).map(drop))
        .map_err(|error| error.blamed_on(Fault::Input))?;
    let draft = match format {
        Some(format) => Draft::of(problem, format, time_limit),
        // Legacy judges would say AC of any submission that earns points.
        None if regroup::regroup(problem).is_some() => {
            Draft::of(problem, Format::Modern, time_limit)
        }
        None => Draft::of(problem, Format::Legacy, time_limit)
            .or_else(|_| Draft::of(problem, Format::Modern, time_limit)),
    }?;
    files::replace_with(out, |file| draft.write(file))
        .map_err(|cause| Error::in_file(out, format!("cannot be written: {cause}")))?;
    Ok(Exported { format: draft.format, warnings: draft.warnings })
}

impl<'a> Draft<'a> {
    fn of(problem: &'a Problem, format: Format, time_limit: f64) -> Result<Self, Error> {
        let (files, settings, traits, warnings) = Default::default();
        let (root, cases) = regroup::regroup(problem).map(|new| (new.root, new.cases)).unzip();
        let cases = cases.unwrap_or_else(|| data::named_cases(problem));
        let mut draft = Self { problem, format, cases, files, settings, traits, warnings };
        samples::add(&mut draft)?;
        let flags = checker::add(&mut draft)?;
        data::add(&mut draft, &flags)?;
        scoring::add(&mut draft, root.as_ref())?;
        metadata::add(&mut draft, time_limit)?;
        statement::add(&mut draft)?;
        draft.add_included()?;
        draft.add_submissions()?;
        for validator in &problem.checks.input_validators {
            match validator.valid_status {
                0 => wrapped::add_validator(&mut draft, validator),
                _ => draft.add_program(
                    &validator.path,
                    &format!("input_validators/{}", validator.name()),
                )?,
            }
        }
        for file in &problem.material.attachments {
            draft
                .files
                .insert(format!("attachments/{}", file.name), Content::Raw(file.path.clone()));
        }
        let modern_only = ["solution", "generators", "input_visualizer", "output_visualizer"];
        for folder in ["attachments"].iter().chain(format.choose(&[][..], &modern_only)) {
            draft.copy_if_present(&problem.root.join(folder), folder)?;
        }
        if !problem.timing.factors.is_empty() {
            draft.warnings.push(
                "the format has no `time_factor`, so every language gets the same time".to_owned(),
            );
        }
        Ok(draft)
    }

    /// Other judges know each language's folder by the format's code.
    fn add_included(&mut self) -> Result<(), Error> {
        for folder in self
            .problem
            .submissions
            .include
            .iter()
            .flat_map(|include| files::children(include))
            .flatten()
        {
            let name = format!("include/{}", metadata::language_code(&files::name_of(&folder)));
            self.copy_if_present(&folder, &name)?;
        }
        Ok(())
    }

    fn add_submissions(&mut self) -> Result<(), Error> {
        if self.problem.checks.accepted.is_empty() {
            self.warnings.push(
                "there is no program in submissions/accepted, and other judges may insist on one"
                    .to_owned(),
            );
        }
        for example in self.problem.checks.examples.as_ref().map_err(Clone::clone)? {
            if self.format == Format::Legacy && !LEGACY_FOLDERS.contains(&example.folder()) {
                self.warnings.push(format!(
                    "{} is left out, since the legacy format has no such folder",
                    example.name
                ));
            } else {
                self.copy_if_present(&example.path, &format!("submissions/{}", example.name))?;
            }
        }
        match self.format {
            Format::Legacy => Ok(()),
            Format::Modern if !self.problem.root.join("submissions").is_dir() => {
                self.state_promises();
                Ok(())
            }
            Format::Modern => self.copy_if_present(
                &self.problem.root.join("submissions/submissions.yaml"),
                "submissions/submissions.yaml",
            ),
        }
    }

    /// Gives a meaning to the folders that the format lacks, and names the languages that are stated.
    fn state_promises(&mut self) {
        const FILE: &str = "submissions/submissions.yaml";
        for example in self.problem.checks.examples.iter().flatten() {
            match example.folder() {
                "slow_or_accepted" => {
                    self.set(FILE, example.folder(), json!({"permitted": ["AC", "TLE"]}))
                }
                "other" => self.set(
                    FILE,
                    example.folder(),
                    json!({"permitted": ["AC", "WA", "TLE", "RTE"]}),
                ),
                _ => {}
            }
            if let Some(language) = &example.language {
                self.set(
                    FILE,
                    &example.name,
                    json!({"language": metadata::language_code(language)}),
                );
            }
        }
    }

    /// Puts a program in a folder of its own, with the headers that lay beside it.
    fn add_program(&mut self, path: &Path, folder: &str) -> Result<(), Error> {
        if ["ctd", "viva"].contains(&&*files::extension(path)) {
            return self.copy_if_present(path, &format!("{folder}.{}", files::extension(path)));
        }
        for file in self.problem.recipes.files(&self.problem.root, path)? {
            self.files
                .insert(format!("{folder}/{}", file.name), Content::Bytes(self.read(&file.path)?));
        }
        Ok(())
    }

    /// Copies a file or folder, with the constants filled in unless it is test data.
    fn copy_if_present(&mut self, path: &Path, name: &str) -> Result<(), Error> {
        for file in if path.exists() { self.problem.files_of(path)? } else { Vec::new() } {
            let name =
                if path.is_dir() { format!("{name}/{}", file.name) } else { name.to_owned() };
            let content = if name.starts_with("data/") {
                Content::Raw(file.path)
            } else {
                Content::Bytes(self.read(&file.path)?)
            };
            self.files.insert(name, content);
        }
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let mut bytes = std::fs::read(path).map_err(|cause| Error::in_file(path, cause))?;
        self.problem.constants.fill_file(&mut bytes);
        Ok(bytes)
    }

    fn add_text(&mut self, name: impl Into<String>, text: impl Into<String>) {
        self.files.insert(name.into(), Content::Bytes(text.into().into_bytes()));
    }

    fn set(&mut self, file: &str, key: &str, value: impl Into<Value>) {
        self.settings.entry(file.to_owned()).or_default().insert(key.to_owned(), value.into());
    }

    /// Sets a key of the group with this name, such as `secret`.
    fn set_in_group(&mut self, group: &str, key: &str, value: impl Into<Value>) {
        let file = self.format.choose("testdata.yaml", "test_group.yaml");
        self.set(&format!("data/{group}/{file}").replace("//", "/"), key, value);
    }

    /// The refusal of something that this version cannot say.
    fn lacks(&self, what: &str) -> Error {
        let (own, other) =
            (self.format.name(), self.format.choose(Format::Modern, Format::Legacy).name());
        Error::in_file(
            &self.problem.root,
            format!("the {own} format cannot express {what}; try --format {other}"),
        )
    }

    /// The dates are fixed, so that the same problem gives the same bytes.
    fn write(&self, file: &mut std::fs::File) -> io::Result<()> {
        let mut zip = zip::ZipWriter::new(io::BufWriter::new(file));
        let as_yaml = |keys| {
            Content::Bytes(
                serde_yaml::to_string(keys).expect("settings are plain values").into_bytes(),
            )
        };
        let settings: Vec<(&String, Content)> =
            self.settings.iter().map(|(name, keys)| (name, as_yaml(keys))).collect();
        for (name, content) in
            settings.iter().map(|(name, content)| (*name, content)).chain(&self.files)
        {
            let is_script = name.ends_with("/build")
                || name.ends_with("/run")
                || matches!(content, Content::Bytes(bytes) if bytes.starts_with(b"#!"));
            let options =
                SimpleFileOptions::DEFAULT.unix_permissions(if is_script { 0o755 } else { 0o644 });
            zip.start_file(name, options)?;
            io::copy(&mut content.open()?, &mut zip)?;
        }
        io::Write::flush(&mut zip.finish()?)
    }
}
