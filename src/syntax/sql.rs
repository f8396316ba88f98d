//! Splits what a database's client is given into tokens. Any text has a reading, so there are no errors.

/// Dialects differ in what is a comment, where a string ends, and which lines the client keeps for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Standard,
    Postgres,
    MySql,
    Sqlite,
    SqlServer,
    /// The JavaScript of MongoDB's shell.
    Mongo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword, a bare name or a number.
    Word(&'a str),
    /// A name in quotes or brackets, without them.
    Name(&'a str),
    /// A string, without its quotes. Escapes stay as they are.
    Text(&'a str),
    Sign(char),
    /// A line for the client itself: `\i file`, `.output file`, `source file`.
    Command(&'a str),
    /// The end of a statement.
    End,
}

impl Token<'_> {
    /// Is it one of these keywords, which have blanks between them?
    pub fn is(self, keywords: &str) -> bool {
        matches!(self, Self::Word(word) if keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word)))
    }
}

pub fn tokens(text: &str, dialect: Dialect) -> impl Iterator<Item = Token<'_>> {
    Scanner { rest: text, dialect, last: Token::End }
}

struct Scanner<'a> {
    rest: &'a str,
    dialect: Dialect,
    last: Token<'a>,
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        while self.skip_blank_or_comment() {}
        let token = self.token()?;
        // The rows of a dump follow `COPY t FROM stdin;`, and may hold any text.
        if token == Token::End && self.last.is("stdin") {
            self.until("\n\\.");
        }
        self.last = token;
        Some(token)
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

impl<'a> Scanner<'a> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// The text before `end`, which is skipped. All that is left, if it never comes.
    fn until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn skip_blank_or_comment(&mut self) -> bool {
        self.take_while(char::is_whitespace);
        let line_comment = if self.dialect == Dialect::Mongo { "//" } else { "--" };
        // MySQL runs what stands in `/*!40000 DROP DATABASE app */`.
        if self.dialect == Dialect::MySql && self.eat("/*!") {
            self.take_while(|c| c.is_ascii_digit());
        } else if self.eat("/*") {
            self.until("*/");
        } else if self.eat(line_comment) || self.dialect == Dialect::MySql && self.eat("#") {
            self.until("\n");
        } else {
            return self.dialect == Dialect::MySql && self.eat("*/");
        }
        true
    }

    fn token(&mut self) -> Option<Token<'a>> {
        let first = self.rest.chars().next()?;
        if self.starts_command(first) {
            return Some(Token::Command(self.until("\n").trim_end()));
        }
        if is_in_word(first) {
            let word = Token::Word(self.take_while(|c| is_in_word(c) || c == '$'));
            return Some(if self.dialect == Dialect::SqlServer && word.is("go") { Token::End } else { word });
        }
        if let Some(tag) = self.dollar_quote() {
            self.eat(tag);
            return Some(Token::Text(self.until(tag)));
        }
        self.eat(first.encode_utf8(&mut [0; 4]));
        Some(match (first, self.dialect) {
            (';', _) => Token::End,
            ('\\', Dialect::MySql) if self.eat("g") || self.eat("G") => Token::End,
            ('\'', _) | ('"', Dialect::MySql | Dialect::Mongo) => Token::Text(self.quoted(first)),
            ('"' | '`', _) => Token::Name(self.quoted(first)),
            ('[', Dialect::SqlServer | Dialect::Sqlite) => Token::Name(self.until("]")),
            _ => Token::Sign(first),
        })
    }

    fn starts_command(&self, first: char) -> bool {
        let is_between_statements = matches!(self.last, Token::End | Token::Command(_));
        let begins =
            |word: &str| self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        match self.dialect {
            Dialect::Postgres => first == '\\',
            Dialect::Sqlite => is_between_statements && first == '.',
            Dialect::MySql => {
                is_between_statements && ["source ", "\\. ", "delimiter "].into_iter().any(begins)
            }
            Dialect::SqlServer => is_between_statements && begins(":r "),
            Dialect::Standard | Dialect::Mongo => false,
        }
    }

    /// `$$` or `$body$`
    fn dollar_quote(&self) -> Option<&'a str> {
        let after = self.rest.strip_prefix('$').filter(|_| self.dialect == Dialect::Postgres)?;
        let length = after.find(|c| !is_in_word(c))?;
        self.rest.get(..length + 2).filter(|tag| tag.ends_with('$'))
    }

    fn quoted(&mut self, quote: char) -> &'a str {
        let has_escapes = matches!(self.dialect, Dialect::MySql | Dialect::Mongo) || self.last.is("e");
        let mut chars = self.rest.char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            if c == '\\' && has_escapes {
                chars.next();
            } else if c == quote && chars.next_if(|(_, next)| *next == quote).is_none() {
                let (inside, rest) = self.rest.split_at(at);
                self.rest = rest.get(1..).unwrap_or_default();
                return inside;
            }
        }
        std::mem::take(&mut self.rest)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Dialect::*;
    use super::Token::*;
    use super::*;

    #[test]
    fn each_dialect_has_its_own_strings_comments_and_commands() {
        for (dialect, text, expected) in [
            (Standard, "a -- b\n/* c */ 'd''e';", &[Word("a"), Text("d''e"), End][..]),
            (Postgres, r"'a\' b", &[Text(r"a\"), Word("b")]),
            (Postgres, r"E'a\' b'", &[Word("E"), Text(r"a\' b")]),
            (Postgres, "$x$ a; $$ $x$ $1", &[Text(" a; $$ "), Sign('$'), Word("1")]),
            (Postgres, "stdin;\nit's\n\\.\n\\i a.sql", &[Word("stdin"), End, Command(r"\i a.sql")]),
            (MySql, "'a\\'' # b\n/*!400 `c` */\\G", &[Text(r"a\'"), Name("c"), End]),
            (Sqlite, ".once a\nb.[c d]", &[Command(".once a"), Word("b"), Sign('.'), Name("c d")]),
            (SqlServer, "a\nGO", &[Word("a"), End]),
            (Mongo, "a // b\n\"c\"", &[Word("a"), Text("c")]),
        ] {
            assert_eq!(tokens(text, dialect).collect::<Vec<_>>(), expected, "{text}");
        }
    }

    proptest! {
        #[test]
        fn every_token_takes_some_text(text in "[-a é$'\"`\\\\/*!#.;\\[\n]{0,24}") {
            for dialect in [Standard, Postgres, MySql, Sqlite, SqlServer, Mongo] {
                prop_assert!(tokens(&text, dialect).take(100).count() <= text.len());
            }
        }
    }
}
