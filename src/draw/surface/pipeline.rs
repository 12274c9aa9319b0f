//! The pipelines of surfaces. Which fields are written decides them, and never those fields' values.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::{
    assets::model::ModelVertex,
    draw::{shading::Shading, target::TargetKind},
    effect::{Shader, provide_material},
    frame::{ARC_COLUMNS, LightValues, SurfaceLook, SurfaceValues},
    graph::{Pipeline, RenderState, ShaderCode},
    linker::Linker,
    particles::Emitted,
    scene::{ERODE_SLOT, FIRST_LAYER_SLOT, NORMALS_SLOT, WARP_SLOT},
    value::{
        Blend, GeometryForm, List, QuadKind, primitives_wgsl, quad_bits, vec4s_in, wgsl_constants,
        wgsl_struct,
    },
    world::NEAREST_W,
};

wgsl_struct! {
    /// A lens, and the light that is seen through it.
    pub(super) struct SurfaceView {
        /// To homogeneous pixels, with the distance from the camera in z.
        pub pixel_from_world: Mat4,
        pub world_from_pixel: Mat4,
        /// As a lens gives it.
        pub eye: Vec4,
        pub ambient: Vec3,
        /// Pixels for each unit, where w is 1.
        pub scale: f32,
        /// Clip space's z is x times the distance, plus y.
        pub depth_from_distance: Vec2,
        /// Where the other lights are in the table, and how many.
        pub first_light: u32,
        pub lights: u32,
        /// The point of the scene that positions are counted from.
        pub origin: Vec3,
        /// −1 if the lens mirrors the world, and else 1.
        pub handedness: f32,
    }
}

/// The fields of a [`ModelVertex`].
const VERTEX_LAYOUT: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<ModelVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
})];

/// The steps that a surface has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct SurfaceSteps {
    layers: u32,
    /// These two have a bit for each slot.
    polar_maps: u32,
    scattered_maps: u32,
    has_warp: bool,
    has_erode: bool,
    has_normals: bool,
    has_fade: bool,
    has_ramp: bool,
    has_rim: bool,
    has_edge_fade: bool,
}

impl SurfaceSteps {
    fn of(look: &SurfaceLook) -> Self {
        let Some(loaded) = look.surface else {
            return Self::default();
        };
        let surface = &loaded.fields;
        let mut steps = Self {
            layers: surface.layers.len() as u32,
            has_warp: surface.warp.is_some(),
            has_erode: surface.erode.is_some(),
            has_normals: surface.normals.is_some(),
            has_fade: surface.fade.is_some(),
            has_ramp: !surface.ramp.is_empty(),
            has_rim: surface.rim.is_some(),
            has_edge_fade: surface.edge_fade.is_some(),
            ..Self::default()
        };
        for (slot, map) in surface.maps() {
            // The copies of a node are alike, unless they are asked not to be.
            let scatters = if look.emitted.is_some() {
                map.scatters(slot)
            } else {
                map.scatter == Some(true)
            };
            steps.polar_maps |= u32::from(map.polar) << slot;
            steps.scattered_maps |= u32::from(scatters) << slot;
        }
        steps
    }
}

/// What the files of `shaders/surface` are specialised with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceShading {
    pub form: GeometryForm,
    pub blend: Blend,
    pub is_lit: bool,
    pub has_custom: bool,
    common: Shading,
    steps: SurfaceSteps,
    material: Option<Arc<Shader>>,
    is_individual: bool,
    varied_vec4s: u32,
    is_particle_card: bool,
    is_coverage: bool,
    blends_cells: bool,
    has_choices: bool,
    is_linear: bool,
    /// Whether it is for small solids that have no holes, so that only their outsides are drawn.
    pub is_outside_only: bool,
}

impl SurfaceShading {
    pub fn new(look: &SurfaceLook, blend: Blend, common: Shading, is_linear: bool) -> Self {
        let steps = SurfaceSteps::of(look);
        // A rim changes only the colour.
        let is_plain = SurfaceSteps {
            has_rim: false,
            ..steps
        } == SurfaceSteps::default();
        let has_no_holes = is_plain && look.picture.is_none() && look.material.is_none();
        // A camera may well stand inside a `Mesh` node.
        let is_particle = look.emitted == Some(Emitted::Mesh);
        Self {
            is_outside_only: blend == Blend::Opaque
                && is_particle
                && has_no_holes
                && look.model.hides_its_inside,
            form: look.form,
            is_individual: look.is_individual(),
            varied_vec4s: look.surface.map_or(0, SurfaceValues::varied_vec4s),
            // Its file was read differently, but it is drawn alike.
            blend: if blend == Blend::Premultiplied {
                Blend::Normal
            } else {
                blend
            },
            is_lit: look.is_lit(),
            has_custom: look.has_custom,
            common: common.showing(look.kind, look.picture),
            steps,
            material: look.material.map(|material| material.shader.clone()),
            is_particle_card: look.emitted == Some(Emitted::Card),
            is_coverage: look.is_coverage,
            blends_cells: look.blends_cells,
            has_choices: look.has_choices,
            is_linear,
        }
    }

    fn is_solid(&self) -> bool {
        matches!(self.form, GeometryForm::Cylinder | GeometryForm::Mesh)
    }

