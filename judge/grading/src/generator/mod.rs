//! Programs and built-in generators that print inputs.

pub mod builtin;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::checker::Checker;
use crate::problem::generation::GeneratorCommand;
use crate::{Content, Digest, Error, Failure, Helper, Judge, Problem, Source};

/// Gives what `gridjudge generate` prints for these words, as [`builtin::text`] does.
pub type BuiltinGenerator = fn(&[String]) -> Result<String, Failure>;

/// The generators that some commands name. Each is built when it is first run.
pub struct Generators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    builtin: BuiltinGenerator,
    programs: HashMap<String, Program<'a>>,
}

struct Program<'a> {
    path: PathBuf,
    source: Source<'a>,
    built: OnceLock<Result<Helper<'a>, Error>>,
}

impl<'a> Generators<'a> {
    /// Finds the programs of these commands, relative to `base`.
    pub fn find<'c>(
        judge: &'a Judge,
        problem: &'a Problem,
        builtin: BuiltinGenerator,
        base: &Path,
        commands: impl IntoIterator<Item = &'c GeneratorCommand>,
    ) -> Result<Self, Error> {
        let mut programs = HashMap::new();
        for GeneratorCommand { program: name, .. } in commands {
            if builtin_puzzle(name).is_some() || programs.contains_key(name) {
                continue;
            }
            let path = base.join(name);
            if !path.exists() {
                let form = "a command starts with a source file, a folder or builtin:PUZZLE";
                return Err(Error::in_file(&path, format!("no such generator; {form}")));
            }
            // What the user names may lie anywhere, but a problem must not reach outside itself.
            let within = if base == problem.root { base } else { Path::new("/") };
            let source = Source::of_helper(judge, problem, &path, within)?;
            programs.insert(name.clone(), Program { path, source, built: OnceLock::new() });
        }
        Ok(Self { judge, problem, builtin, programs })
    }

    /// A hash of all that decides what the command prints.
    pub fn identity(&self, command: &GeneratorCommand) -> String {
        let mut digest = Digest::default();
        if let Some(program) = self.programs.get(&command.program) {
            digest.add(program.source.digest());
        }
        digest.add_value(&self.words(command)).finish()
    }

    /// Runs a command, and gives its output as it will read once it is stored.
    pub fn make(&self, command: &GeneratorCommand) -> Result<Content, Failure> {
        let Some(program) = self.programs.get(&command.program) else {
            let text = (self.builtin)(&self.words(command));
            return Ok(Content::Bytes(text.map_err(|failure| failure.of(command))?.into_bytes()));
        };
        let helper = program.built.get_or_init(|| {
            let mut helper = self.judge.helper_of(self.problem, &program.path, &program.source)?;
            helper.limits = self.problem.reference_limits;
            Ok(helper)
        });
        let helper = helper.as_ref().map_err(Clone::clone)?;
        let run = helper.run(&command.arguments, &Content::Bytes(Vec::new()))?;
        if run.status != Ok(0) {
            return Err(Failure::NoAnswer(format!("`{command}` {}", run.describe())));
        }
        let scratch = self.judge.cache().scratch();
        let stored =
            run.output.open().and_then(|mut text| self.problem.as_file(&mut text, scratch));
        Ok(stored.map_err(|cause| Error::own_file(scratch, cause))?)
    }

    /// The program's name or the puzzle, and then the arguments.
    fn words(&self, GeneratorCommand { program, arguments }: &GeneratorCommand) -> Vec<String> {
        let puzzle = builtin_puzzle(program);
        let mut words = [&[puzzle.unwrap_or(program).to_owned()], &arguments[..]].concat();
        // The checker reads either notation, so nothing else would notice the wrong one.
        if puzzle == Some("sokoban")
            && wants_digit_maps(&self.problem.checker)
            && !arguments.iter().any(|argument| argument.starts_with("--notation"))
        {
            words.push("--notation=cody".to_owned());
        }
        words
    }
}

pub(crate) fn builtin_puzzle(program: &str) -> Option<&str> {
    program.strip_prefix("builtin:")
}

/// Whether Sokoban levels are written as digit maps for this checker.
pub fn wants_digit_maps(checker: &Checker) -> bool {
    matches!(checker, Checker::Puzzle(puzzle) if puzzle.builtin.contest.name() == "sokoban-cody")
}
