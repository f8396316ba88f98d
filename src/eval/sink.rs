//! Collects what the steps of a pipe or a substitution print.
//!
//! Every way through the steps prints into one sink. Each state only counts its own pieces, which is
//! enough to tell whether the output is certain or just a set of possible lines.

use crate::effect::{Extent, Join, Stream};
use crate::world::mark::UnknownId;
use crate::world::path::AbsPath;

/// The most lines of which every selection and order is tried.
pub const MAX_ARRANGED: usize = 3;

/// How many pieces the ways that lead to a state have printed.
#[derive(Clone, Copy, Default)]
pub struct Printed {
    least: usize,
    most: usize,
}

impl Printed {
    /// For steps that never end.
    pub const ENDLESS: Self = Self { least: 0, most: usize::MAX };

    pub fn is_nothing(self) -> bool {
        self.most == 0
    }
}

/// Printing alone does not keep a loop from coming to rest.
impl PartialEq for Printed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Join for Printed {
    fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}

#[derive(Default)]
pub struct Sink {
    pieces: Vec<Stream>,
    reading: Vec<AbsPath>,
}

impl Sink {
    pub fn write(&mut self, printed: &mut Printed, mut piece: Stream) {
        self.reading.append(&mut piece.reading);
        if !piece.text.is_empty() {
            printed.least += 1;
            printed.most += 1;
            self.pieces.push(piece);
        }
    }

    /// `printed` is that of the state at the end.
    pub fn finish(mut self, printed: Printed) -> Stream {
        let reading = std::mem::take(&mut self.reading);
        self.text(printed).while_reading(reading)
    }

    fn text(mut self, printed: Printed) -> Stream {
        if printed.is_nothing() {
            return Stream::default();
        }
        if printed.least == self.pieces.len() && self.pieces.iter().all(Stream::is_whole) {
            return match self.pieces.len() {
                1 => self.pieces.swap_remove(0),
                _ => Stream::whole(self.pieces.iter().map(|piece| piece.text.marked()).collect::<String>()),
            };
        }
        let is_record = |piece: &Stream| piece.text.marked().ends_with(['\n', '\0']);
        if printed.most > 1 && !self.pieces.iter().all(is_record) {
            // Pieces that run together could make any of too many texts. The rest is kept for what it hints at.
            let pieces = self.pieces.iter().map(|piece| piece.text.replace('\n', " "));
            return Stream::whole(pieces.fold(UnknownId::TOO_MANY.text(), |text, piece| text + " " + &piece));
        }
        let mut seen = std::collections::HashSet::new();
        // One way may print the same line twice, which matters where a few lines become one word.
        let keeps_repeats = printed.most > 1 && self.pieces.len() <= MAX_ARRANGED;
        self.pieces.retain(|piece| keeps_repeats || seen.insert((piece.text.clone(), piece.is_whole())));
        if let ([only], 1, 1) = (self.pieces.as_slice(), printed.least, printed.most) {
            return only.clone();
        }
        let text = self
            .pieces
            .iter()
            .flat_map(|piece| [piece.text.marked(), if is_record(piece) { "" } else { "\n" }]);
        let may_be_empty =
            printed.least <= self.pieces.iter().filter(|piece| piece.extent.may_be_empty()).count();
        let several = printed.most > 1 || self.pieces.iter().any(Stream::may_have_several_records);
        Stream::whole(text.collect::<String>()).with_extent(Extent::Part { may_be_empty, several })
    }
}

#[cfg(test)]
mod tests {
    use super::Printed;
    use crate::test_support::joins::{Abstract, check_upper_bound};

    impl Abstract for Printed {
        fn step(&mut self, roll: u8) {
            self.least += usize::from(roll % 2);
            self.most += 1;
        }

        fn covers(&self, other: &Self) -> bool {
            self.least <= other.least && self.most >= other.most
        }
    }

    #[test]
    fn a_join_is_an_upper_bound() {
        check_upper_bound(&Printed::default());
    }
}
