//! Every link of the manual resolves, and every page is in an index.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::support::in_repository;

#[derive(Default)]
struct Page {
    anchors: BTreeSet<String>,
    /// Those that stay in the repository.
    links: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let (mut page, mut heading) = (Self::default(), String::new());
        for event in Parser::new_ext(&fs::read_to_string(path).unwrap(), Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                    if !dest_url.contains("://") =>
                {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(text) | Event::Code(text) => heading += &text,
                Event::End(TagEnd::Heading(_)) => _ = page.anchors.insert(anchor(&heading)),
                _ => {}
            }
        }
        page
    }
}

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    let is_kept = |sign: &char| sign.is_alphanumeric() || " -_".contains(*sign);
    String::from_iter(heading.to_lowercase().chars().filter(is_kept)).replace(' ', "-")
}

fn pages() -> Vec<PathBuf> {
    let manual = walkdir::WalkDir::new(in_repository("docs")).into_iter();
    let manual = manual.map(|entry| entry.unwrap().into_path());
    let top = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(in_repository);
    manual.chain(top).filter(|path| path.extension().is_some_and(|end| end == "md")).collect()
}

/// The file that a link names, and its anchor or an empty text.
fn target<'l>(page: &Path, link: &'l str) -> (PathBuf, &'l str) {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    (if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) }, anchor)
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in Page::read(&page).links {
            let (file, anchor) = target(&page, &link);
            if !file.exists() || !(anchor.is_empty() || Page::read(&file).anchors.contains(anchor))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_is_in_the_index_of_its_folder() {
    let mut missing = Vec::new();
    for page in pages().into_iter().filter(|page| *page != in_repository("README.md")) {
        // An index is itself listed one folder up.
        let folder = page.ancestors().nth(if page.ends_with("README.md") { 2 } else { 1 });
        let index = folder.unwrap().join("README.md");
        if !Page::read(&index).links.iter().any(|link| target(&index, link).0 == page) {
            missing.push(page);
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
