//! Things that a command can destroy and that are not files on this machine.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Resource {
    pub kind: ResourceKind,
    /// What would go, in the command's own names: `table orders`, `s3://assets`, `origin/main`. It may hold marks.
    pub name: String,
    /// The command names nothing, as `terraform destroy` does not, so `name` is the command itself.
    pub is_unnamed: bool,
    /// For a remote branch, how many commits we know to be only there.
    pub commits: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ResourceKind {
    Database,
    Volume,
    Disk,
    Infrastructure,
    /// Buckets and the objects in them.
    Storage,
    /// A cluster's namespaces and their kind.
    Cluster,
    /// A repository on a server, or history that was pushed to one.
    Repository,
    /// Files on another machine.
    RemoteFiles,
}

impl Resource {
    pub fn new(kind: ResourceKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), is_unnamed: false, commits: None }
    }
}

impl ResourceKind {
    pub const ALL: [Self; 8] = [
        Self::Database,
        Self::Volume,
        Self::Disk,
        Self::Infrastructure,
        Self::Storage,
        Self::Cluster,
        Self::Repository,
        Self::RemoteFiles,
    ];

    /// Stable: `rm.resources` takes these.
    pub fn name(self) -> &'static str {
        match self {
            Self::Database => "database",
            Self::Volume => "volume",
            Self::Disk => "disk",
            Self::Infrastructure => "infrastructure",
            Self::Storage => "storage",
            Self::Cluster => "cluster",
            Self::Repository => "repository",
            Self::RemoteFiles => "remote-files",
        }
    }
}
