//! The name of a program, whichever way a command spells it.

/// The name that a program goes by: no folder, no Windows extension, no version, in lower case.
pub fn program_name(path: &str) -> String {
    const VERSIONED: &[&str] = &["python", "pypy", "perl"];
    // What npm installs on Windows.
    const SHIMS: &[&str] =
        &["del-cli", "npm", "npx", "pnpm", "pnpx", "premove", "rimraf", "shx", "ts-node", "tsx", "yarn"];
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    let shim =
        name.strip_suffix(".cmd").or_else(|| name.strip_suffix(".ps1")).filter(|stem| SHIMS.contains(stem));
    let name =
        shim.or_else(|| name.strip_suffix(".exe")).or_else(|| name.strip_suffix(".com")).unwrap_or(&name);
    // `mkfs.ext4` is `mkfs -t ext4`.
    let name = if name.starts_with("mkfs.") { "mkfs" } else { name };
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if VERSIONED.contains(&unversioned) { unversioned } else { name }.to_owned()
}
