//! Secrets in command lines: the options that a program's row calls secret, operands, and standard input.
//!
//! The text may be prose, a cut command or a file, so it is split into words here and not given to a shell's parser.

use super::values::{is_stand_in, literal, looks_secret};
use super::{excerpt, from, is_listed, until, words};
use crate::programs::secret_options;

/// Options that take `user:password`, in whichever program.
const LOGINS: &str = "-u --user -U --proxy-user --auth -a --creds";

/// Functions whose last argument is a password.
const LOGIN_CALLS: &str =
    "login authenticate auth HTTPBasicAuth BasicAuth basic_auth setBasicAuth getConnection";

/// Words after which an operand is a secret, and how many operands come before it.
const OPERANDS: [(&str, &str, usize); 16] = [
    ("IDENTIFIED", "BY", 0),
    ("ConvertTo-SecureString", "", 0),
    ("NetworkCredential", "", 1),
    ("redis-cli", "AUTH", 0),
    ("mysqladmin", "password", 0),
    ("openssl", "passwd", 0),
    ("mkpasswd", "", 0),
    ("vault", "login", 0),
    ("vault", "unseal", 0),
    ("wpa_passphrase", "", 1),
    ("rabbitmqctl", "add_user", 1),
    ("rabbitmqctl", "change_password", 1),
    ("net", "user", 1),
    ("net", "use", 1),
    ("htpasswd", "", 1),
    ("mc", "set", 3),
];

/// A line with one of these words gives a secret to a program on its standard input.
const READERS: &str = "chpasswd passwd smbpasswd kinit cryptsetup htpasswd --password-stdin --with-token --passphrase-fd \
    login secret secrets";

/// No command is read further than this, so that time stays linear.
const MAX_ARGUMENTS: usize = 64;

pub fn find(text: &str) -> Vec<&str> {
    let mut secrets = Vec::new();
    for (word, rest) in words(text).filter(|(_, rest)| rest.starts_with([' ', '\t', '=', '(', ':'])) {
        if word.starts_with('-') {
            secrets.extend(login_password(word, rest));
            continue;
        }
        let mut options = secret_options(word).peekable();
        if options.peek().is_some() {
            secrets.extend(option_values(&Vec::from_iter(options), rest));
        }
        match word {
            _ if rest.starts_with(['(', '='])
                && is_listed(LOGIN_CALLS, word.rsplit('.').next().unwrap_or(word)) =>
            {
                secrets.extend(last_of_call(rest));
            }
            "login" if rest.starts_with(" with ") || rest.starts_with(" as ") => {
                secrets.extend(arguments(rest).take(5).filter(|word| looks_secret(word)));
            }
            "login" => secrets.extend(option_values(&["-p"], rest)),
            // `vault kv put secret/app api=x`, `fly secrets set A=x`
            "kv" | "secret" | "secrets" => {
                let pairs = arguments(rest).filter_map(|pair| pair.rsplit_once('='));
                secrets.extend(pairs.map(|(_, value)| unquoted(value)).filter(|value| looks_secret(value)));
            }
            "echo" | "printf" => secrets.extend(piped(rest)),
            // `sqlplus scott/tiger@db`
            "sqlplus" | "expdp" | "impdp" | "rman" => secrets.extend(
                arguments(rest)
                    .filter_map(|login| Some(until(login.split_once('/')?.1, |c| c == '@')))
                    .take(1),
            ),
            _ => secrets.extend(operands(word, rest)),
        }
    }
    let here_strings = text.lines().filter_map(|line| line.split_once("<<<"));
    let given = here_strings.filter(|(command, _)| reads_a_secret(command));
    secrets.extend(given.map(|(_, input)| literal(input.trim_start()).text));
    // A here-document's first line.
    let documents = text.lines().zip(text.lines().skip(1));
    let opens_one = |line: &str| {
        line.split_once("<<").is_some_and(|(command, rest)| !rest.starts_with('<') && reads_a_secret(command))
    };
    secrets.extend(documents.filter(|(line, _)| opens_one(line)).map(|(_, first)| first.trim()));
    secrets.retain(|secret| !is_stand_in(secret));
    secrets
}

/// The words up to the end of the command, with their quotes.
fn arguments(mut rest: &str) -> impl Iterator<Item = &str> {
    let next = move || {
        rest = rest.trim_start_matches([' ', '\t', '(', ',']);
        while let Some(next_line) = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\\r\n")) {
            rest = next_line.trim_start_matches([' ', '\t']);
        }
        let mut quote = None;
        let argument = until(excerpt::first(rest, 1024), |c| {
            match quote {
                None if matches!(c, '"' | '\'') => quote = Some(c),
                Some(open) if open == c => quote = None,
                _ => {}
            }
            c == '\n' || quote.is_none() && (c.is_whitespace() || matches!(c, ';' | '|'))
        });
        rest = from(rest, argument.len());
        Some(argument).filter(|argument| !matches!(*argument, "" | "&&" | "&"))
    };
    std::iter::from_fn(next).take(MAX_ARGUMENTS)
}

