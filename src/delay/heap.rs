//! A four-way min-heap of due times that can find any of its entries by slot.

use crate::{Error, Result};

/// Four children fill one cache line and halve the depth.
const CHILDREN: usize = 4;

#[derive(Clone, Copy)]
pub struct Entry {
    pub due: u64,
    pub slot: u32,
}

#[derive(Default)]
pub struct Heap {
    entries: Vec<Entry>,
    /// For each slot in the heap, the index of its entry.
    positions: Vec<u32>,
}

impl Heap {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn first(&self) -> Option<Entry> {
        self.entries.first().copied()
    }

    /// Makes room for one more slot, so that `push` need not allocate.
    pub fn add_slot(&mut self) -> Result<()> {
        let slots = self.positions.len() + 1;
        let room = self.entries.try_reserve(slots - self.entries.len());
        room.and(self.positions.try_reserve(1)).map_err(|_| out_of_memory())?;
        self.positions.push(0);
        Ok(())
    }

    pub fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
        self.rise(self.entries.len() - 1, entry);
    }

    pub fn remove(&mut self, slot: u32) {
        let position = self.positions[slot as usize] as usize;
        let last = self.entries.pop().expect("the slot is in the heap");
        if position < self.entries.len() {
            self.replace(position, last);
        }
    }

    pub fn update(&mut self, entry: Entry) {
        self.replace(self.positions[entry.slot as usize] as usize, entry);
    }

    fn replace(&mut self, position: usize, entry: Entry) {
        if entry.due < self.entries[position].due {
            self.rise(position, entry);
        } else {
            self.sink(position, entry);
        }
    }

    fn rise(&mut self, mut hole: usize, entry: Entry) {
        while hole > 0 {
            let parent = (hole - 1) / CHILDREN;
            if self.entries[parent].due <= entry.due {
                break;
            }
            self.place(hole, self.entries[parent]);
            hole = parent;
        }
        self.place(hole, entry);
    }

    fn sink(&mut self, mut hole: usize, entry: Entry) {
        while let Some(child) = self.earliest_child(hole) {
            if entry.due <= self.entries[child].due {
                break;
            }
            self.place(hole, self.entries[child]);
            hole = child;
        }
        self.place(hole, entry);
    }

    #[inline(always)]
    fn earliest_child(&self, parent: usize) -> Option<usize> {
        let first = parent * CHILDREN + 1;
        let children = self.entries.get(first..)?;
        let earliest = match children.first_chunk::<CHILDREN>() {
            // Arithmetic and not branches, since no predictor can guess these comparisons.
            Some([a, b, c, d]) => {
                let (left, right) = (usize::from(b.due < a.due), 2 + usize::from(d.due < c.due));
                std::hint::select_unpredictable(c.due.min(d.due) < a.due.min(b.due), right, left)
            }
            None => (0..children.len()).min_by_key(|&child| children[child].due)?,
        };
        Some(first + earliest)
    }

    #[inline(always)]
    fn place(&mut self, position: usize, entry: Entry) {
        self.entries[position] = entry;
        self.positions[entry.slot as usize] = position as u32;
    }
}

pub fn out_of_memory() -> Error {
    Error::NoMemory("out of memory for another item of this item_size".into())
}
