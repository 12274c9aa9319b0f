//! The pipelines that drawing a scene's nodes can need, found without a clock.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{
    canvas::Canvas,
    context::DrawOptions,
    depth::Resolver,
    list::widest_dot,
    raster, refraction,
    shading::{Occlusion, Shading},
    solids::{mesh_blend, mesh_target},
    sort::{self, Sorted},
    splat, splat_order,
    surface::SurfaceShading,
    target::TargetKind,
    tiles,
};
use crate::{
    assets::Picture,
    frame::{EmitterBlends, SurfaceLook, blend_with_layer, possible_quad_kinds},
    graph::PipelineList,
    particles::{self, EmitStyle, Emitted, Features},
    post::SummedLight,
    scene::{Emitter, Executor, Facing, Node, NodeId, NodeKind, Scene},
    value::{Blend, GeometryForm, QuadKind},
    world::View,
};

/// Tiny particles take other pipelines. Those are listed if the camera need zoom out no more than
/// this to make them so.
const MOST_ZOOM_OUT: f32 = 2.0;

/// What the rest of a frame must be ready for.
pub struct DrawListing {
    pub may_splat: bool,
}

type Set<T> = IndexSet<T, FxBuildHasher>;

/// A scene may have thousands of nodes but has few looks, so these are gathered first.
#[derive(Default)]
struct Looks {
    quads: Set<(Shading, Blend)>,
    /// Those of them that particles have.
    of_particles: Set<Shading>,
    surfaces: Set<(SurfaceShading, TargetKind)>,
    emitted: Set<(Emitted, Features)>,
    with_custom: Set<(Emitted, Features)>,
    /// With whether they are in perspective.
    splats: Set<(Shading, Features, bool)>,
    stepped: Set<Features>,
    sorted: Set<Sorted>,
    /// Whether anything is drawn on a clear canvas of its own.
    has_layers: bool,
    has_faint_light: bool,
}

struct Survey<'a> {
    scene: &'a Scene,
    view: &'a View,
    /// Before anything opaque has been drawn, and after that if the scene has any.
    shadings: Vec<Shading>,
    /// The force fields and the colliders.
    actors: Vec<&'a Node>,
    looks: Looks,
}

