//! All that the frames of a scene can need, so that it can be made ready before the first of them.
//!
//! Each feature lists its own pipelines. This file joins the effects up as `frame.rs` does, and a
//! test holds the two against each other.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{host_pictures, host_target, request::Request};
use crate::{
    assets::Picture,
    draw,
    effect::Output,
    frame::SurfaceLook,
    graph::{Patch, PipelineList},
    post::{
        ChainStep, ChainUse, Import, PossibleEffect, PossibleRegions, cells, exposure, fullscreen,
        list_chain,
    },
    scene::{Layer, Scene},
    value::hash,
    world::View,
};

/// A frame from much further away than `view` may need others.
pub fn list_pipelines(scene: &Scene, view: &View, request: &Request) -> PipelineList {
    let mut list = PipelineList::default();
    let options = request.post_options(scene);
    let executor = options.executor;
    let has_host_depth = request.depth.is_some();
    let drawing = draw::list_pipelines(
        scene,
        view,
        request.options,
        options.is_opaque,
        has_host_depth,
        &mut list,
    );
    list.insert(Patch::pipeline());
    if request.backdrop.is_some() {
        list.insert(Import::pipeline(executor));
    }
    host_target::list_pipelines(request, &mut list);
    if scene.has_host_textures {
        host_pictures::list_pipelines(executor, &mut list);
    }
    if scene.settings.auto_exposure.is_some() {
        exposure::list_pipelines(executor, &mut list);
    }
    // A window may be resized at any time, which begins or ends the enlarging of pixel art.
    let may_be_resampled = scene.settings.pixel_art || request.supersample > 1;
    if may_be_resampled {
        let filter = request.resampling_filter(scene);
        let program = options.program(filter, Vec::new(), request.output);
        list.insert(fullscreen::pipeline(program, request.target, executor));
    }

    let to_working = ChainUse {
        options,
        output: Output::Working,
        target: fullscreen::working_desc(),
        may_read_light: drawing.may_splat && request.backdrop.is_none(),
    };
    let mut endings = Vec::new();
    if may_be_resampled {
        endings.push(to_working);
    }
    if scene.settings.pixel_art || !may_be_resampled {
        endings.push(ChainUse {
            output: request.output,
            target: request.target,
            ..to_working
        });
    }
    let regions = PossibleRegions::of(scene);
    for stack in regions.stacks() {
        for (chain, usage) in whole_picture_chains(scene, request, &stack, to_working, &endings) {
            list_chain(&chain, usage, &mut list);
        }
    }

    let on_layer = ChainUse {
        options: options.for_layer(),
        may_read_light: false,
        ..to_working
    };
    let mut listed = FxHashSet::default();
    for (id, node) in scene.enabled_nodes() {
        if !node.may_have_a_layer() {
            continue;
        }
        for chain in regions.chains_on(id, node) {
            if listed.insert(hash::key(&chain)) {
                list_chain(&chain, on_layer, &mut list);
                cells::list_pipelines(&chain, on_layer.options, &mut list);
            }
        }
    }
    list
}

/// The chains that the recipe makes of one stack. `endings` are the ways in which the last is run.
fn whole_picture_chains(
    scene: &Scene,
    request: &Request,
    stack: &[PossibleEffect],
    to_working: ChainUse,
    endings: &[ChainUse],
) -> Vec<(Vec<ChainStep>, ChainUse)> {
    let steps_of = |layer: Layer| -> Vec<ChainStep> {
        let effects = stack
            .iter()
            .filter(|effect| request.part.has_regions && effect.layer() == layer);
        effects.map(PossibleEffect::chain_step).collect()
    };
    let mut chains = Vec::new();
    let is_metered = scene.settings.auto_exposure.is_some();
    if is_metered {
        let as_light = ChainUse {
            output: Output::Light,
            ..to_working
        };
        chains.push((steps_of(Layer::Scene), as_light));
    }

    let mut before_overlay = steps_of(Layer::Scene);
    if request.has_display_transform() {
        before_overlay.push(ChainStep::display(is_metered, scene.curves));
    }
    let after_overlay = match request.output {
        Output::Light => Vec::new(),
        _ => steps_of(Layer::All),
    };
    let mut nodes = scene.enabled_nodes();
    let may_have_overlay = nodes.any(|(_, node)| node.look.ui || node.look.above_effects);
    for &ending in endings {
        chains.push(([&before_overlay[..], &after_overlay[..]].concat(), ending));
        if may_have_overlay && request.has_overlay() {
            let over_a_texture = ChainUse {
                may_read_light: false,
                ..ending
            };
            chains.push((before_overlay.clone(), to_working));
            chains.push((after_overlay.clone(), over_a_texture));
        }
    }
    chains
}

/// Every picture that a node or an effect may show, each once.
pub fn list_pictures(scene: &Scene) -> Vec<&Arc<Picture>> {
    let mut pictures = Vec::new();
    for (_, node) in scene.enabled_nodes() {
        pictures.extend(node.picture());
        let effects = node.effects().iter().filter(|effect| effect.life.enabled);
        pictures.extend(effects.flat_map(|effect| effect.material.pictures()));
        pictures.extend(node.figure.patches.iter().map(|table| &table.picture));
        let behavior = node.emitter().and_then(|emitter| emitter.behavior.as_ref());
        pictures.extend(behavior.into_iter().flat_map(|own| own.pictures()));
        let own_look = SurfaceLook::of(scene, node, node.facing);
        let trail_look = node
            .emitter()
            .and_then(|emitter| SurfaceLook::of_trails(emitter, false));
        pictures.extend(
            own_look
                .iter()
                .chain(&trail_look)
                .flat_map(SurfaceLook::pictures),
        );
    }
    pictures.sort_unstable_by_key(|picture| picture.key);
    pictures.dedup_by_key(|picture| picture.key);
    pictures
}
