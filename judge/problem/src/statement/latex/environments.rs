//! What stands between `\begin` and `\end`.

use super::pieces::{self, Piece, element, paragraphs, settled};
use super::{Converted, Converter, block, inline, vocabulary};
use crate::statement::tex_tokens::{Input, Token, lex, word};

const MAX_COLUMNS: usize = 100;

impl Converter<'_> {
    pub(super) fn environment(&mut self, name: &str, outer: &mut Input) -> Converted {
        let body = outer.rest_of_environment(name);
        let kind = name.trim_end_matches('*');
        let within = |inner: &str| {
            [lex(&format!("\\begin{{{inner}}}")), body.clone(), lex(&format!("\\end{{{inner}}}"))]
                .concat()
        };
        match kind {
            "math" => return self.formula(&body, false),
            "displaymath" | "equation" => return self.formula(&body, true),
            "align" | "flalign" => return self.formula(&within("aligned"), true),
            "gather" | "multline" => return self.formula(&within("gathered"), true),
            "eqnarray" => {
                let array = [lex("\\begin{array}{rcl}"), body, lex("\\end{array}")].concat();
                return self.formula(&array, true);
            }
            "tikzpicture" | "picture" | "pspicture" => {
                self.flaws.push(format!("a {kind} is not drawn; include it as SVG or PNG"));
                return Ok(inline("<em>[A drawing that this page cannot show]</em>"));
            }
            _ => {}
        }
        let mut input = Input::new(body);
        input.discard(vocabulary::settings_of_environment(name));
        if !["center", "quote", "quotation"].contains(&kind) {
            input.option();
        }
        Ok(match kind {
            "itemize" | "enumerate" | "description" | "compactitem" | "compactenum" => {
                block(pieces::list(kind.contains("enum"), &self.flow(input.collect())?))
            }
            "tabular" | "tabularx" | "longtable" => {
                let alignments = alignments(input.argument(), true);
                block(pieces::table(&alignments, &self.flow(input.collect())?))
            }
            "figure" | "wrapfigure" | "subfigure" | "table" | "wraptable" => {
                let outer = self.float;
                self.float = match kind {
                    "subfigure" => None,
                    "table" | "wraptable" => Some("Table"),
                    _ => Some("Figure"),
                };
                let html = paragraphs(&self.flow(input.collect())?);
                self.float = outer;
                block(element("figure", &html))
            }
            "center" => {
                let html = paragraphs(&self.flow(input.collect())?);
                block(format!("<div class=\"centred\">{html}</div>"))
            }
            "quote" | "quotation" | "verse" => {
                block(element("blockquote", &paragraphs(&self.flow(input.collect())?)))
            }
            _ => {
                let heading = vocabulary::section(name).map(|heading| element("h2", heading));
                let start = heading.map_or(Piece::Gap, Piece::Block);
                [vec![start], settled(&self.flow(input.collect())?), vec![Piece::Gap]].concat()
            }
        })
    }
}

/// Of the columns in a `tabular`'s argument.
fn alignments(specification: Vec<Token>, may_repeat: bool) -> Vec<&'static str> {
    let (mut input, mut columns) = (Input::new(specification), Vec::new());
    while let Some(token) = input.next().filter(|_| columns.len() < MAX_COLUMNS) {
        match token {
            Token::Char('c') => columns.push("center"),
            Token::Char('r') => columns.push("right"),
            Token::Char('*') if may_repeat => {
                let times = word(&input.argument()).parse().unwrap_or(1_usize);
                columns.extend(alignments(input.argument(), false).repeat(times.min(MAX_COLUMNS)));
            }
            Token::Char(sign) if sign.is_alphabetic() => columns.push("left"),
            Token::Open => _ = input.rest_of_group(),
            _ => {}
        }
    }
    columns
}
