//! The ship, the raiders and the bolts, and what each tells fxrun.

use std::f32::consts::TAU;

use anyhow::Result;
use fxrun::{Color, InstanceHandle, ParamHandle, Player, Pose};
use glam::Vec2;
use winit::keyboard::KeyCode;

use crate::shell::{Dice, Keys};

/// From its top left corner.
pub const ARENA: Vec2 = Vec2::new(2560.0, 1440.0);
const RAIDERS: usize = 90;
const HITS_TO_KILL: u32 = 2;
const BOLT_SPEED: f32 = 900.0;
const BOLT_SECONDS: f32 = 0.7;
const RELOAD_SECONDS: f32 = 0.09;
/// Raiders circle the ship at about this distance.
const CIRCLING_DISTANCE: f32 = 300.0;
const SQUADRON_COLORS: [u32; 4] = [0xff3d7f, 0xffa030, 0xb060ff, 0x40ffa0];
const BOLT_COLORS: [u32; 3] = [0x30c0ff, 0x60ffe0, 0x8090ff];

/// Something that flies, with the instance that shows it.
struct Body {
    instance: InstanceHandle,
    position: Vec2,
    velocity: Vec2,
}

struct Raider {
    body: Body,
    color: Color,
    hits: u32,
    /// 1 or −1: the way that it circles.
    side: f32,
}

struct Bolt {
    body: Body,
    age: f32,
}

struct Params {
    tint: ParamHandle,
    exhaust: ParamHandle,
    flame: ParamHandle,
    slowness: ParamHandle,
}

pub struct Battle {
    pub camera: Vec2,
    params: Params,
    ship: Body,
    heading: Vec2,
    throttle: f32,
    reloading: f32,
    /// From 0 to 1, eased.
    slowness: f32,
    raiders: Vec<Raider>,
    bolts: Vec<Bolt>,
    dice: Dice,
}

/// The art points up, which in this game is towards −y.
fn pose(position: Vec2, heading: Vec2) -> Pose {
    Pose {
        position: position.extend(0.0).into(),
        rotation: heading.to_angle().to_degrees() + 90.0,
    }
}

/// The share of a gap that closes in so many seconds.
fn easing(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}

impl Battle {
    pub fn new(player: &mut Player) -> Result<Self> {
        let params = Params {
            tint: player.param("tint")?,
            exhaust: player.param("exhaust")?,
            flame: player.param("flame")?,
            slowness: player.param("slowness")?,
        };
        let position = ARENA / 2.0;
        let ship = Body {
            instance: player.spawn("ship", pose(position, Vec2::X))?,
            position,
            velocity: Vec2::ZERO,
        };
        Ok(Self {
            camera: position,
            params,
            ship,
            heading: Vec2::X,
            throttle: 0.0,
            reloading: 0.0,
            slowness: 0.0,
            raiders: Vec::new(),
            bolts: Vec::new(),
            dice: Dice::default(),
        })
    }

    pub fn step(&mut self, player: &mut Player, keys: &Keys, seconds: f32) -> Result<()> {
        let wanted_slowness = f32::from(keys.holds(KeyCode::ShiftLeft));
        self.slowness += (wanted_slowness - self.slowness) * easing(8.0, seconds);
        player.drive(self.params.slowness, self.slowness)?;

        self.fly_ship(player, keys, seconds)?;
        self.reloading -= seconds;
        if self.reloading <= 0.0 && (keys.holds(KeyCode::Space) || !keys.has_been_used) {
            self.fire(player)?;
        }
        while self.raiders.len() < RAIDERS {
            self.add_raider(player)?;
        }
        self.fly_raiders(player, seconds)?;
        self.fly_bolts(player, seconds)?;
        let ahead = self.ship.position + 110.0 * self.heading;
        self.camera = self.camera.lerp(ahead, easing(3.0, seconds));
        Ok(())
    }

    fn fly_ship(&mut self, player: &mut Player, keys: &Keys, seconds: f32) -> Result<()> {
        let mut turn = keys.between(KeyCode::ArrowLeft, KeyCode::ArrowRight);
        let mut thrust = f32::from(keys.holds(KeyCode::ArrowUp));
        if !keys.has_been_used {
            let ahead = self.ship.position + 200.0 * self.heading;
            let places = self.raiders.iter().map(|raider| raider.body.position);
            let prey = places.min_by_key(|place| place.distance(ahead) as u32);
            turn = prey.map_or(0.0, |prey| {
                3.0 * self.heading.angle_to(prey - self.ship.position)
            });
            thrust = 0.75;
        }
        self.heading = self
            .heading
            .rotate_angle(turn.clamp(-1.0, 1.0) * 3.2 * seconds);
        self.throttle += (thrust - self.throttle) * easing(9.0, seconds);

        let ship = &mut self.ship;
        ship.velocity = ship
            .velocity
            .lerp(self.heading * 300.0 * self.throttle, easing(2.0, seconds));
        ship.position = (ship.position + ship.velocity * seconds).clamp(Vec2::ZERO, ARENA);
        player.move_instance(ship.instance, pose(ship.position, self.heading))?;
        // What has been born keeps its own life, so the plume dies away when these fall.
        player.drive(self.params.exhaust, 260.0 * self.throttle)?;
        Ok(player.drive(self.params.flame, self.throttle)?)
    }

