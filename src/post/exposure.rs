//! Auto-exposure without history: a weighted mean of meterings at the last few ticks, each of a
//! small picture of its own instant. Playing keeps them; a seek makes them anew, and gets the same.

use glam::{UVec2, Vec2};

use super::fullscreen;
use crate::{
    graph::{Bindings, Graph, PipelineList, ShaderFile, TextureId},
    scene::{AutoExposure, Executor},
    value::{Time, snap_period, wgsl_struct},
    world::Moment,
};

const TICKS_PER_TIME_CONSTANT: f64 = 4.0;
/// Three time constants, after which a tick would weigh 5%.
const TICKS: i64 = 12;
const SHORTEST_TICK_SECONDS: f64 = 1.0 / 60.0;
/// Keeps the weights' sum above zero, however fast the exposure adapts.
const LEAST_DECAY: f64 = 1e-30;

const METER: ShaderFile = ShaderFile::new("post/meter").sharing(&[Metering::LAYOUT]);
const ADAPT: ShaderFile = ShaderFile::new("post/adapt").sharing(&[Adaptation::LAYOUT]);

wgsl_struct! {
    struct Metering {
        input_size: Vec2,
    }
}

wgsl_struct! {
    /// The first three are in stops.
    struct Adaptation {
        wanted_luminance: f32,
        least_exposure: f32,
        greatest_exposure: f32,
        /// This metering's share of the exposure.
        share: f32,
        /// 1 if there is a sum to add to, and else 0.
        earlier_share: f32,
    }
}

pub struct Tick {
    pub time: Time,
    /// The shares of all ticks add up to 1.
    pub share: f32,
}

/// The instants whose meterings make the exposure at `time`, oldest first.
pub fn ticks(auto: &AutoExposure, time: Time, loop_seconds: Option<f64>) -> Vec<Tick> {
    let wanted_spacing = 1.0 / (TICKS_PER_TIME_CONSTANT * auto.speed);
    let spacing = snap_period(wanted_spacing.max(SHORTEST_TICK_SECONDS), loop_seconds);
    let now = Moment::new(time, loop_seconds);
    let now_in_ticks = now.looped / spacing;
    let ticks_of_past_loops = ((now.real - now.looped) / spacing).round() as i64;

    let weight = |tick: i64| {
        let age = now_in_ticks - tick as f64;
        let decay = (-age * spacing * auto.speed).exp().max(LEAST_DECAY);
        // It rises from nothing and ends at nothing, so the exposure never jumps.
        let fade_in = age.min(1.0);
        let fade_out = (TICKS as f64 - age).min(1.0);
        decay * fade_in * fade_out
    };
    let newest = now_in_ticks.floor() as i64;
    let window = newest - TICKS + 1..=newest;
    let total: f64 = window.clone().map(weight).sum();
    let to_tick = |tick: i64| {
        // A loop has a past before its start. Any other scene stands still there.
        let counted = match loop_seconds {
            Some(_) => tick + ticks_of_past_loops,
            None => tick.max(0),
        };
        Tick {
            time: Time::from_seconds(counted as f64 * spacing),
            share: (weight(tick) / total) as f32,
        }
    };
    window.map(to_tick).collect()
}

/// One texel with the mean luminance of a picture of light.
pub fn meter(graph: &mut Graph, executor: Executor, light: TextureId) -> TextureId {
    let values = graph.uniform(&Metering {
        input_size: graph.size(light).as_vec2(),
    });
    let bindings = Bindings::new().read("values", values).read("input", light);
    fullscreen::filter(graph, executor, METER, bindings, UVec2::ONE)
}

/// Adds a metering's share to the sum of the earlier ones. The last sum's red is the exposure.
pub fn adapt(
    graph: &mut Graph,
    executor: Executor,
    auto: &AutoExposure,
    metering: TextureId,
    share: f32,
    earlier: Option<TextureId>,
) -> TextureId {
    let values = graph.uniform(&Adaptation {
        wanted_luminance: auto.target.log2(),
        least_exposure: auto.range.0.x.log2(),
        greatest_exposure: auto.range.0.y.log2(),
        share,
        earlier_share: f32::from(earlier.is_some()),
    });
    let bindings = Bindings::new()
        .read("values", values)
        .read("metering", metering)
        .read("earlier", earlier.unwrap_or(metering));
    fullscreen::filter(graph, executor, ADAPT, bindings, UVec2::ONE)
}

pub fn list_pipelines(executor: Executor, list: &mut PipelineList) {
    list.insert(fullscreen::filter_pipeline(METER, executor));
    list.insert(fullscreen::filter_pipeline(ADAPT, executor));
}
