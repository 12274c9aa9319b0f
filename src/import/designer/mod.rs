//! Particle Designer's effects: a `.plist` as cocos2d plays it, and a `.pex` as Starling does.

mod values;

use anyhow::{Context, bail};
use glam::DVec2;

use self::values::Values;
use super::{
    births::Flow,
    curve::{Band, Curve, between_draws},
    effect::{Effect, Node},
    looks::rect_shape,
    pictures::{Picture, Pictures, mean_size, missing_note},
    span::{Span, number, point},
};

/// For a finish size or radius: the same as at the start.
const UNCHANGED: f64 = -1.0;

// OpenGL's blend factors.
const ZERO: u32 = 0;
const ONE: u32 = 1;
const SOURCE_COLOR: u32 = 768;
const ONE_MINUS_SOURCE_COLOR: u32 = 769;
const SOURCE_ALPHA: u32 = 770;
const ONE_MINUS_SOURCE_ALPHA: u32 = 771;
/// On an opaque screen this is one.
const DESTINATION_ALPHA: u32 = 772;
const DESTINATION_COLOR: u32 = 774;
const ONE_MINUS_DESTINATION_COLOR: u32 = 775;

#[derive(Clone, Copy, PartialEq)]
enum Runtime {
    Cocos,
    Starling,
}

struct Translator {
    values: Values,
    runtime: Runtime,
    /// −1 if the file's y points down.
    up: f64,
    emitter: Node,
}

pub fn from_plist(name: &str, bytes: &[u8], pictures: &mut Pictures) -> anyhow::Result<Effect> {
    translate(
        name,
        Values::of_plist(bytes)?,
        Runtime::Cocos,
        1.0,
        pictures,
    )
}

pub fn from_pex(
    name: &str,
    text: &str,
    is_y_up: bool,
    pictures: &mut Pictures,
) -> anyhow::Result<Effect> {
    let up = if is_y_up { 1.0 } else { -1.0 };
    translate(name, Values::of_pex(text)?, Runtime::Starling, up, pictures)
}

fn translate(
    name: &str,
    values: Values,
    runtime: Runtime,
    up: f64,
    pictures: &mut Pictures,
) -> anyhow::Result<Effect> {
    let mut effect = Effect::new("Particle Designer");
    let mut translator = Translator {
        values,
        runtime,
        up,
        emitter: Node::new("Emitter", effect.new_name(name)),
    };
    translator.births()?;
    match translator.values.number("emitterType")? {
        0.0 => translator.flight()?,
        1.0 => translator.orbit()?,
        other => bail!("`emitterType` is {other}, but must be 0 or 1"),
    }
    translator.picture_and_size(pictures)?;
    translator.rotation()?;
    translator.colors()?;
    effect.nodes.push(translator.emitter);
    Ok(effect)
}

impl Translator {
    fn births(&mut self) -> anyhow::Result<()> {
        let values = &self.values;
        let pool = values.number("maxParticles")?.trunc().max(0.0);
        let life = values.number("particleLifespan")?;
        let stated_rate = Some(values.number("emissionRate")?).filter(|rate| *rate > 0.0);
        let rate = match self.runtime {
            Runtime::Cocos => stated_rate.unwrap_or(pool / life.max(1e-6)),
            Runtime::Starling => (pool - 1.0).max(1.0) / life.max(0.01),
        };
        let duration = Some(values.number_or("duration", -1.0)?).filter(|seconds| *seconds >= 0.0);
        // Even one that lasts no time emits in its first frame.
        let duration = duration.map(|seconds| seconds.max(1e-3));
        let flow = Flow::steady(rate, duration, values.varied("particleLifespan")?, pool);
        flow.write(&mut self.emitter);
        if self.runtime == Runtime::Starling {
            self.emitter.set("start", number(-flow.lead()));
        }
        self.emitter.set_lifetime(flow.visible_lifetime());
        Ok(())
    }

    fn flight(&mut self) -> anyhow::Result<()> {
        let Self {
            values,
            emitter,
            up,
            ..
        } = self;
        let vector = |key: &str| {
            anyhow::Ok(DVec2::new(
                values.number(&format!("{key}x"))?,
                values.number(&format!("{key}y"))?,
            ))
        };
        emitter.set("shape", rect_shape(2.0 * vector("sourcePositionVariance")?));
        emitter.set("speed", values.varied("speed")?.range());
        emitter.set_angle(values.varied("angle")?.times(*up));
        emitter.set("gravity", point(vector("gravity")? * DVec2::new(1.0, *up)));
        let radial = values.span("radialAcceleration", "radialAccelVariance")?;
        emitter.set("radial_acceleration", radial.vary());
        let tangential = values.span("tangentialAcceleration", "tangentialAccelVariance")?;
        emitter.set("tangential_acceleration", tangential.times(*up).vary());
        emitter.set("rotate_to_launch", values.number("rotationIsDir")? != 0.0);
        if values.number_or("yCoordFlipped", 1.0)? < 0.0 && self.runtime == Runtime::Cocos {
            emitter.note("`yCoordFlipped`, which only cocos2d-x reads; `rotation: 180` with the gravity reversed does the same");
        }
        Ok(())
    }

