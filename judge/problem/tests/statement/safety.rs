//! Whatever a statement holds, the page stays harmless and the server stays up.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Folder, LATEX, MARKDOWN, converts};

#[test]
fn nothing_runs_styles_or_loads_from_elsewhere() {
    converts(
        MARKDOWN,
        &[
            ("<script>a()</script><style>b{}</style><iframe src=x></iframe>", ""),
            (
                "<div style=color:red onclick=a() class='button' id=main>a</div>",
                "<div id=\"statement-main\">a</div>",
            ),
            (
                "<img src=//example.org/a.png><img src=https:example.org/a.png srcset=a>",
                "<p><img><img></p>",
            ),
            ("[a](javascript:b)", "<p><a rel=\"noopener noreferrer\">a</a></p>"),
            (
                "<a title='</h1><b>'>a</a>",
                "<p><a title=\"&lt;/h1&gt;&lt;b&gt;\" rel=\"noopener noreferrer\">a</a></p>",
            ),
            ("<form action=/logout><input name=a></form>", ""),
        ],
    );
}

#[test]
fn what_is_past_a_limit_is_refused() {
    for (file, source, cause) in [
        (MARKDOWN, "a".repeat(257 << 10), "256 KiB"),
        (MARKDOWN, ">".repeat(100_000), "48 levels"),
        (MARKDOWN, "<div>".repeat(20_000), "10000 HTML tags"),
        (LATEX, "{".repeat(1000), "48 levels"),
        (LATEX, r"\begin{center}".repeat(1000), "48 levels"),
        (LATEX, r"\def\a{\a\a}\a".to_owned(), "expands past"),
        (LATEX, r"\def\a#1{\a{#1#1#1#1}}\a x".to_owned(), "expands past"),
        (LATEX, format!("%{}\n\\input{{problem.en}}", "a".repeat(1000)), "expands past"),
    ] {
        let refusal = Folder::package(&[(file, &source)]).render().unwrap_err().to_string();
        assert!(refusal.contains(file) && refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_formula_past_a_limit_is_shown_as_written() {
    let nested = format!("{}x{}", "{".repeat(60), "}".repeat(60));
    for formula in [nested, "x".repeat(5000), r"\def\a{\a}\a".to_owned()] {
        let folder = Folder::package(&[(MARKDOWN, &format!("```math\n{formula}\n```"))]);
        assert!(folder.html().starts_with("<code class=\"formula\">"), "{formula}");
    }
}

#[test]
fn the_deepest_formulas_fit_the_stack() {
    for part in [r"\frac1", r"\sqrt", r"\hat", r"\not"] {
        let formula = format!("${} x$", part.repeat(4000 / part.len()));
        assert!(Folder::package(&[(MARKDOWN, &formula)]).html().contains('x'), "{part}");
    }
}

const FRAGMENTS: &str = r#"{ } [ ] $ $$ & \\ \ % # ^ _ ~ ` é x 1 < > " * ![ ]( ) [^a] : | - \( \) \[ \]
    \begin{tabular} \end{tabular} \begin{itemize} \end{itemize} \item \begin{verbatim} \verb \url{
    \text{ \frac \left \right \color{red} \def \newcommand \a \emph \bf \' \footnote \caption
    \includegraphics \illustration \multicolumn \begin{array} \end{array} \section \not \hline
    <script> <math> <mtext> <h1> </h1> <img/src=//a/onerror=b> <p/style=a> <svg> <!-- <table>"#;

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_jumble_gives_harmless_html(
        parts in prop::collection::vec(
            prop::sample::select([FRAGMENTS.split_whitespace().collect(), vec![" ", "\n", "\n\n"]].concat()),
            0..40,
        ),
    ) {
        for file in [MARKDOWN, LATEX] {
            let html = match Folder::package(&[(file, &parts.concat())]).render() {
                Ok(statement) => statement.html,
                Err(refusal) => {
                    prop_assert!(refusal.to_string().contains("the limit"));
                    continue;
                }
            };
            for banned in ["<script", "<svg", "<h1", " style=\"", " onerror=\"", " src=\""] {
                prop_assert!(!html.contains(banned), "{}", html);
            }
        }
    }
}
