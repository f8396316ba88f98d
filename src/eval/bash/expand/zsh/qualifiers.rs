//! The `(.N)` after one of zsh's patterns.

use crate::syntax::bash::zsh::ast::Modifier;
use crate::syntax::bash::zsh::modifier;
use crate::world::disk::Kind;
use crate::world::glob::Match;

#[derive(Default)]
pub struct Qualifiers {
    /// `D`
    pub hidden: Option<bool>,
    /// `N`
    pub may_be_empty: Option<bool>,
    pub modifiers: Vec<Modifier>,
    tests: Vec<KindTest>,
    /// `[1,3]`
    range: Option<(i64, i64)>,
    /// There are tests or orders that are not followed, such as age. They only leave matches out.
    is_narrower: bool,
}

struct KindTest {
    kind: Kind,
    is_wanted: bool,
    follows_links: bool,
}

impl Qualifiers {
    /// `None` if they may give words that are no matches, run code, or be an error.
    pub fn read(mut text: &str) -> Option<Self> {
        let mut read = Self::default();
        let (mut is_wanted, mut follows_links, mut has_alternatives) = (true, false, false);
        let after_number =
            |text| str::trim_start_matches(text, ['+', '-']).trim_start_matches(|c: char| c.is_ascii_digit());
        while let Some(letter) = text.chars().next() {
            let mut rest = text.get(letter.len_utf8()..)?;
            match letter {
                ':' => {
                    (read.modifiers, rest) =
                        Some(modifier::leading(text, true)).filter(|(_, rest)| rest.is_empty())?
                }
                '^' => is_wanted = !is_wanted,
                '-' => follows_links = !follows_links,
                ',' => (has_alternatives, is_wanted) = (true, true),
                'D' => read.hidden = Some(is_wanted),
                'N' => read.may_be_empty = Some(is_wanted),
                '.' => read.tests.push(KindTest { kind: Kind::File, is_wanted, follows_links }),
                '/' => read.tests.push(KindTest { kind: Kind::Folder, is_wanted, follows_links }),
                '@' => read.tests.push(KindTest { kind: Kind::Link, is_wanted, follows_links }),
                '[' => {
                    let (range, after) = rest.split_once(']')?;
                    let (first, last) = range.split_once(',').unwrap_or((range, range));
                    (read.range, rest) = (Some((first.parse().ok()?, last.parse().ok()?)), after);
                }
                _ => {
                    read.is_narrower = true;
                    rest = match letter {
                        'o' | 'O' => rest.strip_prefix(['n', 'L', 'l', 'a', 'm', 'c', 'd', 'N'])?,
                        'a' | 'm' | 'c' => {
                            after_number(rest.strip_prefix(['M', 'w', 'd', 'h', 'm', 's']).unwrap_or(rest))
                        }
                        'L' => after_number(
                            rest.strip_prefix(['k', 'K', 'm', 'M', 'p', 'P', 'g', 'G']).unwrap_or(rest),
                        ),
                        'l' | 'd' | 'Y' | 'u' | 'g' => {
                            Some(after_number(rest)).filter(|after| after.len() < rest.len())?
                        }
                        '%' => rest.strip_prefix(['b', 'c']).unwrap_or(rest),
                        _ if "F=p*rwxAIERWXsStUGn".contains(letter) => rest,
                        _ => return None,
                    };
                }
            }
            text = rest;
        }
        if has_alternatives {
            (read.tests, read.is_narrower) = (Vec::new(), true);
        }
        Some(read)
    }

    /// Drops the matches that are certainly left out. `true` if some of the others may be too.
    pub fn select(&self, matches: &mut Vec<Match>, is_certain: impl Fn(&Match) -> bool) -> bool {
        let mut is_wider = self.is_narrower;
        matches.retain(|found| {
            self.tests.iter().all(|test| {
                let is_open = !found.entry.node.origin.is_known()
                    || test.follows_links && found.entry.node.kind == Kind::Link;
                is_wider |= is_open;
                is_open || (found.entry.node.kind == test.kind) == test.is_wanted
            })
        });
        let Some((first, last)) = self.range else { return is_wider };
        // The order of other names depends on the locale.
        let sorts_alike =
            |found: &Match| found.text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
        if is_wider
            || matches.len() > 1 && !matches.iter().all(|found| is_certain(found) && sorts_alike(found))
        {
            return true;
        }
        *matches = matches.drain(super::subscript::range(matches.len(), first, last)).collect();
        false
    }
}
