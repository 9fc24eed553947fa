//! LaTeX, as older packages use it.

use crate::{Folder, LATEX, converts};

#[test]
fn text_keeps_its_meaning() {
    converts(
        LATEX,
        &[
            ("\\problemname{X}\na % b\n\nc\\\\d 5\\% <", "<p>a</p><p>c<br>d 5% &lt;</p>"),
            (
                r"``a'' 1--2 \texttt{--x 'y'} \verb|%\$|",
                r"<p>“a” 1–2 <code>--x 'y'</code> <code>%\$</code></p>",
            ),
            (
                r"\emph{a \textbf{b}} {\bf c} d",
                "<p><em>a <strong>b</strong></em> <strong>c</strong> d</p>",
            ),
            (r#"G\"odel \AA ke"#, "<p>Go\u{308}del Åke</p>"),
            (r"\nosuch{a} \textcolor{red}{b}\vspace*{2mm}\noindent", "<p>a b</p>"),
            (r"\symbol{92}\char60 a\char`\\\hskip 2mm\SI{5}{kg}", r"<p>\&lt;a\ 5&nbsp;kg</p>"),
            (r"a\iffalse b\fi\begin{comment}c\end{comment}", "<p>a</p>"),
            (
                r"\href{https://example.org/a%20b}{c}",
                "<p><a href=\"https://example.org/a%20b\" rel=\"noopener noreferrer\">c</a></p>",
            ),
        ],
    );
}

#[test]
fn structure_is_kept() {
    converts(
        LATEX,
        &[
            (r"\section*{In}a\subsection{B}", "<h2>In</h2><p>a</p><h3>B</h3>"),
            (r"\let\old\section\renewcommand{\section}[1]{\old{#1!}}\section{A}", "<h2>A!</h2>"),
            (r"\begin{Input}a\end{Input}", "<h2>Input</h2><p>a</p>"),
            ("\\begin{verbatim}\n a % {\n\\end{verbatim}", "<pre><code> a % {</code></pre>"),
            (
                r"\begin{itemize}[nosep]\item a\begin{itemize}\item b\end{itemize}\item c\end{itemize}",
                "<ul><li>a\n<ul><li>b</li></ul></li><li>c</li></ul>",
            ),
            (
                r"\begin{tabular}{|p{2cm}|r|}\hline\bf a & b\\ \hline\multicolumn{2}{c}{c\&d}\\\hline\end{tabular}",
                "<table><tbody><tr><td><strong>a </strong></td><td align=\"right\">b</td></tr>\
                 <tr><td colspan=\"2\">c&amp;d</td></tr></tbody></table>",
            ),
        ],
    );
}

#[test]
fn pictures_are_found_sized_and_numbered() {
    converts(
        LATEX,
        &[
            (
                r"\illustration{0.3}{a}{By me}",
                "<figure class=\"illustration\"><img src=\"/f/statement/a.png\" alt=\"Picture: a.png\">\
                 <figcaption>By me</figcaption></figure>",
            ),
            (
                r"See \ref{x}.\begin{figure}[h]\includegraphics[width=.5\textwidth]{a.png}\caption{c}\label{x}\end{figure}",
                "<p>See 1.</p><figure><p><img src=\"/f/statement/a.png\" alt=\"Picture: a.png\" \
                 width=\"50%\"></p><figcaption>Figure 1: c</figcaption></figure>",
            ),
            (
                r"\includegraphics{b}",
                "<p><a href=\"/f/statement/b.pdf\" rel=\"noopener noreferrer\">Picture: b.pdf</a></p>",
            ),
        ],
    );
}

#[test]
fn definitions_hold_in_text_and_in_formulas() {
    let text = r"\input{limits}\def\both#1#2{#2#1}\newcommand{\hi}[2][a]{#1#2}\both12 \hi b \hi[c]d $n\le\most$";
    let limits = r"\newcommand{\most}{10^5}";
    let html = Folder::package(&[(LATEX, text), ("statement/limits.tex", limits)]).html();
    assert!(html.starts_with("<p>21 ab cd <math") && html.contains("<msup><mn>10</mn>"), "{html}");
}

#[test]
fn every_way_to_write_a_formula_gives_mathml() {
    let folder = Folder::package(&[]);
    for source in [
        r"\(x\)",
        r"\[x\]",
        "$$x$$",
        r"\begin{equation}x\label{a}\end{equation}",
        r"\begin{align*}x&=1\\y&=2\end{align*}",
        r"\begin{eqnarray}x&=&1\end{eqnarray}",
        r"$\text{if $x$ is \#}$",
    ] {
        folder.write(LATEX, source);
        assert!(folder.html().contains("<mi>x</mi>") && folder.flaws().is_empty(), "{source}");
    }
    folder.write(LATEX, r"a \le b");
    assert!(folder.html().contains('≤'));
}

#[test]
fn the_problems_name_is_its_title_unless_the_metadata_has_one() {
    let folder = Folder::package(&[(LATEX, "%\\problemname{Old}\n\\problemname{A \\& \\emph{B}}")]);
    assert_eq!(folder.problem().material.title, "A & B");
    folder.write("problem.yaml", "name: C");
    assert_eq!(folder.problem().material.title, "C");
}
