//! How a particle node's particles look.

use glam::{DMat3, DVec2, DVec3, DVec4};

use super::{particles::Translator, resources::Object, textures::picture_at};
use crate::import::{
    curve::{Band, Curve, Polyline},
    looks::color_ron,
    pictures::{Pictures, mean_size},
    span::{Span, number},
};

/// So many stand for a range of colours.
const TINTS: u32 = 6;

impl Translator<'_> {
    /// `modulation` is that of the node and its parents.
    pub fn looks(&mut self, modulation: DVec4, pictures: &mut Pictures) -> anyhow::Result<()> {
        let material = self.node.resource("material")?;
        if material
            .as_ref()
            .is_some_and(|own| own.kind() != "CanvasItemMaterial")
        {
            self.emitter.note("its shader");
        }
        let blend = match material
            .as_ref()
            .map_or(0.0, |own| own.number("blend_mode", 0.0)) as u32
        {
            1 => "Additive",
            2 => "Subtract",
            3 => "Multiply",
            4 => "Premultiplied",
            _ => "Normal",
        };
        self.emitter.set("blend", blend);
        let cells = self.sheet(material.as_ref())?;
        self.picture_and_size(cells, pictures)?;
        self.rotation()?;
        self.colors(modulation)?;
        if self.node.flag("trail_enabled") {
            let seconds = number(self.node.number("trail_lifetime", 0.3).clamp(0.01, 60.0));
            self.emitter
                .note("the picture of its trails; they are plain ribbons");
            self.emitter.set("trail", format!("(seconds: {seconds})"));
        }
        Ok(())
    }

    /// Returns its columns and its rows.
    fn sheet(&mut self, material: Option<&Object>) -> anyhow::Result<DVec2> {
        let (offset, speed) = (
            self.process.span("anim_offset", 0.0),
            self.parameter("anim_speed", 0.0)?,
        );
        let Some(material) = material.filter(|own| own.flag("particles_animation")) else {
            return Ok(DVec2::ONE);
        };
        let keys = ["particles_anim_h_frames", "particles_anim_v_frames"];
        let grid = DVec2::from(keys.map(|key| material.number(key, 1.0).floor().max(1.0)));
        let count = grid.element_product();
        let mut fields = format!("columns: {}, rows: {}", grid.x, grid.y);
        let cell_at = |share: f64| (share * count).floor().clamp(0.0, count - 1.0);
        let first = Span::between(cell_at(offset.min), cell_at(offset.max));
        if !first.is_zero() {
            fields += &format!(", start_frame: {}", first.range());
        }
        fields += &match speed.start().middle() {
            1.0 => ", over_life: true".into(),
            speed => format!(
                ", fps: {}",
                number(speed.abs() * count / self.lifetime().middle())
            ),
        };
        if speed.peak() > 0.0 {
            fields += &format!(", looping: {}", material.flag("particles_anim_loop"));
        }
        self.emitter.set("sheet", format!("({fields})"));
        Ok(grid)
    }

    fn picture_and_size(&mut self, cells: DVec2, pictures: &mut Pictures) -> anyhow::Result<()> {
        const NEAREST: [f64; 3] = [1.0, 3.0, 5.0];
        let mut size = DVec2::ONE;
        if self.node.get("texture").is_none() {
            self.emitter.set("texture", "Square");
        } else {
            let picture = picture_at(self.node, "texture", 0, pictures, &mut self.emitter)?;
            self.emitter
                .set("texture", pictures.place_all(picture.as_slice())?);
            size = mean_size(picture.as_slice()) / cells;
        }
        if NEAREST.contains(&self.node.number("texture_filter", 0.0)) {
            self.emitter.set("filter", "Nearest");
        }
        let name = if self.is_on_gpu {
            "scale"
        } else {
            "scale_amount"
        };
        let scale = self.parameter(name, 1.0)?;
        let by_axis = |axis: &str| match self.is_on_gpu {
            true => self
                .process
                .curve_within("scale_curve", &format!("curve_{axis}")),
            false => self.process.curve(&format!("scale_curve_{axis}")),
        };
        let sides = [by_axis("x")?, by_axis("y")?];
        let is_split = if self.is_on_gpu {
            scale.is_flat()
        } else {
            self.process.flag("split_scale")
        };
        if !is_split || sides.iter().all(|side| side.is_empty()) {
            self.emitter.set_size(&scale.times(size.y), size.x / size.y);
            return Ok(());
        }
        let draw = self.process.span(name, 1.0);
        let side = |axis: usize| {
            Band::scaled(draw.times(size[axis]), &sides[axis].corners(), |share| {
                sides[axis].at(share)
            })
        };
        self.emitter.set_width_and_height(&side(0), &side(1));
        Ok(())
    }

    fn rotation(&mut self) -> anyhow::Result<()> {
        let (angle, spin) = (
            self.parameter("angle", 0.0)?,
            self.parameter("angular_velocity", 0.0)?.times(self.pace()),
        );
        if self.process.flag("particle_flag_align_y") {
            // Its bottom leads.
            self.emitter.point_along_velocity(90.0.into());
            return Ok(());
        }
        let turned_back = if self.is_local() { 0.0 } else { -self.turn() };
        let start = if angle.is_flat() {
            angle.start()
        } else {
            Span::default()
        };
        self.emitter
            .set("start_rotation", start.plus(turned_back).range());
        if !angle.is_flat() {
            self.emitter.set("roll", angle.over_life());
        }
        if spin.is_flat() || !angle.is_flat() {
            self.emitter.set("angular_velocity", spin.start().range());
            return Ok(());
        }
        // Godot multiplies the age by the velocity of the moment.
        let (line, seconds) = (
            Polyline::through(spin.0, [0.0; 2]),
            self.lifetime().middle(),
        );
        let roll = Band::of(&line.corners(), |share| {
            line.at(share).map(|own| own * share * seconds)
        });
        self.emitter.set("roll", roll.over_life());
        Ok(())
    }

    fn colors(&mut self, modulation: DVec4) -> anyhow::Result<()> {
        let process = self.process;
        let mut own = process.color("color") * modulation * self.node.color("self_modulate");
        if own.w == 0.0 {
            self.emitter
                .note("its alpha of 0, which an animation or a script must raise");
            own.w = process.color("color").w.clamp(1e-3, 1.0);
        }
        let ramp = process
            .gradient("color_ramp")?
            .unwrap_or(Polyline::constant([1.0; 4]));
        let (alpha, emission) = (
            process.curve("alpha_curve")?,
            process.curve("emission_curve")?,
        );
        let (first_colors, hues) = (
            process.gradient("color_initial_ramp")?,
            process.span("hue_variation", 0.0),
        );
        let tint = |step: u32| {
            let share = (f64::from(step) + 0.5) / f64::from(TINTS);
            let first = first_colors
                .as_ref()
                .map_or([1.0; 4], |ramp| ramp.at(share));
            let color = own * DVec4::from(first);
            color_ron(with_hue_turned(color, hues.min + share * (hues.max - hues.min)).into())
        };
        if first_colors.is_some() || !hues.is_zero() {
            let mut tints: Vec<_> = (0..TINTS).map(tint).collect();
            tints.dedup();
            self.emitter.set("tints", format!("[{}]", tints.join(", ")));
            own = DVec4::ONE;
        }
        let corners = [ramp.corners(), alpha.corners(), emission.corners()].concat();
        self.emitter.set_colors(&Curve::of(&corners, |share| {
            let glow = if emission.is_empty() {
                1.0
            } else {
                1.0 + emission.at(share)
            };
            (own * DVec4::from(ramp.at(share)) * DVec3::splat(glow).extend(alpha.at(share))).into()
        }));
        Ok(())
    }
}

/// By Godot's own matrix, which also tints what is grey.
fn with_hue_turned(color: DVec4, turns: f64) -> DVec4 {
    // Each column here is a row of the matrix that the colour, as a row, is multiplied by.
    let luma = DVec3::new(0.299, 0.587, 0.114);
    let level = DMat3::from_cols(luma, luma, luma);
    let across = DMat3::from_cols_array(&[
        0.168, 0.330, -0.497, -0.328, 0.035, 0.292, 1.25, -1.05, -0.203,
    ]);
    let (sine, cosine) = (turns * std::f64::consts::TAU).sin_cos();
    let matrix = level + (DMat3::IDENTITY - level) * cosine + across * sine;
    (matrix * color.truncate()).extend(color.w)
}
