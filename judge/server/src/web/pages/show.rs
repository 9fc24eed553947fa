//! How values look on a page. They are methods, since templates pass references of any depth.

use askama::filters::{Html, escape};
use gridjudge_base::text::{counted, printable};
use gridjudge_grading::Costs;
use gridjudge_problem::Verdict;

use crate::model::{Kind, Moment, links};

pub trait Markup {
    /// HTML that holds nobody's text.
    fn markup(&self) -> String;
}

impl Markup for Moment {
    fn markup(&self) -> String {
        format!(r#"<time datetime="{self}">{}</time>"#, self.for_people())
    }
}

impl Markup for jiff::Timestamp {
    fn markup(&self) -> String {
        Moment::from(*self).markup()
    }
}

impl Markup for Verdict {
    fn markup(&self) -> String {
        format!(r#"<abbr class="verdict {self}" title="{}">{self}</abbr>"#, self.meaning())
    }
}

pub trait Figure {
    /// A dash where there is none.
    fn figure(&self) -> String;
}

impl<N: Copy + ToString> Figure for Option<N> {
    fn figure(&self) -> String {
        self.map_or_else(|| "–".to_owned(), |number| number.to_string())
    }
}

impl Figure for Costs {
    /// Empty where there is none.
    fn figure(&self) -> String {
        if self.counts.len() < 2 {
            return self.cost.map(|cost| format!("cost {cost}")).unwrap_or_default();
        }
        let names = Vec::from_iter(self.counts.keys().cloned()).join(" + ");
        let figures = Vec::from_iter(self.counts.values().map(u64::to_string)).join(" + ");
        format!("{names}: {figures} = {}", self.counts.values().sum::<u64>())
    }
}

pub trait Points {
    /// Such as `2.5 points`.
    fn points(&self) -> String;
}

impl Points for f64 {
    fn points(&self) -> String {
        format!("{self} point{}", if *self == 1.0 { "" } else { "s" })
    }
}

pub trait Count {
    /// Such as `3 cases`.
    fn of(&self, noun: &str) -> String;
    /// Kibibytes as mebibytes.
    fn mebibytes(&self) -> String;
}

impl<N: Copy + TryInto<u64>> Count for N {
    fn of(&self, noun: &str) -> String {
        counted((*self).try_into().unwrap_or(0), noun)
    }

    fn mebibytes(&self) -> String {
        format!("{:.1}", (*self).try_into().unwrap_or(0) as f64 / 1024.0)
    }
}

pub trait Words {
    /// With a capital.
    fn heading(&self) -> String;
    /// With a capital and a full stop.
    fn sentence(&self) -> String;
    /// With control bytes made visible.
    fn disarmed(&self) -> String;
    /// As HTML, with what stands between backticks set as code.
    fn with_code(&self) -> String;
    /// The class that colours a line of a diff.
    fn diff_class(&self) -> Option<&'static str>;
    /// For part of an address.
    fn escaped(&self) -> String;
}

impl Words for str {
    fn heading(&self) -> String {
        let mut signs = self.chars();
        signs.next().into_iter().flat_map(char::to_uppercase).chain(signs).collect()
    }

    fn sentence(&self) -> String {
        self.heading() + if self.ends_with(['.', '?']) { "" } else { "." }
    }

    fn disarmed(&self) -> String {
        printable(self.as_bytes())
    }

    fn with_code(&self) -> String {
        let Ok(html) = escape(self, Html);
        let html = html.to_string();
        let parts = Vec::from_iter(html.split('`'));
        // A quoted output may hold backticks itself, and must then be shown as it is.
        let is_quoting = parts.len() % 2 == 1
            && parts.chunks_exact(2).all(|pair| {
                !pair[1].is_empty() && (pair[0].is_empty() || pair[0].ends_with([' ', '(']))
            });
        if !is_quoting {
            return html;
        }
        let mark = |pair: &[&str]| match pair {
            [words, code] => format!("{words}<code>{code}</code>"),
            _ => pair.concat(),
        };
        parts.chunks(2).map(mark).collect()
    }

    fn diff_class(&self) -> Option<&'static str> {
        let classes = [("- expected ", "expected"), ("+ output ", "found")];
        classes.into_iter().find_map(|(start, class)| self.starts_with(start).then_some(class))
    }

    fn escaped(&self) -> String {
        links::escaped(self)
    }
}

impl Kind {
    /// For one submission.
    pub(super) fn noun(self) -> &'static str {
        self.name().trim_end_matches('s')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_become_code_and_nothing_else_becomes_markup() {
        assert_eq!(
            "expected `3`, found `<b>`".with_code(),
            "expected <code>3</code>, found <code>&#60;b&#62;</code>"
        );
        for text in ["found ```", "found `a`b`c`", "found ````", "no quotes"] {
            assert_eq!(text.with_code(), text);
        }
    }
}
