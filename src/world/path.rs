//! Absolute paths, the same on every platform.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::mark;

/// The kind of system that a command runs on. It is a value so that Windows is tested everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    Posix,
    Windows,
}

impl Flavor {
    pub const NATIVE: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };
}

/// A local absolute path: a root (`/` or `C:/`), then names joined by `/`, none of them `.` or `..`.
///
/// Paths order by component, so all that is in a folder sorts directly after it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AbsPath(Arc<str>);

/// One spelling for the names that a Mac's volume takes to be the same: in either case, and composed or not.
pub fn folded_name(name: &str) -> String {
    gix_utils::str::precompose(name.into()).to_lowercase()
}

impl AbsPath {
    pub fn posix_root() -> Self {
        Self("/".into())
    }

    pub fn drive(letter: char) -> Self {
        Self(format!("{}:/", letter.to_ascii_uppercase()).into())
    }

    /// Reads a path that is absolute as the system spells it. `..` is folded without looking at links.
    pub fn parse(text: &str, flavor: Flavor) -> Option<Self> {
        match flavor {
            Flavor::Posix => Some(Self::posix_root().join(text.strip_prefix('/')?)),
            Flavor::Windows => {
                let text = text.replace('\\', "/");
                let mut chars = text.strip_prefix("//?/").unwrap_or(&text).chars();
                let letter = chars.next().filter(char::is_ascii_alphabetic)?;
                Some(Self::drive(letter).join(chars.as_str().strip_prefix(":/")?))
            }
        }
    }

    pub fn from_native(path: &std::path::Path) -> Option<Self> {
        Self::parse(&mark::from_bytes(path.as_os_str().as_encoded_bytes()), Flavor::NATIVE)
    }

    #[cfg(unix)]
    pub fn to_native(&self) -> PathBuf {
        use std::os::unix::ffi::OsStrExt;
        std::ffi::OsStr::from_bytes(&mark::to_bytes(&self.0)).into()
    }

    #[cfg(not(unix))]
    pub fn to_native(&self) -> PathBuf {
        String::from_utf8_lossy(&mark::to_bytes(&self.spelled())).into_owned().into()
    }

    /// With `/` between names, on every flavour.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As its system writes it: with `\` on a drive.
    pub fn spelled(&self) -> String {
        if self.drive_letter().is_some() { self.0.replace('/', "\\") } else { self.0.to_string() }
    }

    pub fn drive_letter(&self) -> Option<char> {
        self.0.chars().next().filter(|&first| first != '/')
    }

    fn root_len(&self) -> usize {
        if self.drive_letter().is_some() { 3 } else { 1 }
    }

    pub fn root(&self) -> Self {
        self.drive_letter().map_or_else(Self::posix_root, Self::drive)
    }

    pub fn is_root(&self) -> bool {
        self.0.len() == self.root_len()
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.get(self.root_len()..).unwrap_or_default().split('/').filter(|name| !name.is_empty())
    }

    /// The last name. A root has none.
    pub fn name(&self) -> Option<&str> {
        self.names().next_back()
    }

    pub fn parent(&self) -> Option<Self> {
        if self.is_root() {
            return None;
        }
        let end = self.0.rfind('/')?.max(self.root_len());
        self.0.get(..end).map(|text| Self(text.into()))
    }

    /// This path, then each folder above it.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// Appends names separated by `/`. `..` is folded without looking at links.
    pub fn join(&self, relative: &str) -> Self {
        let root_len = self.root_len();
        let mut text = String::with_capacity(self.0.len() + relative.len() + 1);
        text.push_str(&self.0);
        for name in relative.split('/') {
            match name {
                "" | "." => {}
                ".." => text.truncate(text.rfind('/').unwrap_or_default().max(root_len)),
                _ => {
                    if text.len() > root_len {
                        text.push('/');
                    }
                    text.push_str(name);
                }
            }
        }
        Self(text.into())
    }

    /// One spelling for all the paths that the flavour takes to be the same.
    pub fn folded(&self, flavor: Flavor) -> Self {
        match flavor {
            Flavor::Posix => self.clone(),
            Flavor::Windows => Self(self.0.to_uppercase().into()),
        }
    }

    /// The names that lead from `folder` to here, joined by `/`. Empty if they are the same path.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        let rest = self.0.strip_prefix(&*folder.0)?;
        if rest.is_empty() || folder.is_root() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// Is this `folder` itself, or inside it?
    pub fn is_within(&self, folder: &Self) -> bool {
        self.below(folder).is_some()
    }

    pub fn is_strictly_within(&self, folder: &Self) -> bool {
        self.below(folder).is_some_and(|rest| !rest.is_empty())
    }
}

impl Ord for AbsPath {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let rank = |byte: u8| if byte == b'/' { 0 } else { u16::from(byte) + 1 };
        match self.0.bytes().zip(other.0.bytes()).find(|(ours, theirs)| ours != theirs) {
            Some((ours, theirs)) => rank(ours).cmp(&rank(theirs)),
            None => self.0.len().cmp(&other.0.len()),
        }
    }
}

impl PartialOrd for AbsPath {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for AbsPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn posix(text: &str) -> AbsPath {
        AbsPath::parse(text, Flavor::Posix).unwrap()
    }

    #[test]
    fn parsing_normalises() {
        let cases = [
            ("/a//b/./c/../", Flavor::Posix, Some("/a/b")),
            ("/../..", Flavor::Posix, Some("/")),
            ("a/b", Flavor::Posix, None),
            (r"c:\Users\..\..\x", Flavor::Windows, Some("C:/x")),
            (r"\\?\D:\a", Flavor::Windows, Some("D:/a")),
            (r"\\host\share", Flavor::Windows, None),
            ("C:notes", Flavor::Windows, None),
        ];
        for (text, flavor, expected) in cases {
            assert_eq!(AbsPath::parse(text, flavor).as_ref().map(AbsPath::as_str), expected, "{text}");
        }
    }

    #[test]
    fn containment_goes_by_whole_names() {
        assert_eq!(posix("/a/b/c").below(&posix("/a")), Some("b/c"));
        assert_eq!(posix("/a").below(&posix("/")), Some("a"));
        assert_eq!(posix("/ab").below(&posix("/a")), None);
        assert!(!posix("/a").is_strictly_within(&posix("/a")));
    }

    #[test]
    fn a_folder_sorts_directly_before_its_contents() {
        let mut paths = ["/a.b", "/a/z", "/a", "/a-"].map(posix);
        paths.sort();
        assert_eq!(paths, ["/a", "/a/z", "/a-", "/a.b"].map(posix));
    }

    #[test]
    fn ancestors_end_at_the_root() {
        let path = AbsPath::drive('c').join("a/b");
        assert_eq!(
            path.ancestors().map(|path| path.spelled()).collect::<Vec<_>>(),
            [r"C:\a\b", r"C:\a", r"C:\"]
        );
    }
}
