//! An emitter's fields at one instant, as the shaders take them.

use std::borrow::Cow;

use glam::{UVec4, Vec2, Vec4};

use super::{
    job_layout::{self, BirthSchedule, Drawing, Job, Ring},
    layout::{self, Birth, StyleValues},
    modules::ModuleSet,
};
use crate::{
    assets::BuiltIn,
    scene::{
        Distribution, Emitter, EmitterShape, Facing, Filter, Node, Scene, Texture, TextureSource,
    },
    value::{
        Blend, Clock, Components, Easing, Individuality, LinearCurve, List, QuadKind, Stops,
        Vec4Table, quad_bits, vec4s_of,
    },
    world::Instance,
};

pub struct EmitterValues {
    /// With the places of its lists counted from the first of `lists`.
    pub job: Job,
    pub lists: Vec4Table,
    pub birth: Birth,
    pub kind: QuadKind,
}

/// The kind of quad that shows an emitter's particles.
pub fn quad_kind(scene: &Scene, node: &Node, emitter: &Emitter) -> QuadKind {
    let is_nearest = emitter.filter == Filter::Nearest || scene.settings.pixel_art;
    let is_in_plane = matches!(node.facing, Facing::Node | Facing::Upright);
    let may_be_oblong = node.may_be_oblong || is_in_plane;
    match emitter.textures().first().and_then(TextureSource::built_in) {
        _ if node.picture().is_some() && is_nearest => QuadKind::Picture,
        _ if node.picture().is_some() && may_be_oblong => QuadKind::Squeezed,
        _ if node.picture().is_some() => QuadKind::Mipped,
        Some(BuiltIn::Disc) => QuadKind::Disc,
        Some(BuiltIn::Square) => QuadKind::Square,
        Some(BuiltIn::Ring) => QuadKind::Ring,
        Some(BuiltIn::Star) => QuadKind::Star,
        _ => QuadKind::Soft,
    }
}

pub fn is_styled(node: &Node, emitter: &Emitter) -> bool {
    emitter.is_styled() || node.facing == Facing::Velocity
}

impl EmitterValues {
    pub fn new(instance: &Instance, emitter: &Emitter) -> Self {
        let clock = instance.clock;
        let kind = quad_kind(instance.scene, instance.node, emitter);
        let mut values = Self {
            job: Job {
                drawing: Drawing {
                    opacity: 1.0,
                    quad_bits: quad_bits(kind, Blend::Normal, kind == QuadKind::Picture),
                    sheet_columns: 1,
                    sheet_frames: 1,
                    cell_size: Vec2::ONE,
                    ..Drawing::default()
                },
                schedule: BirthSchedule {
                    shape: emitter.shape.shape_kind() as u32,
                    ring: Ring::UNUSED,
                    sample_ring: Ring::UNUSED,
                    ..BirthSchedule::default()
                },
                ..Job::default()
            },
            lists: Vec4Table::default(),
            birth: birth(emitter, clock),
            kind,
        };
        values.add_flags(instance.node, emitter);
        values.add_births(emitter);
        values.add_lists(emitter, clock);
        if let Some(trail) = &emitter.trail {
            values.job.trail.points = trail.points;
            values.job.trail.pieces = (trail.points - 1) as f32;
            values.job.trail.distance = trail.min_distance;
        }
        let has_strips = emitter.trail.is_some() || emitter.ribbon;
        if is_styled(instance.node, emitter) || has_strips || instance.node.links.passes_on {
            values.job.drawing.style = values.lists.push_struct(&style(emitter, clock));
        }
        if !instance.node.individuality.is_empty() {
            values.add_variations(emitter, &instance.node.individuality, clock);
        }
        if let Some(picture) = instance.node.picture() {
            values.job.drawing.cell_size = picture.cell_size().as_vec2();
        }
        if let Some(texture) = instance.node.texture() {
            values.add_sheet(texture);
        }
        values
    }

    fn add_flags(&mut self, node: &Node, emitter: &Emitter) {
        let is_headed = node.facing == Facing::Velocity;
        let flags = [
            (job_layout::AIMED, emitter.angle.is_some()),
            (
                job_layout::CENTRED,
                emitter.distribution == Distribution::Centred,
            ),
            (job_layout::ONLY_BURSTS, emitter.ribbon && !emitter.flows()),
            (job_layout::HEADED, is_headed),
            (job_layout::ROTATES_TO_LAUNCH, emitter.rotate_to_launch),
            (
                job_layout::KEEPS_HEADING,
                is_headed || emitter.stretch.largest_magnitude() > 0.0,
            ),
        ];
        for (flag, _) in flags.into_iter().filter(|(_, is_set)| *is_set) {
            self.job.flags |= flag;
        }
    }

    fn add_births(&mut self, emitter: &Emitter) {
        if emitter.distribution == Distribution::Even {
            self.job.schedule.even_count = emitter.burst();
        }
        if let EmitterShape::Path(path) = &emitter.shape {
            self.job.schedule.path = self.lists.push_curve(&path.corners());
        }
    }

