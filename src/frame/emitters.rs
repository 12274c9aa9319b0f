//! The items of an emitter: its trails, and then its particles.

use std::ops::Range;

use glam::{Affine3A, Vec4};

use super::{
    content::{Drawn, Workspace},
    items::{Content, Item},
    looks::SurfaceLook,
    surface_values::SurfaceValues,
    surfaced::surface_item,
};
use crate::{
    particles::ParticleLooks,
    scene::Emitter,
    value::{Blend, QuadKind, mean_scale, pose_rows, quad_bits},
    world::Bounds,
};

/// The blends of an emitter's items.
#[derive(Clone, Copy)]
pub struct EmitterBlends {
    pub particles: Blend,
    pub trails: Blend,
    /// For the picture of them both, if that has fewer pixels.
    pub reduced: Blend,
}

impl EmitterBlends {
    /// `outer` is the emitter's own, unless it leaves that to its layer.
    pub fn new(emitter: &Emitter, outer: Blend) -> Self {
        let split = outer.split_for_many();
        let particles = if emitter.pixel_size() > 1 {
            split.inside
        } else {
            outer
        };
        let has_own = emitter.trail_blend() != emitter.blend;
        Self {
            particles,
            trails: if has_own {
                emitter.trail_blend()
            } else {
                particles
            },
            reduced: split.outside,
        }
    }
}

pub(super) fn add_emitter<'a>(
    workspace: &mut Workspace<'a, '_>,
    drawn: Drawn<'a, '_>,
    emitter: &'a Emitter,
    items: &mut Vec<Item<'a>>,
) {
    let all = workspace.streams;
    let Range { start, end } = workspace.take_streams(drawn.index);
    let each_bounds = all[start..end].iter().map(|stream| stream.bounds);
    let Some(bounds) = each_bounds.reduce(Bounds::union) else {
        return;
    };
    let blends = EmitterBlends::new(emitter, drawn.blend);
    for stream in &all[start..end] {
        let job = &mut workspace.tables.jobs[stream.job as usize];
        job.drawing.opacity = drawn.opacity;
        job.drawing.quad_bits |= quad_bits(QuadKind::Any, blends.particles, false);
    }

    let node = drawn.instance.node;
    let own_look = SurfaceLook::of(drawn.instance.scene, node, node.facing);
    let trail_look = SurfaceLook::of_trails(emitter, own_look.is_none());
    let first_entry = workspace.tables.vec4s.next();
    if own_look.is_some() || trail_look.is_some() {
        let looks = looks_of(workspace, drawn, emitter, own_look, trail_look);
        for stream in &all[start..end] {
            let pose = if stream.is_local {
                drawn.instance.pose
            } else {
                Affine3A::IDENTITY
            };
            let [pose_x, pose_y, pose_z] = pose_rows(&pose);
            let place = workspace.tables.vec4s.push_struct(&ParticleLooks {
                pose_x,
                pose_y,
                pose_z,
                scale: mean_scale(&pose),
                ..looks
            });
            workspace.tables.jobs[stream.job as usize].drawing.looks = place;
        }
    }

    let first_item = items.len();
    for (look, blend) in [(trail_look, blends.trails), (own_look, blends.particles)] {
        if let Some(look) = look {
            let part = Drawn { blend, ..drawn };
            items.push(surface_item(
                workspace,
                part,
                look,
                start..end,
                first_entry,
                bounds,
            ));
        }
    }
    if own_look.is_none() {
        items.push(Item {
            rank: drawn.rank(workspace.view, None),
            bounds,
            blend: blends.particles,
            content: Content::Particles {
                streams: start..end,
                with_trails: emitter.trail.is_some() && trail_look.is_none(),
            },
        });
    }

    let pixel_size = emitter.pixel_size();
    if pixel_size > 1 {
        let content = Content::Reduced {
            items: items.split_off(first_item),
            pixel_size,
        };
        items.push(Item {
            rank: drawn.rank(workspace.view, None),
            bounds: bounds.scaled(pixel_size as f32),
            blend: blends.reduced,
            content,
        });
    }
}

/// What all of an emitter's streams share.
fn looks_of(
    workspace: &mut Workspace,
    drawn: Drawn,
    emitter: &Emitter,
    own_look: Option<SurfaceLook>,
    trail_look: Option<SurfaceLook>,
) -> ParticleLooks {
    let instance = drawn.instance;
    let clock = instance.clock;
    let table = &mut workspace.tables.vec4s;
    let mut write_values = |look: Option<SurfaceLook>| {
        let appearance = &instance.node.appearance;
        look.map_or(0, |look| {
            SurfaceValues::default().write(&look, appearance, clock, table)
        })
    };
    let lens = workspace
        .view
        .solid_lens(instance.is_ui)
        .reduced(emitter.pixel_size());
    let to_world = lens.world_from_pixel();
    let mut looks = ParticleLooks {
        eye: lens.eye(),
        pixel_right: to_world.x_axis.into(),
        pixel_down: to_world.y_axis.into(),
        facing: instance.node.facing as u32,
        surface: write_values(own_look),
        trail_surface: write_values(trail_look),
        ..ParticleLooks::default()
    };
    if let Some(tumble) = &emitter.tumble {
        looks.tumble = tumble.xy(clock);
        looks.tumble_phases = 360.0;
    }
    if let Some(trail) = &emitter.trail {
        looks.trail_color = trail
            .color
            .as_ref()
            .map_or(Vec4::ONE, |color| color.at(clock));
        looks.trail_width_curve = table.push_curve(&trail.width_curve.at(clock));
        looks.trail_gradient =
            table.push_curve(&trail.color_gradient.straightened(|color| color.at(clock)));
    }
    looks
}
