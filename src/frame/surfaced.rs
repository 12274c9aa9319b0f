//! The items of a node that is drawn as geometry with a surface.

use std::ops::Range;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{
    bodies::{self, CardPlane, PlacedBody, turned_pose},
    content::{Drawn, Workspace},
    extent::CanvasExtent,
    items::{CardText, Content, Item, Rank, SurfaceItem},
    looks::SurfaceLook,
    shapes,
    strip_pieces::{PieceWriter, StripPlane},
    surface_values::SurfaceValues,
};
use crate::{
    assets::Outlines,
    post::material_values,
    scene::{
        Facing, NodeKind, Text,
        footprint::{line_pieces, trail_pieces},
    },
    value::{Blend, Body, GeometryForm, Quad, RANDOM_SHIFT, StripPiece, hash, mean_scale},
    world::{
        Bounds, Lens, World,
        strips::{line_knots, reach_back, trail_knots},
    },
};

/// Sets a node's random number apart from its other randomness.
const RANDOM_SALT: u64 = 4;
/// The longest side of a text's picture on a card, in texels.
const LARGEST_TEXT: f32 = 4096.0;

/// The most pieces that an instance draws, if it is a line or a trail.
pub fn most_pieces(world: &World, index: usize, lens: &Lens) -> u64 {
    let instance = &world.instances[index];
    let shows = || instance.shows(world.now) && instance.opacity(world.now) > 0.0;
    match &instance.node.kind {
        NodeKind::Line(line, _) if shows() => line_pieces(
            line,
            instance.clock,
            mean_scale(&instance.pose) * lens.focus_scale,
        ),
        NodeKind::Trail(trail, _) if shows() => reach_back(instance, trail, instance.clock)
            .map_or(0, |seconds| trail_pieces(trail, seconds as f32)),
        _ => 0,
    }
}

/// `range` is among the frame's primitives or its streams, and the item's entries in the table
/// begin at `first_entry`.
pub(super) fn surface_item<'a>(
    workspace: &mut Workspace<'a, '_>,
    drawn: Drawn<'a, '_>,
    look: SurfaceLook<'a>,
    range: Range<usize>,
    first_entry: u32,
    bounds: Bounds,
) -> Item<'a> {
    let instance = drawn.instance;
    let view = workspace.view;
    if !instance.is_ui && (drawn.blend == Blend::Opaque || look.form == GeometryForm::Mesh) {
        let origin = view.world.pixel_from_world * instance.pose.translation.extend(1.0);
        workspace.frame.solid_depth.get_or_insert(origin.z);
    }
    let surfaced = SurfaceItem {
        look,
        range,
        table_entries: first_entry..workspace.tables.vec4s.next(),
        material: look
            .material
            .map(|material| material_values(material, instance.clock, view)),
        text: None,
        is_ui: instance.is_ui,
    };
    Item {
        rank: drawn.rank(view, Some(look.form)),
        bounds,
        blend: drawn.blend,
        content: Content::Surface(Box::new(surfaced)),
    }
}

/// For any node but an emitter.
pub(super) fn add_surfaced<'a>(
    workspace: &mut Workspace<'a, '_>,
    drawn: Drawn<'a, '_>,
    look: SurfaceLook<'a>,
    items: &mut Vec<Item<'a>>,
) {
    let NodeKind::Text(text, outlines) = &drawn.instance.node.kind else {
        items.extend(GeometryWriter::new(workspace, drawn, look).item());
        return;
    };
    let plain = outlines.has_plain_glyphs().then_some(true);
    let colored = outlines.has_color_glyphs().then_some(false);
    for is_coverage in plain.into_iter().chain(colored) {
        let look = SurfaceLook {
            is_coverage,
            ..look
        };
        items.extend(GeometryWriter::new(workspace, drawn, look).text_item(text, outlines));
    }
}

/// Writes one item's primitives and values.
struct GeometryWriter<'a, 'w, 'g> {
    workspace: &'g mut Workspace<'a, 'w>,
    drawn: Drawn<'a, 'g>,
    look: SurfaceLook<'a>,
    lens: Lens,
    extent: CanvasExtent,
    first_primitive: usize,
    first_entry: u32,
}

