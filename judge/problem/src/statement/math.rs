//! Formulas as MathML.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use super::latex::vocabulary;
use super::tex_tokens::{self, Input, Token};
use super::{escaped, require_shallow};

const MAX_BYTES: usize = 4 << 10;
/// With these the converter could be made to work without bound.
const DEFINING: [&str; 6] =
    ["def", "let", "futurelet", "newcommand", "renewcommand", "providecommand"];

/// A formula that cannot be converted is shown as it was written.
pub(super) fn to_html(formula: &str, is_block: bool, flaws: &mut Vec<String>) -> String {
    convert(formula, is_block).unwrap_or_else(|cause| {
        let start: String = formula.trim().chars().take(60).collect();
        flaws.push(format!(
            "the formula `{}` is shown as written: {cause}",
            start.replace('\n', " ")
        ));
        format!("<code class=\"formula\">{}</code>", escaped(formula.trim()))
    })
}

fn convert(formula: &str, is_block: bool) -> Result<String, String> {
    if formula.len() > MAX_BYTES {
        return Err(format!("longer than the limit of {} KiB", MAX_BYTES >> 10));
    }
    let formula = adapted(tex_tokens::lex(formula), 0)?;
    let display_mode = if is_block { DisplayMode::Block } else { DisplayMode::Inline };
    // The converter asserts things that odd formulas break.
    let converted = std::panic::catch_unwind(|| mathml(&formula, display_mode));
    converted.unwrap_or_else(|_| Err("it cannot be read".to_owned()))
}

fn mathml(formula: &str, display_mode: DisplayMode) -> Result<String, String> {
    let storage = Storage::new();
    let events: Result<Vec<_>, _> = Parser::new(formula, &storage).collect();
    let events = events.map_err(|error| {
        error.to_string().lines().next().unwrap_or_default().replace("parsing error: ", "")
    })?;
    let (mut html, config) = (String::new(), RenderConfig { display_mode, ..Default::default() });
    let events = events.into_iter().map(Ok::<_, std::convert::Infallible>);
    push_mathml(&mut html, events, config).map_err(|error| error.to_string())?;
    // It escapes its own entity for `~` and `\ `.
    Ok(html.replace("&amp;nbsp;", "&nbsp;"))
}

/// Browsers break a line on either side of a formula, even after `(` or before `,`. It works on
/// cleaned HTML.
pub(super) fn tied_to_punctuation(mut html: &str) -> String {
    let mut done = String::new();
    while let Some(start) = html.find("<math display=\"inline\">")
        && let Some(length) = html[start..].find("</math>")
    {
        let end = start + length + "</math>".len();
        let before = html[..start].trim_end_matches(['(', '[', '“', '‘']);
        let after =
            html[end..].trim_start_matches([')', ']', '”', '’', ',', '.', ':', ';', '?', '!']);
        let tied = &html[before.len()..html.len() - after.len()];
        done += before;
        done += &match tied.len() > end - start {
            true => format!("<span class=\"unbroken\">{tied}</span>"),
            false => tied.to_owned(),
        };
        html = after;
    }
    done + html
}

/// Rewrites what statements use and the converter lacks.
fn adapted(tokens: Vec<Token>, depth: usize) -> Result<String, String> {
    require_shallow(depth)?;
    let (mut input, mut formula) = (Input::new(tokens), String::new());
    while let Some(token) = input.next() {
        formula += &match &token {
            Token::Open => match &*adapted(input.rest_of_group(), depth + 1)? {
                // It separates thousands, without the space of punctuation.
                "," => "{\\text{,}}".to_owned(),
                group => format!("{{{group}}}"),
            },
            Token::Command(name) => match &**name {
                name if DEFINING.contains(&name) => return Err(format!("it uses \\{name}")),
                "text" | "mbox" | "hbox" | "textnormal" | "textup" | "textsc" => {
                    text("text", input.argument(), depth)?
                }
                "emph" => text("textit", input.argument(), depth)?,
                "textrm" | "textbf" | "textit" | "textsf" | "texttt" => {
                    text(name, input.argument(), depth)?
                }
                // It finds an environment's end by this very spelling.
                "begin" | "end" => format!("\\{name}{{{}}}", tex_tokens::word(&input.argument())),
                "over" | "choose" => {
                    let command = if name == "over" { "frac" } else { "binom" };
                    let below = adapted(input.collect(), depth + 1)?;
                    return Ok(format!("\\{command}{{{formula}}}{{{below}}}"));
                }
                name if name.starts_with("text") && vocabulary::symbol(name).is_some() => {
                    text("text", vec![token.clone()], depth)?
                }
                "label" | "tag" => {
                    input.argument();
                    String::new()
                }
                "nonumber" | "notag" | "ensuremath" | "xspace" | "allowbreak" => String::new(),
                _ => token.source(),
            },
            _ => token.source(),
        };
    }
    Ok(formula)
}

/// The converter takes a text's characters as they are, so its commands are carried out here.
fn text(command: &str, tokens: Vec<Token>, depth: usize) -> Result<String, String> {
    let (mut input, mut formula) = (Input::new(tokens), format!("{{\\{command}{{"));
    while let Some(token) = input.next() {
        let outside = |inner: &str| format!("}}{inner}\\{command}{{");
        formula += &match &token {
            Token::Char('$') => outside(&adapted(input.until(&token), depth + 1)?),
            Token::Char('~') | Token::Space | Token::Paragraph => " ".to_owned(),
            Token::Command(name) => match vocabulary::symbol(name) {
                Some("\\") => outside("\\backslash "),
                Some("{" | "}" | "%") => outside(&token.source()),
                Some(sign) => sign.to_owned(),
                None if input.peek() == Some(&Token::Open) => String::new(),
                None if DEFINING.contains(&&**name) => String::new(),
                None => outside(&token.source()),
            },
            Token::Open | Token::Close => String::new(),
            _ => token.source(),
        };
    }
    Ok(formula + "}}")
}
