//! Warnings for a seamless scene: what had to be changed a lot to fit, and what cannot close.

use super::Scene;
use crate::{
    diagnostic::{Diagnostic, Span},
    value::{Anim, Clock, Lanes, Motion, snap_frequency, snap_period},
};

/// The share by which a period or a rate may be changed without a word.
const QUIET_SNAP: f64 = 0.15;

pub fn warn(scene: &mut Scene, animated: &[(Lanes, Span, Option<usize>)]) {
    let Some(length) = scene.loop_seconds() else { return };
    let mut found = Vec::new();
    let mut snapped = |what: &str, written: f64, fitted: f64, span: &Span| {
        if (fitted - written).abs() > QUIET_SNAP * written.abs() {
            let warning = Diagnostic::warning(format!("to fit a loop of {length} s, {what} of {written:.3} becomes {fitted:.3}"));
            found.push(warning.at(span).hint("choose a value or a `duration` that divides evenly"));
        }
    };
    for (lanes, span, _) in animated {
        lanes.0.iter().filter_map(period).for_each(|period| snapped("this period", period, snap_period(period, Some(length)), span));
    }
    for node in &scene.nodes {
        if let Some(emitter) = node.emitter().filter(|emitter| !emitter.rate().varies()) {
            let rate = emitter.rate().largest_magnitude().into();
            snapped("a `rate`", rate, snap_frequency(rate, Some(length)), &node.span);
        }
        for effect in node.effects().iter().filter(|effect| effect.life.every > 0.0) {
            snapped("an `every`", effect.life.every, snap_period(effect.life.every, Some(length)), &effect.span);
        }
    }
    let jumps = |anim: &Anim| {
        let [first, last] = [0.0, length * (1.0 - 1e-9)].map(|time| anim.at(Clock { time, seed: 0, loop_seconds: Some(length) }));
        period(anim).is_none() && (first - last).abs() > 0.01 * (anim.bounds().y - anim.bounds().x) && (first - last).abs() % 360.0 > 1e-2
    };
    // What is gone by the end of the loop begins anew; that is no jump.
    let lasts = |node: &Option<usize>| node.is_none_or(|id| scene.lineage(id).all(|node| node.spans.life() > length));
    for (_, span, _) in animated.iter().filter(|(lanes, _, node)| lanes.0.iter().any(jumps) && lasts(node)) {
        found.push(Diagnostic::warning("these keys do not end the loop where they begin it, so the value jumps there").at(span));
    }
    found.into_iter().for_each(|found| scene.warnings.push(found));
}

fn period(anim: &Anim) -> Option<f64> {
    let Anim::Moving(motion) = anim else { return None };
    match &**motion {
        Motion::Sine { period, .. } => Some(period.largest_magnitude().into()),
        Motion::Keys { keys, looping: true } => keys.last().map(|key| key.time).filter(|&time| time > 0.0),
        Motion::Clamp { inner, .. } => period(inner),
        _ => None,
    }
}
