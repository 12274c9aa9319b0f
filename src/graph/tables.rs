//! Tables that stay on the GPU from frame to frame, so that only what changes is uploaded.

use std::{marker::PhantomData, ops::Range, sync::Arc};

use bytemuck::Pod;
use range_alloc::RangeAllocator;

use super::{
    builder::Graph,
    patch::{Patch, WORD_BYTES},
};
use crate::limits;

/// A table that is written anew for each frame, and mostly comes out the same.
pub struct ComparedTable<T> {
    /// What the GPU has.
    previous: Arc<Vec<T>>,
}

impl<T> Default for ComparedTable<T> {
    fn default() -> Self {
        Self {
            previous: Arc::default(),
        }
    }
}

impl<T: Pod> ComparedTable<T> {
    /// A smaller one is not worth a pass, and a larger one not worth a copy in memory.
    const COMPARED_BYTES: Range<usize> = 8 << 10..16 << 20;

    /// Has it filled before the first pass.
    pub fn upload(&mut self, graph: &mut Graph, name: &'static str, table: Vec<T>) {
        let previous = std::mem::take(&mut self.previous);
        if table.is_empty() {
            return;
        }
        let table = Arc::new(table);
        let bytes = size_of_val(&table[..]);
        if !Self::COMPARED_BYTES.contains(&bytes) {
            return graph.upload(name, table);
        }
        let buffer = graph.lasting_table(name, bytes as u64);
        match changes(
            bytemuck::cast_slice(&previous),
            bytemuck::cast_slice(&table),
        ) {
            Some(patch) => graph.prepend(|graph| patch.add_to(graph, buffer)),
            None => graph.upload(name, table.clone()),
        }
        self.previous = table;
    }
}

/// `None` if so much has changed that it is quicker to upload all.
fn changes(old: &[u32], new: &[u32]) -> Option<Patch> {
    /// Words that are compared at once.
    const BLOCK: usize = 4;
    let most_words = new.len() / 8;
    let (old_blocks, _) = old.as_chunks::<BLOCK>();
    let (new_blocks, _) = new.as_chunks::<BLOCK>();
    let compared = BLOCK * old_blocks.len().min(new_blocks.len());
    if new.len() - compared > most_words {
        return None;
    }
    let mut patch = Patch::new(1);
    for (block, (before, after)) in old_blocks.iter().zip(new_blocks).enumerate() {
        if before == after {
            continue;
        }
        for word in (0..BLOCK).filter(|&word| before[word] != after[word]) {
            patch.write(block * BLOCK + word, &[after[word]]);
        }
        if patch.written_words() > most_words {
            return None;
        }
    }
    if compared < new.len() {
        patch.write(compared, &new[compared..]);
    }
    Some(patch)
}

/// A table whose parts each have an owner, who knows what has changed there. Its entries are whole
/// `vec4`s.
pub struct AllocatedTable<T> {
    name: &'static str,
    allocator: RangeAllocator<u32>,
    taken: u32,
    patch: Patch,
    entry: PhantomData<T>,
}

impl<T: Pod> AllocatedTable<T> {
    const CAPACITY: u32 = (limits::BINDING_BYTES / size_of::<T>() as u64) as u32;
    const VEC4_WORDS: usize = 4;

    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            allocator: RangeAllocator::new(0..Self::CAPACITY),
            taken: 0,
            patch: Patch::new(Self::VEC4_WORDS),
            entry: PhantomData,
        }
    }

    /// Whether an owner may take more than it needs, to grow into.
    pub fn has_plenty(&self) -> bool {
        self.taken < Self::CAPACITY / 4
    }

    /// Gives a part back for one of this length, with other contents. `None` if there is no room.
    pub fn reallocate(&mut self, part: &mut Range<u32>, length: u64) -> Option<()> {
        self.free(std::mem::take(part));
        let length = u32::try_from(length).ok()?;
        *part = self.allocator.allocate_range(length).ok()?;
        self.taken += length;
        Some(())
    }

    pub fn free(&mut self, part: Range<u32>) {
        if !part.is_empty() {
            self.taken -= part.len() as u32;
            self.allocator.free_range(part);
        }
    }

    pub fn write(&mut self, place: u32, entries: &[T]) {
        let word = place as usize * size_of::<T>() / WORD_BYTES;
        self.patch.write(word, bytemuck::cast_slice(entries));
    }

    /// Adds the passes for what has been written. Every frame must call it, or the GPU frees the
    /// table.
    pub fn flush(&mut self, graph: &mut Graph) {
        let Some(last) = self.allocator.allocated_ranges().last() else {
            return;
        };
        let buffer = graph.lasting_table(self.name, u64::from(last.end) * size_of::<T>() as u64);
        std::mem::replace(&mut self.patch, Patch::new(Self::VEC4_WORDS)).add_to(graph, buffer);
    }
}
