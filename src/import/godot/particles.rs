//! One particle node as an emitter: its births, its shape and its motion.

use glam::{DAffine2, DVec2};

use super::{
    resources::Object,
    textures::{emission_points, mask_of},
};
use crate::import::{
    births::{Flow, write_bursts},
    curve::{Band, Curve},
    effect::{Effect, Node},
    looks::{circle_shape, rect_shape},
    pictures::{Picture, Pictures},
    span::{Span, number, point},
};

pub struct Translator<'a> {
    pub node: &'a Object,
    /// What holds its motion: the node itself, or a GPU node's material.
    pub process: &'a Object,
    pub is_on_gpu: bool,
    /// Into the world, with y up.
    pub pose: DAffine2,
    pub emitter: Node,
}

impl Translator<'_> {
    /// How much faster than the scene's its clock runs.
    pub fn pace(&self) -> f64 {
        self.node.number("speed_scale", 1.0).max(1e-3)
    }

    /// The seconds of a cycle, and of the longest life.
    pub fn cycle(&self) -> f64 {
        (self.node.number("lifetime", 1.0) / self.pace())
            .clamp(1e-3, crate::limits::LIFETIME.into())
    }

    pub fn lifetime(&self) -> Span {
        let randomness = self
            .process
            .number("lifetime_randomness", 0.0)
            .clamp(0.0, 1.0);
        Span::between(1.0 - randomness, 1.0).times(self.cycle())
    }

    pub fn is_local(&self) -> bool {
        self.node.flag("local_coords")
    }

    /// The node's turn in degrees, and its scale.
    fn turn_and_scale(&self) -> (f64, DVec2) {
        let (scale, radians, _) = self.pose.to_scale_angle_translation();
        (radians.to_degrees(), scale)
    }

    /// By which the emitter's node is turned. Unless they are local, its pictures must be turned back.
    pub fn turn(&self) -> f64 {
        self.turn_and_scale().0
    }

    /// What lengths are multiplied by, where the emitter's node is not scaled itself.
    fn stretch(&self) -> DVec2 {
        if self.is_local() {
            DVec2::ONE
        } else {
            self.turn_and_scale().1.abs()
        }
    }

    /// A parameter over a life: one draw, times its curve.
    pub fn parameter(&self, name: &str, otherwise: f64) -> anyhow::Result<Band> {
        let curve = self.process.curve(&format!("{name}_curve"))?;
        Ok(Band::scaled(
            self.process.span(name, otherwise),
            &curve.corners(),
            |share| curve.at(share),
        ))
    }

    pub fn births(&mut self) {
        let node = self.node;
        let count = node.number("amount", 8.0) * node.number("amount_ratio", 1.0);
        let cycle = self.cycle();
        let emitting = cycle * (1.0 - node.number("explosiveness", 0.0).clamp(0.0, 1.0));
        let is_one_shot = node.flag("one_shot");
        if emitting < 0.01 {
            write_bursts(&mut self.emitter, count, cycle, is_one_shot.then_some(1.0));
        } else {
            let flow = Flow {
                rate: Curve::of(&[], |_| [count / emitting]),
                duration: Some(emitting),
                period: (!is_one_shot).then_some(cycle),
                lifetime: self.lifetime(),
                pool: [0.0, f64::INFINITY],
            };
            flow.write(&mut self.emitter);
        }
        let head_start = node.number("preprocess", 0.0) / self.pace();
        if head_start >= cycle && !is_one_shot {
            self.emitter.set("prewarm", true);
        } else {
            self.emitter.set("start", number(-head_start));
        }
    }

    pub fn place(&mut self, effect: &mut Effect, pictures: &mut Pictures) -> anyhow::Result<()> {
        let process = self.process;
        let shape_scale =
            DVec2::from(process.numbers("emission_shape_scale", [1.0; 2])).abs() * self.stretch();
        let round = |radius: f64| radius.abs() * shape_scale.element_sum() / 2.0;
        let offset = process.vector("emission_shape_offset", [0.0; 2]);
        self.emitter
            .set("position", point(self.pose.transform_point2(offset)));
        self.emitter.set("rotation", number(self.turn()));
        if self.is_local() {
            self.emitter.set("space", "Local");
            let scale = self.turn_and_scale().1;
            self.emitter.set(
                "scale",
                if number(scale.x) == number(scale.y) {
                    number(scale.x)
                } else {
                    point(scale)
                },
            );
        }
        let radius = round(process.number("emission_sphere_radius", 1.0));
        let extents_key = if self.is_on_gpu {
            "emission_box_extents"
        } else {
            "emission_rect_extents"
        };
        let extents = DVec2::from(process.numbers(extents_key, [1.0; 2]));
        let ring = [
            ("emission_ring_inner_radius", 0.0),
            ("emission_ring_radius", 1.0),
        ];
        let [inner, outer] = ring.map(|(key, otherwise)| round(process.number(key, otherwise)));
        let [_, _, axis_z] = process.numbers("emission_ring_axis", [0.0, 0.0, 1.0]);
        let shape = match process.number("emission_shape", 0.0) as u32 {
            1 => {
                self.emitter.set("distribution", "Centred");
                // On the GPU it is a ball, which is seen flattened.
                let flattening = if self.is_on_gpu {
                    std::f64::consts::FRAC_PI_4
                } else {
                    1.0
                };
                circle_shape(Span::between(0.0, radius * flattening))
            }
            2 => format!("Sphere(radius: {0}, inner_radius: {0})", number(radius)),
            3 => rect_shape(2.0 * extents * shape_scale),
            4 | 5 => self.points_shape(effect, pictures)?,
            6 => {
                if axis_z == 0.0 {
                    self.emitter.note("the tilt of its ring");
                }
                circle_shape(Span::between(inner, outer))
            }
            _ => "Point".into(),
        };
        self.emitter.set("shape", shape);
        Ok(())
    }

    /// A list of points becomes an unseen picture to be born on.
    fn points_shape(
        &mut self,
        effect: &mut Effect,
        pictures: &mut Pictures,
    ) -> anyhow::Result<String> {
        let points = emission_points(self.process)?;
        if points.is_empty() {
            return Ok("Point".into());
        }
        let (mask, size, middle) = mask_of(&points);
        let mut sprite = Node::new(
            "Sprite",
            effect.new_name(&format!("{} points", self.emitter.name)),
        );
        sprite.set(
            "texture",
            pictures.place(&Picture::made(&sprite.name, mask))?,
        );
        sprite.set(
            "position",
            point(self.pose.transform_point2(middle * DVec2::new(1.0, -1.0))),
        );
        sprite.set("rotation", number(self.turn()));
        sprite.set("size", point(size * self.turn_and_scale().1.abs()));
        sprite.set("opacity", 0);
        let shape = format!("From(node: {:?})", sprite.name);
        effect.nodes.push(sprite);
        Ok(shape)
    }

    pub fn motion(&mut self) -> anyhow::Result<()> {
        let process = self.process;
        let pace = self.pace();
        let spread = process.number("spread", 45.0).abs().min(180.0);
        let direction = process.vector("direction", [1.0, 0.0]);
        let mut speed = process
            .span("initial_velocity", 0.0)
            .times(pace * self.stretch().element_sum() / 2.0);
        let is_flat = !self.is_on_gpu || process.flag("particle_flag_disable_z");
        if !is_flat && spread > 0.0 {
            // Some of it goes toward the viewer, and is not seen.
            let radians = spread.min(90.0).to_radians();
            let seen = Span::between(2.0 * radians.sin() / radians - 1.0, 1.0);
            speed = speed
                .times(seen.middle())
                .plus(Span::around(0.0, speed.middle() * seen.half_width()));
        }
        self.emitter.set("speed", speed.range());
        if !speed.is_zero() {
            self.emitter
                .set_angle(Span::around(direction.to_angle().to_degrees(), spread));
        }
        let down = if self.is_on_gpu { 98.0 } else { 980.0 };
        self.emitter.set(
            "gravity",
            point(process.vector("gravity", [0.0, down]) * pace * pace),
        );

        let acceleration = |name: &str| anyhow::Ok(self.parameter(name, 0.0)?.times(pace * pace));
        let (radial, tangential) = (
            acceleration("radial_accel")?,
            acceleration("tangential_accel")?,
        );
        let (damping, linear) = (acceleration("damping")?, acceleration("linear_accel")?);
        self.emitter.set("radial_acceleration", radial.over_life());
        self.emitter.set(
            "tangential_acceleration",
            tangential.times(-1.0).over_life(),
        );
        self.along_velocity(&damping, &linear, speed);
        self.orbit()?;
        self.turbulence(speed);
        Ok(())
    }

    fn along_velocity(&mut self, damping: &Band, linear: &Band, speed: Span) {
        let pushes = linear
            .0
            .iter()
            .any(|(_, ends)| ends.iter().any(|end| *end > 0.0));
        let push = linear.start().middle().midpoint(linear.end().middle());
        let braking = match (pushes, damping.peak()) {
            (true, _) => damping.clone(),
            (false, 0.0) => linear.times(-1.0),
            (false, _) => damping.map(|ends| ends.map(|end| end - push)),
        };
        self.emitter.set(
            "deceleration",
            braking.map(|ends| ends.map(|end| end.max(0.0))).over_life(),
        );
        if pushes && speed.middle() > 0.0 {
            let factor = 1.0 + push * self.lifetime().middle() / speed.middle();
            self.emitter.set(
                "speed_scale",
                format!("Life([(0, 1), (1, {})])", number(factor)),
            );
        } else if pushes {
            self.emitter.note("`linear_accel` without a launch speed");
        }
    }

    fn orbit(&mut self) -> anyhow::Result<()> {
        let turning = self
            .parameter("orbit_velocity", 0.0)?
            .times(360.0 * self.pace());
        let outward = self.parameter("radial_velocity", 0.0)?.times(self.pace());
        let mean = |end: usize| outward.first()[end].midpoint(outward.last()[end]);
        let travel = Span::between(mean(0), mean(1)).times(self.lifetime().middle());
        let mut radius = String::new();
        if travel.middle() < 0.0 {
            // It stops at the centre, as no orbit does.
            self.emitter
                .note("the steady pace of its inward `radial_velocity`; it eases in");
            self.emitter.set(
                "seek",
                format!("(node: {:?}, arrive: (0, 1))", self.emitter.name),
            );
        } else if !travel.is_zero() {
            radius = format!(
                ", radius: {}",
                Band::scaled(travel, &[], |share| share).over_life()
            );
        }
        if turning.peak() > 0.0 || !radius.is_empty() {
            self.emitter
                .set("orbit", format!("(speed: {}{radius})", turning.over_life()));
        }
        Ok(())
    }

    fn turbulence(&mut self, speed: Span) {
        /// A speed for a particle that has none, whose gravity soon gives it one.
        const LEAST_STRENGTH: f64 = 60.0;
        if self.process.flag("turbulence_enabled") {
            self.emitter
                .note("its turbulence, which depends on Godot's step; `noise` is like it");
            let strength = number((2.0 * speed.max.abs()).max(LEAST_STRENGTH));
            self.emitter.set(
                "noise",
                format!("(strength: {strength}, scroll_speed: 0.5)"),
            );
        }
    }
}
