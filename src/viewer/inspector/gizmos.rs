//! Outlines of emitter shapes, fields, floors and regions over the picture. The selected node's
//! have handles.

use egui::{Color32, Pos2, Rect, Sense, Shape, Stroke, Ui};
use glam::{Affine3A, Mat2, Vec2, Vec3};

use super::common::{ACCENT, set};
use crate::{
    Player,
    control::Command,
    live::find_node,
    scene::{EmitterShape, FieldKind, NodeKind, RegionShape},
    value::Anim,
    world::{Instance, Lens, View},
};

/// With more nodes than this, only the selected one has a gizmo.
const MOST: usize = 64;
const QUIET: Color32 = Color32::from_rgba_premultiplied(50, 80, 100, 110);

struct Gizmo<'a> {
    ui: &'a Ui,
    painter: &'a egui::Painter,
    corner: Pos2,
    lens: &'a Lens,
    pose: Affine3A,
    /// Its path, if it is the selected node.
    selected: Option<&'a str>,
    commands: &'a mut Vec<Command>,
}

pub fn show(
    ui: &Ui,
    rect: Rect,
    player: &Player,
    selected: &mut String,
    commands: &mut Vec<Command>,
) {
    let size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
    let scene = &player.scene;
    let density = (size / scene.size()).min_element();
    let world = player.world(size / density);
    let chosen = find_node(&player.scene, selected)
        .ok()
        .map(|id| &scene.nodes[id]);
    let view = View::new(&world, size.as_uvec2(), density);
    let painter = ui.painter_at(rect);
    let mut seen = rustc_hash::FxHashSet::default();
    let is_chosen =
        |instance: &Instance| chosen.is_some_and(|node| std::ptr::eq(node, instance.node));
    let has_gizmo = |instance: &Instance| match &instance.node.kind {
        NodeKind::PostProcess(region) => region.shape != RegionShape::Global,
        kind => {
            matches!(kind, NodeKind::Emitter(..) | NodeKind::ForceField(_))
                && instance.run.is_some()
        }
    };
    let shown: Vec<_> = world
        .instances
        .iter()
        .filter(|instance| {
            instance.hears_events
                && (has_gizmo(instance) || is_chosen(instance))
                && seen.insert(instance.node.id)
        })
        .collect();
    let mut clicked = None;
    let is_crowded = shown.len() > MOST;
    for instance in shown
        .into_iter()
        .filter(|instance| !is_crowded || is_chosen(instance))
    {
        let lens = view.lens(instance);
        let selected = is_chosen(instance).then_some(selected.as_str());
        let mut gizmo = Gizmo {
            ui,
            painter: &painter,
            corner: rect.min,
            lens,
            pose: instance.pose,
            selected,
            commands,
        };
        gizmo.outline(instance);
        let Some(spot) = gizmo.spot(Vec3::ZERO).filter(|spot| rect.contains(*spot)) else {
            continue;
        };
        if selected.is_none() {
            painter.circle_stroke(spot, 3.0, (1.5, QUIET));
            let marker = ui.interact(
                Rect::from_center_size(spot, [10.0; 2].into()),
                ui.scope_id().with(instance.node.id),
                Sense::click_and_drag(),
            );
            clicked = marker
                .on_hover_text(&*instance.node.path)
                .clicked()
                .then_some(&instance.node.path)
                .or(clicked);
        } else if let Some((place, plain)) = gizmo
            .handle("position", Vec3::ZERO)
            .zip(plain_position(instance))
        {
            let parent = instance
                .parent
                .map_or(Affine3A::IDENTITY, |parent| world.instances[parent].pose);
            let moved = (plain
                + parent
                    .inverse()
                    .transform_vector3(instance.pose.transform_vector3(place.extend(0.0))))
            .round()
                + 0.0;
            gizmo.set(
                "position",
                if moved.z == 0.0 {
                    format!("({}, {})", moved.x, moved.y)
                } else {
                    format!("({}, {}, {})", moved.x, moved.y, moved.z)
                },
            );
        }
    }
    if let Some(id) = clicked.and_then(|path| scene.by_path.get(&**path)) {
        *selected = scene.address(*id);
    }
}

/// Dragging must not flatten an animation.
fn plain_position(instance: &Instance) -> Option<Vec3> {
    let position = &instance.node.common.position;
    position
        .0
        .0
        .iter()
        .all(|component| matches!(component, Anim::Fixed(_)))
        .then(|| position.xyz(instance.clock))
}

fn arc(radius: f32, from: f32, to: f32) -> impl Iterator<Item = Vec3> {
    (0..=48).map(move |step| {
        (Vec2::from_angle((from + (to - from) * step as f32 / 48.0).to_radians()) * radius)
            .extend(0.0)
    })
}