    /// A list of where each struct's variations begin, and then those.
    fn add_variations(&mut self, emitter: &Emitter, individuality: &Individuality, clock: Clock) {
        let mut all = vec![
            individuality.tabulate(clock, |clock| vec4s_of(&birth(emitter, clock))),
            individuality.tabulate(clock, |clock| vec4s_of(&style(emitter, clock))),
        ];
        all.extend(ModuleSet::variations(emitter, individuality, clock));
        self.job.variations = self.lists.next();
        let mut place = all.len() as u32;
        for variations in &all {
            self.lists.0.push(UVec4::splat(place));
            place += variations.next();
        }
        for variations in &all {
            self.lists.append(variations);
        }
    }

    fn add_lists(&mut self, emitter: &Emitter, clock: Clock) {
        let (colors, color_easing) = with_steps(&emitter.color_gradient, emitter.color_easing);
        let (sizes, size_easing) = with_steps(&emitter.size_curve, emitter.size_easing);
        self.job.drawing.gradient = self
            .lists
            .push_curve(&colors.straightened(|color| color.at(clock)));
        self.job.drawing.curve = self.lists.push_curve(&sizes.at(clock));
        self.job.drawing.size_easing = layout::easing_number(size_easing);
        self.job.drawing.color_easing = layout::easing_number(color_easing);
        self.job.drawing.tints = List {
            first: self
                .lists
                .push(emitter.tints.iter().map(|tint| tint.at(clock))),
            count: emitter.tints.len() as u32,
        };
        self.job.drawing.size_easing_stops = self.add_easing(size_easing);
        self.job.drawing.color_easing_stops = self.add_easing(color_easing);
    }

    fn add_easing(&mut self, easing: Easing) -> List {
        if easing.is_quadratic() {
            return List::default();
        }
        self.lists.push_curve(&LinearCurve::of_easing(easing))
    }

    fn add_sheet(&mut self, texture: &Texture) {
        self.job.drawing.cell_offset = texture.offset;
        self.job.drawing.sheet_columns = texture.picture.cells.x;
        self.job.textures = texture.choices;
        let Some(playback) = &texture.playback else {
            return;
        };
        if playback.looping {
            self.job.flags |= job_layout::SHEET_LOOPS;
        }
        self.job.drawing.sheet_first_cell = playback.first_cell;
        self.job.drawing.sheet_frames = playback.frames;
        self.job.drawing.sheet_fps = playback.fps as f32;
        self.job.drawing.start_frames = playback.start_frames.as_vec2();
        if playback.over_life {
            self.job.flags |= job_layout::SHEET_OVER_LIFE;
        }
        if !playback.beginnings.is_empty() {
            let end = f64::from(playback.frames);
            let frames = playback.beginnings.iter().chain([&end]).enumerate();
            let stops = frames.map(|(frame, &time)| (time as f32, Vec4::splat(frame as f32)));
            self.job.drawing.beginnings = self.lists.push_curve(&LinearCurve(stops.collect()));
        }
    }
}

pub fn birth(emitter: &Emitter, clock: Clock) -> Birth {
    let two_ranges = |a: &Components, b: &Components| Vec4::from((a.xy(clock), b.xy(clock)));
    let mut shape = Vec4::ZERO;
    for (index, dimension) in emitter.shape.dimensions().into_iter().enumerate() {
        shape[index] = dimension.at(clock);
    }
    let start_color = emitter.start_color.at(clock);
    let end_color = match &emitter.end_color {
        Some(color) => color.at(clock),
        // It would vanish halfway through its life.
        None if emitter.blend == Blend::Opaque => start_color,
        None => start_color.with_w(0.0),
    };
    // Without an `angle` the shader ignores its place.
    let angle = emitter.angle.as_ref().unwrap_or(&emitter.turn);
    let end_size = emitter.end_size.as_ref().unwrap_or(&emitter.start_size);
    Birth {
        lifetime_and_speed: two_ranges(&emitter.lifetime, &emitter.speed),
        angle_and_turn: two_ranges(angle, &emitter.turn),
        sizes: two_ranges(&emitter.start_size, end_size),
        rotation_and_spin: two_ranges(&emitter.start_rotation, &emitter.angular_velocity),
        start_color,
        end_color,
        shape,
        aspect: emitter.aspect.at(clock),
    }
}

fn style(emitter: &Emitter, clock: Clock) -> StyleValues {
    StyleValues {
        color: emitter.color.at(clock),
        size_scale: emitter.size_scale.xy(clock),
        roll: emitter.roll.at(clock),
        stretch: emitter.stretch.at(clock),
        trail_width: emitter
            .trail
            .as_ref()
            .map_or(0.0, |trail| trail.width.at(clock)),
        ..StyleValues::default()
    }
}

/// `Step` over a whole life would show only the first of some stops, so it applies to each.
fn with_steps<T: Clone>(stops: &Stops<T>, easing: Easing) -> (Cow<'_, Stops<T>>, Easing) {
    if easing == Easing::Step && !stops.is_empty() {
        (Cow::Owned(stops.stepped()), Easing::Linear)
    } else {
        (Cow::Borrowed(stops), easing)
    }
}
