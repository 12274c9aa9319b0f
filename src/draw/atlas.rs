//! One texture that keeps many small layers from frame to frame. New ones are added until it is nearly
//! full, and then it is emptied.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::shelves::Shelves;
use crate::{
    graph::{COLOR_FORMAT, Graph, TextureCache, TextureDesc, TextureId},
    value::hash,
};

const LEAST_SIDE: u32 = 512;
const MOST_SIDE: u32 = 2048;
/// It grows until it has room for the layers of this many frames.
const FRAMES_OF_ROOM: u64 = 4;

pub struct LayerAtlas {
    side: u32,
    shelves: Shelves,
    /// By the layers' keys.
    corners: FxHashMap<u64, UVec2>,
    /// The pixels of the layers that this frame has had to draw.
    drawn_pixels: u64,
}

impl Default for LayerAtlas {
    fn default() -> Self {
        Self::empty(LEAST_SIDE)
    }
}

impl LayerAtlas {
    fn empty(side: u32) -> Self {
        Self {
            side,
            shelves: Shelves::new(UVec2::splat(side)),
            corners: FxHashMap::default(),
            drawn_pixels: 0,
        }
    }

    fn texture_key(&self) -> u64 {
        hash::key(("layer atlas", self.side))
    }

    /// Makes room for a frame like the last. Within a frame nothing can go, since it may wait to be drawn.
    pub fn begin_frame(&mut self, cache: &TextureCache) {
        let drawn = std::mem::take(&mut self.drawn_pixels);
        let wanted = (FRAMES_OF_ROOM * drawn).isqrt().next_power_of_two();
        let side = wanted.clamp(self.side.into(), MOST_SIDE.into()) as u32;
        let free = u64::from(self.side * (self.side - self.shelves.used.y));
        // Rows are never quite full.
        let is_too_full = free < drawn + drawn / 2;
        let is_lost = !self.corners.is_empty() && !cache.holds(self.texture_key());
        if side > self.side || is_too_full || is_lost {
            *self = Self::empty(side);
        }
    }

    pub fn find(&self, key: u64) -> Option<UVec2> {
        self.corners.get(&key).copied()
    }

    /// Corners for layers that are about to be drawn, each given by its key and its size. `None` unless
    /// all of them fit.
    pub fn add(
        &mut self,
        layers: impl Iterator<Item = (u64, UVec2)> + Clone,
    ) -> Option<Vec<UVec2>> {
        let sizes = layers.clone().map(|(_, size)| size);
        self.drawn_pixels += sizes
            .clone()
            .map(|size| u64::from(size.element_product()))
            .sum::<u64>();
        let mut shelves = self.shelves;
        let corners: Vec<_> = sizes.map(|size| shelves.add(size)).collect::<Option<_>>()?;
        self.shelves = shelves;
        self.corners
            .extend(layers.map(|(key, _)| key).zip(corners.iter().copied()));
        Some(corners)
    }

    pub fn texture(&self, graph: &mut Graph, cache: &mut TextureCache) -> TextureId {
        let key = self.texture_key();
        cache.find(graph, key).unwrap_or_else(|| {
            let texture = graph.texture(TextureDesc::new(
                UVec2::splat(self.side).extend(1),
                COLOR_FORMAT,
            ));
            cache.keep(graph, key, texture);
            texture
        })
    }
}
