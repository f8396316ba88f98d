//! Splits arguments into options and operands, as `getopt_long` does.

/// What a program's options look like. Options that are not listed are flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct Syntax {
    /// Letters that take a value: `-n5` or `-n 5`.
    pub short: &'static str,
    /// Letters that take a value only if it is attached.
    pub attached: &'static str,
    /// Names that take a value: `--name=x` or `--name x`.
    pub long: &'static [&'static str],
    /// The first operand ends the options, as for a program that starts another.
    pub stop_at_operand: bool,
    /// Set by `abbreviated`.
    pub long_flags: Option<&'static [&'static str]>,
    /// Set by `negatable`.
    pub negatable: bool,
    /// Set by `valued_except`.
    pub others_take_value: bool,
    /// Set by `single_dash`.
    pub single_dash: bool,
}

impl Syntax {
    pub const FLAGS: Self = Self::new("", &[]);
    /// Flags that are whole words, whatever their dashes: `-in-place`.
    pub const WORDS: Self = Self::FLAGS.single_dash();

    pub const fn new(short: &'static str, long: &'static [&'static str]) -> Self {
        Self {
            short,
            attached: "",
            long,
            stop_at_operand: false,
            long_flags: None,
            negatable: false,
            others_take_value: false,
            single_dash: false,
        }
    }

    pub const fn up_to_operand(self) -> Self {
        Self { stop_at_operand: true, ..self }
    }

    /// The program accepts any unique start of a long name, as `getopt_long`, git and Python's argparse do. So
    /// `timeout --sig KILL` takes a value. `flags` must hold each long name that takes no value and is the start
    /// of another: rsync's `--backup` is not short for `--backup-dir`.
    pub const fn abbreviated(self, flags: &'static [&'static str]) -> Self {
        Self { long_flags: Some(flags), ..self }
    }

    /// `--no-force` takes back an earlier `-f` or `--force`, as in git. `--verify` does the same for `--no-verify`.
    pub const fn negatable(self) -> Self {
        Self { negatable: true, ..self }
    }

