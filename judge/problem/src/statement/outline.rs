//! Fits a statement's headings under the page's own title.
//!
//! It works on cleaned HTML, where a heading's tag has one spelling and no attributes, and no
//! attribute's value holds a `<`.

/// Drops a leading heading that is one of `names`, and numbers the levels in use from 2.
pub(super) fn arrange(html: &str, names: [&str; 2]) -> String {
    let mut html = without_title(html.trim(), names).to_owned();
    let levels: Vec<usize> =
        (1..=6).filter(|level| html.contains(&format!("<h{level}>"))).collect();
    // The space keeps a renumbered tag from being taken for the next level's.
    for (level, new) in levels.into_iter().zip([2, 3, 4, 5, 6, 6]) {
        for start in ["<h", "</h"] {
            html = html.replace(&format!("{start}{level}>"), &format!("{start}{new} >"));
        }
    }
    for level in 2..=6 {
        for start in ["<h", "</h"] {
            html = html.replace(&format!("{start}{level} >"), &format!("{start}{level}>"));
        }
    }
    html
}

fn without_title<'a>(html: &'a str, names: [&str; 2]) -> &'a str {
    let heading = (1..=6).find_map(|level| {
        html.strip_prefix(&format!("<h{level}>"))?.split_once(&format!("</h{level}>"))
    });
    match heading {
        Some((title, rest)) if names.map(letters).contains(&letters(&text_of(title))) => {
            rest.trim_start()
        }
        _ => html,
    }
}

/// Of HTML whose only entities are those that escape markup.
pub(super) fn text_of(html: &str) -> String {
    let between = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
    entities
        .iter()
        .fold(between.collect(), |text: String, (entity, sign)| text.replace(entity, sign))
}

fn letters(text: &str) -> String {
    text.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
