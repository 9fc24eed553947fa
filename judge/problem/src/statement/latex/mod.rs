//! Shows the LaTeX that statements are written in. It is no TeX: an unknown command vanishes, and
//! leaves the text of its arguments.

mod environments;
mod macros;
mod pictures;
mod pieces;
pub(super) mod vocabulary;

use std::collections::HashMap;

use self::pieces::{Piece, compact, element, paragraphs, settled};
use super::public_files::PublicFiles;
use super::{escaped, math, outline, require_shallow, require_small};
use crate::Problem;
use crate::statement::tex_tokens::{Input, Token, lex, word};

/// An error is the cause of a refusal.
type Converted = Result<Vec<Piece>, String>;

pub(super) fn to_html(
    source: &str,
    problem: &Problem,
    public: &PublicFiles,
    flaws: &mut Vec<String>,
) -> Result<String, String> {
    let tokens = macros::expand(source, problem, public, flaws)?;
    // As in LaTeX, a first run finds what references refer to.
    let mut first = Converter { public: Some(public), ..Converter::default() };
    first.flow(tokens.clone())?;
    let mut second =
        Converter { public: Some(public), labels: first.labels, ..Converter::default() };
    let mut html = paragraphs(&second.flow(tokens)?);
    for (number, note) in (1..).zip(&second.footnotes) {
        html += &format!(
            "<div class=\"footnote-definition\" id=\"{number}\">\
             <sup class=\"footnote-definition-label\">{number}</sup> {note}</div>\n"
        );
    }
    flaws.append(&mut second.flaws);
    Ok(html)
}

/// The argument of `\problemname`, as plain text.
pub(super) fn title(source: &str) -> Option<String> {
    let mut input = Input::new(lex(source));
    input.find(|token| *token == Token::command("problemname"))?;
    let html = compact(&Converter::default().flow(input.argument()).ok()?);
    Some(outline::text_of(&html).trim().to_owned()).filter(|title| !title.is_empty())
}

#[derive(Default)]
struct Converter<'a> {
    public: Option<&'a PublicFiles<'a>>,
    flaws: Vec<String>,
    footnotes: Vec<String>,
    /// What the open figure or table is called.
    float: Option<&'static str>,
    /// Of captions, by that word.
    counts: HashMap<&'static str, usize>,
    last_number: usize,
    labels: HashMap<String, usize>,
    /// In typewriter text, dashes and quotes stay as they are typed.
    is_code: bool,
    depth: usize,
    formula_bytes: usize,
}

fn inline(html: impl Into<String>) -> Vec<Piece> {
    vec![Piece::Inline(html.into())]
}

fn block(html: String) -> Vec<Piece> {
    vec![Piece::Block(html)]
}

/// What follows `\char`: a decimal code, or a backquote and the character.
fn coded_character(input: &mut Input) -> String {
    if input.eat(&Token::Char('`')) {
        return escaped(&word(&input.argument()));
    }
    let code = input.bare_word(|sign| sign.is_ascii_digit()).parse().ok();
    input.skip_spaces();
    escaped(&String::from_iter(code.and_then(char::from_u32)))
}

