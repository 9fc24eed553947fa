//! Pictures and their captions.

use gridjudge_base::files;

use super::pieces::{Piece, element};
use super::{Converted, Converter, block, inline};
use crate::statement::escaped;
use crate::statement::public_files::PICTURES;
use crate::statement::tex_tokens::{Input, Token, word};

impl Converter<'_> {
    /// `\includegraphics[OPTIONS]{FILE}`
    pub(super) fn graphics(&mut self, input: &mut Input) -> Vec<Piece> {
        input.discard(0);
        let options = word(&input.option().unwrap_or_default());
        let size = options.split(',').find_map(size).unwrap_or_default();
        inline(self.picture(&word(&input.argument()), &size))
    }

    /// `\illustration{WIDTH}{FILE}{CREDIT}`
    pub(super) fn illustration(&mut self, input: &mut Input) -> Converted {
        input.discard(1);
        let picture = self.picture(&word(&input.argument()), "");
        let credit = element("figcaption", &self.html(input.argument())?);
        Ok(block(format!("<figure class=\"illustration\">{picture}{credit}</figure>")))
    }

    pub(super) fn caption(&mut self, input: &mut Input) -> Converted {
        let is_numbered = !input.eat(&Token::Char('*'));
        input.option();
        let mut start = String::new();
        if let Some(float) = self.float.filter(|_| is_numbered) {
            let count = self.counts.entry(float).or_default();
            *count += 1;
            (self.last_number, start) = (*count, format!("{float} {count}: "));
        }
        Ok(block(element("figcaption", &(start + &self.html(input.argument())?))))
    }

    /// The extension may be left out.
    fn picture(&mut self, file: &str, size: &str) -> String {
        let is_picture = |name: &str| PICTURES.contains(&&*files::extension(name));
        let endings = PICTURES.iter().chain(&["pdf", "eps"]);
        let mut names =
            [file.to_owned()].into_iter().chain(endings.map(|end| format!("{file}.{end}")));
        let found =
            names.find(|name| self.public.is_some_and(|public| public.find(name).is_some()));
        let name = found.as_deref().unwrap_or(file);
        let shown = escaped(name);
        if is_picture(name) {
            return format!("<img src=\"{shown}\" alt=\"Picture: {shown}\"{size}>");
        }
        self.flaws.push(format!("a page cannot show the picture {name}, so it becomes a link"));
        format!("<a href=\"{shown}\">Picture: {shown}</a>")
    }
}

/// An attribute for an option such as `width=0.5\textwidth` or `height=3cm`.
fn size(option: &str) -> Option<String> {
    let (key, length) = option.split_once('=')?;
    let key = Some(key.trim()).filter(|key| ["width", "height"].contains(key))?;
    let (number, unit) =
        length.split_at(length.find(|sign: char| sign == '\\' || sign.is_alphabetic())?);
    let number: f64 = if number.trim().is_empty() { 1.0 } else { number.trim().parse().ok()? };
    let (factor, suffix) = match unit.trim() {
        "cm" => (96.0 / 2.54, ""),
        "mm" => (96.0 / 25.4, ""),
        "in" => (96.0, ""),
        "pt" | "px" => (96.0 / 72.0, ""),
        "\\textwidth" | "\\linewidth" | "\\columnwidth" if key == "width" => (100.0, "%"),
        _ => return None,
    };
    Some(format!(" {key}=\"{:.0}{suffix}\"", number * factor))
}
