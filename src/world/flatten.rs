//! Walks the scene and its events, and lists every instance, each before its children.

use glam::{Affine3A, Vec2};

use super::{
    EventTrack, Events, Instance, Moment, Run, Spawned, World,
    context::{Context, NEVER, nearest_instant},
    instance::Origin,
    playings::playings,
};
use crate::{
    scene::{Node, NodeId, Scene},
    value::{Clock, SharedSeeds, Time, as_written, hash},
};

const ENDLESS: Run = Run {
    from: 0.0,
    stop: NEVER,
    cut: -NEVER,
    until: NEVER,
    once: false,
};

impl<'a> World<'a> {
    pub fn new(scene: &'a Scene, events: &'a Events, time: Time, view_size: Vec2) -> Self {
        let loop_seconds = scene.loop_seconds();
        let now = Moment::new(time, loop_seconds);
        let mut world = Self {
            scene,
            events,
            now,
            view_size,
            instances: Vec::with_capacity(scene.nodes.len() + 4 * events.spawns.len()),
        };
        let top = Context {
            scene,
            parent: None,
            salt: scene.settings.seed,
            shared_seeds: SharedSeeds::of_scene(scene.settings.seed),
            began: 0.0,
            loop_seconds,
            plays_from_start: true,
            run: Some(ENDLESS),
            origin: Origin::Own,
            is_transient: false,
            hears_events: true,
        };
        for &root in scene.roots() {
            world.add_copies(root, top, false);
        }
        for spawn in &events.spawns {
            if spawn.time <= now.real && now.real < spawn.end + spawn.lingers {
                world.add_copies(spawn.node, spawned(spawn, top.salt), true);
            }
        }
        world
    }

    /// The clock of the scene's own fields.
    pub fn clock(&self) -> Clock {
        Clock {
            time: self.now.looped,
            seed: self.scene.settings.seed,
            shared_seeds: SharedSeeds::of_scene(self.scene.settings.seed),
            loop_seconds: self.scene.loop_seconds(),
            ..Clock::default()
        }
    }

    fn add_copies(&mut self, id: NodeId, mut outer: Context<'a>, is_spawned: bool) {
        let node = &outer.scene.nodes[id];
        if !node.common.enabled {
            return;
        }
        // Within another loop, a seamless part snaps to that one.
        if outer.loop_seconds.is_none() && outer.plays_from_start {
            outer.loop_seconds = node.lifespan.included_loop;
        }
        let track = self
            .events
            .nodes
            .get(&node.id)
            .filter(|_| outer.hears_events);
        for copy in 0..node.common.copies {
            let own = context_of_copy(node, copy, outer, is_spawned);
            match track {
                Some(track) if !track.cues.is_empty() => self.add_cued(node, copy, own, track),
                _ => _ = self.add(node, own, track),
            }
        }
    }

    /// Adds an instance for each playing, and links each to the next.
    fn add_cued(&mut self, node: &'a Node, copy: u32, own: Context<'a>, track: &'a EventTrack) {
        let delay = node.common.stagger * f64::from(copy);
        let mut older: Option<usize> = None;
        for playing in playings(node, own, delay, track, self.now.real) {
            let Some(added) = self.add(node, playing, Some(track)) else {
                continue;
            };
            if let Some(older) = older {
                self.instances[older].newer = Some(added);
            }
            older = Some(added);
        }
    }

    /// Adds one instance and its children, and returns its index. `None` if it has not begun.
    fn add(
        &mut self,
        node: &'a Node,
        context: Context<'a>,
        track: Option<&'a EventTrack>,
    ) -> Option<usize> {
        let has_begun = |run: &Run| context.loop_seconds.is_some() || run.from <= self.now.real;
        let run = context.run.filter(has_begun);
        if run.is_none() && !node.links.is_fired {
            return None;
        }
        let track = match context.origin {
            Origin::Spawn(spawn) => track.or(Some(&spawn.track)),
            _ => track,
        };
        let parent = context.parent.map(|parent| &self.instances[parent]);
        let is_moved_by_host = track.is_some_and(|track| !track.moves.0.is_empty());
        let is_hosted = is_moved_by_host || parent.is_some_and(|parent| parent.is_hosted);
        let mut instance = Instance {
            scene: context.scene,
            node,
            parent: context.parent,
            end: 0,
            clock: Clock {
                time: 0.0,
                seed: hash::mix(context.salt, node.id),
                shared_seeds: context.shared_seeds,
                loop_seconds: context.loop_seconds,
                ..Clock::default()
            },
            began: context.began,
            run,
            newer: None,
            pose: Affine3A::IDENTITY,
            is_ui: node.look.ui || parent.is_some_and(|parent| parent.is_ui),
            moves: node.transform.moves || is_hosted || parent.is_some_and(|parent| parent.moves),
            is_hosted,
            is_transient: context.is_transient,
            hears_events: context.hears_events,
            track,
            origin: context.origin,
        };
        instance.clock = instance.clock_at(self.now);
        instance.pose =
            self.pose_from_parent(&instance, self.now, |parent| self.instances[parent].pose);
        let index = self.instances.len();
        self.instances.push(instance);

        let mut inner = Context {
            parent: Some(index),
            origin: Origin::Own,
            run,
            ..context
        };
        if node.kind_name == "Include" {
            inner.shared_seeds.part = context.salt;
        }
        for &child in &node.common.children.0 {
            self.add_copies(child, inner, false);
        }
        self.instances[index].end = self.instances.len();
        Some(index)
    }
}

fn spawned(spawn: &Spawned, scene_seed: u64) -> Context<'_> {
    let run = Run {
        from: spawn.time,
        stop: spawn.stop,
        until: spawn.stop.min(spawn.end),
        ..ENDLESS
    };
    let salt = hash::mix(scene_seed, spawn.seed);
    Context {
        scene: &spawn.scene,
        parent: None,
        salt,
        shared_seeds: SharedSeeds::of_scene(salt),
        began: spawn.time,
        loop_seconds: None,
        plays_from_start: false,
        run: Some(run),
        origin: Origin::Spawn(spawn),
        is_transient: true,
        hears_events: false,
    }
}

/// A spawned node plays at once, whatever its `start` and `play_on_start` say.
fn context_of_copy<'a>(
    node: &Node,
    copy: u32,
    outer: Context<'a>,
    is_spawned: bool,
) -> Context<'a> {
    let common = &node.common;
    let salt = if common.copies == 1 {
        outer.salt
    } else {
        hash::mix(outer.salt, copy.into())
    };
    let mut delay = common.stagger * f64::from(copy);
    if !is_spawned {
        let clock = Clock {
            seed: hash::mix(salt, node.id),
            shared_seeds: outer.shared_seeds,
            ..Clock::default()
        };
        delay += as_written(common.start.at(clock));
    }
    let plays = is_spawned || node.plays_on_start();
    let comes_later = delay > 0.0 && outer.loop_seconds.is_none();
    let run = outer.run.filter(|_| plays).map(|run| Run {
        from: nearest_instant(run.from + delay),
        ..run
    });
    Context {
        salt,
        began: outer.began + delay,
        run,
        is_transient: outer.is_transient || !plays || comes_later,
        ..outer
    }
}