impl Survey<'_> {
    fn add_quads(&mut self, kind: QuadKind, blend: Blend, picture: Option<&Arc<Picture>>) {
        for &shading in &self.shadings {
            self.looks
                .quads
                .insert((shading.showing(kind, picture), blend));
        }
    }

    fn add_surface(&mut self, look: &SurfaceLook, blend: Blend, is_ui: bool) {
        let mut own_blend = blend;
        let mut targets = vec![TargetKind::OpaqueCanvas, TargetKind::Canvas];
        if look.form == GeometryForm::Mesh && blend != Blend::Refract {
            own_blend = mesh_blend(blend).inside;
            targets = vec![mesh_target(blend)];
            self.add_quads(QuadKind::Copy, mesh_blend(blend).outside, None);
        }
        let is_linear = self.scene.is_linear();
        for (index, mut common) in self.shadings.iter().copied().enumerate() {
            if is_ui {
                common.occlusion = Occlusion::default();
            }
            let shading = SurfaceShading::new(look, own_blend, common, is_linear);
            let depth_only =
                (blend == Blend::Opaque && index == 0).then_some(TargetKind::DepthOnly);
            for target in targets.iter().copied().chain(depth_only) {
                self.looks.surfaces.insert((shading.clone(), target));
            }
        }
    }

    fn add_node(&mut self, id: NodeId, node: &Node) {
        let is_ui = self.scene.lineage(id).any(|above| above.look.ui);
        let mut blends = vec![node.kind.blend()];
        if node.may_have_a_layer() {
            self.add_quads(QuadKind::Copy, Blend::Normal, None);
            // Its children may not have begun.
            let split = blend_with_layer(node, true);
            self.add_quads(QuadKind::Copy, split.outside, None);
            blends.push(split.inside);
        }
        let facings: &[Facing] = if node.transform.may_tilt {
            &[Facing::Camera, Facing::Node]
        } else {
            &[node.facing]
        };
        for blend in blends {
            if let Some(emitter) = node.emitter() {
                self.add_emitter(id, emitter, blend, is_ui);
                continue;
            }
            for &facing in facings {
                self.add_shape(node, facing, blend, is_ui);
            }
        }
        self.looks.has_layers |= node.may_have_a_layer() || node.links.is_read_by_effect;
    }

    fn add_shape(&mut self, node: &Node, facing: Facing, blend: Blend, is_ui: bool) {
        let look = SurfaceLook::of(self.scene, node, facing);
        for &kind in possible_quad_kinds(&node.kind)
            .iter()
            .filter(|_| look.is_none())
        {
            self.add_quads(kind, blend, node.picture());
        }
        let Some(look) = look else { return };
        let NodeKind::Text(_, outlines) = &node.kind else {
            return self.add_surface(&look, blend, is_ui);
        };
        self.add_surface(
            &SurfaceLook {
                is_coverage: true,
                ..look
            },
            blend,
            is_ui,
        );
        if outlines.has_color_glyphs() {
            self.add_surface(&look, blend, is_ui);
        }
    }

    fn add_emitter(&mut self, id: NodeId, emitter: &Emitter, outer_blend: Blend, is_ui: bool) {
        let node = &self.scene.nodes[id];
        let lens = self.view.solid_lens(is_ui).reduced(emitter.pixel_size());
        let blends = EmitterBlends::new(emitter, outer_blend);
        if emitter.pixel_size() > 1 {
            self.looks.has_layers = true;
            self.add_quads(QuadKind::Picture, blends.reduced, None);
        }
        let all_features = particles::possible_features(node, emitter, &self.actors);
        let stepped = all_features
            .iter()
            .filter(|features| features.stepped || !node.links.fires.is_empty());
        self.looks.stepped.extend(stepped.cloned());
        let add_emitted = |looks: &mut Looks, emitted: Emitted, blend: Blend, has_custom: bool| {
            let each = || {
                all_features
                    .iter()
                    .map(|features| (emitted, features.clone()))
            };
            looks.emitted.extend(each());
            looks.with_custom.extend(each().filter(|_| has_custom));
            if lens.is_perspective && blend.needs_sorting() {
                looks.sorted.insert(Sorted::of(emitted));
                looks.sorted.extend(has_custom.then_some(Sorted::Customs));
            }
        };

        let own_look = SurfaceLook::of(self.scene, node, node.facing);
        let trail_look = SurfaceLook::of_trails(emitter, own_look.is_none());
        for (look, blend) in [(own_look, blends.particles), (trail_look, blends.trails)] {
            if let Some(
                look @ SurfaceLook {
                    emitted: Some(emitted),
                    ..
                },
            ) = look
            {
                self.add_surface(&look, blend, is_ui);
                add_emitted(&mut self.looks, emitted, blend, look.has_custom);
            }
        }
        if own_look.is_some() {
            return;
        }

        self.looks.has_faint_light |=
            blends.particles == Blend::Additive && particles::is_faint(emitter);
        let has_trails = emitter.trail.is_some() && trail_look.is_none();
        let least_pixels = if lens.is_perspective {
            0.0
        } else {
            particles::least_diameter(self.scene, id, emitter) * lens.scale / MOST_ZOOM_OUT
        };
        let may_splat = blends.particles == Blend::Additive && least_pixels <= splat::WIDEST_SPLAT;
        for &common in &self.shadings {
            let kind = particles::quad_kind(self.scene, node, emitter);
            let own = Shading {
                has_trails,
                ..common.showing(kind, node.picture())
            };
            let mut ways = vec![(
                own,
                if has_trails {
                    Emitted::QuadAfterTrail
                } else {
                    Emitted::Quad
                },
            )];
            if !lens.is_perspective && least_pixels <= widest_dot(own) {
                ways.push((
                    Shading {
                        kind: QuadKind::Dot,
                        ..own
                    },
                    Emitted::Dot,
                ));
            }
            for (shading, emitted) in ways {
                add_emitted(&mut self.looks, emitted, blends.particles, false);
                self.looks.quads.insert((shading, blends.particles));
                self.looks.of_particles.insert(shading);
                let splatted = all_features.iter().filter(|_| may_splat);
                self.looks.splats.extend(splatted.map(|features| {
                    (shading, features.clone(), has_trails || lens.is_perspective)
                }));
            }
        }
    }
}

fn has_blend(node: &Node, blend: Blend) -> bool {
    let of_trails = node
        .emitter()
        .filter(|emitter| emitter.trail.is_some())
        .map(Emitter::trail_blend);
    node.kind.blend() == blend || of_trails == Some(blend)
}

