//! The `Collider` nodes that an emitter's particles meet.

use std::ptr;

use glam::{Affine3A, Vec2, Vec3};

use super::{
    module::{Actor, Hook, Module, StepClock, Surroundings},
    watched::Watched,
};
use crate::{
    assets::figure::EdgeTree,
    particles::tables::Tables,
    scene::{Collider, Emitter, Node},
    value::{List, StructLayout, Vec4Table, hash, vec4s_in, wgsl_constants, wgsl_struct},
    world::quad_strip_outline,
};

wgsl_struct! {
    /// A collider during one step.
    struct ColliderStep {
        size: Vec3,
        /// Its place in the list of shapes.
        shape: u32,
        bounce: f32,
        friction: f32,
        lifetime_loss: f32,
        /// 1 if particles stay outside it, and −1 if inside.
        side: f32,
        /// For a silhouette: the nodes of its `EdgeTree`.
        edges: List,
        padding: u32,
        /// Where the matrices from the world to its own space are, for both ends of the step.
        poses: u32,
    }
}

wgsl_struct! {
    pub struct CollidersValues {
        /// Of [`ColliderStep`].
        colliders: List,
        padding: Vec2,
    }
}

impl Module for CollidersValues {
    const NAME: &str = "colliders";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Meet];
    const LOOKS_AROUND: bool = true;

    fn is_needed_by(actor: &Node) -> bool {
        actor.collider().is_some()
    }

    fn of(_: &Emitter, _: StepClock) -> Self {
        Self::default()
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, tables: &mut Tables) {
        let acting = colliders_on(around)
            .filter_map(|(actor, collider)| during(around, actor, collider, step, tables));
        let acting: Vec<_> = acting.collect();
        let table = &mut tables.vec4s;
        self.colliders = List {
            first: table.next(),
            count: acting.len() as u32,
        };
        for collider in &acting {
            table.push_struct(collider);
        }
    }

    fn sees_change(around: &Surroundings) -> bool {
        let instances = &around.world.instances;
        let figure_changes = |index: usize| {
            instances[index].comes_or_moves() || instances[index].node.figure_varies()
        };
        colliders_on(around).any(|(actor, collider)| {
            instances[actor.index].comes_or_moves()
                || collider.varies()
                || actor.figure.is_some_and(figure_changes)
        })
    }

    fn shared_wgsl() -> String {
        ColliderStep::LAYOUT.wgsl_with_reader("vec4s")
            + &wgsl_constants![COLLIDER_VEC4S = vec4s_in::<ColliderStep>()]
    }
}

fn colliders_on<'a>(around: &'a Surroundings) -> impl Iterator<Item = (Actor, &'a Collider)> {
    let with_collider =
        |&actor: &Actor| Some((actor, around.world.instances[actor.index].node.collider()?));
    around.nearby.actors.iter().filter_map(with_collider)
}

/// `None` if it is not there, or has no volume.
fn during(
    around: &Surroundings,
    actor: Actor,
    collider: &Collider,
    step: i64,
    tables: &mut Tables,
) -> Option<ColliderStep> {
    let [start, _] = around.ends_of(step);
    let watch = |index: usize| {
        Some(Watched::new(around, index, step)).filter(|node| node.instance.acts_at(start))
    };
    let own = watch(actor.index)?;
    let (poses, edges) = match collider.shape.figure {
        Some(_) => {
            let figure = watch(actor.figure?)?;
            (figure.figure_poses(), write_edges(&own, &figure, tables))
        }
        None => (own.poses(), List::default()),
    };
    let inverses = poses.map(|pose| pose.inverse());
    let clock = own.clock();
    inverses
        .iter()
        .all(Affine3A::is_finite)
        .then(|| ColliderStep {
            size: collider.shape.size_at(clock),
            shape: collider.shape.number,
            bounce: collider.bounce.at(clock),
            friction: collider.friction.at(clock),
            lifetime_loss: collider.lifetime_loss.at(clock),
            side: if collider.inside { -1.0 } else { 1.0 },
            edges,
            padding: 0,
            poses: tables.vec4s.push_poses(&inverses),
        })
}

fn write_edges(collider: &Watched, figure: &Watched, tables: &mut Tables) -> List {
    let write = |tree: &EdgeTree, table: &mut Vec4Table| List {
        first: table.push(tree.0.iter().copied()),
        count: tree.0.len() as u32,
    };
    if let Some(trees) = &collider.instance.node.figure.silhouettes {
        let tree = &trees[figure.instance.node.figure_cell(figure.clock())];
        return tables.shared_list(hash::key(ptr::from_ref(tree)), |table| write(tree, table));
    }
    tables.shared_list(figure.quad_strips_key(), |table| {
        let edges = figure
            .quad_strips(true)
            .iter()
            .flat_map(quad_strip_outline)
            .collect();
        write(&EdgeTree::new(edges), table)
    })
}
