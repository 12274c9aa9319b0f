//! Which quads are drawn in tiles. A tile shades all its pixels for each of its quads, one after
//! another, so tiles suit neither small quads nor crowded ones.

use std::ops::Range;

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{
    canvas::Canvas,
    context::DrawContext,
    list::{DrawItem, Geometry},
    runs::{keep_few_or_heavy, runs_of},
    tiles::{PICTURES_IN_A_BATCH, TILE_SIDE},
};
use crate::{particles::Stream, scene::Executor, value::Blend};

/// Each batch rewrites the whole canvas, so with more pictures than this the rasteriser is quicker.
const MOST_PICTURES: usize = 4 * PICTURES_IN_A_BATCH;
/// Fewer quads than this are not worth interrupting a render pass for.
const FEWEST_QUADS_FOR_A_PASS: u64 = 256;
/// A particle is small under this many pixels across. A list may have so many without harm.
const SMALL_DIAMETER: f32 = 8.0;
const MOST_SMALL_PARTICLES: u64 = 1024;
/// Of one emitter's particles, if they were spread evenly over its bounds.
const MOST_PARTICLES_IN_A_TILE: f32 = 4096.0;

pub fn worthwhile_runs(
    items: &[DrawItem],
    canvas: &Canvas,
    context: &DrawContext,
) -> Vec<Range<usize>> {
    let can_tile = |item: &DrawItem| item.surface.is_none() && item.blend != Blend::Subtract;
    let mut runs = Vec::new();
    let mut quicker = Vec::new();
    let chooser = Chooser::new(items, context);
    for run in runs_of(items, can_tile) {
        let own = &items[run.clone()];
        if own.iter().any(|item| chooser.needs_tiles(item, canvas)) {
            runs.push(run);
        } else if context.options.executor == Executor::Compute && !context.is_metered {
            let parts = runs_of(own, |item| chooser.suits_tiles(item)).into_iter();
            quicker.extend(parts.map(|part| run.start + part.start..run.start + part.end));
        }
    }
    quicker.retain(|run| is_worth_a_pass(&items[run.clone()], run.len() == items.len()));
    keep_few_or_heavy(&mut quicker, |run| {
        let covered = items[run.clone()].iter().map(|item| chooser.pixels(item));
        covered.sum::<f32>() >= canvas.size().as_vec2().element_product()
    });
    runs.extend(quicker);
    runs.sort_by_key(|run| run.start);
    runs
}

/// `are_alone` says that no others wait to share a render pass with them.
fn is_worth_a_pass(items: &[DrawItem], are_alone: bool) -> bool {
    let quads: u64 = items.iter().map(|item| u64::from(item.count)).sum();
    let pictures: FxHashSet<_> = items.iter().filter_map(|item| item.picture).collect();
    (are_alone || quads >= FEWEST_QUADS_FOR_A_PASS) && pictures.len() <= MOST_PICTURES
}

/// It goes by capacities, so that the choice does not flicker as particles come and go.
struct Chooser<'a> {
    streams: &'a [Stream<'a>],
    has_many_small: bool,
}

impl<'a> Chooser<'a> {
    fn new(items: &[DrawItem], context: &DrawContext<'a>) -> Self {
        let mut chooser = Self {
            streams: context.streams,
            has_many_small: false,
        };
        let streams = items.iter().flat_map(|item| chooser.streams_of(item));
        let small = streams.filter(|stream| stream.diameter < SMALL_DIAMETER);
        let count: u64 = small.map(|stream| stream.capacity()).sum();
        chooser.has_many_small = count > MOST_SMALL_PARTICLES;
        chooser
    }

    fn streams_of(&self, item: &DrawItem) -> &'a [Stream<'a>] {
        match &item.geometry {
            Geometry::Particles(index, _) => &self.streams[*index..=*index],
            Geometry::SortedParticles(indices, _) => &self.streams[indices.clone()],
            Geometry::Quads(_) | Geometry::Primitives(_) => &[],
        }
    }

    /// Whether the rasteriser would draw it badly, on either executor.
    fn needs_tiles(&self, item: &DrawItem, canvas: &Canvas) -> bool {
        match item.blend {
            // It would take two draws for each quad.
            Blend::Multiply => !canvas.is_opaque,
            // A tile adds in full floats, where it would round each particle's light away.
            Blend::Additive => self.streams_of(item).iter().any(|stream| stream.is_faint),
            _ => false,
        }
    }

    fn suits_tiles(&self, item: &DrawItem) -> bool {
        self.streams_of(item).iter().all(|stream| {
            let is_small = self.has_many_small && stream.diameter < SMALL_DIAMETER;
            let touched = Vec2::splat(stream.diameter + TILE_SIDE as f32);
            let share = (touched / stream.bounds.size()).min(Vec2::ONE);
            let in_a_tile = stream.capacity() as f32 * share.element_product();
            !is_small && in_a_tile <= MOST_PARTICLES_IN_A_TILE
        })
    }

    /// About how many its quads cover, all added up.
    fn pixels(&self, item: &DrawItem) -> f32 {
        let of_stream = |stream: &Stream| stream.capacity() as f32 * stream.diameter.powi(2);
        match self.streams_of(item) {
            [] => item.bounds.size().element_product(),
            streams => streams.iter().map(of_stream).sum(),
        }
    }
}
