//! A ball that holds all that a node and its children can ever draw, from the scene alone.

use glam::{Vec2, Vec4};

use crate::{
    effect::{Inputs, ParamType},
    particles::farthest_particle,
    scene::{Argument, Effect, Line, Node, NodeId, NodeKind, Scene},
    value::{Anim, Lately, Stops},
};

/// An effect may fill the upright box around a turned shape, and reach along both of its axes.
const TO_A_CORNER: f32 = 1.5;
/// In logical pixels: stands for the size of any view.
const LARGE_VIEW: f32 = 1e4;

#[derive(Clone, Copy)]
pub struct Radius {
    /// In the world, from where the node has been put.
    pub units: f32,
    /// Logical pixels that effects may add, whatever the zoom.
    pub pixels: f32,
}

/// For a spawned node that a host scales by at most `scale`, and whose particles no other node acts on.
/// `None` if it is not known.
pub fn radius_of(scene: &Scene, root: NodeId, lately: Lately, scale: f32) -> Option<Radius> {
    let node = &scene.nodes[root];
    // A spawn takes the place of the position that it has at first.
    let offset = if node.common.position.varies() {
        2.0 * lately.longest(&node.common.position)
    } else {
        0.0
    };
    let survey = RadiusSurvey {
        scene,
        lately,
        largest_scale: scale * largest_scale(scene, node, lately),
    };
    let mut radius = survey.around(node, scale)?;
    radius.units += offset * scale;
    radius.units.is_finite().then_some(radius)
}

/// The most that a node or any descendant is scaled, against that node's parent.
fn largest_scale(scene: &Scene, node: &Node, lately: Lately) -> f32 {
    let children = node.children.iter();
    let within = children.map(|&child| largest_scale(scene, &scene.nodes[child], lately));
    own_scale(node, lately) * within.fold(1.0, f32::max)
}

fn own_scale(node: &Node, lately: Lately) -> f32 {
    let axes = node.common.scale[..3].iter();
    axes.map(|axis| lately.largest(axis)).fold(0.0, f32::max)
}

struct RadiusSurvey<'a> {
    scene: &'a Scene,
    lately: Lately<'a>,
    /// Of any node, since a sub-emitter may be any.
    largest_scale: f32,
}

