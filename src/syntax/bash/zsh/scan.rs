//! zsh finds the end of `${ }` and of a subscript first, and reads what is inside only when it expands it.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    Braces,
    /// `${ }` in double quotes, where a single quote and a lone `{` are text.
    QuotedBraces,
    Brackets,
    Parentheses,
    SingleQuotes,
    AnsiQuotes,
    DoubleQuotes,
    Backticks,
}

impl Within {
    fn closer(self) -> u8 {
        match self {
            Self::Braces | Self::QuotedBraces => b'}',
            Self::Brackets => b']',
            Self::Parentheses => b')',
            Self::SingleQuotes | Self::AnsiQuotes => b'\'',
            Self::DoubleQuotes => b'"',
            Self::Backticks => b'`',
        }
    }
}

/// The offset of the sign that closes a group, given the text after the one that opens it. The search ends at any
/// of `stops` outside inner groups. The error is how far it went.
pub fn closer(text: &str, outermost: Within, stops: &[u8]) -> Result<usize, usize> {
    use Within::*;
    let mut open = vec![outermost];
    let mut at = 0;
    while let Some(&within) = open.last() {
        let rest = text.as_bytes().get(at..).unwrap_or_default();
        let is_quoted = matches!(within, QuotedBraces | DoubleQuotes);
        let (opened, length) = match (within, rest) {
            (_, []) => return Err(at),
            (_, [byte, ..]) if *byte == within.closer() => {
                open.pop();
                (None, 1)
            }
            (_, [byte, ..]) if open.len() == 1 && stops.contains(byte) => return Err(at),
            (SingleQuotes, _) => (None, 1),
            (_, [b'\\', ..]) => (None, 2),
            (AnsiQuotes | Backticks, _) => (None, 1),
            (_, [b'$', b'(', ..]) => (Some(Parentheses), 2),
            (_, [b'$', b'{', ..]) => (Some(if is_quoted { QuotedBraces } else { Braces }), 2),
            (_, [b'`', ..]) => (Some(Backticks), 1),
            (Brackets, [b'[', ..]) => (Some(Brackets), 1),
            (Brackets, _) => (None, 1),
            (_, [b'"', ..]) => (Some(DoubleQuotes), 1),
            _ if is_quoted => (None, 1),
            (_, [b'$', b'\'', ..]) => (Some(AnsiQuotes), 2),
            (_, [b'\'', ..]) => (Some(SingleQuotes), 1),
            (Braces, [b'{', ..]) | (Parentheses, [b'(', ..]) => (Some(within), 1),
            _ => (None, 1),
        };
        open.extend(opened);
        at += length;
    }
    Ok(at - 1)
}
