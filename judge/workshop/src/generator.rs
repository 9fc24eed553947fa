//! Programs and built-in generators that print inputs.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gridjudge_base::{Content, Digest, Error};
use gridjudge_grading::{Call, Judge, JuryProgram, JuryRun, Source};
use gridjudge_problem::generation::{Delivery, GeneratorCommand, Invocation, ListedInput, Origin};
use gridjudge_problem::{Checker, Problem, PuzzleChecker};
use gridjudge_reference::generated_text;

/// The endings of the further files that a generator may write for its case.
const BESIDE: [&str; 7] =
    ["yaml", "out", "interaction", "in.statement", "ans.statement", "in.download", "ans.download"];
/// A validator that uses BAPCtools' library generates an input when its name says so.
const ALIAS: &str = "gridjudge-generator";
const ERRORS: &str = "standard-error";
/// The sandbox keeps only the ends of standard error, and an answer must be whole.
const KEEPING_ERRORS: [&str; 4] = ["/bin/sh", "-c", r#"exec "$@" 2>standard-error"#, "sh"];

type SharedRun = Arc<OnceLock<Result<JuryRun, Error>>>;

/// The generators that some commands name. Each is built when it is first run.
pub struct Generators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: HashMap<String, Program<'a>>,
    /// The runs that write several inputs at once.
    shared_runs: Mutex<HashMap<GeneratorCommand, SharedRun>>,
}

/// Each part is as it will read once it is stored.
pub struct Made {
    pub input: Content,
    /// Set if it comes with the input, so that no reference makes it.
    pub answer: Option<Content>,
    /// The case's other files, by their endings.
    pub beside: Vec<(&'static str, Content)>,
}

impl From<Content> for Made {
    fn from(input: Content) -> Self {
        Self { input, answer: None, beside: Vec::new() }
    }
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
        Ok(Self { judge, problem, programs, shared_runs: Mutex::default() })
    }

    /// Those of these listed inputs.
    pub fn of_listed(
        judge: &'a Judge,
        problem: &'a Problem,
        inputs: &[&ListedInput],
    ) -> Result<Self, Error> {
        let origins = inputs.iter().flat_map(|listed| listed.answer.iter().chain([&listed.origin]));
        Self::find(judge, problem, &problem.root, origins.filter_map(Origin::command))
    }

    /// A hash of all that decides what is made.
    pub fn identity(&self, listed: &ListedInput) -> Result<String, Error> {
        let mut digest = Digest::default();
        for origin in [&listed.origin].into_iter().chain(&listed.answer) {
            match origin {
                Origin::Text(text) => digest.add(text),
                Origin::Copy(path) => digest.add(Digest::of(&self.problem.file(path))?),
                Origin::Generator(Invocation { command, standard_input, .. }) => {
                    if let Some(program) = self.programs.get(&command.program) {
                        digest.add(program.source.digest());
                    }
                    if let Some(path) = standard_input {
                        digest.add(Digest::of(&self.problem.file(path))?);
                    }
                    digest.add_value(&self.words(command))
                }
            };
        }
        Ok(digest.finish())
    }

    pub fn make_listed(&self, listed: &ListedInput) -> Result<Made, Error> {
        let make = |origin: &Origin| match origin {
            Origin::Text(text) => self.stored(&Content::Bytes(text.clone().into())).map(Made::from),
            Origin::Copy(path) => self.stored(&Content::Raw(path.clone())).map(Made::from),
            Origin::Generator(invocation) => self.invoke(invocation),
        };
        let mut made = make(&listed.origin)?;
        if let Some(Made { input, answer, .. }) = listed.answer.as_ref().map(make).transpose()? {
            made.answer = answer.or(Some(input));
        }
        Ok(made)
    }

    /// Runs a command, and gives its output as it will read once it is stored.
    pub fn make(&self, command: &GeneratorCommand) -> Result<Content, Error> {
        Ok(self.invoke(&Invocation::new(command.clone(), Delivery::Printed))?.input)
    }

