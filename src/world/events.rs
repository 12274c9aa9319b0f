//! What has happened live. Each event carries its time, so a frame is still a function of the
//! clock.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::camera::Camera;
use crate::scene::{NodeId, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Play,
    Stop,
    Reset,
    Trigger(Option<Vec3>),
}

#[derive(Clone, Copy, Debug)]
pub struct TimedCue {
    pub time: f64,
    pub cue: Cue,
    /// Seeds what the cue starts.
    pub serial: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Fade {
    pub time: f64,
    pub to: f32,
    pub seconds: f64,
}

/// Where a host puts something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    pub degrees: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub time: f64,
    pub place: Placement,
}

/// A host's moves in order of time, with straight lines between.
#[derive(Clone, Debug, Default)]
pub struct Moves(pub Vec<Move>);

impl Moves {
    fn count_until(&self, time: f64) -> usize {
        self.0.partition_point(|one| one.time <= time)
    }

    /// `None` before the first move.
    pub fn at(&self, time: f64) -> Option<Placement> {
        let (past, future) = self.0.split_at(self.count_until(time));
        let last = past.last()?;
        let Some(next) = future.first() else {
            return Some(last.place);
        };
        let share = ((time - last.time) / (next.time - last.time)) as f32;
        let from = last.place;
        let to = next.place;
        let shortest_turn = (to.degrees - from.degrees + 180.0).rem_euclid(360.0) - 180.0;
        // Exact between equal places, so that a later move changes no bit of the rest before it.
        Some(Placement {
            position: from.position + (to.position - from.position) * share,
            degrees: from.degrees + shortest_turn * share,
        })
    }
}

/// The events of one node, effect or instance, each list in order of time.
#[derive(Clone, Debug, Default)]
pub struct EventTrack {
    pub cues: Vec<TimedCue>,
    pub fades: Vec<Fade>,
    pub moves: Moves,
}

impl EventTrack {
    pub fn cues_until(&self, time: f64) -> &[TimedCue] {
        &self.cues[..self.cues.partition_point(|cue| cue.time <= time)]
    }

    fn fades_until(&self, time: f64) -> &[Fade] {
        &self.fades[..self.fades.partition_point(|fade| fade.time <= time)]
    }

    /// After a seek backward, it takes the place of the cues that had come later.
    pub fn add_cue(&mut self, cue: TimedCue) {
        self.cues.truncate(self.cues_until(cue.time).len());
        self.cues.push(cue);
    }

    /// Likewise.
    pub fn add_fade(&mut self, fade: Fade) {
        self.fades.truncate(self.fades_until(fade.time).len());
        self.fades.push(fade);
    }

    /// `value` as the fades so far have left it.
    pub fn faded(&self, mut value: f32, time: f64) -> f32 {
        let begun = self.fades_until(time);
        for (index, fade) in begun.iter().enumerate() {
            // A fade ends where the next one takes over.
            let end = begun.get(index + 1).map_or(time, |next| next.time);
            let share = if fade.seconds > 0.0 {
                ((end - fade.time) / fade.seconds).min(1.0) as f32
            } else {
                1.0
            };
            value = value * (1.0 - share) + fade.to * share;
        }
        value
    }

    /// Drops what no frame after `horizon` depends on.
    pub fn forget_before(&mut self, horizon: f64) {
        self.forget_cues_before(horizon);

        // A fade that was over before the next began leaves nothing of those before it.
        let is_finished =
            |pair: &[Fade]| pair[0].time + pair[0].seconds <= pair[1].time.min(horizon);
        let last_finished = self.fades.windows(2).rposition(is_finished);
        self.fades.drain(..last_finished.unwrap_or(0));

        let past_moves = self.moves.count_until(horizon);
        self.moves.0.drain(..past_moves.saturating_sub(1));
    }

    /// Keeps the newest of each kind, but of plays the first since the last stop.
    fn forget_cues_before(&mut self, horizon: f64) {
        let old = self.cues_until(horizon);
        let newest =
            |is_wanted: fn(Cue) -> bool| old.iter().rposition(|timed| is_wanted(timed.cue));
        let last_stop = newest(|cue| cue == Cue::Stop);
        let mut since_the_stop = last_stop.unwrap_or(0)..old.len();
        let needed = [
            last_stop,
            newest(|cue| cue == Cue::Reset),
            newest(|cue| matches!(cue, Cue::Trigger(_))),
            since_the_stop.find(|&index| old[index].cue == Cue::Play),
        ];
        let old_count = old.len();
        let mut index = 0;
        self.cues.retain(|_| {
            let is_kept = index >= old_count || needed.contains(&Some(index));
            index += 1;
            is_kept
        });
    }
}

/// An instance of a node.
#[derive(Clone)]
pub struct Spawned {
    pub serial: u64,
    pub seed: u64,
    pub time: f64,
    pub scene: Arc<Scene>,
    pub node: NodeId,
    pub placement: Placement,
    pub track: EventTrack,
    /// When it is stopped, and when nothing of it is left; both may be infinite.
    pub stop: f64,
    pub end: f64,
    /// Seconds after its end in which its force fields still matter to other particles.
    pub lingers: f64,
}

impl Spawned {
    /// An instance at the origin.
    pub fn new(scene: Arc<Scene>, node: NodeId, time: f64) -> Self {
        let own = &scene.nodes[node];
        Self {
            serial: 0,
            seed: 0,
            time,
            node,
            placement: Placement::default(),
            track: EventTrack::default(),
            stop: f64::INFINITY,
            end: time + own.spawned_seconds(),
            lingers: if own.lifespan.has_fields {
                scene.longest_chain
            } else {
                0.0
            },
            scene,
        }
    }

    /// When its node runs out, or what it left at its stop does.
    pub fn expected_end(&self) -> f64 {
        let node = &self.scene.nodes[self.node];
        (self.time + node.spawned_seconds()).min(self.stop + node.lifespan.tail)
    }
}

#[derive(Clone, Default)]
pub struct Events {
    /// By node id.
    pub nodes: FxHashMap<u64, EventTrack>,
    /// By node id and effect id.
    pub effects: FxHashMap<(u64, u64), EventTrack>,
    /// In order of their serial numbers.
    pub spawns: Vec<Spawned>,
    pub camera: Option<Camera>,
    /// Changes whenever the past may have, so that nothing stored from it is trusted.
    pub revision: u64,
}
