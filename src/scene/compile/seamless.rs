//! Seamless scenes: which nodes loop, what had to be changed a lot to fit, and what cannot close.

use super::{lifespan, nodes::ReadFile};
use crate::{
    diagnostic::{Diagnostic, Span},
    scene::{
        decode::Animated,
        model::{Effect, Node, NodeId, Scene},
    },
    value::{Anim, Clock, Motion, snap_frequency, snap_period},
};

/// The share by which a period or a rate may be changed without a word.
const QUIET_SNAP: f64 = 0.15;

/// Makes the nodes of the included scenes that are seamless loop.
pub fn mark_parts(scene: &mut Scene, parts: &[ReadFile]) {
    for part in parts.iter().filter(|part| part.settings.seamless) {
        let length = lifespan::duration(scene, &part.settings, &part.roots);
        for &id in &part.roots {
            scene.nodes[id].lifespan.included_loop = Some(length);
        }
    }
}

/// The outermost loop that holds the node.
fn loop_of(scene: &Scene, node: NodeId) -> Option<f64> {
    scene.loop_seconds().or_else(|| {
        scene
            .lineage(node)
            .filter_map(|node| node.lifespan.included_loop)
            .last()
    })
}

/// `of_settings` are the values that belong to no node.
pub fn warn(scene: &mut Scene, of_settings: &[Animated]) {
    let mut found = Vec::new();
    if let Some(length) = scene.loop_seconds() {
        for value in of_settings {
            found.extend(misfits(scene, None, value, length));
        }
    }
    for (id, node) in scene.nodes.iter().enumerate() {
        let Some(length) = loop_of(scene, id) else {
            continue;
        };
        for value in &node.animated {
            found.extend(misfits(scene, Some(id), value, length));
        }
        found.extend(snapped_rates(node, length));
    }
    found
        .into_iter()
        .for_each(|found| scene.warnings.push(found));
}

fn misfits(scene: &Scene, node: Option<NodeId>, value: &Animated, length: f64) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for period in value.components.iter().filter_map(period) {
        let fitted = snap_period(period, Some(length));
        found.extend(large_snap(
            "this period",
            period,
            fitted,
            length,
            &value.span,
        ));
    }
    if value.components.iter().any(|anim| jumps(anim, length))
        && node.is_none_or(|node| shows_across_the_seam(scene, node, value, length))
    {
        let warning = Diagnostic::warning(
            "these keys do not end the loop where they begin it, so the value jumps there",
        );
        found.push(warning.at(&value.span));
    }
    found
}

fn snapped_rates(node: &Node, length: f64) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if let Some(emitter) = node.emitter().filter(|emitter| !emitter.rate().varies()) {
        let rate = emitter.rate().largest_magnitude().into();
        found.extend(large_snap(
            "a `rate`",
            rate,
            snap_frequency(rate, Some(length)),
            length,
            &node.span,
        ));
    }
    for effect in node
        .effects()
        .iter()
        .filter(|effect| effect.life.every > 0.0)
    {
        let every = effect.life.every;
        found.extend(large_snap(
            "an `every`",
            every,
            snap_period(every, Some(length)),
            length,
            &effect.span,
        ));
    }
    found
}

fn large_snap(
    what: &str,
    written: f64,
    fitted: f64,
    length: f64,
    span: &Span,
) -> Option<Diagnostic> {
    if (fitted - written).abs() <= QUIET_SNAP * written.abs() {
        return None;
    }
    let warning = Diagnostic::warning(format!(
        "to fit a loop of {length} s, {what} of {written:.3} becomes {fitted:.3}"
    ));
    Some(
        warning
            .at(span)
            .hint("choose a value or a `duration` that divides evenly"),
    )
}

fn jumps(anim: &Anim, length: f64) -> bool {
    let [first, last] = [0.0, length * (1.0 - 1e-9)].map(|time| {
        anim.at(Clock {
            time,
            loop_seconds: Some(length),
            ..Clock::default()
        })
    });
    let gap = (first - last).abs();
    let is_whole_turns = gap % 360.0 <= 1e-2;
    period(anim).is_none() && gap > 0.01 * (anim.bounds().y - anim.bounds().x) && !is_whole_turns
}

/// What is gone by the end of the loop begins anew, which is no jump.
fn shows_across_the_seam(scene: &Scene, node: NodeId, value: &Animated, length: f64) -> bool {
    let effect = scene.nodes[node]
        .effects()
        .iter()
        .find(|effect| Some(effect.id) == value.effect);
    scene.lineage(node).all(|node| node.gone_at() > length)
        && !effect.is_some_and(|effect| begins_anew(effect, length))
}

/// Such an effect's keys count from each of its own beginnings, not from the loop's.
fn begins_anew(effect: &Effect, length: f64) -> bool {
    effect.life.every > 0.0
        || !effect.life.play_on_start
        || lifespan::effect_seconds(effect) <= length
}

fn period(anim: &Anim) -> Option<f64> {
    let Anim::Moving(motion) = anim else {
        return None;
    };
    match &**motion {
        Motion::Sine { period, .. } => Some(period.largest_magnitude().into()),
        Motion::Keys {
            keys,
            looping: true,
        } => keys.last().map(|key| key.time).filter(|&time| time > 0.0),
        Motion::Clamp { inner, .. } => period(inner),
        _ => None,
    }
}
