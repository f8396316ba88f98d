//! Commands that run on another machine. There, a recursive delete outside the temp folder asks.

use super::containers::visit;
use crate::effect::Conduct::{Sends, Unknown};
use crate::effect::Exit;
use crate::effect::ResourceKind::Infrastructure;
use crate::machine::Process;
use crate::machine::code::{Code, Language};
use crate::machine::guest::{self, Guest, GuestKind};
use crate::programs::options::Syntax;
use crate::programs::registry::{Call, Program, program};
use crate::programs::verbs::{Tool, destroys, runs, tool};

pub const ROWS: &[Program] = &[
    program("ssh autossh").parses(&SSH, ssh).does_as_modelled(),
    program("sshpass")
        .parses(&SSHPASS, |process, call| process.spawn(call.rest))
        .does_as_modelled()
        .secrets("-p"),
    program("vagrant").verbs(&VAGRANT),
    program("adb").verbs(&ADB),
];

const SSH: Syntax = Syntax::new("BbcDEeFIiJLlmOoPpQRSWw", &[]).up_to_operand();
const SSHPASS: Syntax = Syntax::new("dfpP", &[]).up_to_operand();

const VAGRANT: Tool =
    tool(Syntax::FLAGS, &[destroys(Infrastructure, "destroy"), runs(with_command_option, "ssh")]);

const ADB: Tool =
    tool(Syntax::new("st", &[]), &[runs(|process, words| run_on(process, "adb", &words.join(" ")), "shell")]);

fn ssh(process: &mut Process, call: &Call) -> Exit {
    process.does(if process.context.input.is_some() { Sends } else { Unknown });
    let Some((destination, rest)) = call.rest.split_first() else {
        return process.opaque(call.name, call.arguments);
    };
    // Options may follow the destination too.
    let later = SSH.parse(rest);
    let has = |options| call.has_any(options) || later.has_any(options);
    let (host, line) = (destination.rsplit('@').next().unwrap_or(destination), later.rest.join(" "));
    if has("-G -N -O -Q -V -W") {
        return process.opaque(call.name, call.arguments);
    }
    // With another port, `localhost` is the way into a virtual machine or a tunnel.
    if matches!(destination.as_str(), "localhost" | "127.0.0.1" | "::1") && !has("-p -J -o") {
        process.context.directory = process
            .variable("HOME")
            .map_or_else(|| process.context.directory.clone(), |home| home.marked().into());
        return process.maybe(|process| shell(process, &line));
    }
    run_on(process, host, &line)
}

/// Hands a line to the shell of another machine. With no line, that shell reads the input.
pub fn run_on(process: &mut Process, host: &str, line: &str) -> Exit {
    let guest = Guest { kind: GuestKind::Machine, name: host.to_owned(), mounts: Vec::new() };
    visit(process, guest, guest::HOME, |process| shell(process, line))
}

fn shell(process: &mut Process, line: &str) -> Exit {
    let code = Code::inline(Language::Bash, line);
    match line {
        "" if process.context.input.is_none() => process.opaque("ssh", &[]),
        "" => process.launch_input(code),
        _ => process.launch(code),
    }
}

/// `gcloud compute ssh HOST --command LINE`, `vagrant ssh -c LINE` and `fly ssh console -C LINE`.
pub fn with_command_option(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("acC", &["app", "command", "project", "zone"]).parse(arguments);
    let after_dashes =
        arguments.splitn(2, |word| word == "--").nth(1).map(|words| SSH.parse(words).rest.join(" "));
    let line = parsed.values_of("-c -C --command").last().map(str::to_owned).or(after_dashes);
    run_on(process, parsed.operands.first().unwrap_or(&"ssh"), &line.unwrap_or_default())
}
