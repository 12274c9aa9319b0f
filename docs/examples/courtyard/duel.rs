//! An orb that hurls spells at crystals, and what it tells fxrun.

use std::f32::consts::TAU;

use anyhow::Result;
use fxrun::{InstanceHandle, ParamHandle, Player, Transform};
use glam::{Quat, Vec3};

use crate::{
    shell::Dice,
    stones::{BRAZIERS, Lamp, brazier, on_a_ring},
};

const ORB: Vec3 = Vec3::new(0.0, 1.5, 0.0);
const CRYSTALS: usize = 5;
const CHARGING_SECONDS: f32 = 0.5;
const FLIGHT_SECONDS: f32 = 1.1;
const FLASH_SECONDS: f32 = 0.5;
/// As linear light.
const SPELL_COLORS: [Vec3; 3] = [
    Vec3::new(1.0, 0.25, 0.03),
    Vec3::new(0.08, 0.45, 1.0),
    Vec3::new(0.7, 0.1, 1.0),
];

struct Spell {
    /// `None` once it has struck, while its flash still lights the yard.
    instance: Option<InstanceHandle>,
    color: Vec3,
    crystal: usize,
    /// The way that its path bows.
    bend: Vec3,
    position: Vec3,
    age: f32,
}

pub struct Duel {
    tint: ParamHandle,
    charge: ParamHandle,
    crystals: Vec<InstanceHandle>,
    spells: Vec<Spell>,
    /// From 0 to 1.
    charged: f32,
    spells_cast: usize,
    seconds: f32,
    dice: Dice,
}

impl Duel {
    pub fn new(player: &mut Player) -> Result<Self> {
        let tint = player.param("tint")?;
        let charge = player.param("charge")?;
        player.spawn("orb", ORB.to_array())?;
        for index in 0..BRAZIERS {
            player.spawn("fire", brazier(index).to_array())?;
        }
        let crystals = (0..CRYSTALS).map(|index| player.spawn("crystal", crystal_at(index, 0.0)));
        Ok(Self {
            tint,
            charge,
            crystals: crystals.collect::<Result<_, _>>()?,
            spells: Vec::new(),
            charged: 0.0,
            spells_cast: 0,
            seconds: 0.0,
            dice: Dice::default(),
        })
    }

    fn next_color(&self) -> Vec3 {
        SPELL_COLORS[self.spells_cast % SPELL_COLORS.len()]
    }

    pub fn step(&mut self, player: &mut Player, casts: bool, seconds: f32) -> Result<()> {
        self.seconds += seconds;
        for (index, &crystal) in self.crystals.iter().enumerate() {
            player.move_instance(crystal, crystal_at(index, self.seconds))?;
        }
        let change = if casts { seconds } else { -seconds };
        self.charged = (self.charged + change / CHARGING_SECONDS).max(0.0);
        if self.charged >= 1.0 {
            self.cast(player)?;
        }
        player.drive(self.charge, self.charged)?;
        self.fly_spells(player, seconds)
    }

    fn cast(&mut self, player: &mut Player) -> Result<()> {
        let color = self.next_color();
        let values = [(self.tint, color.to_array().into())];
        let sideways = on_a_ring(1.6, self.dice.between(0.0, TAU));
        self.spells.push(Spell {
            instance: Some(player.spawn_values("spell", ORB.to_array(), &values)?),
            color,
            crystal: 2 * self.spells_cast % CRYSTALS,
            bend: sideways + Vec3::Y * self.dice.between(1.0, 1.8),
            position: ORB,
            age: 0.0,
        });
        self.spells_cast += 1;
        self.charged = 0.0;
        Ok(())
    }

    fn fly_spells(&mut self, player: &mut Player, seconds: f32) -> Result<()> {
        for spell in &mut self.spells {
            spell.age += seconds;
            let Some(instance) = spell.instance else {
                continue;
            };
            let share = (spell.age / FLIGHT_SECONDS).min(1.0);
            let goal = Vec3::from(crystal_at(spell.crystal, self.seconds).position);
            spell.position =
                ORB.lerp(goal, share * share) + spell.bend * 4.0 * share * (1.0 - share);
            player.move_instance(instance, spell.position.to_array())?;
            if share < 1.0 {
                continue;
            }
            // Its trail and its sparks run out, and then fxrun frees it.
            player.stop_instance(instance)?;
            spell.instance = None;
            let color = spell.color.to_array();
            player.spawn_values("burst", goal.to_array(), &[(self.tint, color.into())])?;
            player.drive_instance(self.crystals[spell.crystal], self.tint, color)?;
            player.trigger_instance(self.crystals[spell.crystal], "ring")?;
        }
        self.spells
            .retain(|spell| spell.age < FLIGHT_SECONDS + FLASH_SECONDS);
        Ok(())
    }

    /// fxrun's lights shade only its own surfaces, so the game lights its stones to match.
    pub fn lamps(&self) -> Vec<Lamp> {
        let of_brazier = |index: usize| {
            let phase = self.seconds * 9.0 + index as f32 * 2.0;
            Lamp {
                position: brazier(index) + Vec3::Y * 0.55,
                light: Vec3::new(5.0, 1.7, 0.35)
                    * (1.0 + 0.1 * phase.sin() + 0.07 * (2.3 * phase).sin()),
            }
        };
        let of_spell = |spell: &Spell| {
            let fading = 1.0 - (spell.age - FLIGHT_SECONDS) / FLASH_SECONDS;
            let strength = if spell.instance.is_some() {
                6.0
            } else {
                40.0 * fading * fading
            };
            Lamp {
                position: spell.position,
                light: spell.color * strength,
            }
        };
        let of_orb = Lamp {
            position: ORB,
            light: Vec3::new(0.3, 1.2, 2.0) * (1.0 + self.charged),
        };
        let burning = (0..BRAZIERS).map(of_brazier).chain([of_orb]);
        burning.chain(self.spells.iter().map(of_spell)).collect()
    }
}

/// It drifts around the yard, bobs and spins.
fn crystal_at(index: usize, seconds: f32) -> Transform {
    let own = index as f32;
    let angle = TAU * own / CRYSTALS as f32 + 0.25 * seconds;
    let height = 1.9 + 0.35 * (1.3 * seconds + 2.0 * own).sin();
    Transform {
        position: on_a_ring(3.9, angle).with_y(height).into(),
        rotation: (Quat::from_rotation_y(seconds + own) * Quat::from_rotation_z(0.15)).into(),
        scale: [0.85 + 0.08 * own; 3],
    }
}
