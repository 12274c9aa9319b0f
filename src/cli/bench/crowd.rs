//! Spawned instances that move and get new values in every frame, as a game's do.

use std::f32::consts::PI;

use anyhow::Context;
use glam::{UVec2, Vec2};

use crate::{InstanceHandle, ParamHandle, Player};

/// Of each instance's circle, as a share of the view's height.
const ORBIT: f32 = 1.0 / 54.0;

#[derive(clap::Args)]
#[group(skip)]
pub struct CrowdOptions {
    /// Spawn this node all over the view, and move each instance in a circle
    #[arg(long, value_name = "NODE")]
    spawn: Option<String>,
    /// How many instances to spawn
    #[arg(long, value_name = "N", default_value = "500", requires = "spawn")]
    instances: u32,
    /// Give each instance a new value of this parameter in every frame
    #[arg(long, value_name = "PARAM=LOW..HIGH", value_parser = parse_swing, requires = "spawn")]
    drive: Option<Swing>,
}

#[derive(Clone)]
struct Swing {
    param: String,
    ends: [f32; 2],
}

fn parse_swing(text: &str) -> anyhow::Result<Swing> {
    const EXPECTED: &str = "expected a parameter and its range, such as speed=20..120";
    let (param, range) = text.split_once('=').context(EXPECTED)?;
    let (low, high) = range.split_once("..").context(EXPECTED)?;
    Ok(Swing {
        param: param.into(),
        ends: [low.parse()?, high.parse()?],
    })
}

#[derive(Default)]
pub struct Crowd {
    /// Each with the middle of its circle.
    instances: Vec<(InstanceHandle, Vec2)>,
    radius: f32,
    driven: Option<(ParamHandle, [f32; 2])>,
}

impl Crowd {
    /// They fill a near-square grid in rows, from the top left.
    pub fn spawn(player: &mut Player, options: &CrowdOptions) -> anyhow::Result<Self> {
        let Some(node) = &options.spawn else {
            return Ok(Self::default());
        };
        let view = player.scene.size();
        let mut crowd = Self {
            radius: ORBIT * view.y,
            ..Self::default()
        };
        if let Some(swing) = &options.drive {
            crowd.driven = Some((player.param(&swing.param)?, swing.ends));
        }
        let columns = (options.instances as f32 * view.x / view.y).sqrt().ceil() as u32;
        for index in 0..options.instances {
            let cells = UVec2::new(columns, options.instances.div_ceil(columns));
            let cell = UVec2::new(index % columns, index / columns);
            let share = (cell.as_vec2() + 0.5) / cells.as_vec2();
            let middle = Vec2::new(share.x - 0.5, 0.5 - share.y) * view;
            let instance = player.spawn(node, middle.to_array())?;
            crowd.instances.push((instance, middle));
        }
        Ok(crowd)
    }

    /// Each goes around once in two seconds.
    pub fn update(&self, player: &mut Player) -> anyhow::Result<()> {
        for (index, &(instance, middle)) in self.instances.iter().enumerate() {
            let way = Vec2::from_angle(index as f32 + PI * player.time() as f32);
            player.move_instance(instance, (middle + self.radius * way).to_array())?;
            if let Some((param, [low, high])) = self.driven {
                let value = low + (high - low) * (0.5 + 0.5 * way.y);
                player.drive_instance(instance, param, value)?;
            }
        }
        Ok(())
    }
}
