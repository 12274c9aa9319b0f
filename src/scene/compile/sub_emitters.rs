//! Joins an emitter to one that it fires, and checks that the two suit each other.

use crate::{
    diagnostic::Diagnostic,
    limits,
    scene::model::{Emitter, NodeId, Scene, SubEmitter, Trigger},
    value::Anim,
};

pub fn link_sub_emitter(
    scene: &mut Scene,
    parent: NodeId,
    child: NodeId,
    sub: &SubEmitter,
    warns_of_births: bool,
) {
    let emitters = scene.nodes[parent]
        .emitter()
        .zip(scene.nodes[child].emitter());
    let (Some((own, fired)), Some(name)) = (emitters, &sub.emitter) else {
        return;
    };
    let (births, field) = match sub.trigger {
        Trigger::Alive => {
            let rate = f64::from(fired.rate().largest_magnitude());
            ((rate * own.longest_life()).ceil() as u32, "rate")
        }
        _ => (fired.burst(), "burst_count"),
    };
    let path = &name.path;
    if let Some(cause) = mismatch(own, fired, sub, births) {
        let message = format!("`{path}` cannot be fired so: {cause}");
        scene
            .warnings
            .push(Diagnostic::error(message).at(&name.span));
        return;
    }
    if warns_of_births && births == 0 {
        let message = format!("`{path}` has no `{field}`, so this fires nothing");
        scene
            .warnings
            .push(Diagnostic::warning(message).at(&name.span));
    }

    let links = &mut scene.nodes[parent].links;
    links.fires.push(child);
    links.births.push(births);
    links.event_slots += sub.event_slots(births);
    links.passes_on |= sub.passes_on();
    let node = &mut scene.nodes[child];
    node.links.is_fired = true;
    node.links.passes_on |= sub.passes_on();
}

fn mismatch(parent: &Emitter, child: &Emitter, sub: &SubEmitter, births: u32) -> Option<String> {
    let is_alive = sub.trigger == Trigger::Alive;
    let limit = limits::BIRTHS_OF_A_PARENT;
    let cause = if is_alive && !matches!(child.rate(), Anim::Fixed(_)) {
        "with `Alive`, its `rate` must be a plain number"
    } else if is_alive && child.max_particles.is_some() {
        "with `Alive`, it takes no `max_particles`"
    } else if is_alive && births > limit {
        return Some(format!(
            "each parent would bear {births}, which is over the limit of {limit}"
        ));
    } else if sub.follow && !child.sub_emitters.is_empty() {
        "what follows its parent cannot have `sub_emitters` of its own"
    } else if sub.inherits_looks() && looks_vary(parent) {
        "to be inherited, the parent's gradient, curve, tints, `color` and `size_scale` must not change with time"
    } else {
        return None;
    };
    Some(cause.into())
}

/// Those fields are known only as they are now, and not as they were at an earlier event.
fn looks_vary(emitter: &Emitter) -> bool {
    let mut colors = emitter
        .color_gradient
        .values()
        .chain(&emitter.tints)
        .chain([&emitter.color]);
    colors.any(|color| color.varies())
        || emitter.size_curve.values().any(Anim::varies)
        || emitter.size_scale.varies()
}
