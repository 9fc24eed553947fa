//! Markdown and its formulas.

use crate::{Folder, MARKDOWN, converts};

#[test]
fn the_title_goes_and_headings_start_at_the_second_level() {
    converts(
        MARKDOWN,
        &[
            ("# Two *Sums*!\n\na\n\n## In", "<p>a</p><h2>In</h2>"),
            ("a\n\n# In\n\n## Limits\n\n# Out", "<p>a</p><h2>In</h2><h3>Limits</h3><h2>Out</h2>"),
            ("#### In\n\n<H1 id=x>Out</H1>", "<h3>In</h3><h2>Out</h2>"),
            ("---\nauthor: x\n---\n\na", "<p>a</p>"),
        ],
    );
    let folder = Folder::package(&[("problem.yaml", "name: Other"), (MARKDOWN, "# Input\n\na")]);
    assert_eq!(folder.html(), "<h2>Input</h2><p>a</p>");
}

#[test]
fn tables_and_pictures_need_no_inline_style() {
    converts(
        MARKDOWN,
        &[
            (
                "|a|\n|-:|",
                "<table><thead><tr><th align=\"right\">a</th></tr></thead><tbody></tbody></table>",
            ),
            ("a ![b](a.png)", "<p>a <img src=\"/f/statement/a.png\" alt=\"b\"></p>"),
            (
                "![By *me*](a.png)",
                "<figure><img src=\"/f/statement/a.png\" alt=\"By me\"><figcaption>By <em>me</em></figcaption></figure>",
            ),
            (
                "![map](https://example.org/a.png)",
                "<p><a href=\"https://example.org/a.png\" rel=\"noopener noreferrer\">map</a></p>",
            ),
            ("{{nextsample}}\n\n`$a$` costs $5 or $6", "<p><code>$a$</code> costs $5 or $6</p>"),
        ],
    );
}

#[test]
fn footnotes_come_last_and_their_links_lead_there() {
    let html = Folder::package(&[(MARKDOWN, "a[^n]\n\n[^n]: note\n\nend")]).html();
    assert!(
        html.contains("href=\"#statement-n\"") && html.contains("id=\"statement-n\""),
        "{html}"
    );
    assert!(html.find("end").unwrap() < html.find("<p>note").unwrap());
}

#[test]
fn constants_are_filled_in() {
    let metadata = "problem_format_version: 2025-09\nconstants: {most: 70}";
    let folder =
        Folder::package(&[("problem.yaml", metadata), (crate::LATEX, r"$\constant{most}$")]);
    assert!(folder.html().contains("<mn>70</mn>"));
    folder.write(MARKDOWN, "${{most}}$");
    assert!(folder.html().contains("<mn>70</mn>"));
}

#[test]
fn formulas_become_mathml() {
    let folder = Folder::package(&[]);
    for (source, part) in [
        ("$a<b$", "<mi>a</mi><mo>&lt;</mo><mi>b</mi>"),
        ("$10^{-6}$", "<msup><mn>10</mn>"),
        (r"$$\frac12$$", "<math display=\"block\"><mfrac>"),
        ("```math\nx_1\n```", "<math display=\"block\"><msub>"),
        (r"${a \over b}$", "<mfrac><mrow><mi>a</mi></mrow><mrow><mi>b</mi></mrow></mfrac>"),
        (
            "a ($x$), b",
            "a <span class=\"unbroken\">(<math display=\"inline\"><mi>x</mi></math>),</span> b",
        ),
        ("$1{,}000$", "<mtext>,</mtext>"),
        ("$1~000$", "<mn>1</mn><mtext>&nbsp;"),
        (r"$\mbox{a\_b}$", "<mtext>a_b</mtext>"),
        (r"$\begin{cases}1&x\\2&y\end{cases}$", "<mtable class=\"menv-cells-left menv-cases\""),
    ] {
        folder.write(MARKDOWN, source);
        let html = folder.html();
        assert!(html.contains(part) && !html.contains("&amp;"), "{html}");
        assert_eq!(folder.flaws(), "");
    }
}

#[test]
fn a_broken_formula_is_shown_as_written() {
    let folder = Folder::package(&[(MARKDOWN, r"$a<\nosuch b$")]);
    assert_eq!(folder.html(), r#"<p><code class="formula">a&lt;\nosuch b</code></p>"#);
    assert!(folder.flaws().contains("is shown as written"));
}

#[test]
fn it_reads_the_same_however_an_editor_saved_it() {
    let text = "# Café\n\n```\na\n```\n";
    let folder = Folder::plain(&[("problem.md", text)]);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), wide, text.chars().map(|sign| sign as u8).collect()] {
        folder.write("problem.md", bytes);
        assert_eq!(folder.html(), "<pre><code>a\n</code></pre>");
    }
}
