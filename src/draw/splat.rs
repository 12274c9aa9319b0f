//! An accelerator: many small additive particles add their light straight to a buffer of integers,
//! with no quads in between. The sum has no order, and never stalls as a half float would.

use std::{collections::BTreeMap, ops::Range};

use glam::{UVec2, UVec3, Vec4};

use super::{
    canvas::Canvas,
    context::DrawContext,
    list::{DrawItem, Geometry},
    runs::{keep_few_or_heavy, runs_of},
    shading::{Shading, canvas_bindings},
    splat_order::{ORDER_WIDTH, order_by_place},
};
use crate::{
    graph::{Bindings, Pipeline, Scissor, ShaderCode},
    limits,
    linker::Linker,
    particles::{
        EmitStyle, Emitted, Features, ParticleRange, ParticleShader, ParticleThreads, Stream,
    },
    post::{LIGHT_PIXEL_BYTES, SummedLight, provide_light_window},
    value::{Blend, Quad, QuadKind, wgsl_constants},
    world::{Area, Bounds},
};

/// The widest particle, in pixels, whose light is summed.
pub const WIDEST_SPLAT: f32 = 6.0;
/// Summing is worth its pass from this many quads, if there is one to every so many pixels.
const FEWEST_SPLATS: u64 = 512;
const MOST_PIXELS_PER_SPLAT: u64 = 200;

/// In perspective a few particles come close and grow large. So many wait in a queue, for a whole
/// workgroup each.
const QUEUED_QUADS: u64 = 1 << 16;
/// The queue's count, padded to a quad's alignment.
const QUEUE_HEAD_BYTES: u64 = 16;
const QUEUE_GROUP_THREADS: u32 = 256;
const QUEUE_GROUPS: u32 = 256;

#[derive(Debug, Hash)]
struct SplatShader {
    shading: Shading,
    features: Features,
    may_grow_large: bool,
}

impl ShaderCode for SplatShader {
    fn link(&self, linker: &mut Linker) {
        self.shading.provide(linker);
        provide_light_window(linker);
        linker.provide(
            "shared/splat",
            wgsl_constants![
                ORDER_WIDTH,
                QUEUE_GROUP_THREADS,
                MAY_GROW_LARGE = self.may_grow_large
            ],
        );
        let particles = ParticleShader {
            file: "draw/splat",
            features: self.features.clone(),
            style: EmitStyle {
                emitted: if self.shading.kind == QuadKind::Dot {
                    Emitted::Dot
                } else {
                    Emitted::Quad
                },
                is_pixel_art: self.shading.is_pixel_art,
            },
        };
        particles.link(linker);
    }

    fn has_user_code(&self) -> bool {
        self.features.behavior.is_some()
    }

    fn may_branch_on_uniforms(&self) -> bool {
        false
    }
}

pub fn pipeline(shading: Shading, features: Features, may_grow_large: bool) -> Pipeline {
    Pipeline::compute(
        SplatShader {
            shading,
            features,
            may_grow_large,
        },
        "splat",
    )
}

pub fn queue_pipeline(shading: Shading) -> Pipeline {
    let shader = SplatShader {
        shading,
        features: Features::default(),
        may_grow_large: true,
    };
    Pipeline::compute(shader, "splat_queued")
}

/// An item's stream, if it can be splatted.
fn stream_of<'a>(item: &DrawItem, streams: &'a [Stream<'a>]) -> Option<&'a Stream<'a>> {
    let Geometry::Particles(index, Emitted::Quad | Emitted::Dot | Emitted::QuadAfterTrail) =
        item.geometry
    else {
        return None;
    };
    let stream = &streams[index];
    (item.blend == Blend::Additive && stream.diameter <= WIDEST_SPLAT).then_some(stream)
}

