//! Programs that fetch from other machines, or send to them.

pub mod conduct;
pub mod download;

use super::conduct::Rule::By;
use super::registry::{Program, program};
use crate::effect::Conduct::Sends;

pub(super) const ROWS: &[Program] = &[
    program("curl")
        .writes(&download::CURL, download::curl)
        .does_by(By(conduct::curl))
        .secrets("--oauth2-bearer --pass -U --proxy-user -b --cookie"),
    program("wget").writes(&download::WGET, download::wget).does_by(By(conduct::wget)),
    program("dig host nslookup ping traceroute whois").does_by(By(conduct::query)),
    program("nc ncat netcat socat telnet sftp ftp").does_by(By(conduct::connection)),
    program("mail mailx mutt sendmail ssh-copy-id").does(Sends),
];
