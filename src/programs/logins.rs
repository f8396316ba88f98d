//! Programs of which we know only this: the options that take a password.

use super::registry::{Program, program};

pub(super) const ROWS: &[Program] = &[
    program("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami").secrets("-w"),
    program("ldappasswd").secrets("-w -a -s"),
    program("mosquitto_pub mosquitto_sub ipmitool bcp isql").secrets("-P"),
    program("cypher-shell rdesktop psexec ncftpget ncftpput").secrets("-p"),
    program("snmpget snmpwalk snmpset").secrets("-c -A -X"),
    program("plink pscp psftp").secrets("-pw"),
    program("xfreerdp signtool").secrets("/p"),
    program("useradd usermod").secrets("-p"),
    program("security").secrets("-w -p"),
    program("cmdkey").secrets("/pass"),
];
