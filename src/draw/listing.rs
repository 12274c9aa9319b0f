//! The pipelines that drawing a scene's nodes can need, found without a clock.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    canvas::Canvas,
    context::DrawOptions,
    list::{needs_sorting, particle_shading, widest_dot},
    raster,
    shading::Shading,
    sort, splat, tiles,
};
use crate::{
    frame::{blend_of_particles, possible_quad_kinds},
    graph::PipelineList,
    particles::{self, Features},
    post::SummedLight,
    scene::{Emitter, Executor, ForceField, Node, NodeId, NodeKind, Scene},
    value::{Blend, QuadKind},
    world::View,
};

/// Tiny particles take other pipelines. Those are listed if the camera need zoom out no more than
/// this to make them so.
const MOST_ZOOM_OUT: f32 = 2.0;

/// What the rest of a frame must be ready for.
pub struct DrawListing {
    pub may_splat: bool,
}

/// A scene may have thousands of nodes but has few looks, so these are gathered first.
#[derive(Default)]
struct Looks {
    quads: IndexSet<(Shading, Blend), FxBuildHasher>,
    particles: IndexSet<(Shading, Features), FxBuildHasher>,
    splats: IndexSet<(Shading, Features), FxBuildHasher>,
    stepped: IndexSet<Features, FxBuildHasher>,
    pictures: FxHashSet<u64>,
    has_sorting: bool,
    has_layers: bool,
    has_text: bool,
}

struct Survey<'a> {
    scene: &'a Scene,
    view: &'a View,
    is_occluded: bool,
    fields: Vec<&'a ForceField>,
    looks: Looks,
}

impl Survey<'_> {
    fn add_quads(&mut self, kind: QuadKind, blend: Blend) {
        let shading = Shading {
            kind,
            is_occluded: self.is_occluded,
            ..Shading::default()
        };
        self.looks.quads.insert((shading, blend));
    }

    fn add_node(&mut self, id: NodeId, node: &Node) {
        let blend = node.kind.blend();
        for &kind in possible_quad_kinds(&node.kind) {
            self.add_quads(kind, blend);
        }
        if let Some(emitter) = node.emitter() {
            self.add_emitter(id, node, emitter);
        }
        if node.may_have_a_layer() {
            self.looks.has_layers = true;
            self.add_quads(QuadKind::Copy, Blend::Normal);
            if let Some(emitter) = node.emitter() {
                self.add_quads(QuadKind::Copy, blend_of_particles(emitter));
            }
            // A node that is alone on its layer leaves its blend to the layer.
            for &kind in possible_quad_kinds(&node.kind) {
                self.add_quads(kind, Blend::Normal);
                self.add_quads(QuadKind::Copy, blend);
            }
        }
        self.looks.has_text |= matches!(node.kind, NodeKind::Text(..));
        let picture = node.picture();
        self.looks.pictures.extend(picture.map(|shown| shown.key));
    }

    fn add_emitter(&mut self, id: NodeId, node: &Node, emitter: &Emitter) {
        let is_ui = self.scene.lineage(id).any(|above| above.look.ui);
        let lens = if is_ui { self.view.ui } else { self.view.world };
        let own_kind = particles::quad_kind(self.scene, node, emitter);
        let least_pixels = if lens.is_perspective {
            0.0
        } else {
            particles::least_diameter(self.scene, id, emitter) * lens.scale / MOST_ZOOM_OUT
        };
        let may_be_dots = !lens.is_perspective && least_pixels <= widest_dot(emitter, own_kind);
        let may_splat = splat::suits(emitter) && least_pixels <= splat::WIDEST_SPLAT;
        let kinds = [Some(own_kind), may_be_dots.then_some(QuadKind::Dot)];

        let looks = &mut self.looks;
        looks.has_sorting |= needs_sorting(emitter, lens.is_perspective);
        let all = particles::possible_features(node, emitter, &self.fields, lens.is_perspective);
        for features in all {
            if features.stepped || !node.links.fires.is_empty() {
                looks.stepped.insert(features);
            }
            for kind in kinds.into_iter().flatten() {
                let shading = particle_shading(emitter, kind, self.is_occluded);
                if may_splat {
                    looks.splats.insert((shading.clone(), features));
                }
                looks.particles.insert((shading.clone(), features));
                looks.quads.insert((shading, emitter.blend));
            }
        }
    }
}

/// `is_opaque` is of the whole picture, and `is_occluded` says whether a host gives its depth.
pub fn list_pipelines(
    scene: &Scene,
    view: &View,
    options: DrawOptions,
    is_opaque: bool,
    is_occluded: bool,
    list: &mut PipelineList,
) -> DrawListing {
    let fields = scene
        .enabled_nodes()
        .filter_map(|(_, node)| match &node.kind {
            NodeKind::ForceField(field) => Some(field),
            _ => None,
        });
    let mut survey = Survey {
        scene,
        view,
        is_occluded,
        fields: fields.collect(),
        looks: Looks::default(),
    };
    for (id, node) in scene.enabled_nodes() {
        survey.add_node(id, node);
    }
    let looks = survey.looks;

    let is_compute = options.executor == Executor::Compute;
    let multiplies = |(_, blend): &(Shading, Blend)| *blend == Blend::Multiply;
    let has_clear_canvas = !is_opaque || looks.has_layers;
    let may_tile = is_compute || (has_clear_canvas && looks.quads.iter().any(multiplies));
    // Each layer and each text is a picture, and any number may be spawned.
    let may_have_many_pictures =
        looks.has_layers || looks.has_text || looks.pictures.len() > tiles::MOST_PICTURES_IN_A_LIST;
    let may_raster = !is_compute || may_have_many_pictures;
    for (shading, blend) in &looks.quads {
        if may_raster {
            list.insert(raster::pipeline(shading, *blend));
        }
        if may_tile {
            list.insert(tiles::bin_pipeline());
            list.insert(tiles::fill_pipeline(shading.material.clone(), is_occluded));
        }
    }

    for &features in &looks.stepped {
        list.insert(particles::step_pipeline(features));
    }
    for (shading, features) in &looks.particles {
        list.insert(particles::emit_pipeline(*features, shading.quad_style()));
    }
    for (shading, features) in &looks.splats {
        list.insert(splat::pipeline(shading, *features));
        if features.solid {
            list.insert(splat::queue_pipeline(shading));
        }
    }
    let may_splat = !looks.splats.is_empty();
    if may_splat {
        SummedLight::list_pipelines(options.executor, list);
    }
    if looks.has_sorting {
        sort::list_pipelines(list);
    }
    list.extend(Canvas::clear_pipeline(options.executor));
    DrawListing { may_splat }
}