/// A rectangle, grown by a rounded margin.
fn rounded(half: Vec2, margin: f32) -> impl Iterator<Item = Vec3> {
    let corner = move |quarter: usize| {
        let side = [
            Vec2::ONE,
            Vec2::new(-1.0, 1.0),
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
        ][quarter % 4];
        arc(margin, 90.0 * quarter as f32, 90.0 * (quarter + 1) as f32)
            .step_by(6)
            .map(move |point| point + (half * side).extend(0.0))
    };
    (0..4).flat_map(corner).chain(corner(0).take(1))
}

impl Gizmo<'_> {
    fn spot(&self, local: Vec3) -> Option<Pos2> {
        let pixel = self
            .lens
            .project(self.pose.transform_point3(local))
            .map(|projected| projected.pixel)
            .filter(|pixel| pixel.abs().max_element() < 2e4)?;
        Some(self.corner + egui::vec2(pixel.x, pixel.y))
    }

    fn path(&self, points: impl IntoIterator<Item = Vec3>, is_dashed: bool) {
        let mut spots: Vec<_> = points
            .into_iter()
            .filter_map(|point| self.spot(point))
            .collect();
        spots.dedup();
        let stroke = if self.selected.is_some() {
            Stroke::new(1.5, ACCENT)
        } else {
            Stroke::new(1.0, QUIET)
        };
        self.painter.extend(if is_dashed {
            Shape::dashed_line(&spots, stroke, 5.0, 5.0)
        } else {
            vec![Shape::line(spots, stroke)]
        });
    }

    /// A circle, or in perspective a ball.
    fn round(&self, radius: f32, is_solid: bool, is_dashed: bool) {
        let turns: [fn(Vec3) -> Vec3; 3] = [
            |p| p,
            |p| Vec3::new(p.x, 0.0, p.y),
            |p| Vec3::new(0.0, p.x, p.y),
        ];
        turns
            .iter()
            .take(if is_solid && self.lens.is_perspective {
                3
            } else {
                1
            })
            .for_each(|turn| self.path(arc(radius, 0.0, 360.0).map(turn), is_dashed));
    }

    fn cuboid(&self, half: Vec3) {
        let depth = if self.lens.is_perspective && half.z < 1e6 {
            half.z
        } else {
            0.0
        };
        [-depth, depth].into_iter().for_each(|z| {
            self.path(
                rounded(half.truncate(), 0.0).map(|point| point.with_z(z)),
                false,
            )
        });
        rounded(half.truncate(), 0.0)
            .step_by(9)
            .for_each(|corner| self.path([corner.with_z(-depth), corner.with_z(depth)], false));
    }

    /// Where in the node's own plane the handle at `local` is being dragged to.
    fn handle(&self, name: &str, local: Vec3) -> Option<Vec2> {
        let spot = self.spot(local).filter(|_| self.selected.is_some())?;
        let area =
            Rect::from_center_size(spot, [14.0; 2].into()).intersect(self.painter.clip_rect());
        let response = self
            .ui
            .interact(
                area,
                self.ui.scope_id().with(("handle", name)),
                Sense::drag(),
            )
            .on_hover_text(name);
        self.painter.circle(
            spot,
            if response.hovered() || response.dragged() {
                6.0
            } else {
                4.5
            },
            ACCENT,
            (1.0, Color32::BLACK),
        );
        let pointer = response
            .interact_pointer_pos()
            .filter(|_| response.drag_delta() != egui::Vec2::ZERO)?;
        let [x, y] = [
            self.spot(local + Vec3::X)? - spot,
            self.spot(local + Vec3::Y)? - spot,
        ];
        let offset = Mat2::from_cols_array(&[x.x, x.y, y.x, y.y]).inverse()
            * Vec2::new(pointer.x - spot.x, pointer.y - spot.y);
        Some(local.truncate() + offset).filter(|place| place.is_finite())
    }

    fn set(&mut self, field: &str, ron: impl std::fmt::Display) {
        self.commands.extend(
            self.selected
                .map(|path| set(&format!("{path}.{field}"), ron)),
        );
    }

    /// A handle at `local` that sets a number, unless that is animated.
    fn number(&mut self, field: &str, anim: &Anim, local: Vec3, value_at: impl Fn(Vec2) -> f32) {
        if let Some(place) = matches!(anim, Anim::Fixed(_))
            .then(|| self.handle(field, local))
            .flatten()
        {
            self.set(field, value_at(place).round() + 0.0);
        }
    }

    /// A handle on a box's corner. `factor` is 2 where the field holds whole sizes.
    fn corner(
        &mut self,
        field: &str,
        components: &crate::value::Components,
        half: Vec3,
        factor: f32,
    ) {
        if let Some(place) = (!components.varies())
            .then(|| self.handle(field, half.with_z(0.0)))
            .flatten()
        {
            let [x, y] = (place.abs() * factor).round().to_array();
            self.set(
                field,
                if half.z > 0.0 && half.z < 1e6 {
                    format!("({x}, {y}, {})", half.z * factor)
                } else {
                    format!("({x}, {y})")
                },
            );
        }
    }

    fn outline(&mut self, instance: &Instance) {
        let at = |anim: &Anim| anim.at(instance.clock);
        match &instance.node.kind {
            NodeKind::Emitter(emitter, _) => {
                let sizes = emitter.shape.dimensions();
                let is_solid = emitter.shape.is_solid();
                match (&emitter.shape, &sizes[..]) {
                    (EmitterShape::Cone(_) | EmitterShape::Cone3d(_), &[radius, spread]) => {
                        let length = at(radius);
                        let degrees = at(spread);
                        self.path(
                            [Vec3::ZERO]
                                .into_iter()
                                .chain(arc(length.max(40.0), 90.0 - degrees, 90.0 + degrees))
                                .chain([Vec3::ZERO]),
                            length < 40.0,
                        );
                        self.number(
                            "shape.radius",
                            radius,
                            Vec3::Y * length.max(12.0),
                            |place| place.y.max(0.0),
                        );
                        let edge =
                            Vec2::from_angle((90.0 - degrees).to_radians()) * length.max(40.0);
                        self.number("shape.spread", spread, edge.extend(0.0), |place| {
                            place.x.atan2(place.y).to_degrees().abs()
                        });
                    }
                    (EmitterShape::Circle(_) | EmitterShape::Sphere(_), &[radius, inner]) => {
                        [radius, inner]
                            .into_iter()
                            .for_each(|radius| self.round(at(radius), is_solid, false));
                        self.number(
                            "shape.radius",
                            radius,
                            Vec3::X * at(radius).max(12.0),
                            |place| place.length().max(at(inner)),
                        );
                        self.number(
                            "shape.inner_radius",
                            inner,
                            Vec3::NEG_X * at(inner).max(12.0),
                            |place| (-place.x).clamp(0.0, at(radius)),
                        );
                    }
                    (EmitterShape::Rect(shape), _) => self.sized(
                        "shape.size",
                        &shape.size,
                        shape.size.xyz(instance.clock).with_z(0.0) / 2.0,
                        2.0,
                    ),
                    (EmitterShape::Box(shape), _) => self.sized(
                        "shape.size",
                        &shape.size,
                        shape.size.xyz(instance.clock) / 2.0,
                        2.0,
                    ),
                    _ => {}
                }
                if let Some(floor) = &emitter.floor {
                    let own = std::mem::replace(&mut self.pose, Affine3A::IDENTITY);
                    let x = instance.pose.translation.x;
                    let reach = instance.scene.size().x / 2.0;
                    self.path(
                        [-reach, reach].map(|side| Vec3::new(x + side, at(&floor.y), 0.0)),
                        true,
                    );
                    self.number(
                        "floor.y",
                        &floor.y,
                        Vec3::new(x + 40.0, at(&floor.y), 0.0),
                        |place| place.y,
                    );
                    self.pose = own;
                }
            }
            NodeKind::ForceField(field) => {
                self.round(at(&field.radius), true, field.falloff);
                self.round(at(&field.kill_radius), true, false);
                let direction = field.direction.xyz(instance.clock).normalize_or_zero()
                    * 60.0
                    * f32::from(field.kind == FieldKind::Directional);
                let barb = |side: f32| {
                    direction * 0.8 + direction.truncate().perp().extend(0.0) * 0.12 * side
                };
                self.path(
                    [Vec3::ZERO, direction, barb(1.0), direction, barb(-1.0)],
                    false,
                );
                self.number(
                    "radius",
                    &field.radius,
                    Vec3::X * at(&field.radius).max(24.0),
                    Vec2::length,
                );
                self.number(
                    "kill_radius",
                    &field.kill_radius,
                    Vec3::NEG_X * at(&field.kill_radius).max(12.0),
                    |place| (-place.x).max(0.0),
                );
            }
            NodeKind::PostProcess(region) if region.shape != RegionShape::Global => {
                // The falloff is in world units, whatever the node's scale.
                let scale = instance.pose.matrix3.x_axis.length().max(1e-6);
                let margin = at(&region.falloff) / scale;
                let radius = at(&region.radius);
                let extents = region.extents.xyz(instance.clock);
                if region.shape == RegionShape::Sphere {
                    [(radius, false), (radius + margin, true)]
                        .into_iter()
                        .for_each(|(radius, is_dashed)| self.round(radius, true, is_dashed));
                    self.number("radius", &region.radius, Vec3::Y * radius, Vec2::length);
                } else {
                    self.path(rounded(extents.truncate(), margin), true);
                    self.sized("extents", &region.extents, extents, 1.0);
                }
                let edge = if region.shape == RegionShape::Sphere {
                    radius
                } else {
                    extents.x
                };
                self.number(
                    "falloff",
                    &region.falloff,
                    Vec3::X * (edge + margin),
                    |place| (place.x - edge).max(0.0) * scale,
                );
            }
            _ => {}
        }
    }

    fn sized(
        &mut self,
        field: &str,
        components: &crate::value::Components,
        half: Vec3,
        factor: f32,
    ) {
        self.cuboid(half);
        self.corner(field, components, half, factor);
    }
}
