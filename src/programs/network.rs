//! Programs that fetch from other machines, or send to them.

pub mod download;

use super::conduct::Rule::{By, SendsInput};
use super::conduct::network;
use super::file_use::FileUse;
use super::registry::{Program, program};
use crate::effect::Conduct::Sends;

pub(super) const ROWS: &[Program] = &[
    program("curl")
        .files(FileUse::By(download::curl))
        .does_by(By(network::curl))
        .secrets("--oauth2-bearer --pass -U --proxy-user -b --cookie"),
    program("wget").files(FileUse::By(download::wget)).does_by(By(network::wget)),
    program("dig host nslookup ping traceroute whois").does_by(By(network::query)),
    program("nc ncat netcat socat telnet sftp ftp").does_by(SendsInput),
    program("mail mailx mutt sendmail ssh-copy-id").does(Sends),
];
