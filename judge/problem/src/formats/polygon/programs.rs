//! The checker, the interactor, the validators, the generators and the graders.

use std::path::{Path, PathBuf};

use gridjudge_base::{Error, files};

use super::tests::Test;
use crate::formats::paths;
use crate::formats::xml::Element;
use crate::generation::{
    Delivery, Generation, GeneratorCommand, Invocation, ListedInput, Origin, SEED, Seeded,
};
use crate::model::Derived;
use crate::{Checker, InputValidator, Protocol, Recipe, Recipes};

/// How a type of source starts, and the language's id.
const LANGUAGES: [(&str, &str); 14] = [
    ("cpp", "cpp"),
    ("csharp", "csharp"),
    ("c", "c"),
    ("python", "python"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("pas", "pascal"),
    ("delphi", "pascal"),
    ("rust", "rust"),
    ("go", "go"),
    ("d", "d"),
    ("haskell", "haskell"),
    ("ocaml", "ocaml"),
    ("ruby", "ruby"),
];

pub(super) struct Programs<'x> {
    root: &'x Path,
    xml: &'x Element,
    pub recipes: Recipes,
}

impl<'x> Programs<'x> {
    pub fn new(root: &'x Path, xml: &'x Element) -> Self {
        Self { root, xml, recipes: Recipes::default() }
    }

    pub fn checker(&mut self, judging: &Element) -> Result<Checker, Error> {
        let element = self.xml.child("assets/checker")?;
        if let Some(kind) = element.get("type").filter(|kind| *kind != "testlib") {
            return Err(element.error(format!("a checker of the type `{kind}` cannot be run")));
        }
        let checker = self.jury_program(element)?;
        let interactor = self.xml.first("assets/interactor");
        let interactor = interactor.map(|element| self.jury_program(element)).transpose()?;
        let protocol = match judging.get("treat-points-from-checker-as-percent") {
            Some("true") => Protocol::TestlibPercent,
            _ => Protocol::Testlib,
        };
        Checker::custom(self.root, &self.recipes, protocol, vec![checker], interactor)
    }

    pub fn validators(&mut self) -> Result<Vec<InputValidator>, Error> {
        let elements =
            [self.xml.all("assets/validators/validator"), self.xml.all("assets/validator")];
        let validator = |element| {
            Ok(InputValidator { path: self.jury_program(element)?, valid_status: 0, file: None })
        };
        elements.concat().into_iter().map(validator).collect()
    }

