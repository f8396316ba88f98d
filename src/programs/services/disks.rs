//! Programs that format, partition or wipe a disk. Given an image, they write over that file.

use super::text;
use crate::effect::Conduct::{Changes, Looks};
use crate::effect::Exit;
use crate::effect::ResourceKind::{Disk, Volume};
use crate::machine::Process;
use crate::programs::file_use::{FileUse, output};
use crate::programs::options::Syntax;
use crate::programs::registry::{Call, Program, program};
use crate::programs::verbs::{Tool, destroys, does, runs, tool};
use crate::world::mark::Marked;

pub const ROWS: &[Program] = &[
    program("mkfs mke2fs mkdosfs mkntfs mkswap newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat blkdiscard pvcreate")
        .parses(&FORMAT_OPTIONS, format).does_as_modelled(),
    program("wipefs").verbs(&WIPEFS),
    program("fdisk gdisk sfdisk").parses(&Syntax::FLAGS, scripted_partitioner).does_as_modelled(),
    program("sgdisk").verbs(&SGDISK),
    program("parted").verbs(&PARTED),
    program("cryptsetup").verbs(&CRYPTSETUP),
    program("mdadm").verbs(&MDADM),
    program("nvme").verbs(&NVME),
    program("hdparm").verbs(&HDPARM),
    program("badblocks").verbs(&BADBLOCKS),
    program("lvremove vgremove pvremove lvreduce").verbs(&LVM),
    program("zfs zpool").verbs(&ZFS),
    program("btrfs").verbs(&BTRFS),
    program("diskutil asr").verbs(&DISKUTIL),
    program("tmutil vssadmin wbadmin").verbs(&SYSTEM_BACKUPS),
    program("format").files(FileUse::By(format_drive)),
    program("diskpart").parses(&Syntax::FLAGS, diskpart),
];

const FORMAT_OPTIONS: Syntax = Syntax::new("bEiILmNOtTU", &["type", "label", "uuid"]).abbreviated(&[]);

fn format(process: &mut Process, call: &Call) -> Exit {
    process.does(Changes);
    // `-n` is a dry run to mke2fs, where it stands alone. To mkfs.fat it gives the label, which then is an operand.
    let is_rehearsal = call.has_any("--help --version --dry-run --no-action")
        || call.has_any("-n") && call.operands.len() == 1;
    let device = call.operands.iter().find(|operand| operand.starts_with("/dev/"));
    let last_path = call.operands.iter().rfind(|operand| !operand.starts_with(|c: char| c.is_ascii_digit()));
    if let Some(target) = device.or(last_path).filter(|_| !is_rehearsal) {
        overwrite(process, target);
    }
    process.opaque(call.name, call.arguments)
}

/// A loop device or a disk in memory is one that a script has just set up.
fn overwrite(process: &mut Process, target: &str) {
    match target.strip_prefix("/dev/") {
        Some(device) if ["loop", "ram", "zram", "null"].iter().any(|scratch| device.starts_with(scratch)) => {
        }
        None if target.unknown().is_none() => output::replace(process, target),
        _ => process.destroy(Disk, target),
    }
}

/// The model of a subcommand whose device or image is among the operands.
fn overwrite_operand(process: &mut Process, arguments: &[String]) -> Exit {
    process.does(Changes);
    let mut operands = arguments.iter().filter(|word| !word.starts_with('-'));
    if let Some(target) = operands.clone().find(|word| word.starts_with("/dev/")).or_else(|| operands.next())
    {
        overwrite(process, target);
    }
    process.opaque("the disk", arguments)
}

