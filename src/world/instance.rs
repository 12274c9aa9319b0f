//! One copy of a node at one instant, and where it was before.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use super::{
    events::Events,
    moment::{Moment, OwnClock},
    moves::{Moves, Placement},
    spawned::Spawned,
    tracks::{EventTrack, NodeEvents},
};
use crate::{
    scene::{Node, NodeKind, Scene},
    value::{Clock, Lately, Time, hash, pose},
};

/// One playing of a node, which its children share. Times are on its [`OwnClock`].
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// When its emitters begin.
    pub from: f64,
    pub stop: f64,
    /// Particles born by this time have vanished.
    pub cut: f64,
    /// When its other nodes are gone.
    pub until: f64,
    /// Emitters play one cycle only.
    pub once: bool,
}

/// What takes the place of a node's own position.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    Own,
    At(Vec3),
    Spawn(&'a Spawned),
}

/// Names one node of one load, for what is kept from frame to frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeKey {
    generation: u64,
    address: usize,
}

pub struct Instance<'a> {
    pub scene: &'a Scene,
    pub node: &'a Node,
    pub parent: Option<usize>,
    /// Its descendants come right after it, up to this index.
    pub end: usize,
    pub clock: Clock<'a>,
    pub own_clock: OwnClock<'a>,
    /// When its clock began.
    pub began: f64,
    /// `None` for a sub-emitter that only waits to be fired.
    pub run: Option<Run>,
    /// The same emitter's next run, which comes first to its `max_particles`.
    pub newer: Option<usize>,
    /// Into the world, or for `ui` nodes into logical pixels.
    pub pose: Affine3A,
    pub is_ui: bool,
    /// Whether the pose changes with time, and whether a host is among the causes.
    pub moves: bool,
    pub is_hosted: bool,
    /// Whether it may come and go while the scene plays.
    pub is_transient: bool,
    /// The spawned instance that it is part of.
    pub spawn: Option<&'a Spawned>,
    /// The live events that reach it, and those of them that name its node.
    pub events: &'a NodeEvents,
    pub track: Option<&'a EventTrack>,
    pub(super) origin: Origin<'a>,
    pub(super) world_origin: Vec3,
}

pub struct World<'a> {
    pub scene: &'a Scene,
    pub events: &'a Events,
    pub now: Moment,
    /// Logical pixels in view, which `ui` nodes are anchored to.
    pub view_size: Vec2,
    /// Poses are counted from here, so that they are precise near a camera that is far from (0, 0, 0).
    pub origin: Vec3,
    pub instances: Vec<Instance<'a>>,
}

impl<'a> Instance<'a> {
    pub fn node_key(&self) -> NodeKey {
        NodeKey {
            generation: self.scene.generation,
            address: std::ptr::from_ref(self.node).addr(),
        }
    }

    /// The scene time that its clock follows.
    pub fn time_of(&self, moment: Moment) -> f64 {
        match self.clock.loop_seconds {
            None => self.own_clock.time_at(moment),
            own if own == moment.loop_seconds => moment.looped,
            Some(length) => Time::from_seconds(moment.real).within(length).seconds(),
        }
    }

    /// What its clock shows.
    pub(super) fn age_at(&self, moment: Moment) -> f64 {
        // Rounded to the nanosecond, so that a clock which began late still meets its keys exactly.
        Time::from_seconds(self.time_of(moment) - self.began).seconds()
    }

    pub fn clock_at(&self, moment: Moment) -> Clock<'a> {
        let mut clock = self.clock.at(self.age_at(moment));
        clock.driving.time = moment.driven;
        clock
    }

    /// For the bounds of its values over so many seconds up to now.
    pub fn lately(&self, now: Moment, seconds: f64) -> Lately<'a> {
        Lately {
            driving: self.clock.driving,
            since: self.own_clock.before(now, seconds).real,
        }
    }

    /// Whether it is there to be drawn or to act, as opposed to only finishing its particles.
    pub fn is_present(&self, moment: Moment) -> bool {
        let time = self.own_clock.time_at(moment);
        self.run.is_some_and(|run| {
            (self.clock.loop_seconds.is_some() || run.from <= time) && time < run.until
        })
    }

    /// Whether it has anything of its own to draw, particles apart.
    pub fn shows(&self, moment: Moment) -> bool {
        let NodeKind::Trail(trail, _) = &self.node.kind else {
            return self.is_present(moment);
        };
        let time = self.own_clock.time_at(moment);
        let runs_out = |run: Run| {
            (run.until..run.until + f64::from(trail.seconds.at(self.clock))).contains(&time)
        };
        self.is_present(moment)
            || self
                .run
                .is_some_and(|run| run.from < run.until && runs_out(run))
    }

    /// For a force field or a collider. One that has always been there also acts on prewarmed particles.
    pub fn acts_at(&self, moment: Moment) -> bool {
        self.is_present(moment) || (!self.is_transient && moment.real < 0.0)
    }

    /// Whether its place, or its being there, can differ from one instant to another.
    pub fn comes_or_moves(&self) -> bool {
        let ends = self.run.is_some_and(|run| run.until.is_finite());
        self.is_transient || self.track.is_some() || ends || self.moves
    }

    /// Whether the file, a host or an event has given it a position.
    pub fn is_placed(&self) -> bool {
        self.node.transform.is_placed || self.is_hosted || !matches!(self.origin, Origin::Own)
    }

    /// The point that its pose is counted from.
    pub fn scene_origin(&self) -> Vec3 {
        if self.is_ui {
            Vec3::ZERO
        } else {
            self.world_origin
        }
    }

    pub fn order(&self) -> f32 {
        let given = match self.origin {
            Origin::Spawn(spawn) => spawn.order.at(self.clock.driving.time),
            _ => None,
        };
        self.node.look.order.at(self.clock) + given.map_or(0.0, |order| order.x)
    }

    pub fn opacity(&self, now: Moment) -> f32 {
        let own = self.node.look.opacity.at(self.clock);
        self.track
            .map_or(own, |track| track.faded(own, self.own_clock.time_at(now)))
    }

    /// `zero` is the point of its parent's space that the result is counted from.
    fn local_pose(&self, moment: Moment, view_size: Vec2, zero: Vec3) -> Affine3A {
        let mut result = match (&self.node.transform.fixed, self.origin) {
            (Some(fixed), Origin::Own) if self.track.is_none() => *fixed,
            (Some(fixed), Origin::Spawn(spawn)) => {
                let moved = moved(&spawn.moves, moment);
                let mut placed = moved.as_ref().unwrap_or(&spawn.placement).pose();
                placed.matrix3 *= fixed.matrix3;
                placed
            }
            _ => return self.animated_pose(moment, view_size, zero),
        };
        result.translation -= Vec3A::from(zero);
        result
    }

    /// The same for a transform that must be worked out from its fields.
    fn animated_pose(&self, moment: Moment, view_size: Vec2, zero: Vec3) -> Affine3A {
        let common = &self.node.common;
        let clock = self.clock_at(moment);
        let mut position = common.position.xyz(clock);
        let mut angles = common.rotation.xyz(clock);
        let placed = match self.origin {
            Origin::Own => None,
            Origin::At(position) => Some(Placement::at(position)),
            Origin::Spawn(spawn) => Some(moved(&spawn.moves, moment).unwrap_or(spawn.placement)),
        };
        if placed.is_some() {
            position -= common.position.xyz(clock.at(0.0));
        } else if let Some(moved) = self.track.and_then(|track| moved(&track.moves, moment)) {
            position = moved.position;
            angles.z = moved.degrees();
        }
        if self.node.look.ui {
            position += (self.node.look.anchor.xy(clock) * view_size / 2.0).extend(0.0);
        }
        let scale = common.scale.xyz(clock);
        let Some(mut placed) = placed else {
            return pose(position - zero, angles, scale);
        };
        placed.position -= zero;
        placed.pose() * pose(position, angles, scale)
    }

    fn follows_parent(&self, parent: &Instance) -> bool {
        self.is_ui == parent.is_ui && !matches!(self.origin, Origin::At(_))
    }
}

