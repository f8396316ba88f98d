//! Programs that turn files into other files: documents, pictures, sound, keys and dumps.

use super::editors::formatter::Formatter;
use super::editors::in_place::edit_all;
use super::editors::rewriter;
use super::file_use::FileUse::{self, All, Filters, Formats, Outputs};
use super::file_use::{filter, output};
use super::options::{Syntax, is_among};
use super::registry::{Call, Program, program};
use crate::effect::Conduct::Changes;
use crate::machine::Process;

const fn converter(names: &'static str, files: FileUse) -> Program {
    program(names).options(&output::SYNTAX).files(files)
}

pub(super) const ROWS: &[Program] = &[
    converter(
        "pandoc xmllint xsltproc dot asciidoctor cmark marked showdown",
        All(&[Outputs("-o --output --out-file"), Filters(&filter::PLAIN)]),
    ),
    converter(
        "cwebp dwebp rsvg-convert mmdc swagger-cli openapi-typescript terser uglifyjs postcss tailwindcss",
        Outputs("-o --output"),
    ),
    converter("age sops", All(&[Outputs("-o --output"), Formats(&Formatter::with("-i --in-place", ""))])),
    converter("inkscape", Outputs("-o --export-filename")),
    converter("gs", Outputs("-o -sOutputFile")),
    converter(
        "svgo",
        All(&[Outputs("-o --output"), Formats(&Formatter::always("svg").unless("-o --output"))]),
    ),
    converter(
        "sips",
        All(&[Outputs("-o --out"), Formats(&Formatter::always("").unless("-o --out -g --getProperty"))]),
    ),
    rewriter("jupyter jupyter-nbconvert", &Formatter::with("--inplace --clear-output", "")),
    rewriter(
        "mogrify optipng oxipng jpegoptim nbstripout strip upx recode",
        &Formatter::always("").unless("-o -d --dest -path -out -dir -format"),
    ),
    rewriter("exiftool", &Formatter::with("-overwrite_original -overwrite_original_in_place", "")),
    program("pdftk").writes(&Syntax::WORDS, pdftk),
    program("convert magick wkhtmltopdf pdfunite qpdf sox rst2html").writes(&Syntax::WORDS, last_operand),
    program("pdftotext").writes(&PDFTOTEXT, second_operand),
    program("pg_dump pg_dumpall").options(&PG_DUMP).files(Outputs("-f --file")),
    program("ffmpeg").writes(&Syntax::WORDS, ffmpeg),
    program("gpg gpg2")
        .writes(&Syntax::new("oru", &["output"]).abbreviated(&[]), gpg)
        .secrets("--passphrase"),
    program("ssh-keygen").writes(&SSH_KEYGEN, ssh_keygen).does(Changes).secrets("-N -P"),
];

const PDFTOTEXT: Syntax =
    Syntax::new("flrxyWH", &["enc", "eol", "opw", "upw", "fixed", "colspacing"]).single_dash();
const PG_DUMP: Syntax = Syntax { attached: "etTN", ..Syntax::new("dEfFhjnpUZ", &["file"]).abbreviated(&[]) };
const SSH_KEYGEN: Syntax = Syntax::new("abCDEFfIJjKMmNnOPRrSstVwYZz", &[]);

/// `pdftk IN... output OUT`
fn pdftk(process: &mut Process, call: &Call) {
    let named = call.operands.iter().skip_while(|word| **word != "output").nth(1);
    named
        .filter(|path| **path != "-")
        .into_iter()
        .for_each(|path| output::write(process, path, call.arguments));
}

/// `convert IN... OUT`
fn last_operand(process: &mut Process, call: &Call) {
    match (call.operands.as_slice(), call.arguments.last()) {
        (["mogrify", files @ ..], _) => edit_all(process, files, None),
        (files, _) if call.has_any("--replace-input") => edit_all(process, files, None),
        _ if call.mentions("identify --check --show-npages --info --i -n") => {}
        ([_, _, ..], Some(last)) if !last.starts_with('-') => output::write(process, last, call.arguments),
        _ => {}
    }
}

/// `uniq IN OUT` and `xxd IN OUT`.
pub fn second_operand(process: &mut Process, call: &Call) {
    if let [_, path] = call.operands[..]
        && path != "-"
    {
        output::write(process, path, call.arguments);
    }
}

/// These ask before they overwrite, and with nothing to answer them that is a no.
fn is_answered(process: &Process) -> bool {
    process.context.input.as_ref().is_some_and(|input| !input.text.is_empty())
}

/// Any word that is no option's value is an output. Nearly every option has a value.
fn ffmpeg(process: &mut Process, call: &Call) {
    const FLAGS: &str = "-y -n -an -vn -sn -dn -shortest -hide_banner -nostdin -nostats -stats -re -copyts";
    if !call.has_any("-y") && !is_answered(process) {
        return;
    }
    let takes_value = |word: &str| word.starts_with('-') && !is_among(FLAGS, word);
    for (at, pair) in call.arguments.windows(2).enumerate() {
        let is_last = at + 2 == call.arguments.len();
        match pair {
            [before, word] if word.starts_with('-') || before == "-i" || takes_value(before) && !is_last => {}
            // A numbered series, such as `frame%03d.png`.
            [_, path] if path.contains('%') => process.may_lose_unseen(),
            [_, path] => output::write(process, path, call.arguments),
            _ => {}
        }
    }
}

fn gpg(process: &mut Process, call: &Call) {
    if !call.has_any("--yes") {
        return;
    }
    if output::paths(call, "-o --output").next().is_some() {
        return output::write_options(process, "-o --output", call);
    }
    // It makes up a name by adding an ending or taking one off.
    process.may_lose_unseen();
}

fn ssh_keygen(process: &mut Process, call: &Call) {
    let home = process.variable("HOME").unwrap_or_default();
    let default = match call.has("RH", "") {
        true => format!("{home}/.ssh/known_hosts"),
        false => format!("{home}/.ssh/id_{}", call.value("t", "").unwrap_or("ed25519")),
    };
    let path = call.value("f", "").unwrap_or(&default);
    if call.has("pcRH", "") {
        edit_all(process, &[path], None);
    } else if !call.has("AlyeiBDFLQrsY", "") && (is_answered(process) || process.exists(path).may_fail()) {
        if is_answered(process) {
            output::replace(process, path);
        }
        output::replace(process, &format!("{path}.pub"));
    }
}
