//! Outlines of emitter shapes, fields, floors, lights and regions over the picture, and of the
//! selected node's geometry. The selected node's have handles.

mod geometry;
mod grid;
mod outlines;
mod pen;
mod transform;

use std::ptr;

use egui::{Rect, Ui};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;

pub use self::{grid::grid, transform::Tool};
use self::{pen::Pen, transform::TransformHandles};
use super::context::EditContext;
use crate::{
    authoring::bars::clock_start,
    scene::{Node, NodeKind, RegionShape},
    world::{Instance, View, World},
};

/// With more nodes than this, only the selected one has a gizmo.
const MOST_GIZMOS: usize = 64;

/// `rect` is where the picture is. A click on a node's marker selects it.
pub fn show(
    ui: &Ui,
    rect: Rect,
    world: &World,
    view: &View,
    tool: Tool,
    context: &mut EditContext,
) {
    let scene = context.scene;
    let selected = context.selected();
    let selected_node = selected.map(|id| &scene.nodes[id]);
    let mut shown = shown_instances(world, selected_node);
    // The selected node's handles come last, and so lie on top.
    shown.sort_by_key(|instance| is_instance_of(instance, selected_node));

    let mut clicked = None;
    for instance in shown {
        let is_selected = is_instance_of(instance, selected_node);
        let mut pen = Pen {
            ui,
            painter: ui.painter_at(rect),
            rect,
            lens: view.lens(instance),
            pose: instance.pose,
            is_selected,
            clock_start: selected.map_or(0.0, |id| clock_start(scene, id)),
            context,
        };
        outlines::draw(&mut pen, instance);
        pen.pose = instance.pose;
        let Some(origin) = pen.spot(Vec3::ZERO) else {
            continue;
        };
        if is_selected {
            let parent = instance.parent.map(|parent| &world.instances[parent]);
            let parent = parent.filter(|parent| parent.is_ui == instance.is_ui);
            let mut handles = TransformHandles {
                pen: &mut pen,
                instance,
                parent_pose: parent.map_or(Affine3A::IDENTITY, |parent| parent.pose),
                origin,
            };
            handles.show(tool);
        } else if rect.contains(origin) && pen.marker(origin, instance.node).clicked() {
            clicked = Some(&instance.node.path);
        }
    }
    if let Some(&id) = clicked.and_then(|path| scene.by_path.get(&**path)) {
        context.select(id);
    }
}

fn is_instance_of(instance: &Instance, node: Option<&Node>) -> bool {
    node.is_some_and(|node| ptr::eq(node, instance.node))
}

/// One instance of each node that has a gizmo. Spawned copies have none.
fn shown_instances<'w, 'a>(world: &'w World<'a>, selected: Option<&Node>) -> Vec<&'w Instance<'a>> {
    let mut seen = FxHashSet::default();
    let mut shown = Vec::new();
    for instance in &world.instances {
        let has_outline = match &instance.node.kind {
            NodeKind::PostProcess(region) => region.shape != RegionShape::Global,
            NodeKind::Emitter(..)
            | NodeKind::ForceField(_)
            | NodeKind::Collider(_)
            | NodeKind::Light(_) => instance.run.is_some(),
            _ => false,
        };
        let is_wanted = has_outline || is_instance_of(instance, selected);
        if instance.spawn.is_none() && is_wanted && seen.insert(instance.node.id) {
            shown.push(instance);
        }
    }
    if shown.len() > MOST_GIZMOS {
        shown.retain(|instance| is_instance_of(instance, selected));
    }
    shown
}
