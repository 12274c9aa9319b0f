//! A node as a *figure*: something that particles are born on, or bounce off.

use glam::{Affine3A, Vec3};

use super::node::{Node, NodeKind};
use crate::value::{Anim, Clock};

impl Node {
    pub fn can_be_a_figure(&self) -> bool {
        self.has_fixed_figure()
            || matches!(
                self.kind,
                NodeKind::Rect(_)
                    | NodeKind::Ellipse(_)
                    | NodeKind::Arc(..)
                    | NodeKind::Cylinder(..)
                    | NodeKind::Line(..)
                    | NodeKind::Trail(..)
            )
    }

    /// Whether its figure comes from a picture, a text or a model, and so is made once, by the load.
    pub fn has_fixed_figure(&self) -> bool {
        matches!(
            self.kind,
            NodeKind::Sprite(..) | NodeKind::Text(..) | NodeKind::Blob(..) | NodeKind::Mesh(..)
        )
    }

    /// Whether its figure may differ from one instant to another, in its own space.
    pub fn figure_varies(&self) -> bool {
        let moves_by_itself = match &self.kind {
            NodeKind::Sprite(_, texture) => texture.playback.is_some(),
            NodeKind::Line(line, _) => line.wave.is_some() || line.jag.is_some(),
            NodeKind::Trail(..) => true,
            _ => false,
        };
        moves_by_itself || !self.has_plain_fields
    }

    /// What scales a fixed figure, with each of its fields read by `read`.
    pub fn figure_scale(&self, read: impl Fn(&Anim) -> f32) -> Vec3 {
        match &self.kind {
            NodeKind::Sprite(sprite, texture) => {
                let size = sprite.size.as_ref().map_or(texture.size, |size| {
                    [0, 1].map(|axis| read(&size[axis])).into()
                });
                (size / 2.0).extend(1.0)
            }
            NodeKind::Text(text, _) => Vec3::splat(read(&text.size)),
            NodeKind::Blob(blob, _) => Vec3::splat(read(&blob.radius)),
            NodeKind::Mesh(mesh, _) => [0, 1, 2].map(|axis| read(&mesh.size[axis])).into(),
            _ => Vec3::ONE,
        }
    }

    pub fn own_from_figure(&self, clock: Clock) -> Affine3A {
        let scale = Affine3A::from_scale(self.figure_scale(|own| own.at(clock)));
        match &self.kind {
            NodeKind::Sprite(_, texture) => {
                scale * Affine3A::from_translation(texture.offset.extend(0.0))
            }
            _ => scale,
        }
    }

    /// Counted from the first that is played.
    pub fn figure_cell(&self, clock: Clock) -> usize {
        match &self.kind {
            NodeKind::Sprite(_, texture) => {
                (texture.frame_at(clock).cell - texture.played_cells().start) as usize
            }
            _ => 0,
        }
    }

    /// What multiplies the colours of its patches. Those of a strip have its colours already.
    pub fn figure_color(&self, clock: Clock) -> Vec3 {
        let color = match &self.kind {
            NodeKind::Sprite(own, _) => &own.color,
            NodeKind::Rect(own) => &own.color,
            NodeKind::Ellipse(own) => &own.color,
            NodeKind::Text(own, _) => &own.color,
            NodeKind::Blob(own, _) => &own.color,
            NodeKind::Arc(own, _) => &own.color,
            NodeKind::Cylinder(own, _) => &own.color,
            NodeKind::Mesh(own, _) => &own.color,
            _ => return Vec3::ONE,
        };
        color.at(clock).truncate()
    }
}
