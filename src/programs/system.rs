//! Programs that report on the machine or manage it, and readers whose output is not followed.

use super::conduct::Rule::{LooksUnless, LooksWithin};
use super::file_use::FileUse::{Filters, Outputs};
use super::file_use::filter;
use super::options::Syntax;
use super::registry::{Program, program};
use super::verbs::{Tool, does, tool};
use crate::effect::Conduct::{Changes, Destroys, Looks};

pub(super) const ROWS: &[Program] = &[
    program(READERS).inert(),
    program("base32 column comm expand fmt fold hexdump join nl od paste pr rev strings unexpand")
        .inert()
        .options(&REFORMATTING)
        .files(Filters(&filter::PLAIN)),
    program("cmp df diff du md5sum ps sha256sum stat type uname wait which").inert(),
    program("jq").inert().options(&Syntax::new("L", &["indent"])).files(Filters(&filter::JQ)),
    program("file").inert().does_by(LooksUnless("-C --compile")),
    program("tree")
        .inert()
        .options(&Syntax::new("HILoPT", &[]))
        .files(Outputs("-o"))
        .does_by(LooksUnless("-o -R")),
    program("bat").does_by(LooksUnless("--pager cache")),
    program("less more").does_by(LooksWithin("-F -N -R -S -X -r", 1)),
    program("man").does_by(LooksWithin("-a -f -k -w", 2)),
    program("hostname").does_by(LooksWithin("-a -A -d -f -i -I -s --fqdn", 0)),
    program("mount").options(&Syntax::new("t", &[])).does_by(LooksWithin("-l -v -t", 0)),
    program("ifconfig").does_by(LooksWithin("-a", 1)),
    program("ipconfig history").does_by(LooksWithin("", 0)),
    program("top").options(&Syntax::new("dlnopu", &[])).does_by(LooksWithin("-b -c -H -d -l -n -o -p -u", 0)),
    program("ss").does_by(LooksUnless("-K -D --kill --diag")),
    program("dmesg").options(&Syntax::new("l", &[])).does_by(LooksWithin("-H -T -k -l", 0)),
    program("journalctl")
        .options(&Syntax::new("npu", &[]))
        .does_by(LooksWithin("-b -e -f -k -r -x --no-pager --user -n -p -u", 0)),
    program("crontab").verbs(&CRONTAB),
    program("kill").inert().does(Changes),
    program("killall pbcopy pkill taskkill umount").does(Changes),
    program("userdel").does(Destroys),
    program("apt apt-get apt-cache dnf yum brew winget choco").verbs(&SYSTEM_PACKAGES),
    program("systemctl").verbs(&SYSTEMCTL),
];

/// Their options take numbers and separators.
const REFORMATTING: Syntax = Syntax::new("cdfknostw", &["table-name"]).abbreviated(&["table"]);

/// No argument makes one of these write, send a file or start a program.
const READERS: &str = "apropos b2sum bc cal cksum col colrm dirs expr factor findstr \
    free getconf getent groups ipcs jobs last locale logname look lsb_release lsblk lscpu \
    lsof md5 mountpoint ncal netstat numfmt printenv pstree readelf sha1sum sha224sum \
    sha384sum sha512sum shasum sum sw_vers systeminfo tasklist tput tsort tty uptime \
    users vmstat w whatis where whereis who yes zcat bzcat xzcat zgrep zipinfo clear help times \
    shellcheck";

const SYSTEM_PACKAGES: Tool = tool(
    Syntax::FLAGS,
    &[
        does(Looks, "list|show|info|search|policy"),
        does(Changes, "install|update|upgrade|remove|uninstall|purge"),
    ],
);

const SYSTEMCTL: Tool = tool(
    Syntax::FLAGS,
    &[
        does(Looks, "status|show|cat|is-active|is-enabled|list-units|list-unit-files|list-timers"),
        does(Changes, "start|stop|restart|reload|enable|disable|daemon-reload"),
    ],
);

const CRONTAB: Tool =
    tool(Syntax::new("u", &[]), &[does(Destroys, "-r"), does(Looks, "-l"), does(Changes, "")]);
