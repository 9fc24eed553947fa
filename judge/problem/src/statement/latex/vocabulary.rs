//! The commands that a table can describe.

/// The text that a command stands for.
pub fn symbol(name: &str) -> Option<&str> {
    Some(match name {
        "#" | "$" | "%" | "&" | "_" | "{" | "}" => name,
        " " | ";" | ":" | "quad" | "qquad" | "enspace" | "space" | "hfill" => " ",
        "," | "thinspace" => "\u{202f}",
        "-" | "/" | "@" | "!" => "",
        "ldots" | "dots" | "textellipsis" => "…",
        "textbackslash" => "\\",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textbar" => "|",
        "textless" => "<",
        "textgreater" => ">",
        "textdollar" => "$",
        "textquotesingle" => "'",
        "textquotedbl" => "\"",
        "textquoteleft" | "lq" => "‘",
        "textquoteright" | "rq" => "’",
        "textquotedblleft" => "“",
        "textquotedblright" => "”",
        "textendash" => "–",
        "textemdash" => "—",
        "textvisiblespace" => "␣",
        "textbullet" => "•",
        "textdegree" | "degree" => "°",
        "texttimes" => "×",
        "texttrademark" => "™",
        "textregistered" => "®",
        "copyright" | "textcopyright" => "©",
        "euro" | "texteuro" => "€",
        "pounds" => "£",
        "checkmark" => "✓",
        "S" => "§",
        "LaTeX" | "TeX" | "i" | "j" => name,
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "AE" => "Æ",
        "oe" => "œ",
        "OE" => "Œ",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "ss" => "ß",
        "dh" => "ð",
        "th" => "þ",
        "TH" => "Þ",
        _ => return None,
    })
}

/// The combining mark that a command puts on its argument.
pub fn accent(name: &str) -> Option<char> {
    Some(match name {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        "k" => '\u{328}',
        _ => return None,
    })
}

/// The element that a command puts its argument in.
pub fn style(name: &str) -> Option<&'static str> {
    Some(match name {
        "emph" | "textit" | "textsl" => "em",
        "textbf" | "paragraph" | "subparagraph" => "strong",
        "texttt" | "t" => "code",
        "underline" | "uline" => "u",
        "sout" => "s",
        "textsuperscript" => "sup",
        "textsubscript" => "sub",
        _ => return None,
    })
}

/// The element that a command puts the rest of its group in.
pub fn switch(name: &str) -> Option<&'static str> {
    Some(match name {
        "em" | "it" | "itshape" | "sl" | "slshape" => "em",
        "bf" | "bfseries" => "strong",
        "tt" | "ttfamily" => "code",
        _ => return None,
    })
}

/// The heading that a command or an environment of the contest classes stands for.
pub fn section(name: &str) -> Option<&str> {
    Some(match name {
        "Input" | "InputFile" => "Input",
        "Output" | "OutputFile" => "Output",
        "Interaction" | "Scoring" | "Constraints" | "Implementation" | "Note" | "Notes"
        | "Explanation" => name,
        _ => return None,
    })
}

/// How many of a command's first arguments are not text to be read.
pub fn settings_of_command(name: &str) -> usize {
    match name {
        "problemname" | "documentclass" | "usepackage" | "usetikzlibrary" | "tikzset"
        | "lstset" | "graphicspath" | "pagestyle" | "thispagestyle" | "vspace" | "hspace"
        | "phantom" | "hphantom" | "vphantom" | "color" | "textcolor" | "colorbox" | "rowcolor"
        | "cellcolor" | "cline" | "parbox" | "raisebox" | "scalebox" | "rotatebox" | "index"
        | "captionsetup" | "newcounter" | "newlength" | "hyphenation" | "enlargethispage"
        | "selectlanguage" | "foreignlanguage" | "title" | "author" | "date" => 1,
        "setlength" | "addtolength" | "setcounter" | "addtocounter" | "rule" | "resizebox"
        | "fontsize" | "fcolorbox" | "multirow" | "exmp" | "exmpfile" => 2,
        "definecolor" | "newenvironment" | "renewenvironment" => 3,
        _ => 0,
    }
}

/// How many of an environment's arguments are not text to be read.
pub fn settings_of_environment(name: &str) -> usize {
    match name {
        "minipage" | "subfigure" | "multicols" | "tabularx" | "tabular*" | "otherlanguage" => 1,
        "wrapfigure" | "wraptable" => 2,
        "problem" => 5,
        _ => 0,
    }
}