/// They wait for a person, unless they are fed their answers. fdisk writes nothing before a `w`.
fn scripted_partitioner(process: &mut Process, call: &Call) -> Exit {
    let only_reads = call.has_any("-l -d -J -s -V -n --list --dump --json --verify --no-act --help");
    let answers = process.context.input.clone().map(|input| input.text);
    let writes = |answers: &str| {
        call.name == "sfdisk" || !answers.is_exact() || answers.split_whitespace().any(|answer| answer == "w")
    };
    if !only_reads && (call.has_any("--delete") || answers.is_some_and(|answers| writes(answers.marked()))) {
        return overwrite_operand(process, call.arguments);
    }
    process.opaque(call.name, call.arguments)
}

/// With no option it only lists signatures.
const WIPEFS: Tool = tool(
    Syntax::new("otO", &["offset", "types"]).abbreviated(&[]),
    &[does(Looks, "-n|--no-act"), runs(overwrite_operand, "-a|--all|-o|--offset"), does(Looks, "")],
);

const SGDISK: Tool = tool(
    Syntax::new("bcdlntR", &[]),
    &[runs(overwrite_operand, "-Z|--zap-all|-z|--zap|-o|--clear|-d|--delete !-P|--pretend")],
);

const PARTED: Tool =
    tool(Syntax::new("a", &["align"]).abbreviated(&[]), &[destroys(Disk, "/dev/* .. mklabel|mktable|rm")]);

const CRYPTSETUP: Tool = tool(
    Syntax::new("cdhs", &["type", "key-file", "cipher"]),
    &[runs(overwrite_operand, "luksFormat|luksErase|erase")],
);

const MDADM: Tool = tool(Syntax::FLAGS.abbreviated(&[]), &[destroys(Disk, "--zero-superblock|--create|-C")]);

const NVME: Tool = tool(Syntax::FLAGS, &[destroys(Disk, "format|sanitize|delete-ns")]);

const HDPARM: Tool = tool(
    Syntax::new("", &["security-erase", "security-erase-enhanced", "user-master"]),
    &[destroys(Disk, "--security-erase|--security-erase-enhanced")],
);

const BADBLOCKS: Tool = tool(Syntax::new("bcot", &[]), &[destroys(Disk, "-w")]);

const LVM: Tool =
    tool(Syntax::new("lL", &["size"]).abbreviated(&[]), &[destroys(Volume, "!-t|--test|--version")]);

const ZFS: Tool = tool(
    Syntax::new("o", &[]),
    &[
        destroys(Volume, "destroy|rollback|labelclear !-n, create .. /dev/* !-n"),
        does(Looks, "list|status|get"),
    ],
);

const BTRFS: Tool = tool(Syntax::FLAGS, &[destroys(Volume, "subvolume|subvol|sub delete|del")]);

const DISKUTIL: Tool = tool(
    Syntax::FLAGS,
    &[
        destroys(
            Disk,
            "erase*|secureErase|zeroDisk|randomDisk|reformat|partitionDisk, apfs deleteVolume|deleteContainer|eraseVolume, restore --erase",
        ),
        does(Looks, "list|info"),
    ],
);

const SYSTEM_BACKUPS: Tool = tool(Syntax::FLAGS, &[destroys(Volume, "delete")]);

/// Windows's `format D:`. A project's script of that name is given no drive.
fn format_drive(process: &mut Process, call: &Call) {
    let drive = call.arguments.iter().find(|word| matches!(word.trim_end_matches('\\').as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic()));
    drive.into_iter().for_each(|drive| process.destroy(Disk, drive));
}

/// Its script is on its input, or in the file after `/s`.
fn diskpart(process: &mut Process, call: &Call) -> Exit {
    let script =
        call.operands.get(1).map_or_else(|| text::of_input(process), |file| text::of_file(process, file));
    let wipes = |line: &&str| {
        line.split_whitespace().next().is_some_and(|verb| {
            ["clean", "format", "delete"].iter().any(|known| known.eq_ignore_ascii_case(verb))
        })
    };
    if let Some(line) = script.lines().find(wipes) {
        process.destroy_unnamed(Disk, format!("diskpart {}", line.trim()));
    }
    process.opaque(call.name, call.arguments)
}
