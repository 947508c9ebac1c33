//! The delay queue's contents, without locks, clocks or waiting.

use super::heap::{Entry, Heap, out_of_memory};
use crate::item::{self, ItemSize};
use crate::{Error, Result};

/// Names one added item until it is taken or cancelled, and never another. Never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub u64);

pub struct Schedule {
    heap: Heap,
    item_size: ItemSize,
    /// One item per slot.
    items: Vec<u8>,
    /// Per slot: odd while it holds an item. A ticket is a generation and a slot.
    generations: Vec<u32>,
    /// Has room for every slot, so that removing an item never allocates.
    free: Vec<u32>,
}

impl Schedule {
    pub fn new(item_size: ItemSize) -> Self {
        let (items, generations, free) = Default::default();
        Self { heap: Heap::default(), item_size, items, generations, free }
    }

    pub fn len(&self) -> usize {
        self.heap.len()
    }

    pub fn first(&self) -> Option<Entry> {
        self.heap.first()
    }

    #[inline]
    pub fn add(&mut self, item: &[u8], due: u64) -> Result<Ticket> {
        let slot = match self.free.pop() {
            Some(slot) => {
                let size = self.item_size.get();
                item::copy(&mut self.items[slot as usize * size..][..size], item);
                slot
            }
            None => self.add_slot(item)?,
        };
        let generation = &mut self.generations[slot as usize];
        *generation += 1;
        let ticket = Ticket(u64::from(*generation) << 32 | u64::from(slot));
        self.heap.push(Entry { due, slot });
        Ok(ticket)
    }

    fn add_slot(&mut self, item: &[u8]) -> Result<u32> {
        let slot = u32::try_from(self.generations.len())
            .map_err(|_| Error::TooLarge("a delay queue holds at most 2^32 items".into()))?;
        let room = self.items.try_reserve(item.len());
        let room = room.and(self.generations.try_reserve(1));
        room.and(self.free.try_reserve(slot as usize + 1)).map_err(|_| out_of_memory())?;
        self.heap.add_slot()?;
        self.items.extend_from_slice(item);
        self.generations.push(0);
        Ok(slot)
    }

    /// The slot of a ticket that is still good.
    #[inline]
    pub fn find(&self, ticket: Ticket) -> Result<u32> {
        let (generation, slot) = ((ticket.0 >> 32) as u32, ticket.0 as u32);
        match self.generations.get(slot as usize) {
            Some(&current) if current == generation && current % 2 == 1 => Ok(slot),
            _ => Err(Error::NotFound),
        }
    }

    #[inline]
    pub fn read(&self, slot: u32, item: &mut [u8]) {
        let size = self.item_size.get();
        item::copy(item, &self.items[slot as usize * size..][..size]);
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.heap.remove(slot);
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
        // A slot whose generations have run out is retired, so that no old ticket comes good.
        if *generation != 0 {
            self.free.push(slot);
        }
    }

    pub fn reschedule(&mut self, slot: u32, due: u64) {
        self.heap.update(Entry { due, slot });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_retired_when_its_generations_run_out() {
        let mut schedule = Schedule::new(ItemSize::new(1).unwrap());
        let oldest = schedule.add(&[1], 0).unwrap();
        schedule.generations[0] = u32::MAX;
        schedule.remove(0);
        assert_ne!(schedule.add(&[2], 0).unwrap(), oldest);
        assert_eq!(schedule.find(oldest), Err(Error::NotFound));
    }
}
