//! Programs that only print what their arguments say: `echo`, `seq`, `date` and their kin.

use crate::effect::Conduct;
use crate::effect::{Exit, Status, Stream};
use crate::machine::Process;
use crate::programs::conduct::looks_if;
use crate::programs::escapes::{self, Escapes};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::world::environment::Tools;
use crate::world::glob::MAX_PATHS;
use crate::world::mark::Hole;

pub fn echo(process: &mut Process, arguments: &[String]) -> Exit {
    if !process.context.output_wanted {
        return Status::Success.into();
    }
    let is_flags = |word: &&String| {
        word.strip_prefix('-')
            .is_some_and(|flags| !flags.is_empty() && flags.chars().all(|c| "neE".contains(c)))
    };
    let (flags, words) = arguments.split_at(arguments.iter().take_while(is_flags).count());
    let flags = flags.concat();
    let (text, is_cut) = match flags.chars().rfind(|c| matches!(c, 'e' | 'E')) {
        Some('e') => escapes::decode(&words.join(" "), Escapes::Echo),
        _ => (words.join(" "), false),
    };
    Exit::printing(if is_cut || flags.contains('n') { Stream::whole(text) } else { Stream::line(&text) })
}

pub fn seq(process: &mut Process, arguments: &[String]) -> Exit {
    let (pads, numbers) =
        arguments.strip_prefix(&["-w".to_owned()]).map_or((false, arguments), |rest| (true, rest));
    let numbers: Option<Vec<i32>> = numbers.iter().map(|number| number.parse().ok()).collect();
    let (first, step, last): (i64, i64, i64) = match numbers.as_deref() {
        Some(&[last]) => (1, 1, i64::from(last)),
        Some(&[first, last]) => (first.into(), 1, last.into()),
        Some(&[first, step, last]) if step != 0 => (first.into(), step.into(), last.into()),
        _ => return some_numbers(process),
    };
    let count = if (last - first) * step.signum() < 0 { 0 } else { (last - first) / step + 1 };
    if !process.context.output_wanted || count > MAX_PATHS as i64 || !process.analysis.spend(count as usize) {
        return some_numbers(process);
    }
    let width = if pads { first.to_string().len().max(last.to_string().len()) } else { 0 };
    Exit::printing(Stream::lines((0..count).map(|nth: i64| format!("{:0width$}", first + nth * step))))
}

/// Two holes stand for any number of numbers.
fn some_numbers(process: &Process) -> Exit {
    let holes = [0, 1].map(|nth| process.analysis.hole(&process.context.site, Hole::Number, nth).to_string());
    Exit { status: Status::Either, output: Stream::lines(holes).with_extent(crate::effect::Extent::ANY_PART) }
}

/// `nproc`, and `wc` on its input.
pub fn number(process: &mut Process, _: &[String]) -> Exit {
    Exit::printing(Stream::line(&process.analysis.hole(&process.context.site, Hole::Number, 0).to_string()))
}

pub fn wc(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::FLAGS.parse(arguments);
    if parsed.operands.is_empty() && parsed.options.len() == 1 {
        number(process, arguments)
    } else {
        process.unknown_output("wc", arguments)
    }
}

pub const DATE: Syntax =
    Syntax { attached: "I", ..Syntax::new("dfrv", &["date", "reference"]).abbreviated(&[]) };

/// Any operand but a format sets the clock.
pub fn date_conduct(_: &Process, call: &Call) -> Conduct {
    looks_if(call.operands.iter().all(|operand| operand.starts_with('+')) && !call.has("s", "set"))
}

/// Each field is a hole: not known, but unable to lead out of its folder.
pub fn date(process: &mut Process, arguments: &[String]) -> Exit {
    let Some(format) = arguments.iter().find_map(|argument| argument.strip_prefix('+')) else {
        return process.unknown_output("date", &[]);
    };
    // Given BSD's options, GNU's prints nothing, and `logs/$day` comes to mean `logs/`.
    let parsed = DATE.parse(arguments);
    let is_foreign = process.analysis.environment.tools != Tools::Bsd && parsed.has("jv", "");
    if is_foreign && process.analysis.either() {
        return Status::Failure.into();
    }
    let mut text = String::new();
    let mut chars = format.chars();
    while let Some(c) = chars.next() {
        let shape = match (c == '%').then(|| chars.find(|flag| !matches!(flag, '-' | '0'..='9'))).flatten() {
            None | Some('%') => {
                text.push(c);
                continue;
            }
            Some('F') => "0-0-0",
            Some('T') => "0:0:0",
            Some('R') => "0:0",
            Some('a' | 'A' | 'b' | 'B' | 'h' | 'p' | 'Z') => "a",
            Some(field) if "CdGgHIjmMNsSuUVwWyY".contains(field) => "0",
            Some(_) => return process.unknown_output("date", &[]),
        };
        for c in shape.chars() {
            let hole = |kind| process.analysis.hole(&process.context.site, kind, text.len());
            text.push(match c {
                '0' => hole(Hole::Number),
                'a' => hole(Hole::Word),
                separator => separator,
            });
        }
    }
    Exit::printing(Stream::line(&text))
}

pub fn whoami(process: &mut Process, _: &[String]) -> Exit {
    let user = process.analysis.environment.variable("USER").filter(|_| !process.context.elevated);
    user.map_or_else(|| process.unknown_output("whoami", &[]), |user| Exit::printing(Stream::line(user)))
}

pub fn uuidgen(process: &mut Process, _: &[String]) -> Exit {
    Exit::printing(Stream::line(&process.analysis.fresh_hole().to_string()))
}

pub fn id(process: &mut Process, arguments: &[String]) -> Exit {
    match arguments {
        [flag] if flag == "-u" || flag == "-g" => number(process, arguments),
        [flag] if flag == "-un" => whoami(process, arguments),
        _ => process.unknown_output("id", arguments),
    }
}

/// `pgrep` and `pidof`, unless they are asked for names too.
pub fn process_ids(process: &mut Process, arguments: &[String]) -> Exit {
    match Syntax::new("uP", &[]).parse(arguments).has_only("fnouxP", &[]) {
        true => some_numbers(process),
        false => process.unknown_output("pgrep", arguments),
    }
}

/// `openssl rand -hex 4`, or longer, makes a name that nothing has.
pub fn openssl(process: &mut Process, arguments: &[String]) -> Exit {
    match arguments {
        [verb, form, bytes]
            if verb == "rand" && form == "-hex" && bytes.parse().is_ok_and(|bytes: u32| bytes >= 4) =>
        {
            uuidgen(process, arguments)
        }
        _ => process.opaque("openssl", arguments),
    }
}

/// A command sleeps to wait for what some other process makes.
pub fn sleep(process: &mut Process, _: &[String]) -> Exit {
    process.changes.files.disturbed = true;
    Status::Success.into()
}
