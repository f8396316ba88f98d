//! Groups, subshells, `if`, loops, `case` and `(( ))`.

use chumsky::prelude::*;

use super::ast::{Branch, CaseArm, CaseEnd, Command, CommandKind, List, Word};
use super::command::{list, newlines};
use super::input::{Input, Parsed, Reader, keyword, mismatch, picked, separated, token};
use super::lexer::{Keyword, Token};
use super::word::{self, Until};
use super::{condition, lookahead, simple, zsh};

pub type KindRule = fn(&mut Input) -> Parsed<CommandKind>;

/// The rule for what follows `token`, if it starts a compound command.
pub fn rule(token: Token) -> Option<KindRule> {
    Some(match token {
        Token::Open => parenthesised,
        Token::Keyword(Keyword::OpenBrace) => |input| group(input).map(CommandKind::Group),
        Token::Keyword(Keyword::OpenTest) => |input| condition::test(input).map(CommandKind::Test),
        Token::Keyword(Keyword::If) => if_clause,
        Token::Keyword(Keyword::While) => |input| while_loop(input, false),
        Token::Keyword(Keyword::Until) => |input| while_loop(input, true),
        Token::Keyword(Keyword::For) => for_loop,
        Token::Keyword(Keyword::Select) => select_loop,
        Token::Keyword(Keyword::Case) => case_clause,
        _ => return None,
    })
}

pub fn command(input: &mut Input) -> Parsed<Command> {
    let opener = input.lexeme();
    let own_rule = input.is_zsh().then(|| zsh::compound::rule(opener.token)).flatten();
    let Some(rule) = own_rule.or_else(|| rule(opener.token)) else { return mismatch() };
    input.take_token();
    let kind = input.nested(rule)?;
    let redirects = input.parse(custom(simple::redirect).repeated().collect())?;
    Ok(Command { kind, redirects, span: input.since(opener.start) })
}

/// A list that bash does not allow to be empty.
fn body(input: &mut Input) -> Parsed<List> {
    list(input)
        .and_then(|list| if list.statements.is_empty() && !input.is_zsh() { mismatch() } else { Ok(list) })
}

fn group(input: &mut Input) -> Parsed<List> {
    input.parse(custom(body).then_ignore(keyword(Keyword::CloseBrace)))
}

fn parenthesised(input: &mut Input) -> Parsed<CommandKind> {
    match arithmetic(input)? {
        Some(expression) => Ok(CommandKind::Arithmetic(expression)),
        None => input.parse(custom(body).then_ignore(token(Token::Close))).map(CommandKind::Subshell),
    }
}

/// After a `(`: the rest of `(( ))`, if that is what it opens.
pub fn arithmetic(input: &mut Input) -> Parsed<Option<Word>> {
    let second = input.at();
    if !lookahead::is_arithmetic(input, second)? {
        return Ok(None);
    }
    input.require("(")?;
    let expression = word::arithmetic(input, Until::Paren)?;
    input.require("))")?;
    Ok(Some(expression))
}

fn if_clause(input: &mut Input) -> Parsed<CommandKind> {
    let branch = custom(body)
        .then_ignore(keyword(Keyword::Then))
        .then(custom(body))
        .map(|(condition, body)| Branch { condition, body });
    input.parse(
        separated(branch, keyword(Keyword::Elif))
            .then(keyword(Keyword::Else).ignore_then(custom(body)).or_not())
            .then_ignore(keyword(Keyword::Fi))
            .map(|(branches, otherwise)| CommandKind::If { branches, otherwise }),
    )
}

fn do_group(input: &mut Input) -> Parsed<List> {
    input.parse(custom(body).delimited_by(keyword(Keyword::Do), keyword(Keyword::Done)))
}

fn while_loop(input: &mut Input, until: bool) -> Parsed<CommandKind> {
    let (condition, body) = input.parse(custom(body).then(custom(do_group)))?;
    Ok(CommandKind::While { until, branch: Branch { condition, body } })
}

fn loop_body(input: &mut Input) -> Parsed<List> {
    if input.is_zsh() {
        return zsh::compound::loop_body(input);
    }
    let braced = keyword(Keyword::OpenBrace).ignore_then(custom(group));
    input.parse(
        token(Token::Semicolon).or_not().then(custom(newlines)).ignore_then(custom(do_group).or(braced)),
    )
}

/// The `name in words` and the body that `for` and `select` share.
fn word_loop(input: &mut Input) -> Parsed<(String, Option<Vec<Word>>, List)> {
    let words = keyword(Keyword::In).ignore_then(custom(word::word).repeated().collect());
    let (name, words) = input.parse(custom(word::name).then_ignore(custom(newlines)).then(words.or_not()))?;
    Ok((name, words, loop_body(input)?))
}

fn for_loop(input: &mut Input) -> Parsed<CommandKind> {
    if input.accept(Token::Open) {
        return arithmetic_for(input);
    }
    word_loop(input).map(|(name, words, body)| CommandKind::For { name, words, body })
}

fn select_loop(input: &mut Input) -> Parsed<CommandKind> {
    word_loop(input).map(|(name, words, body)| CommandKind::Select { name, words, body })
}

pub fn arithmetic_for(input: &mut Input) -> Parsed<CommandKind> {
    input.require("(")?;
    let mut clause = |closer| {
        while input.eat(" ") || input.eat("\t") || input.eat("\n") {}
        let clause = word::arithmetic(input, Until::Clause)?;
        input.require(closer).map(|()| clause)
    };
    let (init, condition, step) = (clause(";")?, clause(";")?, clause("))")?);
    Ok(CommandKind::ArithmeticFor { init, condition, step, body: loop_body(input)? })
}

fn case_clause(input: &mut Input) -> Parsed<CommandKind> {
    let opening = custom(newlines).then(keyword(Keyword::In)).then(custom(newlines));
    input.parse(
        custom(word::word)
            .then_ignore(opening)
            .then(custom(case_arm).then_ignore(custom(newlines)).repeated().collect())
            .then_ignore(keyword(Keyword::Esac))
            .map(|(subject, arms)| CommandKind::Case { subject, arms }),
    )
}

fn case_arm(input: &mut Input) -> Parsed<CaseArm> {
    const ESAC: Token = Token::Keyword(Keyword::Esac);
    let first = input.lexeme();
    if first.token == ESAC {
        return mismatch();
    }
    let patterns = separated(custom(word::word), token(Token::Pipe));
    let patterns = input.parse(patterns.delimited_by(token(Token::Open).or_not(), token(Token::Close)))?;
    let body = list(input)?;
    let end = match input.token() {
        ESAC => CaseEnd::Break,
        _ => input.parse(picked(|token| if let Token::CaseEnd(end) = token { Some(end) } else { None }))?,
    };
    Ok(CaseArm { patterns, body, end, span: input.since(first.start) })
}
