//! How `regen` makes a problem's inputs and answers.

use std::path::PathBuf;

/// It stands for a seed in a command or in a file's name.
pub const SEED: &str = "{seed}";

/// A generator with its arguments, in which `{seed}` may stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GeneratorCommand {
    pub program: String,
    /// They reach the program as they are, with no shell.
    pub arguments: Vec<String>,
}

/// Where a file's contents come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Text(String),
    Copy(PathBuf),
    Generator(Invocation),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Invocation {
    pub command: GeneratorCommand,
    /// Each is tried in turn while the generator fails.
    pub retries: Vec<GeneratorCommand>,
    pub standard_input: Option<PathBuf>,
    pub delivery: Delivery,
}

/// How a generator hands over what it has made.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Delivery {
    /// It prints the input.
    Printed,
    /// It prints the input, and the answer on standard error.
    BothPrinted,
    /// It writes the input to a file with one of these names, and perhaps other inputs too.
    Written(Vec<String>),
    /// It prints the input or writes `STEM.in`, and may write the answer to `STEM.ans`.
    PrintedOrWritten(&'static str),
}

#[derive(Clone, Debug)]
pub struct ListedInput {
    /// Relative to the problem, with `/` between its parts.
    pub file: String,
    pub origin: Origin,
    /// Set if the answer is stated, so that no reference makes it.
    pub answer: Option<Origin>,
    /// Set if another program than the problem's reference makes the answer.
    pub reference: Option<PathBuf>,
}

/// A command with `{seed}` left open.
#[derive(Clone, Debug)]
pub struct Seeded {
    /// The first input that it makes.
    pub file: String,
    pub invocation: Invocation,
}

#[derive(Clone, Debug, Default)]
pub struct Generation {
    /// The file that lists the inputs, if that is not `gridjudge.yaml`.
    pub list: Option<&'static str>,
    /// Why that file cannot be used. It stops `regen`, and not grading.
    pub fault: Option<gridjudge_base::Error>,
    /// One for each seed of each entry.
    pub inputs: Vec<ListedInput>,
    /// Other files that `regen` writes, such as a group's settings, by their relative names.
    pub side_files: Vec<(String, Origin)>,
    /// An input that came with the package stays as it is.
    pub keeps_shipped: bool,
    /// Missing inputs are made for each command anew, as the package's own judge does.
    pub is_on_demand: bool,
    /// One for each entry with seeds.
    pub seeded: Vec<Seeded>,
    /// The generator of challenges, as it is written: a fault in it must not stop grading.
    pub challenge: Option<String>,
    /// The reference, if one is stated: a path, or `builtin:PUZZLE`.
    pub reference: Option<String>,
    /// A built-in reference ends its search of a board after so many positions.
    pub positions: u64,
}

impl Invocation {
    pub fn new(command: GeneratorCommand, delivery: Delivery) -> Self {
        Self { command, retries: Vec::new(), standard_input: None, delivery }
    }
}

impl ListedInput {
    pub(crate) fn new(file: String, origin: Origin) -> Self {
        Self { file, origin, answer: None, reference: None }
    }
}

impl Origin {
    pub(crate) fn printed_by(command: GeneratorCommand) -> Self {
        Self::Generator(Invocation::new(command, Delivery::Printed))
    }

    pub fn command(&self) -> Option<&GeneratorCommand> {
        if let Self::Generator(invocation) = self { Some(&invocation.command) } else { None }
    }
}

impl Generation {
    pub fn list_name(&self) -> &'static str {
        self.list.unwrap_or("gridjudge.yaml")
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(_) => f.write_str("the text in the list"),
            Self::Copy(path) => write!(f, "copying {}", gridjudge_base::files::name_of(path)),
            Self::Generator(invocation) => invocation.command.fmt(f),
        }
    }
}

impl GeneratorCommand {
    /// Splits a line into words, with a shell's quotes. It fails with the cause alone.
    pub fn parse(line: &str) -> Result<Self, String> {
        let mut words = shlex::split(line).ok_or("a quote is not closed")?.into_iter();
        let program = words.next().ok_or("the command is empty")?;
        Ok(Self { program, arguments: words.collect() })
    }

    pub fn takes_seed(&self) -> bool {
        self.arguments.iter().any(|argument| argument.contains(SEED))
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        let fill = |argument: &String| argument.replace(SEED, &seed.to_string());
        Self { program: self.program.clone(), arguments: self.arguments.iter().map(fill).collect() }
    }
}

impl std::fmt::Display for GeneratorCommand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.program)?;
        self.arguments.iter().try_for_each(|word| {
            match word.is_empty() || word.contains([' ', '\t', '\n', '\'', '"', '\\']) {
                true => write!(f, " {}", shlex::try_quote(word).unwrap_or_default()),
                false => write!(f, " {word}"),
            }
        })
    }
}
