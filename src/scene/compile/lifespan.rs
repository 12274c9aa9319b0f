//! When things are over: the length of the timeline, and when a spawned instance can be freed.

use glam::Vec4;

use crate::{
    effect::Inputs,
    scene::model::{
        Argument, Effect, Emitter, Ending, Lifespan, Line, Node, NodeId, NodeKind, OwnTimes,
        Playback, PostProcess, Scene, Settings, Sprite, Surface, Texture, WrittenNode,
    },
    value::{AT_ONCE, Anim, Components, as_written},
};

const NEVER: f64 = f64::INFINITY;
/// The duration of a scene in which something never ends, or nothing happens.
const DEFAULT_SECONDS: f64 = 5.0;

/// The `duration` of the scene or of a file that it includes. Unless written: until all is over.
pub fn duration(scene: &Scene, settings: &Settings, roots: &[NodeId]) -> f64 {
    if let Some(written) = settings.duration {
        return written;
    }
    let camera = &settings.camera;
    let mut own = vec![&camera.zoom, &camera.rotation, &settings.display.exposure];
    own.extend(camera.position.iter());
    own.extend(settings.background.iter());
    own.extend(camera.look_at.iter().flat_map(|target| target.iter()));
    let nodes = children_ending(scene, roots);
    let still = nodes.still.max(all_settle_at(own));
    if still.is_finite() && still > AT_ONCE {
        still
    } else {
        DEFAULT_SECONDS
    }
}

/// Gives each node its [`Lifespan`], children first.
pub fn measure(scene: &mut Scene) {
    for id in (0..scene.nodes.len()).rev() {
        let node = &scene.nodes[id];
        let chain_seconds = node.particles.chain_seconds;
        let mut lifespan = Lifespan {
            ending: ending(scene, node),
            tail: chain_seconds,
            ..Lifespan::default()
        };
        match &node.kind {
            NodeKind::Emitter(emitter, _) => lifespan.cycle = emitter.duration + chain_seconds,
            NodeKind::Trail(trail, _) => lifespan.tail = trail.seconds.largest_magnitude().into(),
            NodeKind::ForceField(_) | NodeKind::Collider(_) => lifespan.has_fields = true,
            _ => {}
        }
        for &child in &node.children {
            let child = &scene.nodes[child];
            lifespan.tail = lifespan.tail.max(child.lifespan.tail);
            lifespan.cycle = lifespan
                .cycle
                .max(child.own_times.last_start + child.lifespan.cycle);
            lifespan.has_fields |= child.lifespan.has_fields;
        }
        scene.nodes[id].lifespan = lifespan;
        scene.longest_memory = scene.longest_memory.max(lifespan.memory());
        scene.longest_chain = scene.longest_chain.max(chain_seconds);
    }
}

fn latest(times: impl IntoIterator<Item = f64>) -> f64 {
    times.into_iter().fold(0.0, f64::max)
}

fn all_settle_at<'a>(anims: impl IntoIterator<Item = &'a Anim>) -> f64 {
    latest(anims.into_iter().map(Anim::settles_at))
}

/// The time from which it is zero for good.
fn zero_from(anim: &Anim) -> f64 {
    if anim.ends_at_zero() {
        anim.settles_at()
    } else {
        NEVER
    }
}

fn over_at(time: f64) -> Ending {
    Ending {
        still: time,
        gone: time,
    }
}

fn children_ending(scene: &Scene, children: &[NodeId]) -> Ending {
    let mut all = over_at(0.0);
    for &id in children {
        let child = &scene.nodes[id];
        if child.common.enabled && child.plays_on_start() {
            let own = child.lifespan.ending;
            all.still = all.still.max(child.own_times.last_start + own.still);
            all.gone = all.gone.max(child.own_times.last_start + own.gone);
        }
    }
    all
}

fn ending(scene: &Scene, node: &Node) -> Ending {
    let own = node.own_times;
    let chain_seconds = node.particles.chain_seconds;
    let children = children_ending(scene, &node.children);
    let gone = (own.ending.gone + chain_seconds)
        .max(children.gone)
        .min(own.vanishes);
    let still = latest([
        own.ending.still + chain_seconds,
        children.still,
        own.settles,
    ]);
    Ending {
        still: still.min(gone),
        gone,
    }
}

