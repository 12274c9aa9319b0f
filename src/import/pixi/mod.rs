//! The effects of pixi's particle emitter. Its y points down, and its angles run clockwise.

mod json;
mod path;
mod textures;
mod upgrade;

use anyhow::{Context, ensure};
use glam::DVec2;

use self::{
    json::{Ease, Json, List},
    textures::Textures,
};
use super::{
    births::{Flow, write_bursts},
    curve::{Band, Curve},
    effect::{Effect, Node},
    looks::{arc_shape, circle_shape, points_ron, rect_shape},
    pictures::Pictures,
    span::{Span, number, point},
};

const SPAWNS: [&str; 3] = ["spawnPoint", "spawnBurst", "spawnShape"];
const MOVES: [&str; 4] = [
    "moveSpeedStatic",
    "moveSpeed",
    "moveAcceleration",
    "movePath",
];
const TEXTURES: [&str; 5] = [
    "textureSingle",
    "textureRandom",
    "textureOrdered",
    "animatedSingle",
    "animatedRandom",
];
const LOOKS: [&str; 10] = [
    "rotation",
    "rotationStatic",
    "noRotation",
    "scale",
    "scaleStatic",
    "alpha",
    "alphaStatic",
    "color",
    "colorStatic",
    "blendMode",
];
const DEFAULT_POOL: f64 = 1000.0;
/// Just under all of it, since pixi shows a wave that falls right on a frame in the next one.
const LEAD_SHARE: f64 = 0.98;

struct Translator<'a> {
    config: Json<'a>,
    behaviors: Json<'a>,
    ease: Ease,
    lifetime: Span,
    emitter: Node,
}

pub fn read(name: &str, text: &str, pictures: &mut Pictures) -> anyhow::Result<Effect> {
    let config: serde_json::Value = serde_json::from_str(text).context("it is not JSON")?;
    let config = Json(&config);
    ensure!(
        config.get("lifetime").has("max"),
        "it has no `lifetime`, so it is not a pixi particle effect"
    );
    let upgraded = upgrade::behaviors_of(config);
    let mut effect = Effect::new("pixi particle-emitter");
    let mut translator = Translator {
        config,
        behaviors: if config.has("behaviors") {
            config.get("behaviors")
        } else {
            Json(&upgraded)
        },
        ease: Ease::of(config),
        lifetime: config.get("lifetime").span("min", "max"),
        emitter: Node::new("Emitter", effect.new_name(name)),
    };
    translator.births();
    let launch = translator.spawn();
    let follows_velocity = translator.movement()?;
    translator.rotation(launch, follows_velocity);
    translator.picture_and_size(pictures)?;
    translator.colors()?;
    translator.note_unknown_behaviors();
    effect.nodes.push(translator.emitter);
    Ok(effect)
}

