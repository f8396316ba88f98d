//! Comments in JSON, which some hosts allow.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// The text with every comment turned into spaces, byte for byte, so that offsets and lines still match.
pub fn blank(text: &str) -> String {
    let mut blanked = text.to_owned();
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    while let Ok(Some(token)) = scanner.scan() {
        if let Token::CommentLine(_) | Token::CommentBlock(_) = token {
            let range = scanner.token_start()..scanner.token_end();
            let comment = text.get(range.clone()).unwrap_or_default();
            let spaces: String = comment.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
            blanked.replace_range(range, &spaces);
        }
    }
    blanked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_strings_stay() {
        let text = "{ // é\r\n\"u\\\"//\\\\\": /* a\nb */ \"/*\" } /* open";
        assert_eq!(blank(text), "{      \r\n\"u\\\"//\\\\\":     \n     \"/*\" } /* open");
    }
}