/// `is_opaque` is of the whole picture, and `has_host_depth` says whether a host gives its depth.
pub fn list_pipelines(
    scene: &Scene,
    view: &View,
    options: DrawOptions,
    is_opaque: bool,
    has_host_depth: bool,
    list: &mut PipelineList,
) -> DrawListing {
    let any_has = |blend: Blend| {
        scene
            .enabled_nodes()
            .any(|(_, node)| has_blend(node, blend))
    };
    let is_pixel_art = scene.settings.pixel_art;
    let shading_with = |by_scene: bool| Shading {
        occlusion: Occlusion {
            by_host: has_host_depth,
            by_scene,
        },
        is_pixel_art,
        ..Shading::default()
    };
    let nodes = scene.enabled_nodes().map(|(_, node)| node);
    let actors = nodes.filter(|node| node.particle_targets().is_some());
    let mut survey = Survey {
        scene,
        view,
        shadings: vec![shading_with(false)],
        actors: actors.collect(),
        looks: Looks::default(),
    };
    if any_has(Blend::Opaque) {
        survey.shadings.push(shading_with(true));
        Resolver::list_distances_pipeline(options.executor, list);
    }
    if any_has(Blend::Refract) {
        refraction::list_pipelines(options.executor, list);
    }
    list.extend(any_has(Blend::Subtract).then(raster::floor_pipeline));
    for (id, node) in scene.enabled_nodes() {
        survey.add_node(id, node);
    }
    let looks = survey.looks;
    let has_clear_canvas = !is_opaque || looks.has_layers;
    looks.list_quads(options, has_clear_canvas, list);
    looks.list_surfaces(options, has_clear_canvas, list);
    looks.list_particles(options, is_pixel_art, list);
    list.extend(Canvas::clear_pipeline(options.executor));
    DrawListing {
        may_splat: !looks.splats.is_empty(),
    }
}

impl Looks {
    fn list_quads(&self, options: DrawOptions, has_clear_canvas: bool, list: &mut PipelineList) {
        let is_compute = options.executor == Executor::Compute;
        let multiplies = |(_, blend): &(Shading, Blend)| *blend == Blend::Multiply;
        let may_tile = is_compute
            || self.has_faint_light
            || (has_clear_canvas && self.quads.iter().any(multiplies));
        for &(shading, blend) in &self.quads {
            list.extend(raster::quad_pipelines(
                shading,
                blend,
                TargetKind::OpaqueCanvas,
            ));
            if may_tile {
                list.insert(tiles::bin_pipeline());
                list.insert(tiles::fill_pipeline(shading.of_any_kind()));
            }
        }
        if may_tile {
            list.extend(self.of_particles.iter().copied().map(tiles::fill_pipeline));
        }
    }

    fn list_surfaces(&self, options: DrawOptions, has_clear_canvas: bool, list: &mut PipelineList) {
        for (shading, target) in &self.surfaces {
            // But for multiplying, the two canvases take the same pipeline.
            if *target != TargetKind::Canvas || has_clear_canvas {
                list.extend(shading.pipelines(*target));
            }
            if matches!(target, TargetKind::Samples | TargetKind::SamplesAndDepth) {
                Resolver::list_color_pipeline(options.executor, list);
            }
        }
    }

    fn list_particles(&self, options: DrawOptions, is_pixel_art: bool, list: &mut PipelineList) {
        list.extend(self.stepped.iter().cloned().map(particles::step_pipeline));
        for (emitted, features) in self.emitted.iter().cloned() {
            let style = EmitStyle {
                emitted,
                is_pixel_art,
            };
            list.extend(particles::emit_pipelines(features, style));
        }
        for (emitted, features) in self.with_custom.iter().cloned() {
            list.insert(particles::customs_pipeline(features, emitted));
        }
        for (shading, features, may_grow_large) in self.splats.iter().cloned() {
            if shading.has_trails {
                splat_order::list_pipelines(&features, list);
            }
            list.insert(splat::pipeline(shading, features, may_grow_large));
            if may_grow_large {
                list.insert(splat::queue_pipeline(shading));
            }
        }
        if !self.splats.is_empty() {
            SummedLight::list_pipelines(options.executor, list);
        }
        for &kind in &self.sorted {
            sort::list_pipelines(kind, list);
        }
    }
}