/// The runs of items that are worth splatting, each with the pixels of the canvas that it can touch.
pub fn worthwhile_runs(
    items: &[DrawItem],
    streams: &[Stream],
    canvas: Area,
) -> Vec<(Range<usize>, Area)> {
    let streams_in = |run: &Range<usize>| {
        let own = items[run.clone()].iter();
        own.filter_map(|item| stream_of(item, streams))
    };
    let is_dense = |run: &Range<usize>, area: Area| {
        // By capacity, so that the choice does not flicker as particles come and go.
        let quads_of = |item: &DrawItem| {
            Some(stream_of(item, streams)?.capacity() * u64::from(item.per_particle))
        };
        let quads: u64 = items[run.clone()].iter().filter_map(quads_of).sum();
        let pixels = u64::from(area.size.element_product());
        quads >= FEWEST_SPLATS && quads * MOST_PIXELS_PER_SPLAT >= pixels
    };
    let with_window = |run: Range<usize>| {
        let each_bounds = streams_in(&run).map(|stream| stream.bounds);
        let bounds = each_bounds.fold(Bounds::EMPTY, Bounds::union);
        let window = bounds.intersection(canvas.bounds()).area()?;
        is_dense(&run, window).then_some((run, window))
    };
    let all = runs_of(items, |item| stream_of(item, streams).is_some());
    let mut runs = all.into_iter().filter_map(with_window).collect();
    keep_few_or_heavy(&mut runs, |(run, _)| is_dense(run, canvas));
    runs
}

pub fn draw(context: &mut DrawContext, canvas: &mut Canvas, items: &[DrawItem], window: Area) {
    let streams = context.streams;
    let look = |item: &DrawItem| {
        (
            item.shading.kind as u8,
            item.shading.has_trails,
            item.shading.occlusion.by_scene,
            item.picture,
            stream_of(item, streams).map(|stream| stream.is_in_perspective),
        )
    };
    let mut by_look = BTreeMap::<_, Vec<&DrawItem>>::new();
    for alike in items.chunk_by(|a, b| look(a) == look(b)) {
        by_look.entry(look(&alike[0])).or_default().extend(alike);
    }
    let for_canvas = canvas_bindings(context, canvas.area);

    // The light must fit one binding, so a large window is summed in bands.
    let row_bytes = u64::from(window.size.x) * LIGHT_PIXEL_BYTES;
    let most_rows = (limits::BINDING_BYTES / row_bytes) as u32;
    let corner = (window.origin - canvas.area.origin).as_uvec2();
    for top in (0..window.size.y).step_by(most_rows as usize) {
        let graph = &mut *context.graph;
        canvas.settle(graph);
        let rows = most_rows.min(window.size.y - top);
        let bytes = row_bytes * u64::from(rows);
        let light = SummedLight {
            buffer: graph.buffer("summed light", bytes),
            window: Scissor {
                corner: corner + UVec2::new(0, top),
                size: UVec2::new(window.size.x, rows),
            },
        };
        graph.clear_buffer(light.buffer, bytes);
        let bindings = light
            .window_bindings(graph, Vec4::ZERO)
            .write("light", light.buffer)
            .and(&for_canvas);
        for alike in by_look.values() {
            splat_alike(context, alike, bindings.clone());
        }
        canvas.add_light(light);
    }
}

fn splat_alike(context: &mut DrawContext, items: &[&DrawItem], bindings: Bindings) {
    let graph = &mut *context.graph;
    let shading = items[0].shading;
    let picture = items[0].picture.unwrap_or_else(|| graph.white());
    let streams = items
        .iter()
        .filter_map(|item| stream_of(item, context.streams));
    let ranges: Vec<_> = streams.map(ParticleRange::all_of).collect();

    let may_grow_large =
        shading.has_trails || ranges.iter().any(|range| range.stream.is_in_perspective);
    let queued_quads = if may_grow_large { QUEUED_QUADS } else { 0 };
    let queue_bytes = QUEUE_HEAD_BYTES + queued_quads * size_of::<Quad>() as u64;
    let queue = graph.buffer("splat queue", queue_bytes);
    if may_grow_large {
        graph.clear_buffer(queue, QUEUE_HEAD_BYTES);
    }
    let bindings = bindings.read("picture_0", picture).write("queue", queue);
    for threads in ParticleThreads::of(graph, context.tables, &ranges, None) {
        let mut own = bindings.clone();
        if shading.has_trails {
            own = own.read("order", order_by_place(graph, &threads));
        }
        let pipeline = pipeline(shading, threads.features.clone(), may_grow_large);
        threads.run(graph, "splat", pipeline, &own);
    }
    if may_grow_large {
        let threads = UVec3::new(QUEUE_GROUPS * QUEUE_GROUP_THREADS, 1, 1);
        graph.compute("splat_queued", queue_pipeline(shading), bindings, threads);
    }
}