    /// Every long name takes a value, except these. For programs with a hundred options, such as `docker run`.
    pub const fn valued_except(self, flags: &'static [&'static str]) -> Self {
        Self { long_flags: Some(flags), others_take_value: true, ..self }
    }

    /// `-destroy` is a long name, not seven letters, as in Go's programs. With `o` among the `attached` letters,
    /// `-ofile` is still `-o file`.
    pub const fn single_dash(self) -> Self {
        Self { single_dash: true, ..self }
    }

    fn is_long_with_one_dash(&self, word: &str) -> bool {
        let name = word.split('=').next().unwrap_or(word);
        let has_attached_value = || {
            name.len() > 1
                && name.starts_with(|letter| self.attached.contains(letter))
                && !self.is_full_name(name)
        };
        self.single_dash && word.len() > 1 && !has_attached_value()
    }

    fn is_full_name(&self, name: &str) -> bool {
        self.long.contains(&name) || self.long_flags.is_some_and(|flags| flags.contains(&name))
    }

    fn takes_value(&self, name: &str) -> bool {
        match self.long_flags {
            Some(flags) if self.others_take_value => !flags.contains(&name),
            Some(_) if !self.is_full_name(name) => self.long.iter().any(|long| long.starts_with(name)),
            _ => self.long.contains(&name),
        }
    }

    /// Is `given` one of these letters, or this long name? A name in its own right abbreviates no other.
    fn means(&self, given: Name, letters: &str, long: &str) -> bool {
        given.is(letters, long)
            && !matches!(given, Name::Long(name) if name != long && self.is_full_name(name))
    }

    fn negates(&self, given: Name, long: &str) -> bool {
        let Name::Long(name) = given else { return false };
        self.negatable
            && match long.strip_prefix("no-") {
                Some(positive) => self.means(given, "", positive),
                None => name.strip_prefix("no-").is_some_and(|name| self.means(Name::Long(name), "", long)),
            }
    }

    pub fn parse(self, arguments: &[String]) -> Parsed<'_> {
        let mut parsed = Parsed { syntax: self, ..Parsed::default() };
        let mut rest = arguments.iter();
        loop {
            parsed.rest = rest.as_slice();
            let Some(argument) = rest.next() else { return parsed };
            let mut next = || rest.next().map(String::as_str);
            let letters = argument.strip_prefix('-');
            let long =
                argument.strip_prefix("--").or(letters.filter(|word| self.is_long_with_one_dash(word)));
            match (long, letters) {
                (Some(""), _) => break,
                (Some(long), _) => parsed.options.push(match long.split_once('=') {
                    // Go's programs take `-o=x`.
                    Some((name, value))
                        if !argument.starts_with("--")
                            && let Ok(letter) = name.parse() =>
                    {
                        (Name::Short(letter), Some(value))
                    }
                    Some((name, value)) => (Name::Long(name), Some(value)),
                    None => (Name::Long(long), if self.takes_value(long) { next() } else { None }),
                }),
                (None, Some(letters)) if !letters.is_empty() => self.cluster(letters, next, &mut parsed),
                _ if self.stop_at_operand => {
                    parsed.operands.extend(parsed.rest.iter().map(String::as_str));
                    return parsed;
                }
                _ => parsed.operands.push(argument),
            }
        }
        parsed.rest = rest.as_slice();
        parsed.operands.extend(rest.map(String::as_str));
        parsed
    }

    fn cluster<'a>(self, letters: &'a str, next: impl FnOnce() -> Option<&'a str>, parsed: &mut Parsed<'a>) {
        let mut letters = letters.chars();
        while let Some(letter) = letters.next() {
            let attached = Some(letters.as_str()).filter(|value| !value.is_empty());
            if self.short.contains(letter) {
                return parsed.options.push((Name::Short(letter), attached.or_else(next)));
            }
            if self.attached.contains(letter) {
                return parsed.options.push((Name::Short(letter), attached));
            }
            parsed.options.push((Name::Short(letter), None));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name<'a> {
    Short(char),
    Long(&'a str),
}

impl Name<'_> {
    /// Is it one of these options, which are as one types them: `-f --file -out`?
    pub fn is_among(self, options: &str) -> bool {
        let mut options = options.split_ascii_whitespace().filter_map(|option| option.strip_prefix('-'));
        options.any(|option| match self {
            Self::Long(name) => {
                option.strip_prefix('-').or((option.len() > 1).then_some(option)) == Some(name)
            }
            Self::Short(letter) => option.chars().eq([letter]),
        })
    }

    /// Is it one of these letters, or this long name or an abbreviation of it?
    pub fn is(self, letters: &str, long: &str) -> bool {
        match self {
            Self::Short(letter) => letters.contains(letter),
            Self::Long(name) => !name.is_empty() && long.starts_with(name),
        }
    }
}

#[derive(Debug, Default)]
pub struct Parsed<'a> {
    /// In order.
    pub options: Vec<(Name<'a>, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
    /// With `stop_at_operand`, the operands as they were given.
    pub rest: &'a [String],
    syntax: Syntax,
}

impl<'a> Parsed<'a> {
    pub fn has(&self, letters: &str, long: &str) -> bool {
        self.uses(letters, long).next().is_some()
    }

    /// `Some(false)` if its `--no-` form has the last word, and `None` if neither form is given.
    pub fn switch(&self, letters: &str, long: &str) -> Option<bool> {
        let is_negated = || self.options.iter().any(|(name, _)| self.syntax.negates(*name, long));
        if self.has(letters, long) { Some(true) } else { is_negated().then_some(false) }
    }

    /// The value, if any, of each use of an option that no later `--no-` form takes back.
    fn uses(&self, letters: &str, long: &str) -> impl Iterator<Item = Option<&'a str>> {
        let negation = self.options.iter().rposition(|(name, _)| self.syntax.negates(*name, long));
        let standing = self.options.iter().skip(negation.map_or(0, |at| at + 1));
        standing.filter(move |(name, _)| self.syntax.means(*name, letters, long)).map(|(_, value)| *value)
    }

    pub fn values(&self, letters: &str, long: &str) -> impl Iterator<Item = &'a str> {
        self.uses(letters, long).flatten()
    }

    /// The last one given.
    pub fn value(&self, letters: &str, long: &str) -> Option<&'a str> {
        self.values(letters, long).last()
    }

    /// The values of any of these options, which are as one types them: `-f --file`.
    pub fn values_of(&self, options: &str) -> impl Iterator<Item = &'a str> {
        self.options
            .iter()
            .filter(move |(name, _)| self.is_among(*name, options))
            .filter_map(|(_, value)| *value)
    }

    /// Is one of these options given? They are as one types them.
    pub fn has_any(&self, options: &str) -> bool {
        self.options.iter().any(|(name, _)| self.is_among(*name, options))
    }

    /// Is one of these words an option or an operand? `fmt` is an operand, and so is the `--check` of
    /// `cargo fmt -- --check`.
    pub fn mentions(&self, words: &str) -> bool {
        let is_listed = |operand: &&str| operand.split('=').next().is_some_and(|name| is_among(words, name));
        self.has_any(words) || self.operands.iter().any(is_listed)
    }

    /// Like `mentions`, but it errs towards yes: the start of a name counts, whatever the program.
    pub fn may_mention(&self, words: &str) -> bool {
        self.mentions(words) || long_names(words).any(|long| self.has("", long))
    }

    /// An abbreviation counts only if the program accepts them.
    pub fn is_among(&self, name: Name, options: &str) -> bool {
        let abbreviates = self.syntax.long_flags.is_some() && !self.syntax.others_take_value;
        name.is_among(options)
            || abbreviates && long_names(options).any(|long| self.syntax.means(name, "", long))
    }

    /// Is every option among these, which are as one types them and in full?
    pub fn is_within(&self, options: &str) -> bool {
        self.options.iter().all(|(name, _)| name.is_among(options))
    }

    /// Is every option among these?
    pub fn has_only(&self, letters: &str, longs: &[&str]) -> bool {
        self.options
            .iter()
            .all(|(name, _)| name.is(letters, "") || longs.iter().any(|long| name.is("", long)))
    }

    /// A file named `-x.txt` reads as options too, and a letter that a program does not know stops it.
    pub fn has_letter_outside(&self, letters: &str) -> bool {
        self.options.iter().any(|(name, _)| matches!(name, Name::Short(letter) if !letters.contains(*letter)))
    }

    /// `--help` or `--version` comes first, so the program does nothing else.
    pub fn asks_for_help(&self) -> bool {
        matches!(self.options.first(), Some((Name::Long("help" | "version"), _)))
    }
}