impl RadiusSurvey<'_> {
    /// About the node's own origin. `outer_scale` is its parent's.
    fn around(&self, node: &Node, outer_scale: f32) -> Option<Radius> {
        let scale = outer_scale * own_scale(node, self.lately);
        let units = match node.kind {
            NodeKind::Emitter(..) => {
                farthest_particle(self.scene, node, self.lately, self.largest_scale)?
            }
            _ => scale * self.of_shape(node)?,
        };
        let mut radius = Radius { units, pixels: 0.0 };
        for &child in &node.children {
            let child = &self.scene.nodes[child];
            let inner = self.around(child, scale)?;
            let offset = scale * self.lately.longest(&child.common.position);
            radius.units = radius.units.max(offset + inner.units);
            radius.pixels = radius.pixels.max(inner.pixels);
        }
        if !node.effects().is_empty() {
            let reaches = node
                .effects()
                .iter()
                .map(|effect| self.reach_of(effect, radius.units));
            let reach = reaches.sum::<Option<f32>>()?;
            // Part of a reach grows with the node, and part does not.
            radius.units = TO_A_CORNER * (radius.units + reach * scale);
            radius.pixels += reach;
        }
        Some(radius)
    }

    /// In its own units.
    fn of_shape(&self, node: &Node) -> Option<f32> {
        let largest = |anim: &Anim| self.lately.largest(anim);
        let diagonal = |size: &[Anim]| largest(&size[0]).hypot(largest(&size[1]));
        let figure_scale = node.figure_scale(largest);
        Some(match &node.kind {
            NodeKind::Group => 0.0,
            NodeKind::Sprite(_, texture) => {
                (figure_scale.truncate() * (1.0 + texture.offset.abs())).length()
            }
            NodeKind::Rect(rect) => diagonal(&rect.size[..]) / 2.0 + largest(&rect.stroke),
            NodeKind::Ellipse(ellipse) => {
                diagonal(&ellipse.size[..]) / 2.0 + largest(&ellipse.stroke)
            }
            NodeKind::Blob(..) => figure_scale.truncate().length(),
            NodeKind::Text(_, outlines) => {
                figure_scale.x
                    * outlines
                        .extent
                        .min
                        .abs()
                        .max(outlines.extent.max.abs())
                        .length()
            }
            NodeKind::Mesh(mesh, _) => {
                figure_scale.max_element() * mesh.model.as_ref()?.model.radius
            }
            NodeKind::Arc(arc, _) => {
                largest(&arc.radius) + largest(&arc.width) * self.peak(&arc.width_curve)
            }
            NodeKind::Cylinder(tube, _) => {
                diagonal(&tube.radii[..]) * self.peak(&tube.radius_curve) + largest(&tube.height)
            }
            NodeKind::Trail(trail, _) => {
                let blade = trail.blade.as_ref().map_or(0.0, largest);
                (largest(&trail.width) + blade) * self.peak(&trail.width_curve)
            }
            NodeKind::Line(line, _) => self.of_line(line),
            // These act on other things, wherever those are.
            NodeKind::Emitter(..)
            | NodeKind::Light(_)
            | NodeKind::ForceField(_)
            | NodeKind::Collider(_)
            | NodeKind::PostProcess(_) => return None,
        })
    }

    fn peak(&self, curve: &Stops<Anim>) -> f32 {
        self.lately.peak(curve).map_or(1.0, |peak| peak.max(1.0))
    }

    fn of_line(&self, line: &Line) -> f32 {
        let largest = |anim: &Anim| self.lately.largest(anim);
        let corners = line.points.iter().map(|point| self.lately.longest(point));
        let mut radius = corners.fold(0.0, f32::max);
        if line.smooth {
            radius *= 2.0;
        }
        radius += line
            .wave
            .as_ref()
            .map_or(0.0, |wave| largest(&wave.amplitude));
        if let Some(jag) = &line.jag {
            // A branch and its twig each stray too, and may be as long as a waved line.
            if jag.branches > 0 && line.wave.is_some() {
                return f32::INFINITY;
            }
            let length = 2.0 * radius * line.points.len().saturating_sub(1) as f32;
            radius += 4.0 * largest(&jag.amplitude) + if jag.branches > 0 { length } else { 0.0 };
        }
        radius + largest(&line.width) * self.peak(&line.width_curve)
    }

    /// With each value at its largest. `None` for an effect that may draw anywhere.
    fn reach_of(&self, effect: &Effect, radius: f32) -> Option<f32> {
        let header = &effect.material.shader.header;
        if !header.local || header.bounds.is_some() {
            return None;
        }
        let Some(formula) = &header.reach else {
            return Some(0.0);
        };
        let mut params = vec![Vec4::ZERO; header.slots()];
        let mut stop = 0.0;
        for (param, argument) in header.params.values().zip(&effect.material.arguments) {
            match argument {
                Argument::Numbers(_) if param.kind == ParamType::Point => return None,
                Argument::Numbers(numbers) => {
                    // Only the built-in formulas are known to grow with each of their values.
                    let is_open = param.kind != ParamType::Color && !numbers.is_fixed();
                    if is_open && !effect.material.shader.is_built_in {
                        return None;
                    }
                    params[param.slot] = numbers
                        .0
                        .each_ref()
                        .map(|own| self.lately.largest(own))
                        .into();
                }
                Argument::Whole(number) => params[param.slot].x = *number as f32,
                Argument::Stops(stops) => {
                    let numbers = stops.iter().map(|(number, _)| self.lately.largest(number));
                    stop = numbers.fold(0.0, f32::max);
                }
                _ => {}
            }
        }
        let inputs = Inputs {
            params: &params,
            intensity: 1.0,
            bounds: Vec2::splat(2.0 * radius),
            view: LARGE_VIEW,
            scale: Vec2::ONE,
            stop,
        };
        Some(formula.value(inputs).max(0.0))
    }
}
