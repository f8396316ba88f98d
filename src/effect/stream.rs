//! What a step prints, and how it ends.

use super::Join;
use crate::world::mark::UnknownId;
use crate::world::path::AbsPath;
use crate::world::text::Text;

/// Whether a step succeeds, or a test holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    Either,
}

impl Status {
    pub fn may_succeed(self) -> bool {
        self != Self::Failure
    }

    pub fn may_fail(self) -> bool {
        self != Self::Success
    }

    /// Success only if both succeed.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Failure, _) | (_, Self::Failure) => Self::Failure,
            (Self::Success, Self::Success) => Self::Success,
            _ => Self::Either,
        }
    }

    pub fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }
}

impl std::ops::Not for Status {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            Self::Either => Self::Either,
        }
    }
}

impl From<bool> for Status {
    fn from(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

impl From<Option<bool>> for Status {
    fn from(success: Option<bool>) -> Self {
        success.map_or(Self::Either, Self::from)
    }
}

impl Join for Status {
    fn join(self, other: Self) -> Self {
        if self == other { self } else { Self::Either }
    }
}

/// Text on a pipe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stream {
    pub text: Text,
    pub extent: Extent,
    /// Files that are still being read while this flows. Sending it into one of them empties that file first.
    pub reading: Vec<AbsPath>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// Exactly this text.
    #[default]
    Whole,
    /// Only some of its records, in any order: it went through a filter, or was printed on some ways only.
    Part { may_be_empty: bool, several: bool },
}

impl Extent {
    pub const ANY_PART: Self = Self::Part { may_be_empty: true, several: true };

    /// At least one record, and most likely all of them, in an order that is not known.
    pub const REORDERED: Self = Self::Part { may_be_empty: false, several: true };

    pub fn may_be_empty(self) -> bool {
        matches!(self, Self::Part { may_be_empty: true, .. })
    }
}

impl Stream {
    pub fn whole(text: impl Into<Text>) -> Self {
        Self { text: text.into(), extent: Extent::Whole, reading: Vec::new() }
    }

    pub fn line(text: &str) -> Self {
        Self::whole(format!("{text}\n"))
    }

    pub fn lines<T: AsRef<str>>(lines: impl IntoIterator<Item = T>) -> Self {
        Self::whole(lines.into_iter().fold(String::new(), |text, line| text + line.as_ref() + "\n"))
    }

    pub fn unknown(id: UnknownId) -> Self {
        Self::whole(id.text())
    }

    pub fn with_extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    pub fn while_reading(mut self, files: impl IntoIterator<Item = AbsPath>) -> Self {
        const MAX_FILES: usize = 64;
        for file in files {
            if self.reading.len() < MAX_FILES && !self.reading.contains(&file) {
                self.reading.push(file);
            }
        }
        self
    }

    pub fn is_whole(&self) -> bool {
        self.extent == Extent::Whole
    }

    /// The text, if every character of it is certain.
    pub fn exact(&self) -> Option<&str> {
        self.text.exact().filter(|_| self.is_whole())
    }

    pub fn may_have_several_records(&self) -> bool {
        match self.extent {
            Extent::Whole => self.records().nth(1).is_some(),
            Extent::Part { several, .. } => several,
        }
    }

    /// Lines, or NUL-ended records if it has any, each with its terminator.
    pub fn records(&self) -> impl Iterator<Item = &str> {
        self.text.pieces(if self.text.marked().contains('\0') { '\0' } else { '\n' })
    }
}

impl Join for Stream {
    fn join(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let several = self.may_have_several_records() || other.may_have_several_records();
        let may_be_empty =
            [&self, &other].iter().any(|stream| stream.text.is_empty() || stream.extent.may_be_empty());
        let separator =
            if self.text.is_empty() || self.text.marked().ends_with(['\n', '\0']) { "" } else { "\n" };
        Self {
            text: [self.text.marked(), separator, other.text.marked()].concat().into(),
            extent: Extent::Part { may_be_empty, several },
            reading: self.reading,
        }
        .while_reading(other.reading)
    }
}

/// How a program ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exit {
    pub status: Status,
    pub output: Stream,
}

impl Exit {
    pub fn printing(output: Stream) -> Self {
        Self { status: Status::Success, output }
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        Self { status, output: Stream::default() }
    }
}

impl Join for Exit {
    fn join(self, other: Self) -> Self {
        Self { status: self.status.join(other.status), output: self.output.join(other.output) }
    }
}
