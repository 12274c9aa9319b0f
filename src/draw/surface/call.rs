//! All that one draw of a surface needs but its primitives. Equal ones share a draw.

use std::sync::Arc;

use glam::{IVec2, Mat4, Vec3, Vec4};

use super::pipeline::{SurfaceShading, SurfaceView};
use crate::{
    assets::Model,
    draw::{
        batch_buffers::BatchBuffers,
        context::{DrawContext, WrittenLights},
        shading::{Occlusion, Shading},
        target::TargetKind,
        text::PlacedText,
    },
    frame::{Lighting, SurfaceItem},
    graph::{AsBytes, Bindings, BufferKey, DrawCall, TextureId},
    particles::VEC4S,
    post::{DrawnNodes, picture_textures, shader_bindings},
    scene::MAP_SLOTS,
    value::{Blend, List},
    world::Area,
};

/// The variables of `shaders/surface/maps.wgsl`, by slot.
const MAP_NAMES: [&str; MAP_SLOTS] = [
    "warp_map",
    "layer_0",
    "layer_1",
    "layer_2",
    "layer_3",
    "erode_map",
    "normal_map",
];

pub struct SurfaceCall {
    pub shading: SurfaceShading,
    model: Arc<Model>,
    inputs: SurfaceInputs,
}

#[derive(PartialEq)]
struct SurfaceInputs {
    picture: Option<TextureId>,
    maps: [Option<TextureId>; MAP_SLOTS],
    material: Option<(Vec<Vec4>, Vec<Option<TextureId>>)>,
    is_ui: bool,
    /// Whether culling may take the outsides of its particles for their insides.
    may_be_mirrored: bool,
}

impl PartialEq for SurfaceCall {
    fn eq(&self, other: &Self) -> bool {
        self.model.key == other.model.key
            && self.shading == other.shading
            && self.inputs == other.inputs
    }
}

impl SurfaceCall {
    /// `None` for a text that cannot be painted.
    pub fn new(context: &mut DrawContext, item: &SurfaceItem, blend: Blend) -> Option<Self> {
        let look = &item.look;
        let mut common = Shading::new(context);
        if item.is_ui {
            common.occlusion = Occlusion::default();
        }
        let mut picture = look.picture.map(|picture| context.graph.picture(picture));
        if let Some(text) = &item.text {
            let area = Area {
                origin: IVec2::ZERO,
                size: text.size,
            };
            let placed = PlacedText::new(text.outlines, text.place, area);
            let painted = if look.is_coverage {
                placed.mask(context)
            } else {
                placed.color_glyphs(context, text.color)
            };
            picture = Some(painted?);
        }
        let graph = &mut *context.graph;
        let mut maps = [None; MAP_SLOTS];
        if let Some(loaded) = look.surface {
            maps = loaded
                .pictures
                .each_ref()
                .map(|map| Some(graph.picture(map.as_ref()?)));
        }
        let material = item.material.as_ref().map(|(values, pictures)| {
            (
                values.clone(),
                picture_textures(graph, pictures, &DrawnNodes::default()),
            )
        });
        let shading = SurfaceShading::new(look, blend, common, context.world.scene.is_linear());
        let may_be_mirrored = shading.is_outside_only && may_be_mirrored(context, item);
        Some(Self {
            shading,
            model: look.model.clone(),
            inputs: SurfaceInputs {
                picture,
                maps,
                material,
                is_ui: item.is_ui,
                may_be_mirrored,
            },
        })
    }

    /// One for each blend state, with no instances yet.
    pub fn draw_calls(
        &self,
        context: &mut DrawContext,
        for_canvas: &Bindings,
        target: TargetKind,
        buffers: BatchBuffers,
    ) -> Vec<DrawCall> {
        let bindings = self.bindings(context).and(for_canvas);
        let bindings = bindings
            .read("bodies", buffers.primitives)
            .read("pieces", buffers.primitives)
            .read("customs", buffers.customs);
        let key = |name: &'static str| BufferKey {
            name,
            number: self.model.key,
        };
        let graph = &mut *context.graph;
        let vertices = graph.constant_buffer(key("vertices"), ModelVertices(self.model.clone()));
        let indices = graph.constant_buffer(key("indices"), ModelIndices(self.model.clone()));
        let mut drawn = self.model.front_indices();
        if self.shading.draws_far_side_first(target) || self.inputs.may_be_mirrored {
            drawn.start = 0;
        }
        let call = |pipeline| DrawCall {
            pipeline,
            bindings: bindings.clone(),
            vertex_buffers: vec![vertices],
            index_buffer: Some(indices),
            vertices: drawn.clone(),
            instances: 0..0,
            scissor: None,
        };
        self.shading
            .pipelines(target)
            .into_iter()
            .map(call)
            .collect()
    }

    fn bindings(&self, context: &mut DrawContext) -> Bindings {
        let inputs = &self.inputs;
        let lights = if self.shading.is_lit {
            lights_of(context, inputs.is_ui)
        } else {
            WrittenLights::default()
        };
        let lens = context
            .view
            .solid_lens(inputs.is_ui)
            .reduced(context.pixel_size);
        let world_from_pixel = lens.world_from_pixel();
        let view = SurfaceView {
            pixel_from_world: lens.pixel_from_world,
            world_from_pixel: Mat4::from(world_from_pixel),
            eye: lens.eye(),
            ambient: lights.ambient,
            scale: lens.scale,
            depth_from_distance: context.depth_range(inputs.is_ui).depth_from_distance(),
            first_light: lights.others.first,
            lights: lights.others.count,
            handedness: world_from_pixel.matrix3.determinant().signum(),
            origin: if inputs.is_ui {
                Vec3::ZERO
            } else {
                context.view.origin
            },
        };
        let graph = &mut *context.graph;
        let white = graph.white();
        let mut bindings = Bindings::new()
            .read("view", graph.uniform(&view))
            .read(VEC4S, graph.buffer(VEC4S, 0))
            .read("picture_0", inputs.picture.unwrap_or(white));
        for (name, map) in MAP_NAMES.into_iter().zip(inputs.maps) {
            bindings = bindings.read(name, map.unwrap_or(white));
        }
        match &inputs.material {
            Some((values, textures)) => bindings.and(&shader_bindings(graph, values, textures)),
            None => bindings,
        }
    }
}

/// For an item of particles.
fn may_be_mirrored(context: &DrawContext, item: &SurfaceItem) -> bool {
    let lens = context.view.solid_lens(item.is_ui);
    let mut streams = context.streams[item.range.clone()].iter();
    lens.world_from_pixel().matrix3.determinant() < 0.0
        || streams.any(|stream| stream.may_be_mirrored)
}

fn lights_of(context: &mut DrawContext, is_ui: bool) -> WrittenLights {
    *context.lights[usize::from(is_ui)].get_or_insert_with(|| {
        let lighting = Lighting::new(context.world, &context.view.solid_lens(is_ui), is_ui);
        let table = &mut context.tables.vec4s;
        let others = List {
            first: table.next(),
            count: lighting.lights.len() as u32,
        };
        for light in &lighting.lights {
            table.push_struct(light);
        }
        WrittenLights {
            ambient: lighting.ambient,
            others,
        }
    })
}

struct ModelVertices(Arc<Model>);
struct ModelIndices(Arc<Model>);

impl AsBytes for ModelVertices {
    fn as_bytes(&self) -> &[u8] {
        self.0.vertices.as_bytes()
    }
}

impl AsBytes for ModelIndices {
    fn as_bytes(&self) -> &[u8] {
        self.0.indices.as_bytes()
    }
}
