//! Kubernetes. Pods and deployments come back from their manifests; namespaces and volumes take data with them.

use super::containers::{self, running, visit};
use super::text;
use crate::effect::Conduct::{Changes, Destroys, Looks, Sends};
use crate::effect::ResourceKind::{Cluster, Volume};
use crate::effect::{Exit, ResourceKind};
use crate::machine::guest::HOME;
use crate::machine::{Located, Process};
use crate::programs::options::Syntax;
use crate::programs::registry::{Program, program};
use crate::programs::verbs::{Tool, destroys, does, is_rehearsal, runs, tool};
use crate::world::view::Follow;

pub const ROWS: &[Program] = &[
    program("kubectl oc kubecolor").verbs(&KUBECTL).secrets("--token --password"),
    program("helm helmfile").verbs(&HELM),
    program("kind k3d minikube eksctl kops kubeadm microk8s k3s talosctl").verbs(&CLUSTER_TOOLS),
    program("argocd flux velero").verbs(&DELIVERY_TOOLS),
];

const OPTIONS: Syntax = Syntax::new(
    "cfklnos",
    &[
        "namespace",
        "context",
        "kubeconfig",
        "cluster",
        "container",
        "filename",
        "kustomize",
        "selector",
        "output",
        "grace-period",
        "timeout",
    ],
);

const KUBECTL: Tool = tool(
    OPTIONS,
    &[
        runs(delete, "delete"),
        runs(exec, "exec|run|rsh"),
        runs(containers::copy, "cp"),
        does(
            Looks,
            "get|describe|logs|top|explain|version|api-resources, config view|current-context|get-contexts, rollout status",
        ),
        does(Sends, "apply|create|patch|replace|scale|set|rollout"),
    ],
);

const HELM: Tool = tool(
    Syntax::new("efn", &["namespace", "kube-context"]),
    &[
        does(Looks, "list|ls|status|history|get|version"),
        destroys(Cluster, "uninstall|delete|del|un|destroy"),
        does(Sends, "install|upgrade|push|rollback"),
    ],
);

const CLUSTER_TOOLS: Tool = tool(
    Syntax::new("p", &[]),
    &[
        runs(
            |process, arguments| {
                process.spawn(
                    &[
                        &["kubectl".to_owned()],
                        arguments.strip_prefix(&["--".to_owned()]).unwrap_or(arguments),
                    ]
                    .concat(),
                )
            },
            "kubectl",
        ),
        destroys(Cluster, "delete cluster|clusters, cluster delete|rm|destroy, reset"),
        does(Destroys, "delete *"),
        destroys(Cluster, "delete"),
    ],
);

const DELIVERY_TOOLS: Tool = tool(
    Syntax::new("n", &[]),
    &[destroys(Cluster, "app|backup delete, delete kustomization|ks|helmrelease|hr|backup")],
);

/// The types whose deletion takes data along, in all their spellings.
const HOLD_DATA: [(ResourceKind, &str); 2] = [
    (
        Cluster,
        "ns namespace namespaces project projects crd crds customresourcedefinition customresourcedefinitions",
    ),
    (
        Volume,
        "pv pvc pvcs persistentvolume persistentvolumes persistentvolumeclaim persistentvolumeclaims volumesnapshot volumesnapshots",
    ),
];

fn kind_of(object_type: &str) -> Option<ResourceKind> {
    let name = object_type.split('.').next().unwrap_or(object_type);
    HOLD_DATA
        .iter()
        .find(|(_, names)| names.split(' ').any(|known| known.eq_ignore_ascii_case(name)))
        .map(|(kind, _)| *kind)
}

/// `delete TYPE,TYPE NAME`, `delete TYPE/NAME` or `delete -f FILE`.
fn delete(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = OPTIONS.parse(arguments);
    if is_rehearsal(&parsed) {
        process.does(Changes);
        return process.opaque("kubectl", arguments);
    }
    process.does(Destroys);
    let listed = parsed.operands.first().into_iter().flat_map(|types| types.split(','));
    let mut types = listed.chain(parsed.operands.iter().filter_map(|word| Some(word.split_once('/')?.0)));
    let is_everything = parsed.operands.first() == Some(&"all") && parsed.has_any("--all");
    if let Some(kind) = types.find_map(kind_of).or(is_everything.then_some(Cluster)) {
        process.destroy(kind, parsed.operands.join(" "));
    }
    for path in parsed.values_of("-f --filename -k --kustomize") {
        for manifest in manifests(process, path) {
            // An indented `kind:` belongs to something that the object refers to, such as a `roleRef`.
            for name in
                manifest.lines().filter_map(|line| line.strip_prefix("kind:")?.split_whitespace().next())
            {
                let name = name.trim_matches(['"', '\'']);
                kind_of(name).into_iter().for_each(|kind| process.destroy(kind, format!("{name} ({path})")));
            }
        }
    }
    process.opaque("kubectl", arguments)
}

/// The text of a file, or of each YAML file in a folder.
fn manifests(process: &Process, path: &str) -> Vec<String> {
    const MAX_FILES: usize = 200;
    let Located::Found(found) = process.locate(path, Follow::Always) else {
        return vec![text::of_file(process, path)];
    };
    let inside = found
        .entries
        .iter()
        .filter(|entry| entry.is_folder())
        .filter_map(|folder| process.children(folder).ok())
        .flatten();
    let files =
        inside.filter(|file| file.name().ends_with(".yaml") || file.name().ends_with(".yml")).take(MAX_FILES);
    files
        .map(|file| text::of_file(process, &process.show(&file.path)))
        .chain([text::of_file(process, path)])
        .collect()
}

fn exec(process: &mut Process, arguments: &[String]) -> Exit {
    let mut parts = arguments.splitn(2, |word| word == "--");
    let own = OPTIONS.up_to_operand().parse(parts.next().unwrap_or_default());
    let Some((pod, rest)) = own.rest.split_first() else { return process.opaque("kubectl", arguments) };
    let command = parts.next().unwrap_or(rest);
    visit(process, running(pod), HOME, |process| process.spawn(command))
}
