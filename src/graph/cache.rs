//! Decides which textures outlive their frame. Each is known by a hash of all that it was made
//! from. The textures themselves stay with whoever runs the graphs.

use glam::UVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    builder::Graph,
    resource::{Backing, TextureDesc, TextureId},
};

/// Frames that a texture is kept without being used.
const MOST_IDLE_FRAMES: u64 = 300;
/// The same once the cache holds over a quarter of its budget.
const MOST_IDLE_FRAMES_WHEN_CROWDED: u64 = 2;
const BUDGET_BYTES: u64 = 256 << 20;
/// Keys that are remembered as having been offered once.
const MOST_RECENT_OFFERS: usize = 8192;

struct CachedTexture {
    size: UVec2,
    desc: TextureDesc,
    last_used: u64,
}

#[derive(Default)]
pub struct TextureCache {
    frame: u64,
    entries: FxHashMap<u64, CachedTexture>,
    bytes: u64,
    recent_offers: FxHashSet<u64>,
    /// What the recent ones were when they last grew too many.
    older_offers: FxHashSet<u64>,
}

impl TextureCache {
    /// Forgets the textures that have been idle for too long.
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        let most_idle = if self.bytes > BUDGET_BYTES / 4 {
            MOST_IDLE_FRAMES_WHEN_CROWDED
        } else {
            MOST_IDLE_FRAMES
        };
        self.entries
            .retain(|_, entry| self.frame - entry.last_used <= most_idle);
        self.bytes = self.entries.values().map(|entry| entry.desc.bytes()).sum();
    }

    /// The number of the frame at hand.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub fn holds(&self, key: u64) -> bool {
        self.entries.contains_key(&key)
    }

    /// The texture with this key, if this frame or an earlier one has made it.
    pub fn find(&mut self, graph: &mut Graph, key: u64) -> Option<TextureId> {
        if let Some(&made) = graph.by_key.get(&key) {
            return Some(made);
        }
        let entry = self.entries.get_mut(&key)?;
        entry.last_used = self.frame;
        let texture = graph.texture(entry.desc);
        graph.textures[texture.0].size = entry.size;
        graph.textures[texture.0].backing = Backing::Persistent(key);
        graph.by_key.insert(key, texture);
        Some(texture)
    }

    /// Lets the rest of this frame find a texture, but no later frame.
    pub fn share(&self, graph: &mut Graph, key: u64, texture: TextureId) {
        graph.by_key.insert(key, texture);
    }

    /// Makes a texture persistent. Later frames may read it, and write it further.
    pub fn keep(&mut self, graph: &mut Graph, key: u64, texture: TextureId) {
        let entry = CachedTexture {
            size: graph.size(texture),
            desc: graph.desc(texture),
            last_used: self.frame,
        };
        self.bytes += entry.desc.bytes();
        self.entries.insert(key, entry);
        graph.textures[texture.0].backing = Backing::Persistent(key);
        self.share(graph, key, texture);
    }

    /// Keeps a texture if there is room and it has been offered before. What is animated never
    /// comes twice, so it never crowds out what is still.
    pub fn offer(&mut self, graph: &mut Graph, key: u64, texture: TextureId) {
        if self.recent_offers.len() > MOST_RECENT_OFFERS {
            self.older_offers = std::mem::take(&mut self.recent_offers);
        }
        let is_new = self.recent_offers.insert(key) && !self.older_offers.contains(&key);
        let has_room = self.bytes + graph.desc(texture).bytes() <= BUDGET_BYTES;
        if has_room && !is_new {
            self.keep(graph, key, texture);
        } else {
            self.share(graph, key, texture);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::resource::COLOR_FORMAT;

    /// Runs a frame that wants one texture, and returns whether it had to make it.
    fn has_to_make(cache: &mut TextureCache, key: u64, side: u32) -> bool {
        let mut graph = Graph::default();
        cache.begin_frame();
        if let Some(found) = cache.find(&mut graph, key) {
            assert_eq!(graph.size(found), UVec2::splat(side));
            return false;
        }
        let made = graph.padded_texture(UVec2::splat(side), COLOR_FORMAT);
        cache.offer(&mut graph, key, made);
        assert_eq!(cache.find(&mut graph, key), Some(made));
        true
    }

    #[test]
    fn a_texture_is_kept_from_its_second_frame_until_it_has_been_idle_for_long() {
        let mut cache = TextureCache::default();
        let made = [(); 4].map(|()| has_to_make(&mut cache, 1, 50));
        assert_eq!(made, [true, true, false, false]);

        for _ in 0..MOST_IDLE_FRAMES {
            cache.begin_frame();
        }
        assert!(cache.holds(1));
        cache.begin_frame();
        assert!(!cache.holds(1));
    }

    #[test]
    fn what_changes_every_frame_is_never_kept() {
        let mut cache = TextureCache::default();
        for key in 0..20_000 {
            has_to_make(&mut cache, key, 50);
        }
        assert_eq!(cache.bytes, 0);
        let remembered = cache.recent_offers.len() + cache.older_offers.len();
        assert!(remembered <= 2 * MOST_RECENT_OFFERS + 2, "{remembered}");
    }

    #[test]
    fn what_is_over_the_budget_is_not_kept() {
        let mut cache = TextureCache::default();
        let made = [(); 3].map(|()| has_to_make(&mut cache, 1, 8192));
        assert_eq!(made, [true; 3]);
    }
}