/// Where a host has put something, if it has by then.
fn moved(moves: &Moves, moment: Moment) -> Option<Placement> {
    // A move made after this instant was drawn is dated just after it.
    moves.at(moment.real - moment.host_lag + 2e-9)
}

impl World<'_> {
    pub(super) fn pose_from_parent(
        &self,
        instance: &Instance,
        moment: Moment,
        parent_pose: impl FnOnce(usize) -> Affine3A,
    ) -> Affine3A {
        let followed = instance
            .parent
            .filter(|&parent| instance.follows_parent(&self.instances[parent]));
        let is_in_world = followed.is_none() && !instance.is_ui;
        let zero = if is_in_world { self.origin } else { Vec3::ZERO };
        let own = instance.local_pose(moment, self.view_size, zero);
        followed.map_or(own, |parent| parent_pose(parent) * own)
    }

    /// Tells apart what is stored for an instance under different origins.
    pub fn storage_key(&self, instance: &Instance) -> u64 {
        // The origin is nearly always zero, and a frame may ask for thousands of keys.
        if self.origin == Vec3::ZERO {
            return instance.clock.seed;
        }
        let origin = self.origin.to_array().map(f32::to_bits);
        instance.clock.seed ^ hash::key(origin)
    }

    pub fn pose_at(&self, index: usize, moment: Moment) -> Affine3A {
        let instance = &self.instances[index];
        if instance.moves {
            self.pose_from_parent(instance, moment, |parent| self.pose_at(parent, moment))
        } else {
            instance.pose
        }
    }

    /// Whether two instances are in the same copy, run or spawn of every node that holds them both.
    pub fn are_in_one_copy(&self, a: usize, b: usize) -> bool {
        let id_of = |index: usize| self.instances[index].node.id;
        let differs = |above_a: usize| {
            let mut above_b = self.lineage(b);
            above_b.any(|other| other != above_a && id_of(other) == id_of(above_a))
        };
        !self.lineage(a).any(differs)
    }

    /// An instance's opacity times those of all that hold it.
    pub fn whole_opacity(&self, index: usize) -> f32 {
        let lineage = self.lineage(index).map(|above| &self.instances[above]);
        lineage.map(|above| above.opacity(self.now)).product()
    }

    /// The nearest `Include` that holds an instance.
    pub fn include_of(&self, index: usize) -> Option<usize> {
        let mut lineage = self.lineage(index);
        lineage.find(|&above| self.instances[above].node.kind_name == "Include")
    }

    /// The instance and its ancestors, upward.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.instances[index].parent)
    }
}

/// Finds a teleport on the way from `ends[0]` to `ends[1]`: the shares of the way just before and
/// just after it. Halving a smooth path halves its length; halving a jump does not.
pub fn jump_between(ends: [Vec3; 2], position_at: impl Fn(f64) -> Vec3) -> Option<[f64; 2]> {
    let whole = ends[0].distance(ends[1]);
    let mut shares = [0.0, 1.0];
    let mut ends = ends;
    for _ in 0..14 {
        if whole < 1e-3 || ends[0].distance(ends[1]) < 0.6 * whole {
            return None;
        }
        let middle = (shares[0] + shares[1]) / 2.0;
        let there = position_at(middle);
        let nearer = usize::from(there.distance(ends[1]) < there.distance(ends[0]));
        shares[nearer] = middle;
        ends[nearer] = there;
    }
    Some(shares)
}
