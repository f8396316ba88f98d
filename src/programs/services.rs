//! Programs that manage what is not a file here: databases, containers, disks, clouds and other machines.

use super::conduct::Rule::{SendsInput, Verbs};
use super::conduct::verbs;
use super::registry::{Program, program};
use crate::effect::Conduct::Destroys;

pub(super) const ROWS: &[Program] = &[
    program("blkdiscard dropdb dropuser lvremove mke2fs mkfs mkswap vgremove wipefs").does(Destroys),
    program("mysql mariadb mysqldump mariadb-dump mysqladmin").secrets("-p --password"),
    program("mongo mongosh mongodump mongorestore").secrets("-p --password"),
    program("sqlcmd").secrets("-P"),
    program("sshpass").secrets("-p"),
    program("redis-cli").does_by(Verbs(&verbs::REDIS)).secrets("-a --pass"),
    program("prisma").does_by(Verbs(&verbs::PRISMA)),
    program("ssh").does_by(SendsInput),
    program("gh glab").does_by(Verbs(&verbs::GH)),
    program("docker podman").does_by(Verbs(&verbs::DOCKER)),
    program("kubectl oc").does_by(Verbs(&verbs::KUBECTL)),
    program("helm").does_by(Verbs(&verbs::HELM)),
    program("terraform tofu pulumi").does_by(Verbs(&verbs::TERRAFORM)),
    program("aws").does_by(Verbs(&verbs::AWS)),
    program("vercel netlify fly flyctl firebase wrangler").does_by(Verbs(&verbs::HOSTING)),
];
