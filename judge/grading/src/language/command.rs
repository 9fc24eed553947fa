//! Turns a language's templates into commands for the sandbox.

use std::collections::BTreeMap;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_sandbox::Command;

use super::Language;

impl Language {
    /// `variables` are set besides those of its `environment`.
    pub(crate) fn command(
        &self,
        template: &[String],
        variables: &[&BTreeMap<String, String>],
        program: &Path,
        mut values: Vec<(&str, Vec<String>)>,
        limits: gridjudge_sandbox::Limits,
    ) -> Result<Command, Error> {
        let toolchain = self.toolchain()?;
        let runtime = self.runtime.as_deref().unwrap_or(self).toolchain()?;
        let paths = [
            ("tool", &*toolchain.tool),
            ("home", &toolchain.home),
            ("runtime", &runtime.tool),
            ("runtime_home", &runtime.home),
            ("program", program),
        ];
        values.extend(paths.map(|(name, path)| (name, vec![path.to_string_lossy().into_owned()])));
        values.push(("binary", vec![binary_name()]));
        let mut environment =
            BTreeMap::from([("PATH", &*toolchain.search_path), ("LANG", "C.UTF-8")]);
        let stated = self.definition.environment.iter().chain(variables.iter().copied().flatten());
        environment.extend(stated.map(|(name, value)| (&**name, &**value)));
        let expanded = |value: &str| expand(&[value.to_owned()], &values).concat();
        let environment = environment
            .into_iter()
            .map(|(name, value)| (name.to_owned(), expanded(value)))
            .collect();
        Ok(Command {
            arguments: expand(template, &values),
            environment,
            at_hand: Vec::new(),
            output_file: None,
            limits,
        })
    }
}

pub(crate) fn binary_name() -> String {
    format!("gridjudge-program{}", std::env::consts::EXE_SUFFIX)
}

/// Fills a command's placeholders. One that is a whole argument may stand for any number of them.
fn expand(template: &[String], values: &[(&str, Vec<String>)]) -> Vec<String> {
    let value_of =
        |name: &str| values.iter().find(|(known, _)| *known == name).map(|(_, value)| value);
    let expand_one = |argument: &String| {
        if let Some(list) =
            argument.strip_prefix('{').and_then(|rest| value_of(rest.strip_suffix('}')?))
        {
            return list.clone();
        }
        // In one pass, so that braces in a contestant's file name are not expanded in turn.
        let mut pieces = argument.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        vec![pieces.fold(start, |text, piece| {
            match piece.split_once('}').and_then(|(name, rest)| Some((value_of(name)?, rest))) {
                Some((value, rest)) => text + &value.concat() + rest,
                None => text + "{" + piece,
            }
        })]
    };
    template.iter().flat_map(expand_one).collect()
}
