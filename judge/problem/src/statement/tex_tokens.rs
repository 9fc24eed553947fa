//! LaTeX's tokens, and the ways in which commands take them as arguments.

/// Environments whose text is taken as it is.
const VERBATIM: [&str; 7] =
    ["verbatim", "verbatim*", "Verbatim", "alltt", "lstlisting", "minted", "comment"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// Without its backslash.
    Command(String),
    Char(char),
    Space,
    Paragraph,
    Open,
    Close,
    /// Of `\verb`.
    Code(String),
    /// Of `verbatim`.
    Listing(String),
}

impl Token {
    pub fn command(name: &str) -> Self {
        Self::Command(name.to_owned())
    }

    /// As it would be written in a formula.
    pub fn source(&self) -> String {
        match self {
            Self::Command(name) if name.starts_with(char::is_alphabetic) => format!("\\{name} "),
            Self::Command(name) => format!("\\{name}"),
            Self::Char(sign) => sign.to_string(),
            Self::Space | Self::Paragraph => " ".to_owned(),
            Self::Open => "{".to_owned(),
            Self::Close => "}".to_owned(),
            Self::Code(text) | Self::Listing(text) => format!("\\texttt{{{text}}}"),
        }
    }
}

/// A space after a command is kept, unlike in TeX: authors who lose it never meant to.
pub fn lex(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(sign) = text.chars().next() {
        let after = &text[sign.len_utf8()..];
        let (token, rest) = match sign {
            '\\' => command(after, &mut tokens),
            '%' => {
                let next = after.split_once('\n').unwrap_or_default().1;
                let next = next.trim_start_matches([' ', '\t']);
                (next.starts_with('\n').then_some(Token::Paragraph), next)
            }
            '{' => (Some(Token::Open), after),
            '}' => (Some(Token::Close), after),
            _ if sign.is_ascii_whitespace() => {
                let rest = text.trim_ascii_start();
                let lines = text[..text.len() - rest.len()].matches('\n').count();
                (Some(if lines > 1 { Token::Paragraph } else { Token::Space }), rest)
            }
            _ => (Some(Token::Char(sign)), after),
        };
        tokens.extend(token);
        text = rest;
    }
    tokens
}

fn command<'a>(text: &'a str, tokens: &mut Vec<Token>) -> (Option<Token>, &'a str) {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, rest) = text.split_at(letters.max(text.chars().next().map_or(0, char::len_utf8)));
    let braced = || rest.strip_prefix('{').map(|inner| up_to(inner, "}"));
    match name {
        "" => return (None, rest),
        "\n" | "\t" => return (Some(Token::command(" ")), rest),
        "verb" | "lstinline" => {
            let mut signs = rest.strip_prefix('*').unwrap_or(rest).chars();
            let end = signs.next().map(|sign| if sign == '{' { '}' } else { sign });
            let (code, rest) = up_to(signs.as_str(), &end.unwrap_or('|').to_string());
            return (Some(Token::Code(code.to_owned())), rest);
        }
        // In an address, `%` starts no comment.
        "url" | "href" => {
            if let Some((address, rest)) = braced() {
                tokens.extend([Token::command(name), Token::Open]);
                tokens.extend(address.chars().filter(|&sign| sign != '\\').map(Token::Char));
                return (Some(Token::Close), rest);
            }
        }
        "begin" => {
            if let Some((kind, body)) = braced().filter(|(kind, _)| VERBATIM.contains(kind)) {
                let (body, rest) = up_to(body, &format!("\\end{{{kind}}}"));
                let has_options = !kind.starts_with("verbatim") && body.starts_with(['[', '{']);
                let body = match body.split_once('\n') {
                    Some((first, lines)) if has_options || first.trim().is_empty() => lines,
                    _ => body,
                };
                return (
                    (kind != "comment").then(|| Token::Listing(body.trim_end().to_owned())),
                    rest,
                );
            }
        }
        _ => {}
    }
    (Some(Token::command(name)), rest)
}