/// A value in one pair of quotes loses them. Any other is hidden whole.
fn unquoted(argument: &str) -> &str {
    let inside = |quote| argument.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(argument)
}

/// `-p x`, `-px` and `--password=x`.
fn option_values<'t>(options: &[&str], rest: &'t str) -> Vec<&'t str> {
    let arguments: Vec<&str> = arguments(rest).collect();
    let value_at = |(index, argument): (usize, &&'t str)| {
        options.iter().find_map(|option| match argument.strip_prefix(option)? {
            "" => arguments.get(index + 1).copied().filter(|next| !next.starts_with(['-', '<', '>'])),
            attached if option.len() <= 3 && !option.starts_with('/') => Some(attached),
            attached => attached.strip_prefix(['=', ':']),
        })
    };
    arguments.iter().enumerate().filter_map(value_at).map(unquoted).collect()
}

/// `-u admin:x`, `-sSu admin:x`, `-uadmin:x` and Samba's `-U admin%x`.
fn login_password<'t>(option: &str, rest: &'t str) -> Option<&'t str> {
    let is_short = !option.starts_with("--");
    let password = match rest.strip_prefix(':') {
        Some(password) if is_short && option.len() > 2 && option.starts_with("-u") => literal(password).text,
        None if LOGINS.split(' ').any(|login| login == option)
            || is_short && option.len() <= 6 && option.ends_with('u') =>
        {
            let login = unquoted(arguments(rest.trim_start_matches('=')).next()?);
            unquoted(
                login
                    .split_once([':', '%', ','])
                    .filter(|(user, _)| !user.contains(['/', '$', '+']) || user.starts_with('$'))?
                    .1,
            )
        }
        _ => return None,
    };
    // `docker run -u 1000:1000`, `rsync -a host:/path`, `curl -u https://...`
    let is_other = password.len() <= 5 && password.bytes().all(|byte| byte.is_ascii_digit())
        || password.starts_with(['/', '\\', '~'])
        || option == "-a" && !looks_secret(password);
    (!is_other).then_some(password)
}

/// Every operand from the first secret one on, since options of unknown kinds may shift them.
fn operands<'t>(program: &str, rest: &'t str) -> Vec<&'t str> {
    let found = OPERANDS.iter().filter(|(name, ..)| name.eq_ignore_ascii_case(program)).flat_map(
        |&(name, verb, before)| {
            let mut arguments = arguments(rest);
            // `net` and `vault` are also words, so their verb must be near.
            let reach = if name == "net" { 1 } else { 8 };
            let has_verb =
                verb.is_empty() || arguments.by_ref().take(reach).any(|word| word.eq_ignore_ascii_case(verb));
            let operands = arguments.filter(move |argument| {
                !argument.starts_with('-') && (name != "net" || !argument.starts_with('/'))
            });
            operands.skip(before).take(if has_verb { 2 } else { 0 })
        },
    );
    found.map(unquoted).collect()
}

/// `("me", "x")`
fn last_of_call(rest: &str) -> Option<&str> {
    let inside = until(excerpt::first(rest.trim_start_matches('=').strip_prefix('(')?, 300), |c| {
        matches!(c, ')' | '\n')
    });
    Some(literal(inside.rsplit_once(',')?.1.trim_start())).filter(|last| last.is_quoted).map(|last| last.text)
}

/// What `echo` prints, if the next command in the pipe reads a secret.
fn piped(rest: &str) -> Vec<&str> {
    let printed: Vec<&str> = arguments(rest).collect();
    let end =
        printed.last().map_or(0, |last| last.as_bytes().as_ptr_range().end.addr() - rest.as_ptr().addr());
    let reader = from(rest, end).trim_start().strip_prefix('|').filter(|reader| !reader.starts_with('|'));
    let reader =
        reader.map(|reader| until(excerpt::first(reader, 200), |c| matches!(c, '\n' | ';' | '&' | '|')));
    if !reader.is_some_and(reads_a_secret) {
        return Vec::new();
    }
    printed.into_iter().filter(|word| !matches!(*word, "-n" | "-e")).map(unquoted).collect()
}

fn reads_a_secret(command: &str) -> bool {
    let mut words = command.split_whitespace();
    let is_sudo = command.contains("sudo ");
    !command.trim_start().starts_with("grep ")
        && words
            .any(|word| is_listed(READERS, word) || is_sudo && word.starts_with('-') && word.contains('S'))
}