    pub fn invoke(&self, invocation: &Invocation) -> Result<Made, Error> {
        let command = &invocation.command;
        if !self.programs.contains_key(&command.program) {
            let text =
                generated_text(&self.words(command)).map_err(|failure| failure.about(command))?;
            return Ok(Content::Bytes(text.into_bytes()).into());
        }
        let is_shared = matches!(invocation.delivery, Delivery::Written(_));
        let mut shared = self.shared_runs.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = if is_shared {
            Arc::clone(shared.entry(command.clone()).or_default())
        } else {
            Arc::default()
        };
        drop(shared);
        let run = slot.get_or_init(|| self.run(invocation)).as_ref().map_err(Clone::clone)?;
        let written = |name: &str| {
            let is_plain = !name.contains('/');
            run.written
                .as_ref()
                .map(|folder| folder.join(name))
                .filter(|path| is_plain && path.is_file())
                .map(Content::Raw)
        };
        let (input, answer) = match &invocation.delivery {
            Delivery::Printed => (None, None),
            Delivery::BothPrinted => (None, written(ERRORS)),
            Delivery::PrintedOrWritten(stem) => {
                (written(&format!("{stem}.in")), written(&format!("{stem}.ans")))
            }
            Delivery::Written(names) => {
                let missing =
                    || Error::no_answer(format!("`{command}` wrote no file {}", names[0]));
                (Some(names.iter().find_map(|name| written(name)).ok_or_else(missing)?), None)
            }
        };
        let store = |content: &Content| match invocation.delivery {
            Delivery::BothPrinted if !self.problem.is_raw() => {
                self.stored(&with_line_end(content)?)
            }
            _ => self.stored(content),
        };
        let beside = BESIDE.into_iter().filter_map(|ending| {
            let Delivery::PrintedOrWritten(stem) = invocation.delivery else { return None };
            Some(store(&written(&format!("{stem}.{ending}"))?).map(|content| (ending, content)))
        });
        Ok(Made {
            beside: beside.collect::<Result<_, _>>()?,
            input: store(input.as_ref().unwrap_or(&run.output))?,
            answer: answer.as_ref().map(store).transpose()?,
        })
    }

    /// The first of its tries that ends well.
    fn run(&self, invocation: &Invocation) -> Result<JuryRun, Error> {
        let program = &self.programs[&invocation.command.program];
        let built = program.built.get_or_init(|| {
            let mut built =
                self.judge.build_jury_source(self.problem, &program.path, &program.source)?;
            built.limits = self.problem.program_limits.reference;
            Ok(built)
        });
        let built = built.as_ref().map_err(Clone::clone)?;
        let input = invocation.standard_input.as_ref().map(|path| self.problem.file(path));
        let input = input.unwrap_or(Content::Bytes(Vec::new()));
        let starter: &[&str] =
            if invocation.delivery == Delivery::BothPrinted { &KEEPING_ERRORS } else { &[] };
        let keeps_written = invocation.delivery != Delivery::Printed;
        let (mut command, mut retries) = (&invocation.command, invocation.retries.iter());
        loop {
            let call = Call {
                arguments: &command.arguments,
                alias: Some(ALIAS),
                starter,
                keeps_written,
                ..Call::default()
            };
            let run = built.call(&call, &input)?;
            if run.status == Ok(0) {
                return Ok(run);
            }
            command = retries
                .next()
                .ok_or_else(|| Error::no_answer(format!("`{command}` {}", run.describe())))?;
        }
    }

    fn stored(&self, content: &Content) -> Result<Content, Error> {
        let scratch = self.judge.cache().scratch();
        let mut reader = content.open().map_err(|cause| content.error(cause))?;
        self.problem.as_file(&mut reader, scratch).map_err(|cause| Error::own_file(scratch, cause))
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

fn with_line_end(content: &Content) -> Result<Content, Error> {
    let mut bytes = Vec::new();
    content
        .open()
        .and_then(|mut text| text.read_to_end(&mut bytes))
        .map_err(|cause| content.error(cause))?;
    bytes.extend(bytes.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
    Ok(Content::Bytes(bytes))
}