fn up_to<'a>(text: &'a str, end: &str) -> (&'a str, &'a str) {
    text.split_once(end).unwrap_or((text, ""))
}

/// The tokens as one word, such as a file's or an environment's name.
pub fn word(tokens: &[Token]) -> String {
    let parts = tokens.iter().map(|token| match token {
        Token::Command(name) if name.len() == 1 => name.clone(),
        Token::Open | Token::Close => String::new(),
        _ => token.source(),
    });
    parts.collect::<String>().trim().to_owned()
}

/// Tokens yet to be read. What is never closed reaches to the end.
#[derive(Default)]
pub struct Input {
    reversed: Vec<Token>,
}

impl Iterator for Input {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.reversed.pop()
    }
}

impl Input {
    pub fn new(mut tokens: Vec<Token>) -> Self {
        tokens.reverse();
        Self { reversed: tokens }
    }

    /// These are read next.
    pub fn insert(&mut self, tokens: Vec<Token>) {
        self.reversed.extend(tokens.into_iter().rev());
    }

    pub fn peek(&self) -> Option<&Token> {
        self.reversed.last()
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, token: &Token) -> bool {
        self.reversed.pop_if(|next| next == token).is_some()
    }

    pub fn skip_spaces(&mut self) {
        while self.eat(&Token::Space) {}
    }

    /// A group's content, or one token.
    pub fn argument(&mut self) -> Vec<Token> {
        self.skip_spaces();
        match self.next() {
            Some(Token::Open) => self.rest_of_group(),
            other => other.into_iter().collect(),
        }
    }

    /// An argument in square brackets.
    pub fn option(&mut self) -> Option<Vec<Token>> {
        if self.reversed.ends_with(&[Token::Char('['), Token::Space]) {
            self.next();
        }
        self.eat(&Token::Char('[')).then(|| self.until(&Token::Char(']')))
    }

    /// Drops a star, and so many arguments with any options before them.
    pub fn discard(&mut self, arguments: usize) {
        self.eat(&Token::Char('*'));
        for _ in 0..arguments {
            while self.option().is_some() {}
            self.argument();
        }
    }

    /// An argument without braces, as in `\hskip 2mm` or `\char92`.
    pub fn bare_word(&mut self, is_part: impl Fn(char) -> bool) -> String {
        self.skip_spaces();
        let mut word = String::new();
        while let Some(&Token::Char(sign)) = self.peek()
            && is_part(sign)
        {
            word.push(sign);
            self.next();
        }
        word
    }

    pub fn rest_of_group(&mut self) -> Vec<Token> {
        self.until(&Token::Close)
    }

    /// All before the next `end` that is outside groups, which is dropped.
    pub fn until(&mut self, end: &Token) -> Vec<Token> {
        let mut depth = 0_usize;
        let taken = self.take_while(|token| {
            let goes_on = depth > 0 || token != end;
            depth += usize::from(*token == Token::Open);
            depth = depth.saturating_sub(usize::from(*token == Token::Close));
            goes_on
        });
        taken.collect()
    }

    /// All before the `\end` of an environment that has begun.
    pub fn rest_of_environment(&mut self, name: &str) -> Vec<Token> {
        let named: Vec<_> = lex(&format!("{{{name}}}")).into_iter().rev().collect();
        let (mut body, mut depth) = (Vec::new(), 0);
        while let Some(token) = self.next() {
            if let Token::Command(command) = &token
                && ["begin", "end"].contains(&&**command)
            {
                self.skip_spaces();
                match (self.reversed.ends_with(&named), command == "begin") {
                    (false, _) => {}
                    (true, true) => depth += 1,
                    (true, false) if depth > 0 => depth -= 1,
                    (true, false) => {
                        self.argument();
                        break;
                    }
                }
            }
            body.push(token);
        }
        body
    }
}