    fn fire(&mut self, player: &mut Player) -> Result<()> {
        self.reloading = RELOAD_SECONDS;
        let heading = self.heading.rotate_angle(self.dice.between(-0.1, 0.1));
        let position = self.ship.position + 30.0 * heading;
        let color = Color::hex(BOLT_COLORS[self.dice.between(0.0, 3.0) as usize]);
        let values = [(self.params.tint, color.into())];
        let body = Body {
            instance: player.spawn_values("bolt", pose(position, heading), &values)?,
            position,
            velocity: heading * BOLT_SPEED,
        };
        self.bolts.push(Bolt { body, age: 0.0 });
        Ok(player.trigger_instance(self.ship.instance, "muzzle")?)
    }

    fn add_raider(&mut self, player: &mut Player) -> Result<()> {
        let direction = Vec2::from_angle(self.dice.between(0.0, TAU));
        let position = self.ship.position + direction * self.dice.between(450.0, 1500.0);
        let squadron = self.dice.between(0.0, 4.0) as usize;
        let color = Color::hex(SQUADRON_COLORS[squadron]);
        let values = [(self.params.tint, color.into())];
        let instance = player.spawn_values("raider", pose(position, -direction), &values)?;
        player.fade_instance(instance, "", 0.0, 0.0)?;
        player.fade_instance(instance, "", 1.0, 0.6)?;
        let velocity = -90.0 * direction;
        self.raiders.push(Raider {
            body: Body {
                instance,
                position,
                velocity,
            },
            color,
            hits: 0,
            side: if squadron.is_multiple_of(2) {
                1.0
            } else {
                -1.0
            },
        });
        Ok(())
    }

    fn fly_raiders(&mut self, player: &mut Player, seconds: f32) -> Result<()> {
        let speed = 1.0 - 0.8 * self.slowness;
        let places: Vec<_> = self
            .raiders
            .iter()
            .map(|raider| raider.body.position)
            .collect();
        for Raider { body, side, .. } in &mut self.raiders {
            let (inward, distance) = (self.ship.position - body.position).normalize_and_length();
            let pull = ((distance - CIRCLING_DISTANCE) / 200.0).clamp(-1.5, 1.0);
            let mut wanted = inward * pull + inward.perp() * *side * 0.7;
            for &other in &places {
                let away = body.position - other;
                wanted += away.normalize_or_zero() * (3.0 - away.length() / 30.0).max(0.0);
            }
            body.velocity = body.velocity.lerp(
                wanted.normalize_or_zero() * 110.0,
                easing(1.5, seconds * speed),
            );
            body.position += body.velocity * seconds * speed;
            player.move_instance(body.instance, pose(body.position, body.velocity))?;
            // Its engine and its flashes slow down with it.
            player.set_instance_speed(body.instance, speed.into())?;
        }
        Ok(())
    }

    fn fly_bolts(&mut self, player: &mut Player, seconds: f32) -> Result<()> {
        for mut bolt in std::mem::take(&mut self.bolts) {
            let body = &mut bolt.body;
            let step = body.velocity * seconds;
            body.position += step;
            bolt.age += seconds;
            player.move_instance(body.instance, pose(body.position, body.velocity))?;
            let reach = 22.0 + step.length() / 2.0;
            let is_hit = |raider: &Raider| raider.body.position.distance(body.position) < reach;
            let victim = self.raiders.iter().position(is_hit);
            if let Some(index) = victim {
                self.hit(player, index)?;
            }
            if victim.is_some() || bolt.age > BOLT_SECONDS {
                // Its trail runs out, and then fxrun frees it.
                player.stop_instance(body.instance)?;
            } else {
                self.bolts.push(bolt);
            }
        }
        Ok(())
    }

    fn hit(&mut self, player: &mut Player, index: usize) -> Result<()> {
        let raider = &mut self.raiders[index];
        let instance = raider.body.instance;
        raider.hits += 1;
        if raider.hits < HITS_TO_KILL {
            player.trigger_instance(instance, "hit_flash")?;
            player.trigger_instance(instance, "chips")?;
            player.drive_instance(instance, self.params.tint, Color::hex(0xffffff))?;
            return Ok(player.set_instance_order(instance, 1.0)?);
        }
        let values = [(self.params.tint, raider.color.into())];
        player.spawn_values("blast", raider.body.position.to_array(), &values)?;
        player.remove_instance(instance)?;
        self.raiders.swap_remove(index);
        Ok(())
    }
}
