//! Cuts a draw list into batches. One pass draws a batch, from a buffer of quads and one of other
//! primitives.

use std::ops::Range;

use super::list::DrawItem;
use crate::graph::TextureId;

/// What one pass can draw.
#[derive(Clone, Copy)]
pub struct BatchLimits {
    /// Of both kinds together.
    pub count: u32,
    /// For a pass that binds everything at once: its pictures. All its quads are shaded alike.
    pub pictures: Option<usize>,
}

/// Some of an item's primitives.
pub struct BatchEntry<'a> {
    pub item: &'a DrawItem,
    /// Counted from the item's first.
    pub range: Range<u32>,
    /// Where they begin in their buffer.
    pub place: u32,
    /// Where its picture is among the batch's.
    pub picture_slot: u32,
}

#[derive(Default)]
pub struct Batch<'a> {
    pub entries: Vec<BatchEntry<'a>>,
    pub quads: u32,
    pub primitives: u32,
    /// Empty unless the limits count them.
    pub pictures: Vec<TextureId>,
}

impl<'a> Batch<'a> {
    fn has_room_for(&self, item: &DrawItem, limits: BatchLimits) -> bool {
        if item.count > limits.count - self.quads - self.primitives {
            return false;
        }
        let Some(most_pictures) = limits.pictures else {
            return true;
        };
        let adds_a_picture = item
            .picture
            .is_some_and(|own| !self.pictures.contains(&own));
        let has_slot = !adds_a_picture || self.pictures.len() < most_pictures;
        let first = self.entries.first();
        has_slot && first.is_none_or(|entry| entry.item.shading.occlusion == item.shading.occlusion)
    }

    fn add(&mut self, item: &'a DrawItem, range: Range<u32>, limits: BatchLimits) {
        let picture_slot = match item.picture {
            Some(picture) if limits.pictures.is_some() => self.slot_for(picture),
            _ => 0,
        };
        let filled = if item.surface.is_some() {
            &mut self.primitives
        } else {
            &mut self.quads
        };
        let place = *filled;
        *filled += range.len() as u32;
        self.entries.push(BatchEntry {
            item,
            range,
            place,
            picture_slot,
        });
    }

    fn slot_for(&mut self, picture: TextureId) -> u32 {
        let known = self.pictures.iter().position(|&other| other == picture);
        let slot = known.unwrap_or_else(|| {
            self.pictures.push(picture);
            self.pictures.len() - 1
        });
        slot as u32
    }
}

/// An item that is too large for one batch begins one, so its picture has the same slot in all.
pub fn batches(items: &[DrawItem], limits: BatchLimits) -> Vec<Batch<'_>> {
    let mut batches = Vec::new();
    let mut current = Batch::default();
    for item in items {
        let most = limits.count - limits.count % item.per_particle;
        for start in (0..item.count).step_by(most as usize) {
            let goes_on = start > 0;
            if !current.entries.is_empty() && (goes_on || !current.has_room_for(item, limits)) {
                batches.push(std::mem::take(&mut current));
            }
            let end = item.count.min(start.saturating_add(most));
            current.add(item, start..end, limits);
        }
    }
    if !current.entries.is_empty() {
        batches.push(current);
    }
    batches
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        draw::{list::Geometry, shading::Shading},
        value::Blend,
    };

    fn item(particles: u32, per_particle: u32, picture: Option<usize>) -> DrawItem {
        DrawItem {
            geometry: Geometry::Particles(0, Default::default()),
            bounds: crate::world::Bounds::EMPTY,
            count: particles * per_particle,
            per_particle,
            shading: Shading::default(),
            blend: Blend::Normal,
            picture: picture.map(TextureId),
            surface: None,
        }
    }

    #[test]
    fn other_occlusion_ends_a_batch_only_where_a_pass_shades_all_alike() {
        let mut items = [item(1, 1, None), item(1, 1, None), item(1, 1, None)];
        items[1].shading.occlusion.by_scene = true;
        let count = |pictures| batches(&items, BatchLimits { count: 9, pictures }).len();
        assert_eq!(count(None), 1);
        assert_eq!(count(Some(4)), 3);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn every_quad_comes_once_in_order_and_within_the_limits(
            shapes in prop::collection::vec((0..90_u32, 1..5_u32, prop::option::of(0..6_usize)), 0..20),
        ) {
            let items: Vec<_> = shapes.iter().map(|&(count, each, picture)| item(count, each, picture)).collect();
            let limits = BatchLimits { count: 64, pictures: Some(2) };
            let index_of = |item: &DrawItem| items.iter().position(|other| std::ptr::eq(other, item)).unwrap();

            let mut drawn = Vec::new();
            let mut slots = vec![None; items.len()];
            for batch in batches(&items, limits) {
                prop_assert!((1..=64).contains(&batch.quads), "{} quads", batch.quads);
                prop_assert!(batch.pictures.len() <= 2, "{:?}", batch.pictures);
                let mut place = 0;
                for entry in &batch.entries {
                    let index = index_of(entry.item);
                    prop_assert_eq!(entry.place, place);
                    prop_assert_eq!(entry.range.start % entry.item.per_particle, 0);
                    prop_assert_eq!(*slots[index].get_or_insert(entry.picture_slot), entry.picture_slot);
                    if let Some(picture) = entry.item.picture {
                        prop_assert_eq!(batch.pictures[entry.picture_slot as usize], picture);
                    }
                    place += entry.range.len() as u32;
                    drawn.extend(entry.range.clone().map(|quad| (index, quad)));
                }
            }
            let all = items.iter().enumerate().flat_map(|(index, item)| (0..item.count).map(move |quad| (index, quad)));
            prop_assert_eq!(drawn, all.collect::<Vec<_>>());
        }
    }
}
