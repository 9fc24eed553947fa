//! How `regen` makes a problem's inputs and answers.

/// It stands for a seed in a command or in a file's name.
pub const SEED: &str = "{seed}";

/// A generator with its arguments, in which `{seed}` may stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GeneratorCommand {
    pub program: String,
    /// They reach the program as they are, with no shell.
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct ListedInput {
    /// Relative to the problem, with `/` between its parts.
    pub file: String,
    pub command: GeneratorCommand,
}

#[derive(Clone, Debug, Default)]
pub struct Generation {
    /// One for each seed of each entry.
    pub inputs: Vec<ListedInput>,
    /// For each entry with seeds, its first file and its command with `{seed}` left open.
    pub seeded: Vec<ListedInput>,
    /// The generator of challenges, as it is written: a fault in it must not stop grading.
    pub challenge: Option<String>,
    /// The reference, if one is stated: a path, or `builtin:PUZZLE`.
    pub reference: Option<String>,
    /// A built-in reference ends its search of a board after so many positions.
    pub positions: u64,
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
