//! Leaves out of a world the spawned instances that cannot show, before anything is worked out for them.

use rustc_hash::FxHashMap;

use crate::{
    frame::{Radius, radius_of},
    scene::{Node, NodeId, Scene},
    value::Lately,
    world::{Frustum, Spawned, View, World},
};

/// In pixels: for smooth edges, and for particles that are drawn at a lower resolution.
const EDGE_MARGIN: f32 = 24.0;
/// A birth takes the pose that its emitter had a little before.
const EXTRA_SECONDS: f64 = 0.1;

/// What joins a node and its descendants to the rest of a scene.
#[derive(Clone, Copy, PartialEq)]
enum Dependence {
    Alone,
    /// A force field or a collider acts on its particles, whenever there is one.
    MayBePushed,
    /// Others depend on it, or it on them.
    Linked,
}

/// All that an instance's radius depends on, beside its node.
#[derive(Clone, Copy, PartialEq)]
struct RadiusInputs {
    generations: [u64; 2],
    revision: u64,
    widenings: u64,
    scale: f32,
}

/// What all the instances of one frame are held against.
struct CullingView {
    frustum: Frustum,
    density: f32,
    /// Whether there is any force field or collider.
    has_actors: bool,
}

struct KnownRadius {
    inputs: RadiusInputs,
    dependence: Dependence,
    radius: Option<Radius>,
}

#[derive(Default)]
pub struct Culler {
    /// By the instances' serial numbers.
    radii: FxHashMap<u64, KnownRadius>,
    /// By the generations of the running scene and of the node's own, and the node.
    dependences: FxHashMap<([u64; 2], NodeId), Dependence>,
}

impl Culler {
    /// Adds the spawns that may show to a world that has none yet.
    pub fn add_spawns(&mut self, world: &mut World, view: &View) {
        let spawns = &world.events.spawns;
        if self.radii.len() + self.dependences.len() > 4 * spawns.len() + 256 {
            *self = Self::default();
        }
        let is_actor = |node: &Node| node.particle_targets().is_some();
        let mut living = world.living_spawns();
        let has_actors = world
            .instances
            .iter()
            .any(|instance| is_actor(instance.node))
            || living.any(|spawn| spawn.scene.nodes[spawn.node].lifespan.has_fields);
        let culling = CullingView {
            frustum: Frustum::of(view),
            density: view.density,
            has_actors,
        };
        for spawn in world.living_spawns() {
            if self.may_show(world, &culling, spawn) {
                world.add_spawn(spawn);
            }
        }
    }

    fn may_show(&mut self, world: &World, culling: &CullingView, spawn: &Spawned) -> bool {
        // Most are in view themselves, which takes no search of their moves.
        let place = spawn.last_position() - world.origin;
        if culling.frustum.may_show(place, 0.0, EDGE_MARGIN) {
            return true;
        }
        let now = world.now.real;
        let tail = spawn.scene.nodes[spawn.node].lifespan.tail;
        let since = if tail > 0.0 {
            spawn.real_time_before(now, tail + EXTRA_SECONDS)
        } else {
            now
        };
        let (center, strayed) = spawn.neighbourhood(since, now + EXTRA_SECONDS);
        let center = center - world.origin;
        if culling.frustum.may_show(center, strayed, EDGE_MARGIN) {
            return true;
        }
        let known = self.radius(world, spawn);
        if known.dependence == Dependence::MayBePushed && culling.has_actors {
            return true;
        }
        known.radius.is_none_or(|radius| {
            culling.frustum.may_show(
                center,
                strayed + radius.units,
                EDGE_MARGIN + radius.pixels * culling.density,
            )
        })
    }

    fn radius(&mut self, world: &World, spawn: &Spawned) -> &KnownRadius {
        let inputs = RadiusInputs {
            generations: [world.scene.generation, spawn.scene.generation],
            revision: world.events.revision,
            widenings: spawn.params.widenings() + world.events.params.widenings(),
            scale: spawn.largest_scale(),
        };
        let mut work_out = || {
            let of_node = self.dependences.entry((inputs.generations, spawn.node));
            let dependence =
                *of_node.or_insert_with(|| dependence_of(&spawn.scene, spawn.node, world.scene));
            let lately = Lately::ever(world.driving(Some(spawn)));
            let radius = match dependence {
                Dependence::Linked => None,
                _ => radius_of(&spawn.scene, spawn.node, lately, inputs.scale),
            };
            KnownRadius {
                inputs,
                dependence,
                radius,
            }
        };
        let known = self.radii.entry(spawn.serial).or_insert_with(&mut work_out);
        if known.inputs != inputs {
            *known = work_out();
        }
        known
    }
}

/// `running` differs from `scene` for an instance that has a scene of its own.
fn dependence_of(scene: &Scene, root: NodeId, running: &Scene) -> Dependence {
    let within = scene.subtree(root);
    let own = &scene.nodes[within.clone()];
    let is_used = |node: &Node| {
        let links = &node.links;
        links.is_targeted || links.is_read_by_effect || links.is_used_by_particles
    };
    let fires_across = |(id, node): (NodeId, &Node)| {
        let mut fired = node.links.fires.iter();
        fired.any(|child| within.contains(child) != within.contains(&id))
    };
    if own.iter().any(|node| is_used(node) || node.look.ui)
        || scene.nodes.iter().enumerate().any(fires_across)
    {
        return Dependence::Linked;
    }
    let pushes = |actor: &Node| {
        own.iter()
            .any(|node| node.emitter().is_some() && actor.acts_on(node))
    };
    let mut actors = running
        .nodes
        .iter()
        .filter(|node| node.particle_targets().is_some());
    if actors.any(pushes) {
        Dependence::MayBePushed
    } else {
        Dependence::Alone
    }
}
