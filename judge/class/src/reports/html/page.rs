//! The frame that makes a page whole by itself.

use std::cell::RefCell;

use askama::Template;
use gridjudge_base::text::legible;
use gridjudge_puzzles::picture::Gallery;

use crate::reports::Assignment;

#[derive(Template)]
#[template(path = "page.html", config = "src/reports/html/askama.toml")]
pub(super) struct Page {
    pub title: String,
    /// HTML.
    pub sections: Vec<String>,
    /// For the footer.
    pub facts: Vec<String>,
    /// By these words an earlier report is known among a class's files.
    pub origin: &'static str,
    pub closing: &'static str,
}

/// Where one problem's section stands on its page.
pub(super) struct Place {
    /// Of its heading.
    pub level: u8,
    /// Of its anchors.
    pub prefix: String,
}

impl Page {
    pub fn of_results(
        title: String,
        sections: Vec<String>,
        facts: Vec<String>,
        gallery: &RefCell<Gallery>,
    ) -> String {
        Self { title, sections, facts, origin: "Graded by", closing: gallery.borrow().closing() }
            .to_string()
    }
}

impl Place {
    pub const WHOLE: Self = Self { level: 1, prefix: String::new() };

    /// For the problem with this index in a homework.
    pub fn part(index: usize) -> Self {
        Self { level: 2, prefix: format!("q{}-", index + 1) }
    }
}

impl Assignment<'_> {
    /// What tells this version of the problem from others.
    pub(super) fn identity(&self) -> String {
        format!("Problem hash of {}: {}.", self.plan.problem.name, self.problem_hash)
    }
}
