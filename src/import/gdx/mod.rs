//! libGDX's effects.

mod sections;

use glam::DVec2;

pub use self::sections::is_effect;
use self::sections::{Scaled, WrittenEmitter, corners_from};
use super::{
    births::Flow,
    curve::{Band, Curve},
    effect::{Effect, Node},
    limits::check_emitter_count,
    looks::{arc_shape, circle_shape, points_ron, rect_shape},
    pictures::{Picture, Pictures, missing_note},
    span::{Span, number, pair, point},
};

const SECONDS_A_MILLISECOND: f64 = 1e-3;

struct Translator<'a> {
    written: &'a WrittenEmitter<'a>,
    emitter: Node,
    /// In seconds.
    lifetime: Span,
    /// The share of its life at which a particle begins.
    skipped: f64,
    /// Whether the shape gives the launch direction.
    flies_outward: bool,
}

pub fn read(text: &str, pictures: &mut Pictures) -> anyhow::Result<Effect> {
    let all = sections::parse(text);
    check_emitter_count(all.len())?;
    let mut effect = Effect::new("libGDX");
    for written in &all {
        let mut translator = Translator {
            written,
            emitter: Node::new("Emitter", effect.new_name(written.name)),
            lifetime: Span::default(),
            skipped: 0.0,
            flies_outward: false,
        };
        translator.births()?;
        translator.shape(&mut effect)?;
        translator.motion()?;
        translator.rotation()?;
        translator.colors()?;
        translator.picture_and_size(pictures)?;
        effect.nodes.push(translator.emitter);
    }
    Ok(effect)
}

/// Over its whole curve.
fn mean_of(value: &Scaled) -> Span {
    const PLACES: u32 = 16;
    let spans = (0..PLACES).map(|step| value.at((f64::from(step) + 0.5) / f64::from(PLACES)));
    let (min, max) = spans.fold((0.0, 0.0), |(min, max), span| {
        (min + span.min, max + span.max)
    });
    Span::between(min, max).times(1.0 / f64::from(PLACES))
}

