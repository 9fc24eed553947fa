//! Turns a Markdown statement into the LaTeX that the legacy format wants.

use std::collections::HashMap;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// Signs of mathematics that people type into text, and that pdflatex does not know.
const SYMBOLS: [(char, &str); 14] = [
    ('×', "\\times"),
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('≈', "\\approx"),
    ('−', "-"),
    ('⋅', "\\cdot"),
    ('∞', "\\infty"),
    ('∈', "\\in"),
    ('∑', "\\sum"),
    ('√', "\\surd"),
    ('π', "\\pi"),
    ('⊕', "\\oplus"),
    ('⇒', "\\Rightarrow"),
];

/// A first heading, which other judges print themselves, and the rest.
pub(super) fn split_title(markdown: &str) -> (Option<&str>, &str) {
    match markdown
        .trim_start()
        .strip_prefix("# ")
        .map(|rest| rest.split_once('\n').unwrap_or((rest, "")))
    {
        Some((title, body)) => (Some(title.trim()), body.trim_start()),
        None => (None, markdown),
    }
}

/// `pictures` has a file for each address that can be shown. Any other picture leaves its text.
pub(super) fn convert(title: &str, markdown: &str, pictures: &HashMap<String, String>) -> String {
    let mut latex = format!("\\problemname{{{}}}\n\n", escaped(title));
    let (mut is_verbatim, mut is_picture, mut is_first_cell) = (false, false, true);
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
        match &event {
            Event::Start(Tag::CodeBlock(_)) => is_verbatim = true,
            Event::End(TagEnd::CodeBlock) => is_verbatim = false,
            Event::Start(Tag::Image { dest_url, .. }) => {
                is_picture = pictures.contains_key(&**dest_url)
            }
            Event::End(TagEnd::Image) => is_picture = false,
            Event::Start(Tag::TableHead | Tag::TableRow) => is_first_cell = true,
            _ => {}
        }
        latex += &match event {
            Event::Start(Tag::TableCell) => {
                if std::mem::take(&mut is_first_cell) { "" } else { " & " }.to_owned()
            }
            Event::Start(Tag::Image { dest_url, .. }) if is_picture => {
                format!("\\includegraphics[width=0.6\\textwidth]{{{}}}", pictures[&*dest_url])
            }
            Event::Start(tag) => opening(&tag),
            Event::End(tag) => closing(tag).to_owned(),
            Event::Text(text) if is_verbatim => text.into_string(),
            Event::Text(text) | Event::InlineHtml(text) if !is_picture => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code).replace('-', "{-}")),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\\\\n".to_owned(),
            _ => String::new(),
        };
    }
    latex.trim_end().to_owned() + "\n"
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        Tag::Link { dest_url, .. } => {
            return format!("\\href{{{}}}{{", dest_url.replace('%', "\\%").replace('#', "\\#"));
        }
        Tag::Table(columns) => {
            return format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
        }
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::Item => "\\item{} ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        _ => "",
    }
    .to_owned()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link => "}",
        TagEnd::Table => "\\end{tabular}\n\n",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\\n",
        _ => "",
    }
}

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' | '>' => format!("${character}$"),
        _ if let Some((_, command)) = SYMBOLS.iter().find(|(symbol, _)| *symbol == character) => {
            format!("${command}$")
        }
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_escaped_and_mathematics_and_code_are_not() {
        let (title, body) = super::split_title(
            "# A & B\n\n## In\n\n50% of `#_` is $a_1$.\n\n```\n#$\n```\n\n|a|b|\n|-|-|\n|1|*2*|\n",
        );
        let expected = "\\problemname{A \\& B}\n\n\\section*{In}\n\n50\\% of \\texttt{\\#\\_} is $a_1$.\n\n\
            \\begin{verbatim}\n#$\n\\end{verbatim}\n\n\\begin{tabular}{ll}\na & b \\\\ \\hline\n1 & \\emph{2} \\\\\n\\end{tabular}\n";
        assert_eq!(super::convert(title.unwrap(), body, &[].into()), expected);
    }
}
