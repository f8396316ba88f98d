//! Tools that make infrastructure from a description, and tear it down again.

use crate::effect::Conduct::{self, Changes, Looks, Sends, Tests};
use crate::effect::ResourceKind::Infrastructure;
use crate::programs::editors::formatter::TOOLCHAIN;
use crate::programs::file_use::FileUse::Formats;
use crate::programs::options::Syntax;
use crate::programs::registry::{Program, program};
use crate::programs::verbs::{Tool, destroys, does, tool};

pub const ROWS: &[Program] = &[
    program("terraform tofu terragrunt").files(Formats(&TOOLCHAIN)).verbs(&TERRAFORM),
    program("pulumi").verbs(&PULUMI),
    program("cdk aws-cdk cdktf sam serverless sls sst azd amplify ampx copilot eb").verbs(&STACKS),
    program("virsh vboxmanage qm pct").verbs(&HYPERVISORS),
];

const TERRAFORM: Tool = tool(
    Syntax::new("", &["var", "var-file", "target"]).single_dash(),
    &[
        does(Changes, "plan|init|validate, run-all|run plan"),
        destroys(
            Infrastructure,
            "destroy|destroy-all, apply --destroy, run-all|run destroy, run-all|run apply --destroy, workspace delete --force",
        ),
        does(Looks, "version|show|output, state list"),
        does(Sends, "apply"),
        does(Conduct::Formats, "fmt"),
        does(Tests, "test"),
    ],
);

const PULUMI: Tool = tool(
    Syntax::new("Cs", &["stack", "cwd"]),
    &[
        destroys(Infrastructure, "destroy|down|dn, stack rm -f|--force"),
        does(Looks, "version"),
        does(Sends, "up"),
    ],
);

const STACKS: Tool = tool(
    Syntax::FLAGS,
    &[
        // `amplify remove auth` changes only the description.
        does(Changes, "remove auth|api|storage|function|hosting|analytics"),
        destroys(
            Infrastructure,
            "destroy|delete|remove|down|terminate, app|env|sandbox|storage delete|remove",
        ),
    ],
);

/// `virsh destroy web` only stops a virtual machine, but Proxmox's `qm destroy 101` deletes one. The number tells them
/// apart.
const HYPERVISORS: Tool = tool(
    Syntax::new("c", &[]),
    &[destroys(
        Infrastructure,
        "undefine --remove-all-storage|--storage, vol-delete|vol-wipe|pool-delete, unregistervm|closemedium --delete|--delete-all, destroy 1*|2*|3*|4*|5*|6*|7*|8*|9*",
    )],
);
