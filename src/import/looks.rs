//! Says how particles move and look, with the simplest of an emitter's fields that can.

use glam::{DVec2, DVec4};

use super::{
    curve::{Band, Curve},
    effect::Node,
    span::{Span, number, pair, point},
};
use crate::{authoring::numbers::rounded, value::color};

/// Encoded values, as a scene with `Srgb` blending takes them.
pub fn color_ron(channels: [f64; 4]) -> String {
    let rgba = DVec4::from(channels).max(DVec4::ZERO);
    let rgba = rgba.with_w(rgba.w.min(1.0));
    if rgba == DVec4::ONE {
        return "\"white\"".into();
    }
    if rgba.max_element() <= 1.0 {
        return color::css(rgba.as_vec4());
    }
    let written = rgba
        .to_array()
        .map(|channel| rounded(channel, 2).to_string());
    let count = if rgba.w < 1.0 { 4 } else { 3 };
    format!("({})", written[..count].join(", "))
}

pub fn points_ron(points: impl IntoIterator<Item = DVec2>) -> String {
    let written: Vec<_> = points
        .into_iter()
        .map(|own| point(own.map(|along| rounded(along, 1))))
        .collect();
    format!("[{}]", written.join(", "))
}

/// A shape along an ellipse, between two angles in degrees. Its particles fly outward.
pub fn arc_shape(radii: DVec2, degrees: Span) -> String {
    const DEGREES_A_PIECE: f64 = 30.0;
    let sweep = (degrees.max - degrees.min).min(720.0);
    let pieces = (sweep / DEGREES_A_PIECE).ceil().max(2.0);
    // Clockwise, so that its left is outside.
    let at = |piece: u32| {
        let angle = degrees.max - sweep * f64::from(piece) / pieces;
        DVec2::from_angle(angle.to_radians()) * radii
    };
    format!(
        "Path(points: {}, smooth: true)",
        points_ron((0..=pieces as u32).map(at))
    )
}

pub fn rect_shape(size: DVec2) -> String {
    if size == DVec2::ZERO {
        return "Point".into();
    }
    format!("Rect(size: {})", point(size.abs()))
}

pub fn circle_shape(radii: Span) -> String {
    match (radii.min.max(0.0), radii.max) {
        (_, ..=0.0) => "Point".into(),
        (0.0, outer) => format!("Circle(radius: {})", number(outer)),
        (inner, outer) => format!(
            "Circle(radius: {}, inner_radius: {})",
            number(outer),
            number(inner)
        ),
    }
}

impl Node {
    pub fn set_lifetime(&mut self, seconds: Span) {
        self.set(
            "lifetime",
            seconds
                .held_within(0.0, crate::limits::LIFETIME.into())
                .range(),
        );
    }

    /// The arc of launch directions.
    pub fn set_angle(&mut self, degrees: Span) {
        let whole_turns = (degrees.middle() / 360.0).round() * 360.0;
        let width = degrees.max - degrees.min;
        let is_all_round =
            width > 0.0 && (width / 360.0 - (width / 360.0).round()).abs() < 1e-3 && width > 180.0;
        let degrees = if is_all_round {
            Span::between(0.0, 360.0)
        } else {
            degrees.plus(-whole_turns)
        };
        self.set("angle", degrees.range());
    }

    pub fn set_speed(&mut self, speed: &Band) {
        match speed.factored() {
            _ if speed.is_flat() => self.set("speed", speed.start().range()),
            Some((peak, curve)) => {
                self.set("speed", peak.range());
                self.set("speed_scale", curve.over_life());
            }
            None => {
                self.set("speed", number(speed.peak()));
                self.set("speed_scale", speed.times(1.0 / speed.peak()).over_life());
            }
        }
    }

    /// `aspect` is the width over the height.
    pub fn set_size(&mut self, height: &Band, aspect: f64) {
        self.set("aspect", number(aspect));
        let height = height.map(|ends| ends.map(|end| end.max(0.0)));
        match height.factored() {
            _ if height.is_straight() => {
                self.set("start_size", height.start().range());
                if !height.is_flat() {
                    self.set("end_size", height.end().range());
                }
            }
            Some((peak, curve)) => {
                self.set("start_size", peak.range());
                self.set("size_curve", curve.numbers());
            }
            None => {
                self.set("start_size", number(height.peak()));
                self.set("size_scale", height.times(1.0 / height.peak()).over_life());
            }
        }
    }

    /// For sides that go their own ways.
    pub fn set_width_and_height(&mut self, width: &Band, height: &Band) {
        let [width, height] =
            [width, height].map(|side| side.map(|ends| ends.map(|end| end.max(0.0))));
        let peak = width.peak().max(height.peak()).max(1e-3);
        self.set("start_size", number(peak));
        let [width, height] = [width, height].map(|side| side.times(1.0 / peak).over_life());
        self.set("size_scale", pair(width, height));
    }

    pub fn set_colors(&mut self, colors: &Curve<4>) {
        if !colors.is_straight() {
            return self.set("color_gradient", colors.stops(color_ron));
        }
        let [r, g, b, _] = colors.first();
        self.set("start_color", color_ron(colors.first()));
        let end = color_ron(colors.last());
        if end != color_ron([r, g, b, 0.0]) {
            self.set("end_color", end);
        }
    }

    /// The picture's angle over a life of about so many seconds.
    pub fn set_rotation(&mut self, degrees: &Band, lifetime: Span) {
        let [turn, other_turn] = [0, 1].map(|end| degrees.last()[end] - degrees.first()[end]);
        let is_spin = degrees.is_straight() && lifetime.is_one_number() && lifetime.max > 0.0;
        let turns_alike = (turn - other_turn).abs() < 1.0;
        if degrees.is_flat() || (is_spin && (turns_alike || degrees.start().is_one_number())) {
            self.set("start_rotation", degrees.start().range());
            let spin = Span::between(turn, other_turn).times(1.0 / lifetime.max.max(1e-3));
            self.set("angular_velocity", spin.range());
        } else {
            self.set("roll", degrees.over_life());
        }
    }

    /// So that the picture's +x points along the velocity, and is then turned by `degrees`.
    pub fn point_along_velocity(&mut self, degrees: Span) {
        self.set("facing", "Velocity");
        // `Velocity` points its top that way.
        self.set("start_rotation", degrees.plus(90.0).range());
    }
}
