//! Programs and built-in generators that print inputs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gridjudge_base::{Content, Digest, Error};
use gridjudge_grading::{Judge, JuryProgram, Source};
use gridjudge_problem::generation::GeneratorCommand;
use gridjudge_problem::{Checker, Problem, PuzzleChecker};
use gridjudge_reference::generated_text;

/// The generators that some commands name. Each is built when it is first run.
pub struct Generators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: HashMap<String, Program<'a>>,
}

struct Program<'a> {
    path: PathBuf,
    source: Source<'a>,
    built: OnceLock<Result<JuryProgram<'a>, Error>>,
}

impl<'a> Generators<'a> {
    pub fn find<'c>(
        judge: &'a Judge,
        problem: &'a Problem,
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
            let source = Source::of_jury_program(judge, problem, &path, within)?;
            programs.insert(name.clone(), Program { path, source, built: OnceLock::new() });
        }
        Ok(Self { judge, problem, programs })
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
    pub fn make(&self, command: &GeneratorCommand) -> Result<Content, Error> {
        let Some(program) = self.programs.get(&command.program) else {
            let text = generated_text(&self.words(command));
            return Ok(Content::Bytes(
                text.map_err(|failure| failure.about(command))?.into_bytes(),
            ));
        };
        let built = program.built.get_or_init(|| {
            let mut built =
                self.judge.build_jury_source(self.problem, &program.path, &program.source)?;
            built.limits = self.problem.program_limits.reference;
            Ok(built)
        });
        let built = built.as_ref().map_err(Clone::clone)?;
        let run = built.run(&command.arguments, &Content::Bytes(Vec::new()))?;
        if run.status != Ok(0) {
            return Err(Error::no_answer(format!("`{command}` {}", run.describe())));
        }
        let scratch = self.judge.cache().scratch();
        let stored =
            run.output.open().and_then(|mut text| self.problem.as_file(&mut text, scratch));
        stored.map_err(|cause| Error::own_file(scratch, cause))
    }

    /// The program's name or the puzzle, and then the arguments.
    fn words(&self, GeneratorCommand { program, arguments }: &GeneratorCommand) -> Vec<String> {
        let puzzle = builtin_puzzle(program);
        let mut words = [&[puzzle.unwrap_or(program).to_owned()], &arguments[..]].concat();
        // The checker reads either notation, so nothing else would notice the wrong one.
        if let Checker::Puzzle(PuzzleChecker { builtin, .. }) = &self.problem.checker
            && puzzle == Some(builtin.puzzle.name)
        {
            let is_given = |flag: &str| {
                arguments
                    .iter()
                    .any(|argument| argument.split('=').next() == flag.split('=').next())
            };
            words.extend(
                builtin
                    .variant
                    .generator_flags()
                    .iter()
                    .filter(|flag| !is_given(flag))
                    .map(|flag| flag.to_string()),
            );
        }
        words
    }
}

pub(crate) fn builtin_puzzle(program: &str) -> Option<&str> {
    program.strip_prefix("builtin:")
}
