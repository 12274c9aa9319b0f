//! Walks the scene and its events, and lists every instance, each before its children.

use std::borrow::Cow;

use glam::{Affine3A, Vec2, Vec3};

use super::{
    Cue, EventTrack, Events, Instance, LATE, Moment, NodeEvents, OwnClock, Run, Spawned, TimedCue,
    World,
    context::{Context, NEVER, nearest_instant},
    instance::Origin,
    playings::playings,
    switch::Switching,
};
use crate::{
    scene::{Node, NodeId, Scene},
    value::{Clock, Driving, NO_TRACKS, SharedSeeds, Time, as_written, hash},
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
        let mut world = Self::empty(scene, events, time, view_size);
        world.add_scene();
        world.add_all_spawns();
        world
    }

    /// With no instance yet.
    pub fn empty(scene: &'a Scene, events: &'a Events, time: Time, view_size: Vec2) -> Self {
        let mut now = Moment::new(time, scene.loop_seconds());
        if events.shows_late_at == Some(time) {
            now.driven += LATE;
        }
        Self {
            scene,
            events,
            now,
            view_size,
            origin: Vec3::ZERO,
            instances: Vec::new(),
        }
    }

    /// All but the spawns, which come after.
    pub fn add_scene(&mut self) {
        let scene = self.scene;
        self.instances
            .reserve(scene.active_roots.len() + self.events.spawns.len());
        let top = Context {
            scene,
            parent: None,
            salt: scene.settings.seed,
            shared_seeds: SharedSeeds::of_scene(scene.settings.seed),
            began: 0.0,
            loop_seconds: scene.loop_seconds(),
            plays_from_start: true,
            run: Some(ENDLESS),
            origin: Origin::Own,
            is_transient: false,
            spawn: None,
        };
        for &root in roots_that_may_play(scene, self.events).iter() {
            self.add_copies(root, &top, false);
        }
    }

    /// Those that have begun, and still show or act.
    pub fn living_spawns(&self) -> impl Iterator<Item = &'a Spawned> + use<'a> {
        let now = self.now.real;
        let spawns = self.events.spawns.iter();
        spawns.filter(move |spawn| spawn.time <= now && now < spawn.end + spawn.lingers)
    }

    pub fn add_all_spawns(&mut self) {
        for spawn in self.living_spawns() {
            self.add_spawn(spawn);
        }
    }

    /// They must be added in order.
    pub fn add_spawn(&mut self, spawn: &'a Spawned) {
        self.add_copies(spawn.node, &spawned(spawn, self.scene.settings.seed), true);
    }

    /// The clock of the scene's own fields.
    pub fn clock(&self) -> Clock<'a> {
        Clock {
            time: self.now.looped,
            seed: self.scene.settings.seed,
            shared_seeds: SharedSeeds::of_scene(self.scene.settings.seed),
            loop_seconds: self.scene.loop_seconds(),
            driving: self.driving(None),
            ..Clock::default()
        }
    }

    pub fn driving(&self, spawn: Option<&'a Spawned>) -> Driving<'a> {
        Driving {
            tracks: [
                spawn.map_or(&NO_TRACKS, |spawn| &spawn.params),
                &self.events.params,
            ],
            time: self.now.driven,
        }
    }

    fn events_of(&self, spawn: Option<&'a Spawned>) -> &'a NodeEvents {
        spawn.map_or(&self.events.of_scene, |spawn| &spawn.events)
    }

    fn add_copies(&mut self, id: NodeId, outer: &Context<'a>, is_spawned: bool) {
        let node = &outer.scene.nodes[id];
        if !node.common.enabled {
            return;
        }
        let track = self.events_of(outer.spawn).nodes.get(&node.id);
        let own_clock = OwnClock::new(outer.spawn);
        let now = own_clock.time_at(self.now);
        let mut cues = Cow::Borrowed(track.map_or(&[][..], |track| track.cues_until(now)));
        let mut outer = Cow::Borrowed(outer);
        // Within another loop, a seamless part snaps to that one.
        if let Some(seconds) = node.lifespan.included_loop
            && outer.loop_seconds.is_none()
            && outer.plays_from_start
        {
            outer.to_mut().loop_seconds = Some(seconds);
        }
        if let Some(switch) = &node.switch {
            let began = own_clock.moment(outer.began).driven;
            let switching = Switching::new(switch, self.driving(outer.spawn), began, own_clock);
            let is_on = switching
                .cues
                .last()
                .map_or(switching.starts_on, |last| last.cue == Cue::Play);
            if node.links.is_fired && !is_on {
                return;
            }
            // It does not start what waits.
            let plays = is_spawned || node.plays_on_start();
            let heard = switching
                .cues
                .into_iter()
                .filter(|timed| plays || timed.cue == Cue::Stop);
            cues.to_mut().extend(heard.map(|timed| TimedCue {
                time: timed.time.min(now),
                ..timed
            }));
            cues.to_mut().sort_by(|a, b| a.time.total_cmp(&b.time));
            let outer = outer.to_mut();
            outer.run = outer.run.filter(|_| switching.starts_on);
            outer.is_transient = true;
        }
        for copy in 0..node.common.copies {
            let own = context_of_copy(node, copy, &outer, is_spawned);
            if cues.is_empty() {
                self.add(node, &own, track);
            } else {
                let delay = node.common.stagger * f64::from(copy);
                self.add_playings(node, playings(node, *own, delay, &cues, now), track);
            }
        }
    }

    /// Adds an instance for each, and links each to the next.
    fn add_playings(
        &mut self,
        node: &'a Node,
        playings: Vec<Context<'a>>,
        track: Option<&'a EventTrack>,
    ) {
        let mut older: Option<usize> = None;
        for playing in playings {
            let Some(added) = self.add(node, &playing, track) else {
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
        context: &Context<'a>,
        track: Option<&'a EventTrack>,
    ) -> Option<usize> {
        let own_clock = OwnClock::new(context.spawn);
        let now = own_clock.time_at(self.now);
        let is_due = |run: &Run| context.loop_seconds.is_some() || run.from <= now;
        let has_begun = context.run.as_ref().is_some_and(is_due);
        if !has_begun && !node.links.is_fired {
            return None;
        }
        let parent = context.parent.map(|parent| &self.instances[parent]);
        let moves = match context.origin {
            Origin::Spawn(spawn) => Some(&spawn.moves),
            _ => track.map(|track| &track.moves),
        };
        let is_moved_by_host = moves.is_some_and(|moves| !moves.is_empty());
        let is_hosted = is_moved_by_host || parent.is_some_and(|parent| parent.is_hosted);
        let index = self.instances.len();
        let instance = Instance {
            scene: context.scene,
            node,
            parent: context.parent,
            end: index + 1,
            clock: Clock {
                time: 0.0,
                seed: hash::mix(context.salt, node.id),
                shared_seeds: context.shared_seeds,
                loop_seconds: context.loop_seconds,
                driving: self.driving(context.spawn),
                ..Clock::default()
            },
            own_clock,
            began: context.began,
            run: context.run,
            newer: None,
            pose: Affine3A::IDENTITY,
            is_ui: node.look.ui || parent.is_some_and(|parent| parent.is_ui),
            moves: node.transform.moves || is_hosted || parent.is_some_and(|parent| parent.moves),
            is_hosted,
            is_transient: context.is_transient,
            spawn: context.spawn,
            events: self.events_of(context.spawn),
            track,
            origin: context.origin,
            world_origin: self.origin,
        };
        let instance = self.instances.push_mut(instance);
        if !has_begun {
            instance.run = None;
        }
        if let (Some(run), Some(spawn)) = (&mut instance.run, context.spawn) {
            end_with(run, spawn, self.now.real);
        }
        instance.clock.time = instance.age_at(self.now);
        let instance = &self.instances[index];
        self.instances[index].pose =
            self.pose_from_parent(instance, self.now, |parent| self.instances[parent].pose);
        if node.children.is_empty() {
            return Some(index);
        }

        let mut inner = Context {
            parent: Some(index),
            origin: Origin::Own,
            run: self.instances[index].run,
            ..*context
        };
        if node.kind_name == "Include" {
            inner.shared_seeds.part = context.salt;
        }
        for &child in &node.children {
            self.add_copies(child, &inner, false);
        }
        self.instances[index].end = self.instances.len();
        Some(index)
    }
}

/// In order. A scene may hold thousands that only wait to be spawned.
fn roots_that_may_play<'a>(scene: &'a Scene, events: &Events) -> Cow<'a, [NodeId]> {
    let cued = events
        .of_scene
        .nodes
        .iter()
        .filter(|(_, track)| !track.cues.is_empty());
    let mut waiting = cued
        .filter_map(|(&id, _)| scene.waiting_root(id))
        .peekable();
    if waiting.peek().is_none() {
        return Cow::Borrowed(&scene.active_roots);
    }
    let mut all: Vec<_> = waiting.chain(scene.active_roots.iter().copied()).collect();
    all.sort_unstable();
    Cow::Owned(all)
}

/// Whatever plays within a spawned instance stops and goes with that.
fn end_with(run: &mut Run, spawn: &Spawned, now: f64) {
    run.stop = run.stop.min(spawn.stop);
    run.until = run.until.min(spawn.stop).min(spawn.own_end());
    if now >= spawn.removal {
        run.cut = NEVER;
    }
}

fn spawned(spawn: &Spawned, scene_seed: u64) -> Context<'_> {
    let run = Run {
        from: spawn.time,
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
        spawn: Some(spawn),
    }
}

/// A spawned node plays at once, whatever its `start` and `play_on_start` say.
fn context_of_copy<'a, 'c>(
    node: &Node,
    copy: u32,
    outer: &'c Context<'a>,
    is_spawned: bool,
) -> Cow<'c, Context<'a>> {
    let common = &node.common;
    let mut own = Cow::Borrowed(outer);
    if common.copies > 1 {
        own.to_mut().salt = hash::mix(outer.salt, copy.into());
    }
    let mut delay = common.stagger * f64::from(copy);
    if !is_spawned && common.start.largest_magnitude() > 0.0 {
        let clock = Clock {
            seed: hash::mix(own.salt, node.id),
            shared_seeds: outer.shared_seeds,
            ..Clock::default()
        };
        delay += as_written(common.start.at(clock));
    }
    if delay != 0.0 {
        let own = own.to_mut();
        own.began += delay;
        own.is_transient |= delay > 0.0 && own.loop_seconds.is_none();
        if let Some(run) = &mut own.run {
            run.from = nearest_instant(run.from + delay);
        }
    }
    if !is_spawned && !node.plays_on_start() {
        let own = own.to_mut();
        own.run = None;
        own.is_transient = true;
    }
    own
}
