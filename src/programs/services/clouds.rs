//! The command lines of cloud providers.

use super::{remote, storage};
use crate::effect::Conduct::{Destroys, Looks};
use crate::effect::ResourceKind::{Cluster, Database, Infrastructure, Repository, Storage, Volume};
use crate::programs::options::Syntax;
use crate::programs::registry::{Program, program};
use crate::programs::verbs::{Tool, destroys, does, runs, tool};

pub const ROWS: &[Program] = &[
    program("aws awslocal").verbs(&AWS),
    program("gcloud").verbs(&GCLOUD),
    program("az").verbs(&AZURE).secrets("-p --password"),
    program("doctl hcloud linode-cli vultr-cli scw oci openstack civo").verbs(&OTHERS),
];

const AWS: Tool = tool(
    Syntax::new("", &["profile", "region", "endpoint-url", "output", "query"]),
    &[
        does(Looks, "s3 ls, sts get-caller-identity"),
        destroys(
            Storage,
            "s3 rb, s3 rm --recursive, s3api delete-bucket|delete-objects, glacier delete-vault, backup delete-backup-vault|delete-recovery-point",
        ),
        runs(storage::cloud_sync, "s3 sync"),
        runs(storage::copy, "s3 cp|mv"),
        destroys(
            Database,
            "rds|docdb|neptune delete-db-instance|delete-db-cluster|delete-db-snapshot|delete-db-cluster-snapshot, \
        dynamodb delete-table|delete-backup, redshift|memorydb delete-cluster, es|opensearch delete-domain|delete-elasticsearch-domain, \
        elasticache delete-cache-cluster|delete-replication-group, glue|timestream-write delete-database, cognito-idp delete-user-pool",
        ),
        destroys(Volume, "ec2 delete-volume|delete-snapshot, efs|fsx delete-file-system"),
        destroys(Cluster, "eks|ecs|kafka delete-cluster"),
        destroys(Repository, "codecommit|ecr|codeartifact delete-repository"),
        destroys(
            Infrastructure,
            "ec2 terminate-instances|delete-vpc, cloudformation delete-stack|delete-stack-set|delete-stack-instances, \
        route53 delete-hosted-zone, kms schedule-key-deletion, lightsail delete-instance, amplify delete-app, \
        elasticbeanstalk terminate-environment|delete-application, organizations close-account, \
        secretsmanager delete-secret --force-delete-without-recovery",
        ),
        does(Destroys, "s3 rm, * delete-*"),
    ],
);

const GCLOUD: Tool = tool(
    Syntax::new("", &["project", "zone", "region", "account", "configuration"]),
    &[
        destroys(Storage, ".. storage rm -r|-R|--recursive, .. storage buckets delete"),
        runs(storage::remove, "storage rm"),
        runs(storage::cloud_sync, "storage rsync"),
        runs(storage::copy, "storage cp|mv"),
        runs(remote::with_command_option, "compute ssh"),
        destroys(
            Database,
            ".. sql|spanner|bigtable|redis|firestore|alloydb instances|databases|backups|tables|clusters delete, \
        .. sql backups restore, .. firestore bulk-delete",
        ),
        destroys(Volume, ".. compute disks|snapshots delete, .. filestore instances delete"),
        destroys(Cluster, ".. container clusters delete"),
        destroys(Repository, ".. source repos delete, .. artifacts repositories delete"),
        destroys(
            Infrastructure,
            "projects delete, .. compute instances delete, .. deployments|managed-zones delete, .. kms keys versions destroy",
        ),
        does(Destroys, ".. delete"),
    ],
);

const AZURE: Tool = tool(
    Syntax::new("g", &["resource-group", "subscription"]),
    &[
        destroys(
            Storage,
            "storage account|container|share|fs delete, storage blob|file delete-batch, storage remove --recursive, storage fs directory delete",
        ),
        destroys(
            Database,
            "sql|postgres|mysql|mariadb db|server|flexible-server|mi delete, postgres|mysql flexible-server db delete, \
        cosmosdb|redis delete, cosmosdb * database|container|collection delete",
        ),
        destroys(Volume, "disk|snapshot delete"),
        destroys(Cluster, "aks delete"),
        destroys(Repository, "repos|acr delete, acr repository delete !-t|--image, devops project delete"),
        destroys(
            Infrastructure,
            "group|vm|vmss|resource|webapp|functionapp delete, keyvault delete|purge, stack * delete",
        ),
        does(Destroys, ".. delete"),
    ],
);

/// They share one shape: a path of nouns, then a verb.
const OTHERS: Tool = tool(
    Syntax::FLAGS,
    &[
        destroys(Database, ".. database|databases|db|rdb|autonomous-database delete|rm|remove|destroy"),
        destroys(Volume, ".. volume|volumes|snapshot|block-storage delete|rm|remove|destroy"),
        destroys(Storage, ".. bucket delete, .. object bulk-delete"),
        destroys(Cluster, ".. cluster|kubernetes delete|rm|remove, lke cluster-delete"),
        destroys(
            Infrastructure,
            ".. droplet|server|instance|linodes|apps|stack|project|projects delete|rm|remove|terminate|destroy|rebuild",
        ),
    ],
);
