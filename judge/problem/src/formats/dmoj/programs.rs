//! The sources of checkers, interactors and generators.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Found};
use serde_yaml::Value;

use super::data::Data;
use super::node::Node;
use crate::formats::paths;
use crate::generation::{Delivery, GeneratorCommand, Invocation, Origin};
use crate::{Recipe, Recipes};

pub(super) struct Programs<'r> {
    pub root: &'r Path,
    pub recipes: Recipes,
}

impl<'r> Programs<'r> {
    pub fn new(root: &'r Path) -> Self {
        Self { root, recipes: Recipes::default() }
    }

    /// The program whose files and language stand under these keys. Gives the file that starts it.
    pub fn read(
        &mut self,
        node: &Node<'_>,
        files_key: &str,
        language_key: &str,
    ) -> Result<PathBuf, Error> {
        let language = node.text(language_key)?.unwrap_or_default();
        if ["PY2", "PYPY"].contains(&&*language) {
            return Err(node.error_at(&language, "a program in Python 2 cannot be run here"));
        }
        let year = language
            .strip_prefix("CPP")
            .filter(|year| ["11", "14", "17", "20", "23"].contains(year));
        let (flags, standard) = (node.words("flags")?, year.map(|year| format!("c++{year}")));
        self.add(node, files_key, Recipe { parts: Vec::new(), flags, standard })
    }

    /// What makes a case's files, if anything does.
    pub fn generator(
        &mut self,
        case: &Node<'_>,
        data: &Data<'_>,
        makes_answer: bool,
    ) -> Result<Option<Origin>, Error> {
        let mut arguments = case.words("generator_args")?;
        let path = match case.get("generator") {
            None => return Ok(None),
            Some(Value::Mapping(_)) if let Some(node) = case.inner("generator")? => {
                arguments = if arguments.is_empty() { node.words("args")? } else { arguments };
                self.read(&node, "source", "language")?
            }
            Some(_) => self.add(case, "generator", Recipe::default())?,
        };
        let arguments = arguments.iter().map(|word| as_python_prints(word)).collect();
        let command = GeneratorCommand { program: paths::relative(self.root, &path), arguments };
        let delivery = if makes_answer { Delivery::BothPrinted } else { Delivery::Printed };
        let standard_input = data.file_at(case, "generator_in")?;
        Ok(Some(Origin::Generator(Invocation {
            standard_input,
            ..Invocation::new(command, delivery)
        })))
    }

    fn add(&mut self, node: &Node<'_>, key: &str, mut recipe: Recipe) -> Result<PathBuf, Error> {
        for name in node.words(key)? {
            let path =
                paths::existing(self.root, &name).map_err(|cause| node.error_at(&name, cause))?;
            recipe.parts.push(Found { name: files::name_of(&path), path });
        }
        let is_source = |file: &&Found| !["h", "hpp"].contains(&&*files::extension(&file.name));
        let sources = Vec::from_iter(recipe.parts.iter().filter(is_source));
        let has_main =
            |file: &&&Found| sources.len() == 1 || paths::source_text(&file.path).contains("main(");
        let main = sources.iter().find(has_main).or(sources.first()).map(|file| file.path.clone());
        let main =
            main.ok_or_else(|| node.error_at(key, format!("`{key}` must name a source file")))?;
        let known = self.recipes.0.get(&main);
        if known.is_some_and(|known| known.flags != recipe.flags) {
            return Err(
                node.error_at("flags", "one program cannot be built with two lists of `flags`")
            );
        }
        self.recipes.0.insert(main.clone(), recipe);
        Ok(main)
    }
}

/// DMOJ reads an argument as a value, and prints that.
fn as_python_prints(word: &str) -> String {
    let is_grouped = word.starts_with(|sign: char| ('1'..='9').contains(&sign))
        && word.chars().all(|sign| sign.is_ascii_digit() || sign == '_');
    match word {
        "true" => "True".to_owned(),
        "false" => "False".to_owned(),
        _ if is_grouped => word.replace('_', ""),
        _ => word.to_owned(),
    }
}