    fn orbit(&mut self) -> anyhow::Result<()> {
        let Self {
            values,
            emitter,
            up,
            ..
        } = self;
        emitter.set("shape", "Point");
        emitter.set("speed", 0);
        // A particle starts opposite to its angle.
        emitter.set_angle(values.varied("angle")?.times(*up).plus(180.0));
        let start = values.varied("maxRadius")?;
        let radius = match (self.runtime, values.number("minRadius")?) {
            (Runtime::Cocos, UNCHANGED) => start.vary(),
            (Runtime::Cocos, end) => between_draws(start, end.into()),
            (Runtime::Starling, _) => between_draws(start, values.varied("minRadius")?),
        };
        let speed = values.varied("rotatePerSecond")?.times(*up).vary();
        emitter.set("orbit", format!("(speed: {speed}, radius: {radius})"));
        Ok(())
    }

    fn picture_and_size(&mut self, pictures: &mut Pictures) -> anyhow::Result<()> {
        let Self {
            values, emitter, ..
        } = self;
        let name = values
            .text("textureFileName")
            .unwrap_or(&emitter.name)
            .to_owned();
        // A file of that name outranks the embedded picture.
        let embedded = match pictures.find(&name) {
            Some(_) => None,
            None => values.embedded_picture()?,
        };
        let picture = match embedded {
            Some(bytes) => {
                Some(Picture::decode(&name, bytes).context("its embedded picture is damaged")?)
            }
            None => pictures.named(&name)?,
        };
        if picture.is_none() {
            emitter.note(missing_note(&name));
        }
        emitter.set("texture", pictures.place_all(picture.as_slice())?);

        // cocos draws a square, and Starling keeps the picture's shape.
        let shape = mean_size(picture.as_slice());
        let aspect = if self.runtime == Runtime::Cocos {
            1.0
        } else {
            shape.x / shape.y
        };
        let size = |key: &str| {
            anyhow::Ok(
                values
                    .varied(key)?
                    .held_within(0.0, f64::MAX)
                    .times(1.0 / aspect),
            )
        };
        let start = size("startParticleSize")?;
        let keeps_size =
            values.number("finishParticleSize")? == UNCHANGED && self.runtime == Runtime::Cocos;
        let end = if keeps_size {
            start
        } else {
            size("finishParticleSize")?
        };
        let heights: Band = Curve(vec![
            (0.0, [start.min, start.max]),
            (1.0, [end.min, end.max]),
        ]);
        emitter.set_size(&heights, aspect);
        Ok(())
    }

    fn rotation(&mut self) -> anyhow::Result<()> {
        // Both runtimes turn a picture clockwise.
        let start = self.values.varied("rotationStart")?.times(-1.0);
        let end = self.values.varied("rotationEnd")?.times(-1.0);
        if start == end && start.is_one_number() {
            self.emitter.set("start_rotation", start.range());
        } else {
            self.emitter.set("roll", between_draws(start, end));
        }
        Ok(())
    }

    fn colors(&mut self) -> anyhow::Result<()> {
        let has_alpha = self.blend()?;
        let color = |key: &str| {
            let mut channels = [Span::from(1.0); 4];
            let names = ["Red", "Green", "Blue", "Alpha"]
                .iter()
                .take(3 + usize::from(has_alpha));
            for (channel, name) in channels.iter_mut().zip(names) {
                let span = self
                    .values
                    .span(&format!("{key}{name}"), &format!("{key}Variance{name}"))?;
                *channel = span.held_within(0.0, 1.0);
            }
            anyhow::Ok(channels)
        };
        let ends = [color("startColor")?, color("finishColor")?];
        if ends
            .iter()
            .flatten()
            .all(|channel| channel.half_width() < 0.01)
        {
            let [start, end] = ends.map(|channels| channels.map(Span::middle));
            self.emitter
                .set_colors(&Curve(vec![(0.0, start), (1.0, end)]));
            return Ok(());
        }
        for (field, channels) in ["start_color", "end_color"].into_iter().zip(ends) {
            let written = channels.map(|channel| channel.to_hundredths().vary());
            self.emitter.set(field, format!("({})", written.join(", ")));
        }
        Ok(())
    }

    /// Returns whether a particle's alpha has any effect.
    fn blend(&mut self) -> anyhow::Result<bool> {
        let factor = |key: &str, otherwise: u32| {
            let factor = self.values.number_or(key, otherwise.into())? as u32;
            anyhow::Ok(if factor == DESTINATION_ALPHA {
                ONE
            } else {
                factor
            })
        };
        let source = factor("blendFuncSource", SOURCE_ALPHA)?;
        let destination = factor("blendFuncDestination", ONE_MINUS_SOURCE_ALPHA)?;
        let (blend, has_alpha) = match (source, destination) {
            (SOURCE_ALPHA, ONE) => ("Additive", true),
            (ONE, ONE) => ("Additive", false),
            (SOURCE_ALPHA | ONE, ONE_MINUS_SOURCE_ALPHA) => ("Normal", true),
            (ONE | SOURCE_ALPHA, ONE_MINUS_SOURCE_COLOR) | (ONE_MINUS_DESTINATION_COLOR, ONE) => {
                ("Screen", true)
            }
            (DESTINATION_COLOR, ZERO | ONE_MINUS_SOURCE_ALPHA) | (ZERO, SOURCE_COLOR) => {
                ("Multiply", true)
            }
            _ => {
                let nearest = if destination == ONE_MINUS_SOURCE_ALPHA {
                    "Normal"
                } else {
                    "Additive"
                };
                self.emitter.note(format!(
                    "the blend factors {source} and {destination}; `{nearest}` stands in"
                ));
                (nearest, true)
            }
        };
        self.emitter.set("blend", blend);
        Ok(has_alpha)
    }
}