    /// Whether it draws its model's triangles both ways round, which puts its far side first.
    pub fn draws_far_side_first(&self, target: TargetKind) -> bool {
        let has_depth_test = target.is_multisampled() && self.blend == Blend::Opaque;
        let is_unordered = matches!(
            self.blend,
            Blend::Additive | Blend::Subtract | Blend::Refract
        );
        self.is_solid() && !has_depth_test && !is_unordered
    }

    /// One for each of the target's blend states.
    pub fn pipelines(&self, target: TargetKind) -> Vec<Pipeline> {
        // The far side of a lens would undo the near side's shift.
        let is_lens = self.is_solid() && self.blend == Blend::Refract;
        let culls = is_lens || self.is_outside_only || self.draws_far_side_first(target);
        let pipeline = |&blend: &wgpu::BlendState| {
            let shader = SurfaceShader {
                shading: self.clone(),
                is_multisampled: target.is_multisampled(),
            };
            let state = RenderState {
                vertex_buffers: VERTEX_LAYOUT,
                primitive: wgpu::PrimitiveState {
                    cull_mode: culls.then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                ..target.render_state(blend)
            };
            Pipeline::render(shader, state)
        };
        target
            .blend_states(self.blend)
            .iter()
            .map(pipeline)
            .collect()
    }
}

#[derive(Debug, Hash)]
struct SurfaceShader {
    shading: SurfaceShading,
    is_multisampled: bool,
}

impl ShaderCode for SurfaceShader {
    fn link(&self, linker: &mut Linker) {
        let shading = &self.shading;
        let steps = shading.steps;
        let constants = wgsl_constants![
            LAYERS = steps.layers,
            POLAR_MAPS = steps.polar_maps,
            SCATTERED_MAPS = steps.scattered_maps,
            HAS_WARP = steps.has_warp,
            HAS_ERODE = steps.has_erode,
            HAS_NORMALS = steps.has_normals,
            HAS_FADE = steps.has_fade,
            HAS_RAMP = steps.has_ramp,
            HAS_RIM = steps.has_rim,
            HAS_EDGE_FADE = steps.has_edge_fade,
            IS_LIT = shading.is_lit,
            HAS_CUSTOM = shading.has_custom,
            IS_SOLID = shading.is_solid(),
            IS_IN_PLANE = shading.form == GeometryForm::PlaneStrip,
            IS_PARTICLE_CARD = shading.is_particle_card,
            IS_COVERAGE = shading.is_coverage,
            BLENDS_CELLS = shading.blends_cells,
            HAS_CHOICES = shading.has_choices,
            IS_LINEAR = shading.is_linear,
            IS_OPAQUE = shading.blend == Blend::Opaque,
            REFRACTS = shading.blend == Blend::Refract,
            BLEND_BITS = quad_bits(QuadKind::Any, shading.blend, false),
            IS_MULTISAMPLED = self.is_multisampled,
        ];
        linker.provide("pipeline/surface", constants);
        linker.provide(
            "pipeline/individual",
            wgsl_constants![IS_INDIVIDUAL = shading.is_individual],
        );
        let shared = shared_wgsl(shading.varied_vec4s);
        linker.provide_importing("shared/surface", shared, vec!["draw/variation"]);
        linker.provide("shared/primitives", primitives_wgsl());
        linker.provide("shared/lens", wgsl_constants![NEAREST_W]);
        linker.provide_struct(&List::LAYOUT);
        linker.provide_struct(&SurfaceView::LAYOUT);
        shading.common.provide(linker);
        provide_material(linker, shading.material.as_deref());
        linker.import(match shading.form {
            GeometryForm::Card => "surface/card",
            GeometryForm::Arc => "surface/arc",
            GeometryForm::Cylinder => "surface/cylinder",
            GeometryForm::Mesh => "surface/mesh",
            GeometryForm::Strip | GeometryForm::PlaneStrip => "surface/strip",
            GeometryForm::Band => "surface/band",
        });
    }

    fn derives_from_buffers(&self) -> bool {
        true
    }

    fn has_user_code(&self) -> bool {
        self.shading.material.is_some()
    }
}

/// The module `shared/surface`.
fn shared_wgsl(varied_vec4s: u32) -> String {
    let amounts = 1 << SurfaceValues::AMOUNTS_VEC4;
    let constants = wgsl_constants![
        ARC_COLUMNS,
        AMOUNTS_VEC4 = SurfaceValues::AMOUNTS_VEC4,
        HAS_VARIED_AMOUNTS = varied_vec4s & amounts != 0,
        HAS_VARIED_MAPS = varied_vec4s >> vec4s_in::<SurfaceValues>() != 0,
        SURFACE_VEC4S = vec4s_in::<SurfaceValues>(),
        LIGHT_VEC4S = vec4s_in::<LightValues>(),
        WARP_SLOT = WARP_SLOT as u32,
        FIRST_LAYER_SLOT = FIRST_LAYER_SLOT as u32,
        ERODE_SLOT = ERODE_SLOT as u32,
        NORMALS_SLOT = NORMALS_SLOT as u32,
    ];
    let structs = [SurfaceValues::LAYOUT, LightValues::LAYOUT];
    structs
        .map(|layout| layout.wgsl_with_reader("vec4s"))
        .concat()
        + &SurfaceValues::LAYOUT.wgsl_variation("variation", varied_vec4s & !amounts)
        + &constants
}
