//! Counts a linked scene's nodes and particles with their copies, and holds them to their limits.

use std::collections::HashSet;

use crate::{
    diagnostic::Diagnostic,
    limits,
    scene::model::{Emitter, Node, NodeId, NodeKind, Scene},
};

/// Also gives each emitter its `ParticleFacts`.
pub fn count(scene: &mut Scene) -> Result<(), Diagnostic> {
    let instances = count_instances(scene)?;
    count_fields(scene, &instances)?;
    count_lights(scene, &instances)?;
    let order = fired_first(scene)?;
    for &id in &order {
        let node = &scene.nodes[id];
        let own_life = node.emitter().map_or(0.0, Emitter::longest_life);
        let children = node.links.fires.iter().map(|&child| &scene.nodes[child]);
        let chains = children.map(|child| child.particles.chain_seconds);
        scene.nodes[id].particles.chain_seconds = own_life + chains.fold(0.0, f64::max);
    }
    count_particles(scene, &instances, &order)
}

fn at_most(limit: u64, what: &str, count: u64, node: &Node) -> Result<(), Diagnostic> {
    if count <= limit {
        return Ok(());
    }
    let message = format!("the scene would have more than the limit of {limit} {what}");
    Err(Diagnostic::error(message).at(&node.span))
}

/// For each node: its copies, times those of its ancestors.
fn count_instances(scene: &Scene) -> Result<Vec<u64>, Diagnostic> {
    let mut instances = vec![0; scene.nodes.len()];
    let mut total = 0;
    for (id, node) in scene.nodes.iter().enumerate() {
        if node.common.enabled {
            let parents = node.parent.map_or(1, |parent| instances[parent]);
            instances[id] = parents * u64::from(node.common.copies);
        }
        total += instances[id];
        at_most(
            limits::NODES,
            "nodes, with includes and copies",
            total,
            node,
        )?;
    }
    Ok(instances)
}

/// Those that act on every emitter.
fn count_fields(scene: &Scene, instances: &[u64]) -> Result<(), Diagnostic> {
    let mut total = 0;
    for (node, &instances) in scene.nodes.iter().zip(instances) {
        if node.particle_targets().is_some_and(<[_]>::is_empty) {
            total += instances;
            at_most(
                limits::FIELDS as u64,
                "force fields and colliders on one emitter",
                total,
                node,
            )?;
        }
    }
    Ok(())
}

fn count_lights(scene: &Scene, instances: &[u64]) -> Result<(), Diagnostic> {
    let mut total = 0;
    for (node, &instances) in scene.nodes.iter().zip(instances) {
        if matches!(node.kind, NodeKind::Light(_)) {
            total += instances;
            at_most(limits::LIGHTS as u64, "lights", total, node)?;
        }
    }
    Ok(())
}

/// Emitters, each after all that it fires.
fn fired_first(scene: &Scene) -> Result<Vec<NodeId>, Diagnostic> {
    let mut walk = FiringWalk {
        scene,
        above: Vec::new(),
        done: HashSet::new(),
        order: Vec::new(),
    };
    for (id, node) in scene.nodes.iter().enumerate() {
        if node.emitter().is_some() {
            walk.visit(id)?;
        }
    }
    Ok(walk.order)
}

struct FiringWalk<'a> {
    scene: &'a Scene,
    /// The emitters that have fired each other on the way to the one at hand.
    above: Vec<NodeId>,
    done: HashSet<NodeId>,
    order: Vec<NodeId>,
}

impl FiringWalk<'_> {
    fn visit(&mut self, id: NodeId) -> Result<(), Diagnostic> {
        let nodes = &self.scene.nodes;
        let refuse = |message: String| Err(Diagnostic::error(message).at(&nodes[id].span));
        if let Some(start) = self.above.iter().position(|&other| other == id) {
            let cycle = self.above[start..].iter().chain([&id]);
            let paths: Vec<_> = cycle.map(|&member| &*nodes[member].path).collect();
            let paths = paths.join(" → ");
            return refuse(format!("sub-emitters fire each other in a cycle: {paths}"));
        }
        if self.above.len() > limits::SUB_EMITTER_DEPTH {
            let limit = limits::SUB_EMITTER_DEPTH;
            return refuse(format!("sub-emitters chain past the limit of {limit}"));
        }
        if self.done.contains(&id) {
            return Ok(());
        }
        self.above.push(id);
        for &child in &nodes[id].links.fires {
            self.visit(child)?;
        }
        self.above.pop();
        self.done.insert(id);
        self.order.push(id);
        Ok(())
    }
}

/// What an emitter has at once: of its own, from its parents, or both.
#[derive(Clone, Copy, Default)]
struct Population {
    /// Also the dead whose descendants still live.
    particles: u64,
    streams: u64,
}

impl Population {
    fn plus(self, other: Self) -> Self {
        Self {
            particles: self.particles.saturating_add(other.particles),
            streams: self.streams + other.streams,
        }
    }
}

fn count_particles(
    scene: &mut Scene,
    instances: &[u64],
    order: &[NodeId],
) -> Result<(), Diagnostic> {
    let is_perspective = scene.settings.camera.is_perspective();
    let mut fired_at = vec![Population::default(); scene.nodes.len()];
    let mut total = Population::default();
    let mut total_events = 0_u64;
    // Parents first.
    for &id in order.iter().rev().filter(|&&id| instances[id] > 0) {
        let node = &scene.nodes[id];
        let Some(emitter) = node.emitter() else {
            continue;
        };
        let fired = fired_at[id];
        let is_only_fired = !node.plays_on_start() && fired.streams > 0;
        let own_births = if is_only_fired {
            0
        } else {
            node.tracked_births()
        };
        let own = Population {
            particles: own_births.saturating_mul(instances[id]),
            streams: instances[id],
        };
        let all = own.plus(fired);
        let events = all.particles.saturating_mul(node.links.event_slots.into());
        total = total.plus(all);
        total_events = total_events.saturating_add(events);

        at_most(limits::PARTICLES, "living particles", total.particles, node)?;
        let what = "particles that fire sub-emitters";
        at_most(limits::SUB_EMITTER_EVENTS, what, total_events, node)?;
        let what = "emitters, with sub-emitters counted for each parent";
        at_most(limits::NODES, what, total.streams, node)?;
        if is_perspective && emitter.needs_sorting() {
            let what = "particles of one emitter sorted far to near";
            at_most(
                limits::SORTED_PARTICLES,
                what,
                own_births.max(fired.particles),
                node,
            )?;
        }
        if emitter.max_particles.is_some() {
            let firings = fired.particles / u64::from(emitter.burst().max(1));
            let what = "firings of a sub-emitter with `max_particles`";
            at_most(limits::CAPPED_FIRINGS, what, firings, node)?;
        }

        for (&child, &burst) in node.links.fires.iter().zip(&node.links.births) {
            fired_at[child] = fired_at[child].plus(Population {
                particles: all.particles.saturating_mul(burst.into()),
                streams: all.streams,
            });
        }
        let own_living = if own_births > 0 {
            emitter.capped(emitter.births_within(emitter.longest_life()))
        } else {
            0
        };
        let capacity = own_living * instances[id] + emitter.capped(fired.particles);
        scene.nodes[id].particles.capacity = capacity;
    }
    Ok(())
}
