//! Which statement is chosen, and which files go with it.

use crate::{Folder, LATEX, MARKDOWN, Statement};

#[test]
fn each_better_statement_takes_over() {
    let folder = Folder::plain(&[("Readme.md", "Use a heap.")]);
    assert_eq!(folder.render(), Ok(Statement::default()));
    for name in [
        "statement.html",
        "statement.md",
        "problem_statement/problem.sv.tex",
        "problem_statement/problem.tex",
        "statement/problem.sv.md",
        "statement/problem.de.tex",
        "statement/problem.en-GB.tex",
        MARKDOWN,
    ] {
        folder.write(name, name.replace('_', ""));
        assert!(folder.html().contains(&name.replace('_', "")), "{name}");
    }
}

#[test]
fn a_pdf_comes_with_or_without_text() {
    let folder =
        Folder::package(&[("statement/problem.de.pdf", ""), ("statement/problem.en.pdf", "")]);
    let Statement { html, pdf, files } = folder.render().unwrap();
    assert!(html.is_empty() && files.is_empty() && pdf.unwrap().ends_with("problem.en.pdf"));
    folder.write(LATEX, "Add.");
    assert!(folder.html() == "<p>Add.</p>" && folder.render().unwrap().pdf.is_some());
}

#[test]
fn plain_text_keeps_its_lines() {
    let folder = Folder::plain(&[
        ("README.txt", "a < b\r\n  c"),
        ("gridjudge.yaml", "statement: README.txt"),
    ]);
    assert_eq!(folder.html(), "<pre class=\"prose\">a &lt; b\n  c</pre>");
}

#[test]
fn the_authors_notes_are_no_statement() {
    let folder = Folder::package(&[
        ("problem.yaml", "name: A"),
        ("README.md", "Use a heap."),
        ("statement/problem.solution.pdf", ""),
    ]);
    assert_eq!(folder.render(), Ok(Statement::default()));
    std::fs::remove_dir_all(folder.0.path().join("statement")).unwrap();
    assert_eq!(folder.render(), Ok(Statement::default()));
    assert!(folder.flaws().contains("README is not shown"));
}

#[test]
fn only_attachments_and_named_files_are_served() {
    let text = "![](./img/a%20b.png) [t](tool.py) <img src=c.svg> [s](../data/secret/1.ans) \
        [v](/output_validator/v.py) [h](.hidden) [r](../submissions/a.png)";
    let folder = Folder::package(&[(MARKDOWN, text)]);
    for name in ["img/a b.png", "c.svg", "solution.pdf", "spoiler.png", ".hidden"] {
        folder.write(&format!("statement/{name}"), "");
    }
    for name in
        ["attachments/tool.py", "attachments/x/y", "attachments/.git/z", "submissions/a.png"]
    {
        folder.write(name, "");
    }
    let served =
        ["attachments/tool.py", "attachments/x/y", "statement/c.svg", "statement/img/a b.png"];
    assert_eq!(folder.served(), served);
    let html = folder.html();
    assert!(
        html.contains("src=\"/f/statement/c.svg\"") && html.contains("\"/f/attachments/tool.py\"")
    );
    assert_eq!(html.matches("href=").count(), 1, "{html}");
    assert!(folder.flaws().contains("../data/secret/1.ans is not among"));
}

#[test]
fn a_plain_folder_serves_only_the_pictures_beside_its_statement() {
    let text = "![](a.png) [a](1.ans) [b](solve.py) ![](tests/b.png)";
    let folder = Folder::plain(&[
        ("problem.md", text),
        ("a.png", ""),
        ("solve.py", ""),
        ("tests/b.png", ""),
    ]);
    assert_eq!(folder.served(), ["a.png"]);
}

#[cfg(unix)]
#[test]
fn no_link_leads_to_a_secret() {
    let link = |folder: &Folder, name: &str, target: &str| {
        std::os::unix::fs::symlink(target, folder.0.path().join(name)).unwrap();
    };
    let folder = Folder::package(&[(
        LATEX,
        r"\input{s} \input{../data/secret/1.ans} \includegraphics{s.png}",
    )]);
    link(&folder, "statement/s.png", "../data/secret/1.ans");
    link(&folder, "statement/s.tex", "../data/secret/1.ans");
    link(&folder, "attachments", "data/secret");
    assert!(folder.served().is_empty() && !folder.html().contains("42"));
    link(&folder, MARKDOWN, "../data/secret/1.ans");
    assert!(folder.render().unwrap_err().to_string().contains("a link that leaves"));

    let folder = Folder::package(&[("attachments/a", ""), ("data/secret/problem.pdf", "")]);
    link(&folder, "attachments/b", "a");
    link(&folder, "attachments/c", "../data/secret");
    link(&folder, "attachments/d", "../data/secret/1.in");
    assert_eq!(folder.served(), ["attachments/a", "attachments/b"]);
    link(&folder, "statement", "data/secret");
    assert!(folder.render().is_err());
}