impl Converter<'_> {
    fn flow(&mut self, tokens: Vec<Token>) -> Converted {
        self.depth += 1;
        require_shallow(self.depth)?;
        let (mut input, mut done, was_code) = (Input::new(tokens), Vec::new(), self.is_code);
        while let Some(token) = input.next() {
            let pieces = match token {
                Token::Command(name) => self.command(&name, &mut input)?,
                Token::Char('$') => {
                    let is_block = input.eat(&token);
                    let formula = input.until(&token);
                    _ = is_block && input.eat(&token);
                    self.formula(&formula, is_block)?
                }
                Token::Char('&') => vec![Piece::CellEnd],
                Token::Char(sign) => inline(self.character(sign, &mut input)),
                Token::Space => inline(" "),
                Token::Paragraph => vec![Piece::Gap],
                Token::Open => settled(&self.flow(input.rest_of_group())?),
                Token::Close => Vec::new(),
                Token::Code(code) => inline(element("code", &escaped(&code))),
                Token::Listing(text) => block(element("pre", &element("code", &escaped(&text)))),
            };
            for piece in pieces {
                if matches!(piece, Piece::CellEnd) {
                    self.is_code = was_code;
                }
                pieces::push(&mut done, piece);
            }
        }
        (self.depth, self.is_code) = (self.depth - 1, was_code);
        Ok(done)
    }

    fn html(&mut self, tokens: Vec<Token>) -> Result<String, String> {
        Ok(compact(&self.flow(tokens)?))
    }

    fn character(&self, sign: char, input: &mut Input) -> String {
        let mut again = || input.eat(&Token::Char(sign));
        let ligature = match sign {
            '~' => "\u{a0}",
            _ if self.is_code => return escaped(&sign.to_string()),
            '-' if again() => ["–", "—"][usize::from(again())],
            '`' => ["‘", "“"][usize::from(again())],
            '\'' => ["’", "”"][usize::from(again())],
            _ => return escaped(&sign.to_string()),
        };
        ligature.to_owned()
    }

    fn formula(&mut self, tokens: &[Token], is_block: bool) -> Converted {
        let formula: String = tokens.iter().map(Token::source).collect();
        let html = math::to_html(&formula, is_block, &mut self.flaws);
        self.formula_bytes += html.len();
        require_small(self.formula_bytes).map(|()| inline(html))
    }

    fn command(&mut self, name: &str, input: &mut Input) -> Converted {
        Ok(match name {
            "begin" => self.environment(&word(&input.argument()), input)?,
            "end" => {
                input.argument();
                Vec::new()
            }
            "(" => self.formula(&input.until(&Token::command(")")), false)?,
            "[" => self.formula(&input.until(&Token::command("]")), true)?,
            "ensuremath" => self.formula(&input.argument(), false)?,
            "\\" | "tabularnewline" => {
                input.discard(0);
                if input.peek() == Some(&Token::Char('[')) {
                    input.option();
                }
                vec![Piece::LineEnd]
            }
            "newline" | "linebreak" => inline("<br>"),
            "par" | "medskip" | "bigskip" | "smallskip" => vec![Piece::Gap],
            "section" | "subsection" | "subsubsection" => {
                input.discard(0);
                input.option();
                let tag = format!("h{}", 2 + name.matches("sub").count());
                block(element(&tag, &self.html(input.argument())?))
            }
            "item" => vec![Piece::Item(input.option().map(|label| self.html(label)).transpose()?)],
            "multicolumn" => {
                let columns = word(&input.argument()).parse().unwrap_or(1_usize);
                input.discard(1);
                vec![Piece::Span(columns.clamp(1, 1000))]
            }
            "hskip" | "vskip" | "kern" | "itemsep" | "parskip" | "parindent" | "tabcolsep" => {
                input.bare_word(|sign| sign.is_ascii_alphanumeric() || "=.-".contains(sign));
                inline(" ")
            }
            "symbol" => inline(coded_character(&mut Input::new(input.argument()))),
            "char" => inline(coded_character(input)),
            " " if self.is_code => inline("\u{a0}"),
            "SI" | "qty" => inline(format!(
                "{}\u{a0}{}",
                self.html(input.argument())?,
                escaped(&word(&input.argument()).replace('\\', ""))
            )),
            "cmidrule" => {
                input.until(&Token::Open);
                input.rest_of_group();
                Vec::new()
            }
            "url" | "href" => {
                let address = escaped(&word(&input.argument()));
                let text =
                    if name == "url" { address.clone() } else { self.html(input.argument())? };
                inline(format!("<a href=\"{address}\">{text}</a>"))
            }
            "footnote" => {
                input.option();
                let note = self.html(input.argument())?;
                self.footnotes.push(note);
                let number = self.footnotes.len();
                inline(format!(
                    "<sup class=\"footnote-reference\"><a href=\"#{number}\">{number}</a></sup>"
                ))
            }
            "includegraphics" => self.graphics(input),
            "illustration" => self.illustration(input)?,
            "caption" => self.caption(input)?,
            "label" => {
                self.labels.insert(word(&input.argument()), self.last_number);
                Vec::new()
            }
            "ref" | "autoref" | "cref" | "Cref" | "eqref" => {
                let label = word(&input.argument());
                let number = self.labels.get(&label).filter(|&&number| number > 0);
                inline(number.map_or_else(|| escaped(&label), usize::to_string))
            }
            _ => self.listed_command(name, input)?,
        })
    }

    fn listed_command(&mut self, name: &str, input: &mut Input) -> Converted {
        if let Some(text) = vocabulary::symbol(name) {
            if name.starts_with(char::is_alphabetic) && !["…", "LaTeX", "TeX"].contains(&text) {
                input.skip_spaces();
            }
            Ok(inline(escaped(text)))
        } else if let Some(mark) = vocabulary::accent(name) {
            let letter = self.html(input.argument())?;
            Ok(inline(if letter.is_empty() { escaped(name) } else { format!("{letter}{mark}") }))
        } else if let Some(tag) = vocabulary::style(name) {
            input.discard(0);
            let was_code = self.is_code;
            self.is_code |= tag == "code";
            let pieces = self.flow(input.argument())?;
            self.is_code = was_code;
            Ok(settled(&[vec![Piece::Switch(tag)], pieces].concat()))
        } else if let Some(tag) = vocabulary::switch(name) {
            input.skip_spaces();
            self.is_code |= tag == "code";
            Ok(vec![Piece::Switch(tag)])
        } else if let Some(heading) = vocabulary::section(name) {
            Ok(block(element("h2", heading)))
        } else {
            input.discard(vocabulary::settings_of_command(name));
            Ok(self.unknown_command(name))
        }
    }

    /// A sign such as `\le` must not vanish just because it stands outside a formula.
    fn unknown_command(&self, name: &str) -> Vec<Piece> {
        let html = math::to_html(&format!("\\{name}"), false, &mut Vec::new());
        let is_sign = html.starts_with("<math") && !outline::text_of(&html).trim().is_empty();
        if is_sign { inline(html) } else { Vec::new() }
    }
}