impl Translator<'_> {
    fn option(&self, key: &str) -> bool {
        let options = self.written.active(&["Options"]);
        options.is_some_and(|options| options.is(key, "true"))
    }

    /// Over the part of a life that is lived. Zero for a section that is off.
    fn band(&self, title: &str) -> anyhow::Result<Band> {
        let value = self.written.scaled(title)?;
        Ok(value.map_or(Band::constant(Span::default()), |own| {
            own.band(self.skipped)
        }))
    }

    fn births(&mut self) -> anyhow::Result<()> {
        let written = self.written;
        let repeats = self.option("continuous");
        let delay = written.low("Delay")?.times(SECONDS_A_MILLISECOND);
        let duration = written.low("Duration")?.times(SECONDS_A_MILLISECOND);
        let emission = written.required(&["Emission"])?.scaled()?;
        let count = written.required(&["Count"])?;
        let seconds = duration.middle().max(1e-3);
        self.life(seconds, repeats)?;
        if !emission.at(0.0).is_one_number()
            || !duration.is_one_number()
            || (repeats && !delay.is_one_number())
        {
            self.emitter
                .note("a new emission, duration or delay for each cycle; their means stand in");
        }
        let mut flow = Flow {
            rate: Curve::of(&emission.curve.corners(), |share| {
                [emission.at(share).middle()]
            }),
            duration: Some(seconds),
            period: repeats.then(|| seconds + delay.middle().max(0.0)),
            lifetime: self.lifetime,
            pool: [count.number("min")?, count.number("max")?],
        };
        let lead = flow.lead();
        if !repeats {
            flow.duration = Some(seconds + lead);
        }
        flow.write(&mut self.emitter);
        self.emitter.set("start", delay.plus(-lead).random());
        if self.option("attached") {
            self.emitter.set("space", "Local");
        }
        Ok(())
    }

    /// `seconds` are those of a cycle.
    fn life(&mut self, seconds: f64, repeats: bool) -> anyhow::Result<()> {
        let life = self.written.required(&["Life"])?.scaled()?;
        let whole = mean_of(&life)
            .times(SECONDS_A_MILLISECOND)
            .held_within(0.0, crate::limits::LIFETIME.into());
        let offset = self
            .written
            .scaled("Life Offset")?
            .map_or(0.0, |own| mean_of(&own).middle());
        self.skipped = (offset * SECONDS_A_MILLISECOND / whole.middle().max(1e-3)).clamp(0.0, 0.99);
        if self.skipped > 0.0 {
            self.emitter
                .note("`Life Offset`; all begin at its mean, and where they are born");
        }
        let lived = 1.0 - self.skipped;
        self.lifetime = whole.times(lived);
        let over_cycle = life.band(0.0).times(SECONDS_A_MILLISECOND * lived);
        let span_of = |[one, other]: [f64; 2]| Span::between(one.max(0.0), other.max(0.0)).range();
        if !over_cycle.is_flat() {
            let form = if repeats { "Loop" } else { "Keys" };
            let keys = over_cycle.keys(seconds, span_of);
            self.emitter.set("lifetime", format!("{form}({keys})"));
        } else if life.is_independent || repeats {
            self.emitter.set_lifetime(self.lifetime);
        } else {
            self.emitter.set("lifetime", self.lifetime.random());
        }
        Ok(())
    }

    fn shape(&mut self, effect: &mut Effect) -> anyhow::Result<()> {
        let written = self.written;
        let [x, y] = [written.low("X Offset")?, written.low("Y Offset")?];
        let mut position = DVec2::new(x.middle(), y.middle());
        let scatter = 2.0 * DVec2::new(x.half_width(), y.half_width());
        let sides = [
            written.scaled("Spawn Width")?,
            written.scaled("Spawn Height")?,
        ];
        let size = DVec2::from(
            sides
                .each_ref()
                .map(|side| side.as_ref().map_or(0.0, |own| mean_of(own).middle())),
        );
        let shape = written.required(&["Spawn Shape"])?;
        let is_point = shape.is("shape", "point")
            || size == DVec2::ZERO
            || (shape.is("shape", "ellipse") && size.element_product() == 0.0);
        let is_fixed = |side: &Scaled| side.band(0.0).is_flat() && side.at(0.0).is_one_number();
        if !is_point && !sides.iter().flatten().all(is_fixed) {
            self.emitter
                .note("a spawn size that changes; its mean stands in");
        }
        if !is_point
            && !shape.is("shape", "square")
            && scatter.max_element() > 0.1 * size.abs().max_element()
        {
            self.emitter.note("the random offsets on top of its shape");
        }
        let radii = size.abs() / 2.0;
        self.flies_outward = !is_point && shape.is("shape", "ellipse") && shape.is("edges", "true");
        let ron = if is_point {
            rect_shape(scatter)
        } else if shape.is("shape", "square") {
            rect_shape((size * size + scatter * scatter).powf(0.5))
        } else if shape.is("shape", "line") {
            format!("Path(points: {})", points_ron([DVec2::ZERO, size]))
        } else if self.flies_outward && shape.is("side", "top") {
            arc_shape(radii, Span::between(-180.0, 0.0))
        } else if self.flies_outward && shape.is("side", "bottom") {
            arc_shape(radii, Span::between(0.0, 180.0))
        } else if radii.x == radii.y {
            circle_shape(Span::between(
                if self.flies_outward { radii.x } else { 0.0 },
                radii.x,
            ))
        } else if self.flies_outward {
            arc_shape(radii, Span::between(0.0, 360.0))
        } else {
            let mut area = Node::new(
                "Ellipse",
                effect.new_name(&format!("{} area", self.emitter.name)),
            );
            area.set("position", point(std::mem::take(&mut position)));
            area.set("size", point(size.abs()));
            area.set("opacity", 0);
            let ron = format!("From(node: {:?})", area.name);
            effect.nodes.push(area);
            ron
        };
        self.emitter.set("shape", ron);
        self.emitter.set("position", point(position));
        Ok(())
    }

    fn motion(&mut self) -> anyhow::Result<()> {
        self.emitter.set_speed(&self.band("Velocity")?);
        let angle = self.band("Angle")?;
        let moves = self.written.active(&["Velocity"]).is_some();
        if !angle.is_flat() && moves {
            let start = angle.start().middle();
            self.emitter.set("angle", number(start));
            let steer = angle.map(|ends| ends.map(|end| end - start));
            self.emitter.set("steer", steer.over_life());
        } else if !self.flies_outward && (moves || self.option("aligned")) {
            self.emitter.set_angle(angle.start());
        }
        if !moves {
            return Ok(());
        }
        // These two are velocities.
        let drift = [self.band("Wind")?, self.band("Gravity")?];
        let rises_evenly = |own: &Band| own.is_straight() && own.start().is_zero();
        if drift.iter().all(rises_evenly)
            && self.lifetime.is_one_number()
            && self.lifetime.max > 0.0
        {
            let [x, y] = drift.map(|own| own.end().times(1.0 / self.lifetime.max).vary());
            self.emitter.set("gravity", pair(x, y));
        } else {
            let [x, y] = drift.map(|own| own.over_life());
            self.emitter.set("drift", pair(x, y));
        }
        Ok(())
    }

    fn rotation(&mut self) -> anyhow::Result<()> {
        let rotation = self.band("Rotation")?;
        let is_set = |title: &str| self.written.active(&[title]).is_some();
        let is_aligned = self.option("aligned") && (is_set("Velocity") || is_set("Rotation"));
        if is_aligned && is_set("Velocity") && !self.band("Angle")?.is_flat() {
            self.emitter.point_along_velocity(Span::default());
            self.emitter.set("roll", rotation.over_life());
            return Ok(());
        }
        self.emitter.set("rotate_to_launch", is_aligned);
        self.emitter.set_rotation(&rotation, self.lifetime);
        Ok(())
    }

    fn colors(&mut self) -> anyhow::Result<()> {
        let tint = self.written.required(&["Tint"])?.polyline::<3>("colors")?;
        let mut alpha = self.written.required(&["Transparency"])?.scaled()?;
        alpha.is_relative = false;
        let from = self.skipped;
        let corners = [corners_from(&tint, from), corners_from(&alpha.curve, from)].concat();
        self.emitter.set_colors(&Curve::of(&corners, |share| {
            let place = from + (1.0 - from) * share;
            let [r, g, b] = tint.at(place);
            [r, g, b, alpha.at(place).middle()].map(|channel| channel.clamp(0.0, 1.0))
        }));
        if alpha
            .band(0.0)
            .0
            .iter()
            .any(|(_, [low, high])| high - low > 0.05)
        {
            self.emitter
                .note("a transparency of each particle's own; its mean stands in");
        }
        let blend = if self.option("additive") {
            "Additive"
        } else {
            "Normal"
        };
        self.emitter.set("blend", blend);
        Ok(())
    }

    fn picture_and_size(&mut self, pictures: &mut Pictures) -> anyhow::Result<()> {
        let options = self.written.required(&["Options"])?;
        let is_animated = options.is("spriteMode", "animated");
        let names = self.written.active(&["Image Paths", "Image Path"]);
        let names = names.map_or(&[][..], |section| &section.lines);
        let count = if is_animated || options.is("spriteMode", "random") {
            256
        } else {
            1
        };
        let mut found = Vec::new();
        for name in names.iter().take(count) {
            match pictures.named(name)? {
                Some(picture) if self.option("premultipliedAlpha") => {
                    found.push(with_straight_alpha(&picture))
                }
                Some(picture) => found.push(picture),
                None => self.emitter.note(missing_note(name)),
            }
        }
        // All are drawn equally wide.
        let heights = found.iter().map(|own| own.size().y / own.size().x);
        let tallness = match found.len() {
            0 => 1.0,
            count => heights.sum::<f64>() / count as f64,
        };
        if is_animated && found.len() > 1 {
            let (sheet, cells) = Picture::sheet(&format!("{}_sheet", found[0].stem), &found)?;
            self.emitter
                .set("sheet", format!("({cells}, over_life: true)"));
            found = vec![sheet];
        }
        self.emitter.set("texture", pictures.place_all(&found)?);

        let width = self
            .written
            .required(&["X Scale", "Scale"])?
            .scaled()?
            .band(self.skipped);
        match self.written.scaled("Y Scale")? {
            Some(height) => self
                .emitter
                .set_width_and_height(&width, &height.band(self.skipped)),
            None => self
                .emitter
                .set_size(&width.times(tallness), 1.0 / tallness),
        }
        Ok(())
    }
}

fn with_straight_alpha(picture: &Picture) -> Picture {
    let mut image = picture.image.to_rgba8();
    for pixel in image.pixels_mut() {
        let alpha = u32::from(pixel[3]).max(1);
        for channel in &mut pixel.0[..3] {
            *channel = (u32::from(*channel) * 255 / alpha).min(255) as u8;
        }
    }
    Picture::made(&format!("{}_straight", picture.stem), image)
}
