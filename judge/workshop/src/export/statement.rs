//! The statements, and the pictures that they show.

use std::collections::HashMap;
use std::path::Path;

use gridjudge_base::text::decode;
use gridjudge_base::{Content, Error, files};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};

use super::{Draft, Format, latex, svg};

pub(super) fn add(draft: &mut Draft<'_>) -> Result<(), Error> {
    let (statements, folder) = (&draft.problem.material.statements, folder(draft));
    match statements.first().map(|path| files::folder_of(path)) {
        None => draft
            .warnings
            .push("there is no statement, and other judges may insist on one".to_owned()),
        Some(own) if own != draft.problem.root => draft.copy_if_present(own, folder)?,
        Some(_) => {}
    }
    for path in statements {
        let own = files::name_of(path);
        draft.files.remove(&format!("{folder}/{own}"));
        let language =
            own.split('.').nth(1).filter(|_| own.matches('.').count() == 2).unwrap_or("en");
        let bytes = draft.read(path)?;
        let (extension, bytes) = match &*files::extension(path) {
            "md" | "txt" | "html" => (
                draft.format.choose("tex", "md"),
                markdown(draft, path, &decode(&bytes))?.into_bytes(),
            ),
            "tex"
                if let Some(text) = from_olymp(&decode(&bytes), &draft.problem.material.title) =>
            {
                ("tex", text.into_bytes())
            }
            "tex" => ("tex", with_drawn_pictures(draft, path, bytes)?),
            _ => ("pdf", bytes),
        };
        draft
            .files
            .insert(format!("{folder}/problem.{language}.{extension}"), Content::Bytes(bytes));
    }
    Ok(())
}

fn folder(draft: &Draft<'_>) -> &'static str {
    draft.format.choose("problem_statement", "statement")
}

fn markdown(draft: &mut Draft<'_>, path: &Path, text: &str) -> Result<String, Error> {
    let (title, body) = latex::split_title(text);
    let mut pictures = HashMap::new();
    for event in Parser::new(body) {
        if let Event::Start(Tag::Image { dest_url, .. }) = event {
            let name =
                add_picture(draft, path, &percent_decode_str(&dest_url).decode_utf8_lossy())?;
            pictures.extend(name.map(|name| (dest_url.into_string(), name)));
        }
    }
    Ok(match draft.format {
        Format::Legacy => {
            latex::convert(title.unwrap_or(&draft.problem.material.title), body, &pictures)
        }
        Format::Modern => body.to_owned(),
    })
}

/// Rewrites a statement for `olymp.sty`, as Polygon's are. Other judges add the samples themselves.
fn from_olymp(text: &str, title: &str) -> Option<String> {
    let (_, rest) = text.split_once("\\begin{problem}")?;
    let mut body = rest.split_once('\n')?.1.split("\\end{problem}").next()?.to_owned();
    if let Some((start, end)) = body
        .find("\\begin{example}")
        .zip(body.rfind("\\end{example}"))
        .filter(|(start, end)| start < end)
    {
        body.replace_range(start..end + "\\end{example}".len(), "");
    }
    let line = |line: &str| match line.trim().strip_prefix('\\') {
        Some("Example" | "Examples") => String::new(),
        Some(
            name @ ("InputFile" | "OutputFile" | "Interaction" | "Scoring" | "Note" | "Notes"),
        ) => {
            format!("\\section*{{{}}}\n", name.trim_end_matches("File"))
        }
        _ => format!("{line}\n"),
    };
    Some(latex::convert(title, "", &HashMap::new()) + &String::from_iter(body.lines().map(line)))
}

/// pdflatex reads no SVG.
fn with_drawn_pictures(
    draft: &mut Draft<'_>,
    path: &Path,
    bytes: Vec<u8>,
) -> Result<Vec<u8>, Error> {
    let mut text = decode(&bytes);
    let arguments = text.split('{').filter_map(|rest| Some(rest.split_once('}')?.0.to_owned()));
    let pictures = Vec::from_iter(arguments.filter(|argument| files::extension(argument) == "svg"));
    if pictures.is_empty() || draft.format == Format::Modern {
        return Ok(bytes);
    }
    for picture in pictures {
        if let Some(name) = add_picture(draft, path, &picture)? {
            text = text.replace(&format!("{{{picture}}}"), &format!("{{{name}}}"));
        }
    }
    Ok(text.into_bytes())
}

/// Puts a picture beside the statement, and gives the name by which that can show it.
fn add_picture(
    draft: &mut Draft<'_>,
    statement: &Path,
    name: &str,
) -> Result<Option<String>, Error> {
    let path = files::folder_of(statement).join(name);
    let is_local = path.is_file() && files::lies_in(&path, &draft.problem.root);
    // LaTeX stumbles over spaces and most marks in a name.
    let plain = |name: &str| name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "-");
    let (stem, extension) =
        (name.rsplit_once('.').map_or(name, |(stem, _)| stem), files::extension(name));
    let (name, content) = match (draft.format, &*extension) {
        (Format::Modern, _) if is_local && !name.contains("..") && !name.starts_with('/') => {
            (name.to_owned(), Content::Raw(path))
        }
        (Format::Legacy, "png" | "jpg" | "jpeg" | "pdf") if is_local => {
            (format!("{}.{extension}", plain(stem)), Content::Raw(path))
        }
        (Format::Legacy, "svg") if is_local => {
            let drawn =
                svg::to_png(&draft.read(&path)?).map_err(|cause| Error::in_file(&path, cause))?;
            (format!("{}.png", plain(name)), Content::Bytes(drawn))
        }
        _ => {
            draft.warnings.push(format!("the picture {name} is left out; other judges show a PNG or JPEG file beside the statement"));
            return Ok(None);
        }
    };
    draft.files.insert(format!("{}/{name}", folder(draft)), content);
    Ok(Some(name))
}
