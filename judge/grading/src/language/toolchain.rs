//! Finds where a compiler or interpreter really lives. Version managers put a shim on the PATH
//! that needs the whole home folder; the sandbox gets only the toolchain behind it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use gridjudge_base::Error;
use serde::Serialize;

use super::Language;

const MAX_LINKS: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct Toolchain {
    /// The executable, behind any shim.
    pub tool: PathBuf,
    /// The first line that it prints about itself.
    pub version: String,
    /// The folder above its `bin`.
    pub(crate) home: PathBuf,
    /// What a sandbox must be able to read.
    pub(crate) exposed: Vec<PathBuf>,
    pub(crate) search_path: String,
    /// When its folders of packages last changed, since installing one changes results.
    packages_changed: Vec<SystemTime>,
}

impl Toolchain {
    pub(super) fn find(language: &Language) -> Result<Self, Error> {
        let definition = &language.definition;
        let mut failure = format!("`{}` is not on the PATH", definition.tools[0]);
        if !definition.install.is_empty() {
            failure += &format!("; install it, as with `{}`", definition.install);
        }
        for candidate in definition.tools.iter().filter_map(|name| on_path(name)) {
            match Self::inspect(language, &candidate) {
                Ok(toolchain) => return Ok(toolchain),
                Err(cause) => failure = format!("{} does not work: {cause}", candidate.display()),
            }
        }
        Err(Error::judge(format!("{} is not available: {failure}", language.name())))
    }

    fn inspect(language: &Language, candidate: &Path) -> Result<Self, String> {
        let definition = &language.definition;
        let runtime = language.runtime.as_deref().map(Language::toolchain).transpose();
        let runtime = runtime.map_err(|error| error.cause)?;
        let (mut tool, mut further) = (candidate.to_owned(), Vec::new());
        if !definition.locate.is_empty() {
            let answer = ask(candidate, &definition.locate)?;
            let mut places = answer
                .lines()
                .filter_map(|line| line.trim().strip_prefix(&definition.locate_prefix))
                .map(PathBuf::from)
                .filter(|place| place.is_absolute());
            tool = places.next().ok_or("it did not say where it lives")?;
            further.extend(places);
            if tool.is_dir() {
                tool = tool.join("bin").join(candidate.file_name().unwrap_or_default());
            }
        }
        let version = match &definition.version[..] {
            [] => ask(&tool, &["--version".to_owned()])?,
            arguments => ask(&tool, arguments)?,
        };
        let version = version.lines().next().unwrap_or_default().trim().to_owned();
        let real = tool.canonicalize().map_err(|cause| cause.to_string())?;
        let helpers = definition.helpers.iter().filter_map(|name| on_path(name));
        let helpers =
            Vec::from_iter(runtime.map(|its| its.tool.clone()).into_iter().chain(helpers));
        let mut exposed = definition.expose.clone();
        exposed.extend(runtime.iter().flat_map(|its| its.exposed.clone()));
        further.extend(interpreter_of(&real));
        let (packages, executables): (Vec<_>, Vec<_>) =
            further.into_iter().partition(|place| place.is_dir());
        let changed = |folder: &PathBuf| folder.metadata().and_then(|it| it.modified()).ok();
        let packages_changed = packages.iter().filter_map(changed).collect();
        for executable in helpers.iter().chain([&tool]).chain(&executables) {
            // The sandbox must have every step of a chain of links.
            let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
            let chain = std::iter::successors(Some(executable.clone()), follow).take(MAX_LINKS);
            let is_direct = |step: &PathBuf| !step.iter().any(|part| part == "..");
            exposed.extend(chain.filter(is_direct).flat_map(|step| installation(&step)));
            exposed.extend(executable.canonicalize().iter().flat_map(|real| installation(real)));
        }
        // A compiler that is a script finds its runtime on the PATH, where no other may come first.
        let executables = runtime.map(|its| &its.tool).into_iter().chain([&tool]).chain(&helpers);
        let folders = executables.filter_map(|executable| executable.parent());
        let search_path = std::env::join_paths(
            folders.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new)),
        );
        let search_path =
            search_path.map_err(|cause| cause.to_string())?.to_string_lossy().into_owned();
        let home = real.ancestors().nth(2).unwrap_or(&real).to_owned();
        Ok(Self { tool, version, home, exposed, search_path, packages_changed })
    }
}

/// The executable that a script's first line names.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    std::fs::File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let line = start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    Some(PathBuf::from(str::from_utf8(line).ok()?.split_whitespace().next()?))
        .filter(|path| path.is_file())
}

pub(super) fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    let mut candidates =
        folders.map(|folder| folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)));
    // A compiler cache poses as the compiler, and could not write its files from the sandbox.
    candidates.find(|candidate| {
        candidate.canonicalize().is_ok_and(|real| real.is_file() && !real.ends_with("ccache"))
    })
}

/// What a toolchain prints, on either stream.
fn ask(tool: &Path, arguments: &[String]) -> Result<String, String> {
    // Shims obey files in the working folder, which may be a contestant's.
    let root = tool.ancestors().last().unwrap_or(tool);
    let mut command = Command::new(tool);
    command.args(arguments).current_dir(root).stdin(Stdio::null());
    for variable in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "NODE_OPTIONS"] {
        command.env_remove(variable);
    }
    let output = command.output().map_err(|cause| cause.to_string())?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err(text.lines().next().unwrap_or("it failed").to_owned())
    }
}

/// The folders that an executable's installation occupies.
fn installation(executable: &Path) -> Vec<PathBuf> {
    let folder = executable.parent().filter(|folder| folder.ends_with("bin"));
    let Some(prefix) = folder.and_then(Path::parent) else { return vec![executable.to_owned()] };
    let home = dirs::home_dir().unwrap_or_default();
    // The home folder, ~/.local and a virtual environment may hold private files too.
    if home.starts_with(prefix)
        || prefix == home.join(".local")
        || prefix.components().count() <= 2
        || prefix.join("pyvenv.cfg").exists()
    {
        return ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"]
            .map(|part| prefix.join(part))
            .to_vec();
    }
    vec![prefix.to_owned()]
}
