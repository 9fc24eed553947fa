//! A problem's statement as HTML that is safe to put in a page.
//!
//! Each format is first turned into HTML that nobody trusts. One last step cleans that and decides
//! which files it may name.

mod latex;
mod markdown;
mod math;
mod outline;
mod public_files;
mod sanitise;
mod tex_tokens;

use std::path::{Path, PathBuf};
use std::thread;

use gridjudge_base::{Content, Error, files};

use self::public_files::PublicFiles;
use crate::Problem;

/// The files in it are what solvers start from. As attachments, they are public in any judge.
pub const STARTER_FOLDER: &str = "attachments/starter";

pub(crate) const STATEMENT_FORMATS: [&str; 5] = ["md", "tex", "html", "txt", "pdf"];
/// Rules for [`Statement::html`] inside an element of class `statement`.
pub const STYLESHEET: &str = include_str!("statement.css");

const MAX_SOURCE_BYTES: u64 = 256 << 10;
const MAX_HTML_BYTES: usize = 4 << 20;
/// Of lists, quotations, groups and the like.
const MAX_DEPTH: usize = 48;
/// The converter of formulas recurses on their arguments. Only what is used takes memory.
const STACK_BYTES: usize = 128 << 20;
/// In the order of preference.
const FORMATS: [&str; 5] = ["md", "tex", "html", "txt", "pdf"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statement {
    /// Without script, style or anything from another host; empty if there is no text.
    pub html: String,
    /// The statement as a PDF, if the problem has one.
    pub pdf: Option<PathBuf>,
    /// All else that may be served, by its path in the problem: what the text shows or links to,
    /// such as `statement/map.png`, and every `attachments/NAME`. Their contents are not cleaned.
    pub files: Vec<(String, PathBuf)>,
}

/// Renders the statement, in English if there is a choice. `file_url` gives the address of one of
/// [`Statement::files`] from its name, which is not yet percent-encoded.
pub fn render(problem: &Problem, file_url: &dyn Fn(&str) -> String) -> Result<Statement, Error> {
    render_noting(problem, file_url, &mut Vec::new())
}

/// What [`render`] cannot show as the author meant it.
pub fn flaws(problem: &Problem) -> Result<Vec<Error>, Error> {
    let mut flaws = Vec::new();
    render_noting(problem, &str::to_owned, &mut flaws).map(|_| flaws)
}

/// The first heading of a Markdown statement, or else the `\problemname` of a LaTeX one.
pub(crate) fn title(problem: &Problem) -> Option<String> {
    let paths = candidates(problem);
    let source = |format| {
        read(
            &public_files::real_statement(
                problem,
                paths.iter().find(|path| files::extension(path) == format)?,
            )
            .ok()?,
        )
        .ok()
    };
    let heading = |text: String| {
        Some(text.trim_start().lines().next()?.strip_prefix("# ")?.trim().to_owned())
    };
    let name = |text: String| on_deep_stack(|| Ok(latex::title(&text))).ok()?;
    source("md").and_then(heading).or_else(|| source("tex").and_then(name))
}

fn render_noting(
    problem: &Problem,
    file_url: &dyn Fn(&str) -> String,
    flaws: &mut Vec<Error>,
) -> Result<Statement, Error> {
    let (pdfs, texts): (Vec<_>, Vec<_>) =
        candidates(problem).into_iter().partition(|path| files::extension(path) == "pdf");
    let pdf = pdfs.first().map(|path| public_files::real_statement(problem, path)).transpose()?;
    let mut public = PublicFiles::new(problem, texts.first().map(PathBuf::as_path), flaws)?;
    let (mut html, mut notes) = (String::new(), Vec::new());
    if let Some(path) = texts.first() {
        let untrusted = on_deep_stack(|| convert(problem, path, &public, &mut notes))?;
        let clean = sanitise::clean(&untrusted, &mut public, file_url, &mut notes);
        html = math::tied_to_punctuation(&outline::arrange(
            &clean,
            [&problem.material.title, &problem.name],
        ));
        notes.sort();
        notes.dedup();
        flaws.extend(notes.iter().map(|note| Error::in_file(path, note)));
    }
    flaws.extend(problem.material.private_readme.iter().map(|path| {
        Error::in_file(path, "a README is not shown, as it may hold notes for the staff; `statement: README.md` in gridjudge.yaml makes it the statement")
    }));
    Ok(Statement { html, pdf, files: public.into_served() })
}

/// The best first.
fn candidates(problem: &Problem) -> Vec<PathBuf> {
    let rank = |path: &Path| {
        let name = files::name_of(path).to_lowercase();
        let language = match name.split('.').collect::<Vec<_>>()[..] {
            [_, _] => "",
            [_, tag, _] => tag.split(['-', '_']).next().filter(|code| code.len() <= 3)?,
            _ => return None,
        };
        let format = FORMATS.iter().position(|format| *format == files::extension(path));
        Some((language != "en", language.to_owned(), format))
    };
    let mut paths = problem.material.statements.clone();
    paths.retain(|path| rank(path).is_some());
    paths.sort_by_cached_key(|path| rank(path));
    paths
}

fn convert(
    problem: &Problem,
    path: &Path,
    public: &PublicFiles,
    flaws: &mut Vec<String>,
) -> Result<String, Error> {
    let source = read(&public_files::real_statement(problem, path)?)?;
    let html = match &*files::extension(path) {
        "tex" => latex::to_html(&source, problem, public, flaws),
        "md" => markdown::to_html(&problem.constants.fill(&source), flaws),
        "html" => sanitise::require_few_tags(source.matches('<').count()).map(|()| source),
        _ if source.trim().is_empty() => Ok(String::new()),
        _ => Ok(format!("<pre class=\"prose\">{}</pre>", escaped(&source))),
    };
    let html = html.and_then(|html| require_small(html.len()).map(|()| html));
    html.map_err(|cause| Error::in_file(path, cause))
}

fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let worker =
            worker.map_err(|cause| Error::judge(format!("cannot start a thread: {cause}")))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn read(path: &Path) -> Result<String, Error> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_SOURCE_BYTES) {
        let limit = MAX_SOURCE_BYTES >> 10;
        return Err(Error::in_file(path, format!("larger than the limit of {limit} KiB")));
    }
    Content::Raw(path.to_owned()).text()
}

fn require_small(html_bytes: usize) -> Result<(), String> {
    match html_bytes > MAX_HTML_BYTES {
        true => Err(format!("its HTML is larger than the limit of {} MiB", MAX_HTML_BYTES >> 20)),
        false => Ok(()),
    }
}

fn require_shallow(depth: usize) -> Result<(), String> {
    match depth > MAX_DEPTH {
        true => Err(format!("nested deeper than the limit of {MAX_DEPTH} levels")),
        false => Ok(()),
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
