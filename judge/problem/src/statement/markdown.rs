//! Markdown, with tables, footnotes and mathematics.

use gridjudge_base::files;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::{escaped, math, public_files, require_shallow, sanitise};

/// They place the samples, which the page shows itself.
const SAMPLE_MARKS: [&str; 2] = ["{{nextsample}}", "{{remainingsamples}}"];

pub(super) fn to_html(source: &str, flaws: &mut Vec<String>) -> Result<String, String> {
    let source = SAMPLE_MARKS.iter().fold(source.to_owned(), |text, mark| text.replace(mark, ""));
    let mut options = Options::ENABLE_MATH
        | Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH;
    // Further down, the same marks are rules with text between them.
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, source.starts_with("---\n"));
    let events: Vec<_> = TextMergeStream::new(Parser::new_ext(&source, options)).collect();
    require_within_limits(&events)?;
    let events = with_formulas(&with_pictures(&with_footnotes_last(events), flaws), flaws);
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    // The page's policy forbids inline styles.
    for cell in ["<td", "<th"] {
        html = html.replace(&format!("{cell} style=\"text-align: "), &format!("{cell} align=\""));
    }
    Ok(html)
}

fn require_within_limits(events: &[Event]) -> Result<(), String> {
    let (mut depth, mut tags) = (0, 0);
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Html(html) | Event::InlineHtml(html) => tags += html.matches('<').count(),
            _ => {}
        }
        require_shallow(depth)?;
    }
    sanitise::require_few_tags(tags)
}

fn with_footnotes_last(events: Vec<Event>) -> Vec<Event> {
    let mut open = 0;
    let (notes, text): (Vec<_>, Vec<_>) = events.into_iter().partition(|event| {
        open += usize::from(matches!(event, Event::Start(Tag::FootnoteDefinition(_))));
        let is_note = open > 0;
        open -= usize::from(matches!(event, Event::End(TagEnd::FootnoteDefinition)));
        is_note
    });
    [text, notes].concat()
}

/// A picture that stands alone gets its text as a caption, where packages put the credit. One that
/// the page cannot show becomes a link.
fn with_pictures<'a>(mut events: &[Event<'a>], flaws: &mut Vec<String>) -> Vec<Event<'a>> {
    let (mut done, html) = (Vec::new(), |text: String| Event::InlineHtml(text.into()));
    while let [event, rest @ ..] = events {
        events = rest;
        let Event::Start(Tag::Image { dest_url, .. }) = event else {
            done.push(event.clone());
            continue;
        };
        let mut open = 1;
        let inner = rest.iter().take_while(|event| {
            open += usize::from(matches!(event, Event::Start(Tag::Image { .. })));
            open -= usize::from(matches!(event, Event::End(TagEnd::Image)));
            open > 0
        });
        let (text, after) = rest.split_at(inner.count());
        events = &after[1..];
        let (address, description) = (escaped(dest_url), escaped(&plain(text)));
        let path = dest_url.split(['?', '#']).next().unwrap_or_default();
        let picture = format!("<img src=\"{address}\" alt=\"{description}\">");
        if sanitise::is_remote(dest_url)
            || !public_files::PICTURES.contains(&&*files::extension(path))
        {
            let shown: String = dest_url.chars().take(80).collect();
            flaws.push(format!("a page cannot show the picture {shown}, so it becomes a link"));
            let label = if text.is_empty() { escaped(&shown) } else { description };
            done.push(html(format!("<a href=\"{address}\">{label}</a>")));
        } else if !text.is_empty()
            && let [Event::End(TagEnd::Paragraph), rest @ ..] = events
            && done.pop_if(|last| *last == Event::Start(Tag::Paragraph)).is_some()
        {
            events = rest;
            done.push(html(format!("<figure>{picture}<figcaption>")));
            done.extend_from_slice(text);
            done.push(html("</figcaption></figure>\n".to_owned()));
        } else {
            done.push(html(picture));
        }
    }
    done
}

fn plain(events: &[Event]) -> String {
    let texts = events.iter().map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => &**text,
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    });
    texts.collect()
}

fn with_formulas<'a>(mut events: &[Event<'a>], flaws: &mut Vec<String>) -> Vec<Event<'a>> {
    let mut done = Vec::new();
    loop {
        let (formula, is_block, rest) = match events {
            [] => return done,
            [Event::InlineMath(formula), rest @ ..] => (formula, false, rest),
            [Event::DisplayMath(formula), rest @ ..] => (formula, true, rest),
            [
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))),
                Event::Text(formula),
                Event::End(_),
                rest @ ..,
            ] if &**language == "math" => (formula, true, rest),
            [other, rest @ ..] => {
                done.push(other.clone());
                events = rest;
                continue;
            }
        };
        done.push(Event::InlineHtml(math::to_html(formula, is_block, flaws).into()));
        events = rest;
    }
}