pub fn own_times(node: &WrittenNode) -> OwnTimes {
    let common = &node.common;
    let mut ending = own_ending(node);
    let mut vanishes = zero_from(&node.look.opacity);
    // An emitter is over with its last particle, whatever its surface does. Its particles outlive its
    // scale, but not its opacity.
    if node.emitter().is_none() {
        if let Some(surface) = &node.appearance.surface {
            ending = with_surface(ending, &surface.fields);
        }
        vanishes = vanishes.min(zero_from(&common.scale[0]));
    }
    let transform = [&*common.position, &*common.rotation, &*common.scale];
    OwnTimes {
        ending,
        vanishes,
        settles: latest([
            all_settle_at(transform.into_iter().flat_map(|part| part.iter())),
            node.look.opacity.settles_at(),
            latest(node.look.effects.0.iter().map(effect_settles_at)),
        ]),
        last_start: f64::from(common.start.bounds().y) + node.last_copy_delay(),
    }
}

/// Of what the node itself draws or does, without its children and its particles.
fn own_ending(node: &WrittenNode) -> Ending {
    match &node.kind {
        NodeKind::Group | NodeKind::ForceField(_) | NodeKind::Collider(_) => over_at(0.0),
        NodeKind::Sprite(sprite, texture) => sprite_ending(sprite, texture),
        NodeKind::Rect(rect) => {
            let sizes = [
                &rect.size[0],
                &rect.size[1],
                &rect.stroke,
                &rect.corner_radius,
            ];
            shape_ending(&rect.color, &sizes)
        }
        NodeKind::Ellipse(ellipse) => {
            let sizes = [&ellipse.size[0], &ellipse.size[1], &ellipse.stroke];
            shape_ending(&ellipse.color, &sizes)
        }
        NodeKind::Text(text, _) => shape_ending(&text.color, &[&text.size]),
        NodeKind::Blob(blob, _) => shape_ending(&blob.color, &[&blob.radius]),
        NodeKind::Trail(trail, _) => shape_ending(
            &trail.color,
            &[trail.blade.as_ref().unwrap_or(&trail.width)],
        ),
        NodeKind::Line(line, _) => line_ending(line),
        NodeKind::Arc(arc, _) => {
            let mut sizes = vec![&arc.width, &arc.radius];
            sizes.extend(arc.sweep.iter().chain(arc.width_curve.values()));
            shape_ending(&arc.color, &sizes)
        }
        NodeKind::Cylinder(tube, _) => {
            let mut sizes = vec![&tube.height, &tube.twist];
            sizes.extend(tube.radii.iter().chain(tube.radius_curve.values()));
            shape_ending(&tube.color, &sizes)
        }
        NodeKind::Mesh(mesh, _) => shape_ending(&mesh.color, &Vec::from_iter(mesh.size.iter())),
        // It shows only on other things, so it keeps nothing alive.
        NodeKind::Light(_) => over_at(0.0),
        NodeKind::Emitter(emitter, _) => over_at(last_birth(emitter)),
        NodeKind::PostProcess(region) => region_ending(region),
    }
}

/// It is gone once its alpha or the first of its sizes is zero.
fn shape_ending(color: &Components, sizes: &[&Anim]) -> Ending {
    let [.., alpha] = &color.0;
    let shrunk = sizes.first().map_or(NEVER, |size| zero_from(size));
    Ending {
        still: all_settle_at(color.iter().chain(sizes.iter().copied())),
        gone: zero_from(alpha).min(shrunk),
    }
}

fn line_ending(line: &Line) -> Ending {
    let mut sizes = vec![&line.width];
    sizes.extend(line.points.iter().flat_map(|point| point.iter()));
    sizes.extend(line.span.iter().chain(line.width_curve.values()));
    let mut ending = shape_ending(&line.color, &sizes);
    let wave_speed = line.wave.as_ref().map(|wave| &wave.speed);
    let jag_rate = line.jag.as_ref().map(|jag| &jag.rate);
    if wave_speed
        .into_iter()
        .chain(jag_rate)
        .any(|rate| rate.largest_magnitude() > 0.0)
    {
        ending.still = NEVER;
    }
    let [from, to] = [&line.span[0], &line.span[1]];
    if from
        .resting_value()
        .is_some_and(|from| Some(from) == to.resting_value())
    {
        ending.gone = ending.gone.min(all_settle_at([from, to]));
    }
    ending
}

