//! JavaScript's comments, strings, templates and regular expressions.

use logos::Logos;

use super::text::Text;
use super::{Bracket, End, Scanned, Scanner, Token, TokenKind};

#[derive(Logos, Clone, Copy)]
#[logos(utf8 = false)]
enum Start {
    #[regex("//|#!")]
    LineComment,
    #[token("/*")]
    BlockComment,
    #[regex(br"[A-Za-z_$#\x80-\xff][A-Za-z0-9_$\x80-\xff]*")]
    Name,
    #[regex(r#"['"`]"#)]
    Quote,
}

/// Scans what is JavaScript's own, if that is next.
pub fn scan<'s>(scanner: &mut Scanner<'s>, before: &[Token]) -> Scanned<Option<TokenKind<'s>>> {
    Ok(match scanner.next() {
        Some((Start::LineComment, _)) => {
            scanner.skip_to("\n");
            None
        }
        Some((Start::BlockComment, _)) => {
            scanner.skip_to("*/");
            scanner.eat("*/");
            None
        }
        Some((Start::Name, name)) => Some(TokenKind::Name(name)),
        Some((Start::Quote, quote)) => Some(string(scanner, quote)?),
        None if expects_operand(before) && scanner.eat("/") => Some(regex(scanner)?),
        // The end of a line ends these statements: `if (done) return` does not return what the next line computes.
        None if before
            .last()
            .is_some_and(|last| matches!(last.spelling(), "return" | "break" | "continue"))
            && scanner.eat("\n") =>
        {
            Some(TokenKind::Sign(";"))
        }
        None => None,
    })
}

/// Whether a `/` here starts a regular expression, and does not divide.
fn expects_operand(before: &[Token]) -> bool {
    match before {
        [] | [.., Token { kind: TokenKind::Group(Bracket::Curly, _), .. }] => true,
        [.., Token { kind: TokenKind::Sign(sign), .. }] => !matches!(*sign, "++" | "--" | "<"),
        [.., keyword, Token { kind: TokenKind::Group(Bracket::Round, _), .. }] => {
            matches!(keyword.spelling(), "if" | "for" | "while")
        }
        [.., last] => {
            matches!(last.spelling(), "return" | "typeof" | "case" | "else" | "in" | "of" | "yield")
        }
    }
}

fn string<'s>(scanner: &mut Scanner<'s>, quote: &str) -> Scanned<TokenKind<'s>> {
    let start = scanner.at;
    let is_template = quote == "`";
    let mut text = Text::default();
    while !scanner.eat(quote) {
        match scanner.next_char() {
            None => return Err(scanner.error_since(start)),
            Some('\n') if !is_template => return Err(scanner.error_since(start)),
            Some('\\') => text.escape(scanner),
            Some('$') if is_template && scanner.eat("{") => {
                text.code(scanner.nested(End::Bracket(Bracket::Curly))?)
            }
            Some(c) => text.push(c),
        }
    }
    Ok(text.finish())
}

fn regex<'s>(scanner: &mut Scanner<'s>) -> Scanned<TokenKind<'s>> {
    let start = scanner.at;
    let mut in_class = false;
    loop {
        match scanner.next_char() {
            None | Some('\n') => return Err(scanner.error_since(start)),
            Some('\\') => drop(scanner.next_char()),
            Some(bracket @ ('[' | ']')) => in_class = bracket == '[',
            Some('/') if !in_class => break,
            Some(_) => {}
        }
    }
    let end = scanner.at;
    scanner.at += scanner.rest().bytes().take_while(u8::is_ascii_lowercase).count();
    let text = |range| scanner.text.get(range).unwrap_or_default();
    Ok(TokenKind::Regex(text(start..end - 1), text(end..scanner.at)))
}