impl<'a, 'w, 'g> GeometryWriter<'a, 'w, 'g> {
    fn new(
        workspace: &'g mut Workspace<'a, 'w>,
        drawn: Drawn<'a, 'g>,
        look: SurfaceLook<'a>,
    ) -> Self {
        let lens = workspace.view.solid_lens(drawn.instance.is_ui);
        Self {
            drawn,
            look,
            lens,
            extent: CanvasExtent::new(lens),
            first_primitive: workspace.frame.primitives.len(),
            first_entry: workspace.tables.vec4s.next(),
            workspace,
        }
    }

    fn item(mut self) -> Option<Item<'a>> {
        let instance = self.drawn.instance;
        let (pose, clock) = (instance.pose, instance.clock);
        match &instance.node.kind {
            NodeKind::Line(..) | NodeKind::Trail(..) => self.add_strips()?,
            NodeKind::Arc(arc, _) => self.add_body(bodies::arc(arc, pose, clock)?, 0),
            NodeKind::Cylinder(tube, _) => self.add_body(bodies::cylinder(tube, pose, clock)?, 0),
            NodeKind::Mesh(mesh, _) => {
                self.add_body(bodies::mesh(mesh, self.look.model, pose, clock)?, 0)
            }
            _ => {
                let plane = CardPlane::new(instance, &self.lens, self.drawn.on_canvas)?;
                let quad = shapes::card_quad(instance, plane.placement, self.look.kind)?;
                self.add_body(plane.card(&quad), quad.bits);
            }
        }
        self.finish()
    }

    /// It is painted a little larger than it shows, at one of few sizes so that it is seldom
    /// painted again.
    fn text_item(mut self, text: &Text, outlines: &'a Outlines) -> Option<Item<'a>> {
        let instance = self.drawn.instance;
        let em = text.size.at(instance.clock);
        let seen = self.lens.project(instance.pose.translation.into());
        let unit = seen.map_or(self.lens.focus_scale, |seen| self.lens.scale * seen.shrink);
        let longer_axis = instance
            .pose
            .x_axis
            .length()
            .max(instance.pose.y_axis.length());
        let ems = outlines.extent.max - outlines.extent.min;
        let wanted = ((1.25 * em * unit * longer_axis).log2() * 2.0).ceil() / 2.0;
        let texels_per_em = wanted.exp2().min((LARGEST_TEXT - 2.0) / ems.max_element());
        if outlines.is_empty() || !texels_per_em.is_normal() {
            return None;
        }
        // A clear texel on each side keeps its edges smooth.
        let size = (ems * texels_per_em).ceil() + 2.0;
        let middle = outlines.extent.min + ems / 2.0;
        let place = Affine2::from_scale_angle_translation(
            Vec2::new(texels_per_em, -texels_per_em),
            0.0,
            size / 2.0,
        ) * Affine2::from_translation(-middle);

        let plane = CardPlane::new(instance, &self.lens, self.drawn.on_canvas)?;
        let from_ems = plane.placement.transform * Affine2::from_scale(Vec2::splat(em));
        let half = size / texels_per_em / 2.0;
        let color = text.color.at(instance.clock);
        let quad = Quad {
            center: from_ems.transform_point2(middle),
            axes: Vec4::from((from_ems.x_axis * half.x, from_ems.y_axis * half.y)),
            color: if self.look.is_coverage {
                color
            } else {
                Vec4::ONE.with_w(color.w)
            },
            a: Vec4::from((Vec2::ZERO, size)),
            b: Vec4::W,
            ..Quad::default()
        };
        self.add_body(plane.card(&quad), 0);
        let mut item = self.finish()?;
        if let Content::Surface(surfaced) = &mut item.content {
            surfaced.text = Some(CardText {
                outlines,
                place,
                size: size.as_uvec2(),
                color: color.truncate(),
            });
        }
        Some(item)
    }

    /// All that a primitive has beside its geometry. Its colour is the node's opacity.
    fn shading(&mut self, values: SurfaceValues) -> Body {
        let Drawn {
            index, instance, ..
        } = self.drawn;
        let clock = instance.clock;
        let table = &mut self.workspace.tables.vec4s;
        let random = hash::mix(clock.seed, RANDOM_SALT) as u32;
        let mut body = Body {
            color: Vec4::ONE.with_w(self.drawn.opacity),
            bits: self.look.kind as u32 | (random << RANDOM_SHIFT),
            surface: values.write(&self.look, &instance.node.appearance, clock, table),
            ..Body::default()
        };
        // Only a material reads these, and without them a still node stays the same.
        if self.look.material.is_some() {
            body.age = clock.wrapped() as f32;
            body.life =
                (clock.wrapped() / instance.node.gone_at().max(1e-9)).clamp(0.0, 1.0) as f32;
            body.velocity = velocity_of(self.workspace.world, index);
        }
        body
    }

    /// `flags` are a card's own bits.
    fn add_body(&mut self, placed: PlacedBody, flags: u32) {
        let mut values = SurfaceValues::default();
        values.curve = self.workspace.tables.vec4s.push_curve(&placed.curve);
        let mut body = placed.body(self.shading(values));
        body.bits |= flags;
        self.workspace.frame.primitives.push(bytemuck::cast(body));
        self.extent.add_box(&placed.pose, placed.min, placed.max);
    }

    fn add_strips(&mut self) -> Option<()> {
        let Drawn {
            index, instance, ..
        } = self.drawn;
        let lens = self.lens;
        let mut values = SurfaceValues::default();
        let mut plane = None;
        if self.look.form == GeometryForm::PlaneStrip {
            let own = plane.insert(StripPlane::new(&turned_pose(instance, &lens), &lens)?);
            values.plane = own.write(&mut self.workspace.tables.vec4s);
        }
        let shading = self.shading(values);
        let mut writer = PieceWriter {
            template: StripPiece {
                start_color: shading.color,
                bits: shading.bits,
                surface: shading.surface,
                age: shading.age,
                life: shading.life,
                velocity: shading.velocity,
                ..StripPiece::default()
            },
            lens,
            extent: &mut self.extent,
            primitives: &mut self.workspace.frame.primitives,
        };
        let strips = match &instance.node.kind {
            NodeKind::Line(line, _) => {
                let scale = mean_scale(&instance.pose) * lens.focus_scale;
                let has_depth = lens.is_perspective && instance.node.facing == Facing::Camera;
                let mut strips = line_knots(line, instance.clock, scale, has_depth);
                let pose = plane
                    .as_ref()
                    .map_or(&instance.pose, |plane| &plane.plane_from_node);
                for knot in strips.iter_mut().flatten() {
                    *knot = knot.transformed(pose);
                }
                strips
            }
            NodeKind::Trail(trail, _) => {
                let world = self.workspace.world;
                trail_knots(world, index, trail, world.now)
            }
            _ => return None,
        };
        for knots in &strips {
            match (&plane, self.look.form) {
                (Some(plane), _) => writer.add_in_plane(knots, plane),
                (None, GeometryForm::Band) => writer.add_band(knots),
                (None, _) => writer.add_strip(knots),
            }
        }
        Some(())
    }

    fn finish(self) -> Option<Item<'a>> {
        let range = self.first_primitive..self.workspace.frame.primitives.len();
        let bounds = self.extent.bounds(self.workspace.view.bounds());
        let bounds = bounds.filter(|_| !range.is_empty())?;
        let mut item = surface_item(
            self.workspace,
            self.drawn,
            self.look,
            range,
            self.first_entry,
            bounds,
        );
        // A card is where its node is, but anything else may lie far from there.
        if !matches!(self.look.form, GeometryForm::Card | GeometryForm::Arc) {
            item.rank = Rank {
                depth: self.extent.sorting_depth(),
                ..item.rank
            };
        }
        Some(item)
    }
}

fn velocity_of(world: &World, index: usize) -> Vec3 {
    const SECONDS: f64 = 1.0 / 240.0;
    let earlier = world.instances[index].own_clock.before(world.now, SECONDS);
    let before = world.pose_at(index, earlier).translation;
    Vec3::from(world.instances[index].pose.translation - before) / SECONDS as f32
}