impl<'a> Translator<'a> {
    /// The first behaviour that is of one of these kinds, with its `config`.
    fn behavior(&self, kinds: &[&'static str]) -> Option<(&'static str, Json<'a>)> {
        self.behaviors.items().find_map(|behavior| {
            let kind = kinds
                .iter()
                .find(|kind| kind.eq_ignore_ascii_case(behavior.text("type")))?;
            Some((*kind, behavior.get("config")))
        })
    }

    fn note_unknown_behaviors(&mut self) {
        let known = || SPAWNS.iter().chain(&MOVES).chain(&TEXTURES).chain(&LOOKS);
        for kind in self.behaviors.items().map(|behavior| behavior.text("type")) {
            if !known().any(|own| own.eq_ignore_ascii_case(kind)) {
                self.emitter.note(format!("the behaviour `{kind}`"));
            }
        }
    }

    fn wave_size(&self) -> f64 {
        self.config.number("particlesPerWave").floor().max(1.0)
    }

    fn births(&mut self) {
        let config = self.config;
        let interval = config.positive("frequency").unwrap_or(1.0);
        let pool = config.positive("maxParticles").unwrap_or(DEFAULT_POOL);
        let chance = config.positive("spawnChance").unwrap_or(1.0).min(1.0);
        let wave = self.wave_size().min(pool) * chance;
        let seconds = config.positive("emitterLifetime");
        let waves = seconds.map(|seconds| (seconds / interval - 1e-9).ceil() - 1.0);
        if waves == Some(0.0) {
            self.emitter
                .note("an `emitterLifetime` that ends before its first wave; it has one wave");
        }
        let waves = waves.map(|count| count.max(1.0));
        let flow = Flow::steady(
            wave / interval,
            waves.map(|count| count * interval),
            self.lifetime,
            pool,
        );
        let has_bursts =
            self.wave_size() > 1.0 && (waves == Some(1.0) || flow.pooled_births().is_none());
        if has_bursts {
            write_bursts(&mut self.emitter, wave.max(1.0), interval, waves);
        } else {
            flow.write(&mut self.emitter);
            self.emitter.set("start", number(-LEAD_SHARE * flow.lead()));
        }
        self.emitter.set_lifetime(flow.visible_lifetime());
        if config.flag("addAtBack") {
            self.emitter.set("newest", "Back");
        }
    }

    /// What the behaviours for rotation add to the launch direction, counter-clockwise.
    fn start_rotation(&self) -> Span {
        let clockwise = match self.behavior(&["rotation", "rotationStatic"]) {
            Some(("rotation", config)) => config.span("minStart", "maxStart"),
            Some((_, config)) => config.span("min", "max"),
            None => Span::default(),
        };
        clockwise.times(-1.0)
    }

    /// Returns the launch direction, if that is the same for all.
    fn spawn(&mut self) -> Option<f64> {
        let turn = self.start_rotation();
        let mut position = self.config.get("pos").point();
        let mut flies_outward = false;
        let shape = match self.behavior(&SPAWNS) {
            Some(("spawnBurst", config)) => {
                flies_outward = true;
                self.burst_shape(config)
            }
            Some(("spawnShape", config)) => {
                let data = config.get("data");
                match &*config.text("type").to_lowercase() {
                    "rect" => {
                        let size = DVec2::new(data.number("w"), -data.number("h"));
                        position += data.point() + size / 2.0;
                        rect_shape(size)
                    }
                    "torus" | "circle" => {
                        position += data.point();
                        flies_outward = data.flag("affectRotation");
                        self.emitter.set("distribution", "Centred");
                        circle_shape(data.span("innerRadius", "radius"))
                    }
                    "polygonalchain" => self.chain_shape(data),
                    other => {
                        self.emitter.note(format!("the shape `{other}`"));
                        "Point".into()
                    }
                }
            }
            _ => "Point".into(),
        };
        self.emitter.set("position", point(position));
        self.emitter.set("shape", shape);
        if flies_outward {
            self.emitter.set("turn", turn.range());
            return None;
        }
        self.emitter.set_angle(turn);
        turn.is_one_number().then_some(turn.min)
    }

    fn burst_shape(&mut self, config: Json) -> String {
        let (spacing, distance) = (config.number("spacing"), config.number("distance").abs());
        if spacing == 0.0 {
            return circle_shape(distance.into());
        }
        // Each particle takes the middle of an equal share.
        let first_edge = config.number("start") - spacing / 2.0;
        let arc = Span::between(first_edge, first_edge + self.wave_size() * spacing).times(-1.0);
        if self.wave_size() == 1.0 {
            self.emitter.set("angle", number(arc.middle()));
            return "Point".into();
        }
        self.emitter.set("distribution", "Even");
        if distance > 0.0 {
            return arc_shape(DVec2::splat(distance), arc);
        }
        self.emitter.set("angle", arc.range());
        "Point".into()
    }

    fn chain_shape(&mut self, data: Json) -> String {
        let is_list_of_chains = data.items().any(|item| item.0.is_array());
        let points: Vec<_> = if is_list_of_chains {
            data.items()
                .flat_map(Json::items)
                .map(Json::point)
                .collect()
        } else {
            data.items().map(Json::point).collect()
        };
        if is_list_of_chains && data.items().count() > 1 {
            self.emitter
                .note("the gaps between its chains, which are joined");
        }
        format!("Path(points: {})", points_ron(points))
    }

    /// One draw from `minMult` to 1, times a list.
    fn band(&self, config: Json, key: &str) -> anyhow::Result<Band> {
        let list = config
            .get(key)
            .numbers()
            .with_context(|| format!("cannot read `{key}`"))?;
        let factor = Span::between(config.number_or("minMult", 1.0), 1.0);
        Ok(Band::scaled(factor, &list.line.corners(), |share| {
            list.at(share, &self.ease)[0]
        }))
    }

    /// Returns whether the picture points along the velocity.
    fn movement(&mut self) -> anyhow::Result<bool> {
        match self.behavior(&MOVES) {
            None => self.emitter.set("speed", 0),
            Some(("moveSpeedStatic", config)) => {
                self.emitter.set("speed", config.span("min", "max").range())
            }
            Some(("moveSpeed", config)) => {
                let mut speed = self.band(config, "speed")?;
                // Its direction is lost with its speed.
                let stopped = speed.0.iter_mut().skip_while(|(_, [_, high])| *high != 0.0);
                stopped.for_each(|(_, ends)| *ends = [0.0; 2]);
                self.emitter.set_speed(&speed.times(1.0));
            }
            Some(("movePath", config)) => self.follow_path(config)?,
            Some((_, config)) => {
                self.emitter
                    .set("speed", config.span("minStart", "maxStart").range());
                self.emitter
                    .set("gravity", point(config.get("accel").point()));
                if let Some(most) = config.positive("maxSpeed") {
                    self.emitter.set("max_speed", number(most));
                }
                return Ok(config.flag("rotate"));
            }
        }
        Ok(false)
    }

    fn follow_path(&mut self, config: Json) -> anyhow::Result<()> {
        let list = config
            .get("speed")
            .numbers()
            .context("cannot read `speed`")?;
        let factor = Span::between(config.number_or("minMult", 1.0), 1.0);
        let speed_at = |share: f64| list.at(share, &self.ease)[0] * factor.middle();
        let formula = config.text("path");
        let Some([speed, steer]) = path::speed_and_steer(formula, self.lifetime.middle(), speed_at)
        else {
            self.emitter.note(format!("the path `{formula}`"));
            self.emitter.set_speed(&self.band(config, "speed")?);
            return Ok(());
        };
        self.emitter.note(format!(
            "the path `{formula}` as a formula; `speed_scale` and `steer` trace it"
        ));
        let own = factor.times(1.0 / factor.middle());
        self.emitter
            .set_speed(&speed.map(|[speed]| [own.min * speed, own.max * speed]));
        self.emitter.set("steer", steer.over_life());
        Ok(())
    }

    /// `launch` is the direction that all share, if they do.
    fn rotation(&mut self, launch: Option<f64>, follows_velocity: bool) {
        if follows_velocity {
            return self.emitter.point_along_velocity(Span::default());
        }
        match (self.behavior(&["noRotation"]), launch) {
            (Some((_, config)), _) => self
                .emitter
                .set("start_rotation", number(-config.number("rotation"))),
            (None, Some(degrees)) => self.emitter.set("start_rotation", number(degrees)),
            (None, None) => self.emitter.set("rotate_to_launch", true),
        }
        if let Some((_, config)) = self.behavior(&["rotation"]) {
            let spin = config.span("minSpeed", "maxSpeed").times(-1.0);
            self.emitter.set("angular_velocity", spin.range());
            let whole_turn = -config.number("accel") * self.lifetime.middle().powi(2) / 2.0;
            if whole_turn != 0.0 {
                // `EaseIn` is the square.
                let roll = format!("Life([(0, 0), (1, {}, EaseIn)])", number(whole_turn));
                self.emitter.set("roll", roll);
            }
        }
    }

    fn picture_and_size(&mut self, pictures: &mut Pictures) -> anyhow::Result<()> {
        let size = Textures::new(pictures).set(self.behavior(&TEXTURES), &mut self.emitter)?;
        let scale = match self.behavior(&["scale", "scaleStatic"]) {
            Some(("scale", config)) => self.band(config, "scale")?,
            Some((_, config)) => Band::constant(config.span("min", "max")),
            None => Band::constant(1.0.into()),
        };
        self.emitter.set_size(&scale.times(size.y), size.x / size.y);
        Ok(())
    }

    fn colors(&mut self) -> anyhow::Result<()> {
        let alpha = match self.behavior(&["alpha", "alphaStatic"]) {
            Some(("alpha", config)) => config
                .get("alpha")
                .numbers()
                .context("cannot read `alpha`")?,
            Some((_, config)) => List::constant([config.number_or("alpha", 1.0)]),
            None => List::constant([1.0]),
        };
        let color = match self.behavior(&["color", "colorStatic"]) {
            Some(("color", config)) => config.get("color").list(Json::color)?,
            Some((_, config)) => List::constant(config.get("color").color()?),
            None => List::constant([1.0; 3]),
        };
        let corners = [alpha.line.corners(), color.line.corners()].concat();
        self.emitter.set_colors(&Curve::of(&corners, |share| {
            let ([r, g, b], [a]) = (color.at(share, &self.ease), alpha.at(share, &self.ease));
            [r, g, b, a].map(|channel| channel.clamp(0.0, 1.0))
        }));

        let mode = self
            .behavior(&["blendMode"])
            .map_or("", |(_, config)| config.text("blendMode"));
        let blend = match &*mode.to_lowercase() {
            "add" => "Additive",
            "multiply" => "Multiply",
            "screen" => "Screen",
            _ => "Normal",
        };
        self.emitter.set("blend", blend);
        Ok(())
    }
}
