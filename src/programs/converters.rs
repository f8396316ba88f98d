//! Programs that turn files into other files: documents, pictures, sound, keys and dumps.

use super::editors::formatter::Formatter;
use super::editors::in_place::edit_all;
use super::file_use::FileUse::{All, By, Filters, Formats, Outputs};
use super::file_use::{filter, has_word, operands, output};
use super::options::Syntax;
use super::registry::{Program, program};
use crate::effect::Conduct::Changes;
use crate::machine::Process;

pub(super) const ROWS: &[Program] = &[
    program("pandoc xmllint xsltproc dot asciidoctor cmark marked showdown")
        .files(All(&[Outputs("-o --output --out-file"), Filters(&filter::VALUED)])),
    program(
        "cwebp dwebp rsvg-convert mmdc swagger-cli openapi-typescript terser uglifyjs postcss tailwindcss",
    )
    .files(Outputs("-o --output")),
    program("age sops").files(All(&[Outputs("-o --output"), Formats(&Formatter::with("-i --in-place", ""))])),
    program("inkscape").files(Outputs("-o --export-filename")),
    program("gs").files(Outputs("-o -sOutputFile")),
    program("jupyter jupyter-nbconvert").files(Formats(&Formatter::with("--inplace --clear-output", ""))),
    program("pdftk").files(Outputs("output")),
    program("convert magick wkhtmltopdf pdfunite qpdf sox rst2html").files(By(last_operand)),
    program("pdftotext").files(By(second_operand)),
    program("pg_dump pg_dumpall").files(Outputs("-f --file")),
    program("ffmpeg").files(By(ffmpeg)),
    program("gpg gpg2").files(By(gpg)).secrets("--passphrase"),
    program("ssh-keygen").files(By(ssh_keygen)).does(Changes).secrets("-N -P"),
    program("mogrify optipng oxipng jpegoptim nbstripout strip upx recode")
        .files(Formats(&Formatter::always("").unless("-o -d --dest -path -out -dir --out --dir -format"))),
    program("svgo")
        .files(All(&[Outputs("-o --output"), Formats(&Formatter::always("svg").unless("-o --output"))])),
    program("sips").files(All(&[
        Outputs("-o --out"),
        Formats(&Formatter::always("").unless("-o --out -g --getProperty")),
    ])),
    program("exiftool")
        .files(Formats(&Formatter::with("-overwrite_original -overwrite_original_in_place", ""))),
];

/// `convert IN... OUT`
fn last_operand(process: &mut Process, arguments: &[String]) {
    match arguments {
        [verb, rest @ ..] if verb == "mogrify" => edit_all(process, &operands(rest, ""), None),
        _ if has_word(arguments, "--replace-input") => edit_all(process, &operands(arguments, ""), None),
        _ if has_word(arguments, "identify --check --show-npages --info --i -n") => {}
        [_, .., last] if !last.starts_with('-') && operands(arguments, "").len() > 1 => {
            output::write(process, last, arguments)
        }
        _ => {}
    }
}

/// `uniq IN OUT` and `xxd IN OUT`.
pub fn second_operand(process: &mut Process, arguments: &[String]) {
    let valued = "-f -s -w -c -g -l -o -n -r -enc -cols -len -seek --skip-fields --skip-chars --check-chars";
    // `uniq -c` and `xxd -r` take no value, so the word after an option is dropped only if it is a number.
    let is_value = |pair: &[String]| matches!(pair, [option, value] if valued.split(' ').any(|it| it == option) && value.parse::<i64>().is_ok());
    let files = arguments.iter().enumerate().filter(|(at, word)| {
        (*word == "-" || !word.starts_with('-'))
            && !arguments.get(at.saturating_sub(1)..=*at).is_some_and(is_value)
    });
    if let [_, (_, path)] = files.collect::<Vec<_>>().as_slice()
        && *path != "-"
    {
        output::write(process, path, arguments);
    }
}

/// These ask before they overwrite, and with nothing to answer them that is a no.
fn is_answered(process: &Process) -> bool {
    process.context.input.as_ref().is_some_and(|input| !input.text.is_empty())
}

/// Any word that is no option's value is an output. Nearly every option has a value.
fn ffmpeg(process: &mut Process, arguments: &[String]) {
    const FLAGS: &str = "-y -n -an -vn -sn -dn -shortest -hide_banner -nostdin -nostats -stats -re -copyts";
    if !has_word(arguments, "-y") && !is_answered(process) {
        return;
    }
    let takes_value = |word: &str| word.starts_with('-') && !FLAGS.split(' ').any(|flag| flag == word);
    for (at, pair) in arguments.windows(2).enumerate() {
        let is_last = at + 2 == arguments.len();
        match pair {
            [before, word] if word.starts_with('-') || before == "-i" || takes_value(before) && !is_last => {}
            // A numbered series, such as `frame%03d.png`.
            [_, path] if path.contains('%') => process.may_lose_unseen(),
            [_, path] => output::write(process, path, arguments),
            _ => {}
        }
    }
}

fn gpg(process: &mut Process, arguments: &[String]) {
    if !has_word(arguments, "--yes") {
        return;
    }
    if output::values("-o --output", arguments).next().is_some() {
        return output::write_options(process, "-o --output", arguments);
    }
    // It makes up a name by adding an ending or taking one off.
    process.may_lose_unseen();
}

fn ssh_keygen(process: &mut Process, arguments: &[String]) {
    let parsed = Syntax::new("abCDEFfIJjKMmNnOPRrSstVwYZz", &[]).parse(arguments);
    let home = process.variable("HOME").unwrap_or_default();
    let default = match parsed.has("RH", "") {
        true => format!("{home}/.ssh/known_hosts"),
        false => format!("{home}/.ssh/id_{}", parsed.value("t", "").unwrap_or("ed25519")),
    };
    let path = parsed.value("f", "").unwrap_or(&default);
    if parsed.has("pcRH", "") {
        edit_all(process, &[path], None);
    } else if !parsed.has("AlyeiBDFLQrsY", "") && (is_answered(process) || process.exists(path).may_fail()) {
        if is_answered(process) {
            output::replace(process, path);
        }
        output::replace(process, &format!("{path}.pub"));
    }
}
