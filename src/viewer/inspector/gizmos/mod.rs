//! Outlines of emitter shapes, fields, floors, lights and regions over the picture, and of the
//! selected node's geometry. The selected node's have handles.

mod geometry;
mod outlines;
mod pen;

use std::ptr;

use egui::{Rect, Ui};
use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashSet;

use self::pen::Pen;
use crate::{
    Player,
    control::Command,
    live::find_node,
    scene::{Node, NodeKind, RegionShape},
    world::{Instance, View, World},
};

/// With more nodes than this, only the selected one has a gizmo.
const MOST_GIZMOS: usize = 64;

/// `selected` is the selected node's path, which a click on another's marker changes.
pub fn show(
    ui: &Ui,
    rect: Rect,
    player: &Player,
    selected: &mut String,
    commands: &mut Vec<Command>,
) {
    let scene = &player.scene;
    let size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
    let density = (size / scene.size()).min_element();
    let world = player.world(size / density);
    let view = View::new(&world, size.as_uvec2(), density);
    let selected_node = find_node(scene, selected).ok().map(|id| &scene.nodes[id]);

    let mut clicked = None;
    for instance in shown_instances(&world, selected_node) {
        let is_selected = is_instance_of(instance, selected_node);
        let mut pen = Pen {
            ui,
            painter: ui.painter_at(rect),
            rect,
            lens: view.lens(instance),
            pose: instance.pose,
            selected: is_selected.then_some(selected.as_str()),
            commands,
        };
        outlines::draw(&mut pen, instance);
        let Some(origin) = pen.spot(Vec3::ZERO).filter(|spot| rect.contains(*spot)) else {
            continue;
        };
        if is_selected {
            position_handle(&mut pen, &world, instance);
        } else if pen.marker(origin, instance.node).clicked() {
            clicked = Some(&instance.node.path);
        }
    }
    if let Some(id) = clicked.and_then(|path| scene.by_path.get(&**path)) {
        *selected = scene.address(*id);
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

fn position_handle(pen: &mut Pen, world: &World, instance: &Instance) {
    let Some(dragged) = pen.handle("position", Vec3::ZERO) else {
        return;
    };
    // Dragging must not flatten an animation.
    let position = &instance.node.common.position;
    if !position.0.0.iter().all(pen::is_fixed) {
        return;
    }
    let parent_pose = instance
        .parent
        .map_or(Affine3A::IDENTITY, |parent| world.instances[parent].pose);
    let in_world = instance.pose.transform_vector3(dragged.extend(0.0));
    let in_parent = parent_pose.inverse().transform_vector3(in_world);
    let moved = position.xyz(instance.clock) + in_parent;
    pen.set_position("position", moved);
}
