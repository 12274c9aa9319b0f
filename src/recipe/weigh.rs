//! Counts what the CPU will make for a frame, each part before it is made.

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::{
    diagnostic::Diagnostic,
    draw::MASK_FORMAT,
    frame::{self, Content, Frame, Item},
    graph::{COLOR_FORMAT, padded_row_bytes},
    limits,
    particles::{MOST_STEPS, Stream, Tables, too_much_motion},
    scene::{
        NodeKind,
        footprint::{
            Cause, INSTANCE_BYTES, PASS_BYTES, PIECE_BYTES, Tally, UPLOAD_COPIES, VEC4_BYTES,
        },
    },
    world::{Area, View, World},
};

/// Every instance, with the pieces of lines and trails.
pub fn instances(world: &World, view: &View, tally: &mut Tally) -> Result<(), Diagnostic> {
    tally.count(world.instances.len() as u64 * INSTANCE_BYTES, 0);
    for copies in world
        .instances
        .chunk_by(|a, b| std::ptr::eq(a.node, b.node))
        .filter(|copies| copies.len() > 1)
    {
        tally.blame(
            copies[0].scene,
            copies[0].node,
            Cause::Instances,
            copies.len() as u64 * INSTANCE_BYTES,
        );
    }
    for (index, instance) in world.instances.iter().enumerate() {
        let pieces = frame::most_pieces(world, index, view.lens(instance));
        tally.charge(
            instance.scene,
            instance.node,
            Cause::Ribbons,
            pieces * PIECE_BYTES,
        );
    }
    tally.check()
}

/// The lists that tell each dispatch of a replay which particles to step.
pub fn replays(
    world: &World,
    streams: &[Stream],
    tables: &Tables,
    tally: &mut Tally,
) -> Result<(), Diagnostic> {
    const SLICE_BYTES: u64 = 2 * VEC4_BYTES;
    let mut table = u64::from(tables.vec4s.next()) * VEC4_BYTES;
    for stream in streams {
        let Some(steps) = stream.steps_to_take else {
            continue;
        };
        let instance = &world.instances[stream.instance];
        let slices = stream.adjacent_states(0..stream.count).count() as u64;
        let dispatches = (steps / MOST_STEPS) as u64;
        tally.charge(
            instance.scene,
            instance.node,
            Cause::Motion,
            dispatches * slices * SLICE_BYTES * UPLOAD_COPIES,
        );
        // One more slice for the last steps, and one for drawing.
        table += (dispatches + 2) * slices * SLICE_BYTES;
        if table > limits::BINDING_BYTES {
            return Err(too_much_motion(instance));
        }
    }
    tally.check()
}

/// What the frame's surfaces have added to the tables, which held `bytes_before`.
pub fn surfaces(tables: &Tables, bytes_before: u64, tally: &mut Tally) -> Result<(), Diagnostic> {
    if tables.is_over_limit() {
        let mebibytes = limits::BINDING_BYTES >> 20;
        let message =
            format!("the scene's surfaces and curves are over the limit of {mebibytes} MiB");
        return Err(Diagnostic::error(message).hint("use fewer copies, or fewer stops and easings"));
    }
    tally.count((tables.bytes() - bytes_before) * UPLOAD_COPIES, 0);
    tally.check()
}

/// The coverage of every text in view.
pub fn letters(
    world: &World,
    view: &View,
    frame: &Frame,
    tally: &mut Tally,
) -> Result<(), Diagnostic> {
    let mut by_text = FxHashMap::default();
    add_letters(&frame.world, view, &mut by_text);
    add_letters(&frame.overlay, view, &mut by_text);
    for instance in &world.instances {
        if let NodeKind::Text(_, outlines) = &instance.node.kind
            && let Some(bytes) = by_text.remove(&outlines.key)
        {
            tally.charge(
                instance.scene,
                instance.node,
                Cause::Letters,
                bytes * UPLOAD_COPIES,
            );
        }
    }
    tally.check()
}

fn texture_bytes(size: UVec2, format: wgpu::TextureFormat) -> u64 {
    let texel_bytes = format.block_copy_size(None).unwrap_or_default();
    u64::from(padded_row_bytes(size.x * texel_bytes)) * u64::from(size.y)
}

fn add_letters(items: &[Item], view: &View, by_text: &mut FxHashMap<u64, u64>) {
    for item in items {
        match &item.content {
            Content::Surface(surfaced) => {
                if let Some(text) = &surfaced.text {
                    let format = if surfaced.look.is_coverage {
                        MASK_FORMAT
                    } else {
                        COLOR_FORMAT
                    };
                    *by_text.entry(text.outlines.key).or_default() +=
                        texture_bytes(text.size, format);
                }
            }
            Content::Text { outlines, .. } => {
                let seen = item
                    .bounds
                    .grown(Vec2::ONE)
                    .intersection(view.bounds())
                    .area();
                let Some(Area { size, .. }) = seen else {
                    continue;
                };
                let total = by_text.entry(outlines.key).or_default();
                if outlines.has_plain_glyphs() {
                    *total += texture_bytes(size, MASK_FORMAT);
                }
                if outlines.has_color_glyphs() {
                    *total += texture_bytes(size, COLOR_FORMAT);
                }
            }
            Content::Layer(layer) => add_letters(&layer.items, view, by_text),
            _ => {}
        }
    }
}

/// Shares out the blame for passes, which have been counted already, by the effects that each node
/// has.
pub fn blame_passes(world: &World, passes: u64, tally: &mut Tally) {
    let effects = count_effects(world);
    if effects == 0 {
        return;
    }
    for instance in world
        .instances
        .iter()
        .filter(|instance| !instance.node.effects().is_empty())
    {
        let share = passes * PASS_BYTES * instance.node.effects().len() as u64 / effects;
        tally.blame(instance.scene, instance.node, Cause::Layers, share);
    }
}

pub fn count_effects(world: &World) -> u64 {
    world
        .instances
        .iter()
        .map(|instance| instance.node.effects().len() as u64)
        .sum()
}
