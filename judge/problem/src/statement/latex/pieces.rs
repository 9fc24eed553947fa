//! Converted text, before it is known what paragraphs, items and cells it makes.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// HTML within a paragraph.
    Inline(String),
    /// HTML between paragraphs.
    Block(String),
    /// An empty line.
    Gap,
    /// `\\`
    LineEnd,
    /// `&`
    CellEnd,
    /// The cell is so many columns wide.
    Span(usize),
    /// `\item`, with its label.
    Item(Option<String>),
    /// The rest of the group goes in this element.
    Switch(&'static str),
}

/// Ends a group: its switches are applied, and its line ends can no longer end a table's row.
pub fn settled(pieces: &[Piece]) -> Vec<Piece> {
    let (mut done, mut elements) = (Vec::new(), Vec::<&str>::new());
    for piece in pieces {
        let styled = |html: &str| match html.trim_ascii().is_empty() {
            true => html.to_owned(),
            false => elements.iter().fold(html.to_owned(), |html, tag| element(tag, &html)),
        };
        let piece = match piece {
            Piece::Switch(tag) => {
                elements.retain(|other| other != tag);
                elements.push(*tag);
                continue;
            }
            Piece::Inline(html) => Piece::Inline(styled(html)),
            Piece::Block(html) => Piece::Block(styled(html)),
            Piece::LineEnd => Piece::Inline("<br>".to_owned()),
            Piece::CellEnd => Piece::Inline("&amp;".to_owned()),
            other => other.clone(),
        };
        push(&mut done, piece);
    }
    done
}

pub fn push(pieces: &mut Vec<Piece>, piece: Piece) {
    match (pieces.last_mut(), piece) {
        (Some(Piece::Inline(html)), Piece::Inline(more)) => *html += &more,
        (_, piece) => pieces.push(piece),
    }
}

pub fn element(tag: &str, html: &str) -> String {
    format!("<{tag}>{html}</{tag}>")
}

pub fn paragraphs(pieces: &[Piece]) -> String {
    let pieces = settled(pieces);
    let blocks = pieces.iter().map(|piece| match piece {
        Piece::Inline(html) if !trimmed(html).is_empty() => element("p", trimmed(html)) + "\n",
        Piece::Block(html) => format!("{html}\n"),
        _ => String::new(),
    });
    blocks.collect()
}

/// As [`paragraphs`], but a single one goes without its tags.
pub fn compact(pieces: &[Piece]) -> String {
    let html = paragraphs(pieces);
    match html.strip_prefix("<p>").and_then(|inner| inner.split_once("</p>")) {
        Some((inner, rest)) if !rest.contains("<p>") => format!("{inner}{}", rest.trim_end()),
        _ => html,
    }
}

fn trimmed(mut html: &str) -> &str {
    loop {
        let shorter = html.trim_ascii().trim_start_matches("<br>").trim_end_matches("<br>");
        if shorter.len() == html.len() {
            return html;
        }
        html = shorter;
    }
}

pub fn list(is_numbered: bool, pieces: &[Piece]) -> String {
    let pieces = settled(pieces);
    let labels = pieces.iter().filter_map(|piece| match piece {
        Piece::Item(label) => Some(label.as_deref()),
        _ => None,
    });
    // Before the first item there are only settings.
    let bodies = pieces.split(|piece| matches!(piece, Piece::Item(_))).skip(1);
    let items = labels.clone().zip(bodies).map(|(label, body)| {
        let label = label.map(|label| format!("<span class=\"label\">{label}</span> "));
        let body = [&[Piece::Inline(label.unwrap_or_default())], body].concat();
        element("li", &compact(&body))
    });
    let items: String = items.collect();
    match labels.into_iter().all(|label| label.is_some()) {
        true => format!("<ul class=\"labelled\">{items}</ul>"),
        false => element(if is_numbered { "ol" } else { "ul" }, &items),
    }
}

/// `alignments` has one for each column.
pub fn table(alignments: &[&str], pieces: &[Piece]) -> String {
    let mut rows = String::new();
    for row in pieces.split(|piece| *piece == Piece::LineEnd) {
        if !row.contains(&Piece::CellEnd) && compact(row).is_empty() {
            continue;
        }
        let (mut cells, mut column) = (String::new(), 0);
        for cell in row.split(|piece| *piece == Piece::CellEnd) {
            let span = cell.iter().find_map(|piece| match piece {
                Piece::Span(columns) => Some(*columns),
                _ => None,
            });
            let attribute = match (span, alignments.get(column)) {
                (Some(columns), _) => format!(" colspan=\"{columns}\""),
                (None, None | Some(&"left")) => String::new(),
                (None, Some(alignment)) => format!(" align=\"{alignment}\""),
            };
            cells += &format!("<td{attribute}>{}</td>", compact(cell));
            column += span.unwrap_or(1);
        }
        rows += &element("tr", &cells);
    }
    element("table", &rows)
}