    pub fn generation(&mut self, tests: &[Test<'_>]) -> Result<Generation, Error> {
        let mut generation =
            Generation { list: Some(super::FILE), keeps_shipped: true, ..Generation::default() };
        for test in tests {
            let Some(line) = test.element.get("cmd") else { continue };
            let mut command =
                GeneratorCommand::parse(line).map_err(|cause| test.element.error(cause))?;
            command.program = match self.generator(test.element, &command.program) {
                Ok(path) => paths::relative(self.root, &path),
                Err(_) if test.input.is_file() => continue,
                Err(error) => return Err(error),
            };
            let file = paths::relative(self.root, &test.input);
            let delivery = match test.element.get("from-file") {
                Some(name) => Delivery::Written(
                    ["", "0", "00"].map(|zeros| format!("{zeros}{name}")).to_vec(),
                ),
                None => {
                    // testlib takes its seed from all the arguments, so one more gives a new test.
                    let mut command = command.clone();
                    command.arguments.push(SEED.to_owned());
                    let invocation = Invocation::new(command, Delivery::Printed);
                    generation.seeded.push(Seeded { file: file.clone(), invocation });
                    Delivery::Printed
                }
            };
            let origin = Origin::Generator(Invocation::new(command, delivery));
            generation.inputs.push(ListedInput::new(file, origin));
        }
        Ok(generation)
    }

    /// A folder with the resources that are built with the solutions, if there are any.
    pub fn graders(&self, derived: &mut Derived) -> Result<Option<PathBuf>, Error> {
        let is_for_solutions = |file: &&Element| {
            file.all("assets/asset").iter().any(|asset| asset.get("name") == Some("solution"))
        };
        let mut folder = None;
        for file in self.xml.all("files/resources/file").into_iter().filter(is_for_solutions) {
            let path = paths::existing(self.root, file.attribute("path")?);
            let path = path.map_err(|cause| file.error(cause))?;
            for types in file.attribute("for-types")?.split([';', ',']) {
                let family = types.trim().split(|sign: char| !sign.is_ascii_alphabetic()).next();
                let known = LANGUAGES.iter().find(|(start, _)| Some(*start) == family);
                let (_, id) = known.ok_or_else(|| {
                    file.error(format!(
                        "a resource for solutions of the types `{types}` cannot be built"
                    ))
                })?;
                derived.copy(&format!("include/{id}/{}", files::name_of(&path)), &path)?;
                folder = Some(derived.path("include")?);
            }
        }
        Ok(folder)
    }

    /// The source of a program, with the recipe that its type asks for.
    pub fn source(&mut self, program: &Element) -> Result<PathBuf, Error> {
        let sources = [program.all("source"), program.all("copy")].concat();
        let is_source = |path: &PathBuf| files::extension(path) != "exe";
        let present = sources.iter().find_map(|source| {
            Some((source, paths::existing(self.root, source.get("path")?).ok().filter(is_source)?))
        });
        let Some((source, path)) = present else {
            let name =
                sources.first().and_then(|source| source.get("path")).unwrap_or("its source");
            return Err(program.error(format!(
                "the {} needs {name} inside the package; only sources are built, and no .exe is run",
                program.name
            )));
        };
        let kind = source.get("type").unwrap_or_default();
        let year = kind.strip_prefix("cpp").and_then(|rest| rest.rsplit_once("++")?.1.get(..2));
        let year = year.filter(|year| ["11", "14", "17", "20", "23"].contains(year));
        let flags = Vec::from_iter(kind.starts_with("delphi").then(|| "-Mdelphi".to_owned()));
        let standard = year.map(|year| format!("c++{year}"));
        self.recipes.0.entry(path.clone()).or_insert(Recipe { parts: Vec::new(), flags, standard });
        Ok(path)
    }

    fn jury_program(&mut self, program: &Element) -> Result<PathBuf, Error> {
        let path = self.source(program)?;
        let resources = self.xml.all("files/resources/file").into_iter();
        let resources =
            resources.filter_map(|file| paths::existing(self.root, file.get("path")?).ok());
        let recipe = self.recipes.0.entry(path.clone()).or_default();
        if recipe.parts.is_empty() {
            recipe.parts = paths::parts_of(&path, &Vec::from_iter(resources));
        }
        Ok(path)
    }

    fn generator(&mut self, test: &Element, name: &str) -> Result<PathBuf, Error> {
        let is_named = |executable: &&Element| {
            let path = Path::new(
                executable
                    .first("source")
                    .and_then(|source| source.get("path"))
                    .unwrap_or_default(),
            );
            paths::stem(path) == name || files::name_of(path) == name
        };
        let executable = self.xml.all("files/executables/executable").into_iter().find(is_named);
        let executable =
            executable.ok_or_else(|| test.error(format!("there is no generator `{name}`")))?;
        let path = self.source(executable)?;
        let is_read = self.recipes.0.get(&path).is_some_and(|recipe| !recipe.parts.is_empty());
        if is_read { Ok(path) } else { self.jury_program(executable) }
    }
}

/// An older testlib takes `--group` for the name of a report, so only a checker that asks gets it.
pub(super) fn asks_for_group(checker: &Checker) -> bool {
    let Checker::Custom(custom) = checker else { return false };
    custom.checkers.iter().any(|path| {
        let text = paths::source_text(path);
        text.contains("checker.group(") || text.contains("checker.testset(")
    })
}