/// What has eroded to the end is gone, and what scrolls is never still.
fn with_surface(mut ending: Ending, surface: &Surface) -> Ending {
    ending.still = ending.still.max(all_settle_at(surface.anims()));
    if surface
        .maps()
        .any(|(_, map)| map.scroll.largest_magnitude() > 0.0)
    {
        ending.still = NEVER;
    }
    if let Some(erode) = &surface.erode
        && erode.amount.resting_value() == Some(1.0)
    {
        ending.gone = ending.gone.min(erode.amount.settles_at());
    }
    ending
}

fn sprite_ending(sprite: &Sprite, texture: &Texture) -> Ending {
    let sizes: Vec<_> = sprite.size.iter().flat_map(|size| &size[..2]).collect();
    let ending = shape_ending(&sprite.color, &sizes);
    let Some(playback) = texture.playback.as_ref().filter(|sheet| sheet.fps > 0.0) else {
        return ending;
    };
    let played = if playback.looping {
        NEVER
    } else {
        Playback::seconds(playback)
    };
    Ending {
        still: ending.still.max(played),
        gone: ending.gone.min(played),
    }
}

fn last_birth(emitter: &Emitter) -> f64 {
    let last_burst = match (emitter.burst(), emitter.looping) {
        (0, _) => 0.0,
        (_, true) => NEVER,
        (_, false) => (emitter.bursts_in_a_cycle() - 1.0) * emitter.interval().unwrap_or(0.0),
    };
    let mut last_flow = zero_from(emitter.rate()).max(zero_from(&emitter.rate_over_distance));
    if !emitter.looping {
        last_flow = last_flow.min(emitter.duration);
    }
    last_burst.max(last_flow)
}

fn region_ending(region: &PostProcess) -> Ending {
    let mut all = over_at(0.0);
    for effect in &region.effects.0 {
        let life = &effect.life;
        if !life.enabled || !life.play_on_start {
            continue;
        }
        let gone = if life.every > 0.0 {
            NEVER
        } else {
            life.start + effect_seconds(effect)
        };
        all.still = all.still.max(effect_settles_at(effect));
        all.gone = all.gone.max(gone);
    }
    all
}

/// How long one run of an effect shows.
pub fn effect_seconds(effect: &Effect) -> f64 {
    let header = &effect.material.shader.header;
    let mut greatest_values = vec![Vec4::ZERO; header.slots()];
    for (param, argument) in header.params.values().zip(&effect.material.arguments) {
        if let Argument::Numbers(numbers) = argument {
            greatest_values[param.slot].x = numbers[0].bounds().y;
        }
    }
    let inputs = Inputs {
        params: &greatest_values,
        intensity: 1.0,
        ..Inputs::default()
    };
    let formula = header.lasts.as_ref();
    let lasts = formula.map_or(NEVER, |formula| as_written(formula.value(inputs)));
    let life = &effect.life;
    let ttl = if life.ttl > 0.0 { life.ttl } else { NEVER };
    lasts.min(ttl).min(zero_from(&life.intensity))
}

/// When an effect stops changing. Grain and waves never rest, but alone they set no length.
fn effect_settles_at(effect: &Effect) -> f64 {
    let life = &effect.life;
    if !life.enabled || !life.play_on_start {
        return 0.0;
    }
    if life.every > 0.0 {
        return NEVER;
    }
    let seconds = effect_seconds(effect);
    if seconds.is_finite() {
        return life.start + seconds;
    }
    let mut values = vec![&life.intensity];
    for argument in &effect.material.arguments {
        if let Argument::Numbers(numbers) = argument {
            values.extend(numbers.iter());
        }
    }
    life.start + life.fade_in.max(all_settle_at(values))
}