fn long_names(options: &str) -> impl Iterator<Item = &str> {
    options.split_ascii_whitespace().filter_map(|option| option.strip_prefix("--"))
}

/// `list` is words with blanks between.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn options_may_follow_operands_and_be_clustered_or_abbreviated() {
        let arguments = arguments("a -fn5 --rec --size 3 - -- -x");
        let parsed = Syntax::new("n", &["size"]).parse(&arguments);
        assert!(parsed.has("f", "") && parsed.has("", "recursive") && !parsed.has("x", ""));
        assert_eq!((parsed.value("n", ""), parsed.value("", "size")), (Some("5"), Some("3")));
        assert_eq!(parsed.operands, ["a", "-", "-x"]);
    }

    #[test]
    fn an_abbreviated_name_takes_its_value_but_a_flag_that_starts_alike_does_not() {
        let arguments = arguments("--sig KILL --backup a --backup-d old b");
        let parsed = Syntax::new("", &["signal", "backup-dir"]).abbreviated(&["backup"]).parse(&arguments);
        assert_eq!(parsed.value("", "signal"), Some("KILL"));
        assert_eq!(parsed.values("", "backup-dir").collect::<Vec<_>>(), ["old"]);
        assert_eq!(parsed.operands, ["a", "b"]);
    }

    #[test]
    fn a_full_name_is_short_for_no_other() {
        let arguments = arguments("--force");
        let parsed = Syntax::FLAGS.abbreviated(&["force"]).parse(&arguments);
        assert!(parsed.has("", "force") && !parsed.has("", "force-with-lease"));
    }

    #[test]
    fn the_last_of_an_option_and_its_negation_wins() {
        let arguments = arguments("-n --no-dry --no-force -f --no-verify --verify -e a --no-exclude -e b x");
        let parsed = Syntax::new("e", &["exclude"]).abbreviated(&[]).negatable().parse(&arguments);
        let switches = [("n", "dry-run"), ("f", "force"), ("", "no-verify"), ("q", "quiet")];
        assert_eq!(
            switches.map(|(letters, long)| parsed.switch(letters, long)),
            [Some(false), Some(true), Some(false), None]
        );
        assert_eq!(parsed.values("e", "exclude").collect::<Vec<_>>(), ["b"]);
        assert_eq!(parsed.operands, ["x"]);
    }

    #[test]
    fn a_word_with_one_dash_is_a_name_unless_it_has_a_value_attached() {
        let arguments = arguments("-fomit -oa -out b -o=c -t d");
        let parsed = Syntax { attached: "o", ..Syntax::new("o", &["out"]).single_dash() }.parse(&arguments);
        assert_eq!(parsed.values_of("-o").collect::<Vec<_>>(), ["a", "c"]);
        assert_eq!(parsed.values_of("-out").collect::<Vec<_>>(), ["b"]);
        assert!(parsed.has_any("-fomit") && !parsed.has_any("-f -cat t"));
    }

    #[test]
    fn a_wrapper_leaves_the_inner_options_alone() {
        let arguments = arguments("-u root rm -rf x");
        assert_eq!(Syntax::new("u", &[]).up_to_operand().parse(&arguments).rest, ["rm", "-rf", "x"]);
    }
}
