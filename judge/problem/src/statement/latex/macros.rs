//! Carries out definitions, `\input` and `\constant`, so that only built-in commands remain.

use std::collections::HashMap;

use crate::Problem;
use crate::statement::public_files::PublicFiles;
use crate::statement::read;
use crate::statement::tex_tokens::{Input, Token, lex, word};

/// What all expansions may add up to, in characters.
const MAX_EXPANSION: usize = 500_000;

#[derive(Clone, Default)]
struct Macro {
    /// It is another name for a built-in command, whatever that is redefined to.
    is_alias: bool,
    parameters: usize,
    /// For the first parameter, which is then optional.
    default: Option<Vec<Token>>,
    body: Vec<Token>,
}

/// Definitions hold to the end of the text, whatever group they stand in.
pub(super) fn expand(
    source: &str,
    problem: &Problem,
    public: &PublicFiles,
    flaws: &mut Vec<String>,
) -> Result<Vec<Token>, String> {
    let (mut input, mut done) = (Input::new(lex(source)), Vec::new());
    let (mut macros, mut spent) = (HashMap::<String, Macro>::new(), 0);
    while let Some(token) = input.next() {
        let Token::Command(name) = &token else {
            done.push(token);
            continue;
        };
        let replacement = match &**name {
            name if macros.get(name).is_some_and(|known| known.is_alias) => {
                done.extend(macros[name].body.first().cloned());
                continue;
            }
            name if macros.contains_key(name) => macros[name].apply(&mut input),
            "newcommand"
            | "renewcommand"
            | "providecommand"
            | "def"
            | "gdef"
            | "edef"
            | "let"
            | "DeclareMathOperator" => {
                input.eat(&Token::Char('*'));
                let (named, defined) = (input.argument(), Macro::read(name, &mut input, &macros));
                if let [Token::Command(new)] = &named[..]
                    && !(name == "providecommand" && macros.contains_key(new))
                {
                    spent += defined.body.len();
                    macros.insert(new.clone(), defined);
                }
                Vec::new()
            }
            "iffalse" => {
                skip_false_branch(&mut input);
                continue;
            }
            "constant" => {
                let name = word(&input.argument());
                problem.constants.fill(&format!("{{{{{name}}}}}")).chars().map(literal).collect()
            }
            "timelimit" => lex(&problem.limits.time_seconds.to_string()),
            "input" | "include" | "verbatiminput" | "lstinputlisting" => {
                input.option();
                let file = word(&input.argument());
                match public.find(&format!("{file}.tex")).or_else(|| public.find(&file)) {
                    Some((_, path)) => {
                        let text = read(&path).map_err(|error| error.to_string())?;
                        spent += text.len();
                        if name.starts_with("in") { lex(&text) } else { vec![Token::Listing(text)] }
                    }
                    None => {
                        flaws.push(format!("{file} is not among the files that it may include"));
                        continue;
                    }
                }
            }
            _ => {
                done.push(token);
                continue;
            }
        };
        spent += 1 + replacement.iter().map(size).sum::<usize>();
        if spent > MAX_EXPANSION {
            return Err(format!("\\{name} expands past the limit of {MAX_EXPANSION} characters"));
        }
        input.insert(replacement);
    }
    Ok(done)
}

fn literal(sign: char) -> Token {
    match "#$%&_{}".contains(sign) {
        true => Token::Command(sign.to_string()),
        false => Token::Char(sign),
    }
}

fn size(token: &Token) -> usize {
    match token {
        Token::Command(text) | Token::Code(text) | Token::Listing(text) => text.len() + 1,
        _ => 1,
    }
}

fn skip_false_branch(input: &mut Input) {
    let mut depth = 0;
    for token in input {
        let Token::Command(name) = token else { continue };
        match &*name {
            "fi" | "else" if depth == 0 => break,
            "fi" => depth -= 1,
            "iff" | "ifthenelse" => {}
            _ => depth += usize::from(name.starts_with("if")),
        }
    }
}

impl Macro {
    /// Reads what follows the name in a definition by `command`.
    fn read(command: &str, input: &mut Input, known: &HashMap<String, Self>) -> Self {
        match command {
            "let" => {
                input.skip_spaces();
                input.eat(&Token::Char('='));
                match &input.argument()[..] {
                    [Token::Command(old)] if known.contains_key(old) => known[old].clone(),
                    old => Self { is_alias: true, body: old.to_vec(), ..Self::default() },
                }
            }
            "DeclareMathOperator" => {
                let body = [lex("\\operatorname{"), input.argument(), vec![Token::Close]].concat();
                Self { body, ..Self::default() }
            }
            "def" | "gdef" | "edef" => {
                let pattern = input.until(&Token::Open);
                let parameters = pattern.iter().filter(|&token| *token == Token::Char('#')).count();
                Self {
                    parameters: parameters.min(9),
                    body: input.rest_of_group(),
                    ..Self::default()
                }
            }
            _ => {
                let count = input.option().and_then(|count| word(&count).parse::<usize>().ok());
                let parameters = count.unwrap_or(0).min(9);
                Self {
                    is_alias: false,
                    parameters,
                    default: input.option(),
                    body: input.argument(),
                }
            }
        }
    }

    /// Stops early once the result is past the limit.
    fn apply(&self, input: &mut Input) -> Vec<Token> {
        let arguments: Vec<_> = (0..self.parameters)
            .map(|index| match &self.default {
                Some(default) if index == 0 => input.option().unwrap_or_else(|| default.clone()),
                _ => input.argument(),
            })
            .collect();
        let (mut rest, mut result, mut spent) = (&self.body[..], Vec::new(), 0);
        while !rest.is_empty() && spent <= MAX_EXPANSION {
            let (part, length) = match rest {
                [Token::Char('#'), Token::Char(digit @ '1'..='9'), ..] => {
                    let argument = arguments.get(*digit as usize - '1' as usize);
                    (argument.map_or(&rest[..2], Vec::as_slice), 2)
                }
                _ => (&rest[..1], 1),
            };
            spent += part.iter().map(size).sum::<usize>();
            result.extend_from_slice(part);
            rest = &rest[length..];
        }
        result
    }
}
