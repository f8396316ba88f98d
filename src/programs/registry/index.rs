//! A hash table from a program's name to its row. The compiler fills it in, so start-up does no work.

use super::Program;

const SLOTS: usize = 4096;

pub struct Index {
    tables: &'static [&'static [Program]],
    /// Open addressing: a name stands in the first free slot from its hash on.
    slots: [Slot; SLOTS],
}

/// Numbers, not references, so that the loader has nothing to relocate.
#[derive(Clone, Copy)]
struct Slot {
    table: u8,
    row: u16,
    /// Where the name stands among the row's names. The length is 0 in a free slot.
    start: u16,
    length: u8,
}

#[expect(
    clippy::indexing_slicing,
    clippy::panic,
    reason = "only the compiler builds the index, and slots hold what it put there"
)]
impl Index {
    pub const fn of(tables: &'static [&'static [Program]]) -> Self {
        let mut index = Self { tables, slots: [Slot { table: 0, row: 0, start: 0, length: 0 }; SLOTS] };
        let mut table = 0;
        while table < tables.len() {
            let mut row = 0;
            while row < tables[table].len() {
                index.add_row(table, row);
                row += 1;
            }
            table += 1;
        }
        index
    }

    const fn add_row(&mut self, table: usize, row: usize) {
        let names = self.tables[table][row].names.as_bytes();
        let (mut start, mut end) = (0, 0);
        while end <= names.len() {
            if end == names.len() || names[end] == b' ' {
                if start < end {
                    self.add(Slot {
                        table: table as u8,
                        row: row as u16,
                        start: start as u16,
                        length: (end - start) as u8,
                    });
                }
                start = end + 1;
            }
            end += 1;
        }
    }

    const fn add(&mut self, slot: Slot) {
        let name = self.name_in(slot);
        let at = self.place_of(name);
        if self.slots[at].length != 0 {
            // This name stands in two rows.
            panic!("{}", name);
        }
        self.slots[at] = slot;
    }

    pub fn find(&self, name: &str) -> Option<&'static Program> {
        let slot = self.slots[self.place_of(name)];
        (slot.length != 0).then(|| self.row_in(slot))
    }

    /// The slot that holds `name`, or else the free one where it would go.
    const fn place_of(&self, name: &str) -> usize {
        let mut at = hash(name.as_bytes()) as usize % SLOTS;
        while self.slots[at].length != 0 && !self.name_in(self.slots[at]).eq_ignore_ascii_case(name) {
            at = (at + 1) % SLOTS;
        }
        at
    }

    const fn row_in(&self, slot: Slot) -> &'static Program {
        &self.tables[slot.table as usize][slot.row as usize]
    }

    const fn name_in(&self, slot: Slot) -> &'static str {
        self.row_in(slot).names.split_at(slot.start as usize).1.split_at(slot.length as usize).0
    }
}

/// FNV-1a.
const fn hash(mut bytes: &[u8]) -> u32 {
    let mut hash: u32 = 0x811c_9dc5;
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ byte.to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193);
        bytes = rest;
    }
    hash
}
