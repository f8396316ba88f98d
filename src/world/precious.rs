//! Recognises, by name, the files that are hardest to replace.

/// From the easiest to the hardest to replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precious {
    Weights,
    Dump,
    Database,
    Secrets,
}

const SECRET_NAMES: &[&str] = &[
    ".dev.vars",
    ".git-credentials",
    ".netrc",
    ".pgpass",
    ".pypirc",
    "credentials",
    "credentials.json",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
];

/// `.env.example` and its kind hold no values, and agents rewrite them all the time.
const SAMPLE_ENDINGS: &[&str] = &[".defaults", ".dist", ".example", ".sample", ".schema", ".template"];

/// Caches that only look like databases.
const NOT_DATABASES: &[&str] = &["thumbs.db", "ehthumbs.db", "build.db", "cache.db"];

const COMPRESSED: &[&str] = &[".bz2", ".gz", ".xz", ".zip", ".zst"];

impl Precious {
    pub fn of(file_name: &str) -> Option<Self> {
        let whole = file_name.to_ascii_lowercase();
        let unpacked = COMPRESSED.iter().find_map(|ending| whole.strip_suffix(ending));
        let name = unpacked.unwrap_or(&whole);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let mentions = |words: &[&str]| words.iter().any(|word| stem.contains(word));
        Some(match extension {
            _ if SAMPLE_ENDINGS.iter().any(|ending| name.ends_with(ending)) => return None,
            _ if name.starts_with(".env")
                || name.starts_with(".dev.vars")
                || SECRET_NAMES.contains(&name) =>
            {
                Self::Secrets
            }
            "env" | "jks" | "kdbx" | "key" | "keystore" | "p12" | "p8" | "pfx" | "ppk" | "tfvars" => {
                Self::Secrets
            }
            "json" if stem.ends_with(".tfvars") => Self::Secrets,
            // Bundles of public certificates are copied into many builds.
            "pem" if !mentions(&["cert", "chain", "bundle", "pub", "roots"]) => Self::Secrets,
            "db" if NOT_DATABASES.contains(&name) => return None,
            "accdb" | "db" | "db-wal" | "db3" | "duckdb" | "ibd" | "mdb" | "mdf" | "realm" | "sqlite"
            | "sqlite-wal" | "sqlite3" | "tfstate" => Self::Database,
            "aof" | "bacpac" | "bson" | "dump" | "pgdump" | "rdb" => Self::Dump,
            // Plain `.sql` files are mostly migrations, which builds copy.
            "sql" if unpacked.is_some() || mentions(&["backup", "dump", "export", "prod", "snapshot"]) => {
                Self::Dump
            }
            "ckpt" | "ggml" | "gguf" | "h5" | "hdf5" | "joblib" | "keras" | "npz" | "onnx" | "pdparams"
            | "pt" | "pth" | "safetensors" | "tflite" | "weights" => Self::Weights,
            "bin" | "msgpack" | "pb" | "pickle" | "pkl" | "tar"
                if mentions(&["checkpoint", "model", "weights", ".pth"]) =>
            {
                Self::Weights
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Precious::{self, Database, Dump, Secrets, Weights};

    #[test]
    fn names_tell_what_is_hard_to_replace() {
        let cases = [
            (".env", Some(Secrets)),
            (".env.production.local", Some(Secrets)),
            ("prod.auto.tfvars", Some(Secrets)),
            ("Upload.JKS", Some(Secrets)),
            ("server.pem", Some(Secrets)),
            ("app.sqlite3", Some(Database)),
            ("users.sql.gz", Some(Dump)),
            ("backup-0412.sql", Some(Dump)),
            ("pytorch_model.bin", Some(Weights)),
            ("best.pth.tar", Some(Weights)),
            (".env.example", None),
            ("cacert.pem", None),
            ("0001_init.sql", None),
            ("firmware.bin", None),
            ("Thumbs.db", None),
            ("key", None),
        ];
        for (name, expected) in cases {
            assert_eq!(Precious::of(name), expected, "{name}");
        }
    }
}
