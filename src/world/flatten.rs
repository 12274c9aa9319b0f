//! Walks the scene and its events, and lists every instance, each before its children.

use glam::{Affine3A, Vec2};

use super::{Cue, EventTrack, Events, Instance, Moment, Run, TimedCue, World, instance::Origin};
use crate::{
    scene::{Node, NodeId, Scene},
    value::{Clock, Time, as_written, hash},
};

const NEVER: f64 = f64::INFINITY;

/// What a node takes over from its parent, its spawn or its cue.
#[derive(Clone, Copy)]
struct Context<'a> {
    scene: &'a Scene,
    parent: Option<usize>,
    /// Sets copies and spawns apart. It leaves out the parents' names, so moving a node keeps its
    /// look.
    salt: u64,
    began: f64,
    loop_seconds: Option<f64>,
    /// What is spawned or cued has a beginning of its own, and never joins a loop.
    plays_from_start: bool,
    run: Option<Run>,
    origin: Origin<'a>,
    is_transient: bool,
    hears_events: bool,
}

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
        let run = Run {
            from: 0.0,
            stop: NEVER,
            cut: -NEVER,
            until: NEVER,
            once: false,
        };
        let salt = scene.settings.seed;
        let origin = Origin::Own;
        let top = Context {
            scene,
            parent: None,
            salt,
            began: 0.0,
            loop_seconds,
            plays_from_start: true,
            run: Some(run),
            origin,
            is_transient: false,
            hears_events: true,
        };
        scene
            .roots()
            .iter()
            .for_each(|&id| world.add_copies(id, top, false));

        for spawn in events
            .spawns
            .iter()
            .filter(|spawn| spawn.time <= now.real && now.real < spawn.end + spawn.lingers)
        {
            let context = Context {
                scene: &spawn.scene,
                salt: hash::mix(salt, spawn.seed),
                began: spawn.time,
                loop_seconds: None,
                plays_from_start: false,
                run: Some(Run {
                    from: spawn.time,
                    stop: spawn.stop,
                    until: spawn.stop.min(spawn.end),
                    ..run
                }),
                origin: Origin::Spawn(spawn),
                is_transient: true,
                hears_events: false,
                ..top
            };
            world.add_copies(spawn.node, context, true);
        }
        world
    }

    /// The clock of the scene's own fields.
    pub fn clock(&self) -> Clock {
        Clock {
            time: self.now.looped,
            seed: self.scene.settings.seed,
            loop_seconds: self.scene.loop_seconds(),
        }
    }

    fn add_copies(&mut self, id: NodeId, outer: Context<'a>, is_spawned: bool) {
        let node = &outer.scene.nodes[id];
        // Within another loop, a seamless part snaps to that one.
        let own_loop = node
            .lifespan
            .included_loop
            .filter(|_| outer.plays_from_start);
        let outer = Context {
            loop_seconds: outer.loop_seconds.or(own_loop),
            ..outer
        };
        let common = &node.common;
        let events = self.events;
        let track = events.nodes.get(&node.id).filter(|_| outer.hears_events);
        for copy in (0..common.copies).take_while(|_| common.enabled) {
            let salt = if common.copies == 1 {
                outer.salt
            } else {
                hash::mix(outer.salt, copy.into())
            };
            let start = if is_spawned {
                0.0
            } else {
                as_written(common.start.at(Clock {
                    seed: hash::mix(salt, node.id),
                    ..Clock::default()
                }))
            };
            let delay = start + common.stagger * f64::from(copy);
            let plays = is_spawned || node.plays_on_start();
            let is_transient =
                outer.is_transient || !plays || (delay > 0.0 && outer.loop_seconds.is_none());
            let run = outer.run.filter(|_| plays).map(|run| Run {
                from: nearest_instant(run.from + delay),
                ..run
            });
            let own = Context {
                salt,
                began: outer.began + delay,
                run,
                is_transient,
                ..outer
            };
            match track.filter(|track| !track.cues.is_empty()) {
                None => _ = self.add(node, own, track),
                Some(cued) => {
                    let mut older = None::<usize>;
                    for context in self.runs(node, own, common.stagger * f64::from(copy), cued) {
                        let added = self.add(node, context, track);
                        if let Some(older) = older.filter(|_| added.is_some()) {
                            self.instances[older].newer = added;
                        }
                        older = added.or(older);
                    }
                }
            }
        }
    }

    /// Each playing of the node that its cues have begun and that may still show.
    fn runs(
        &self,
        node: &Node,
        own: Context<'a>,
        delay: f64,
        track: &EventTrack,
    ) -> Vec<Context<'a>> {
        let now = self.now.real;
        let life = node.gone_at();
        let mut all = vec![own];
        for &TimedCue { time, cue, serial } in track.cues_until(now) {
            let is_on = |run: &Run| !run.once && run.stop > time && run.from + life > time;
            let playing = all
                .iter()
                .rev()
                .find(|context| context.run.as_ref().is_some_and(is_on))
                .copied();
            let runs = all.iter_mut().filter_map(|context| context.run.as_mut());
            let from = nearest_instant(time + delay);
            let run = Run {
                from,
                stop: NEVER,
                cut: -NEVER,
                until: from + life,
                once: cue != Cue::Play,
            };
            let fresh = Context {
                salt: hash::mix(own.salt, serial),
                began: from,
                loop_seconds: None,
                plays_from_start: false,
                run: Some(run),
                is_transient: true,
                ..own
            };
            match cue {
                Cue::Stop => runs.for_each(|run| {
                    (run.stop, run.until) = (run.stop.min(time), run.until.min(time))
                }),
                Cue::Reset => runs.for_each(|run| run.cut = time),
                Cue::Play if playing.is_some() => {}
                // An endless node that played from the start resumes on the clock that it had.
                Cue::Play if own.run.is_some() && life.is_infinite() => all.push(Context {
                    began: own.began,
                    ..fresh
                }),
                Cue::Play => all.push(fresh),
                Cue::Trigger(at) => {
                    let fresh = Context {
                        origin: at.map_or(own.origin, Origin::At),
                        ..fresh
                    };
                    if life.is_finite() {
                        all.push(fresh);
                    } else if let Some(playing) = playing {
                        // What never ends is not drawn twice: only its emitters play again.
                        all.push(Context {
                            began: playing.began,
                            run: Some(Run { until: from, ..run }),
                            ..fresh
                        });
                    } else {
                        runs.for_each(|run| run.until = run.until.min(time));
                        all.push(fresh);
                    }
                }
            }
        }
        let lingers = if node.lifespan.has_fields {
            own.scene.longest_chain
        } else {
            0.0
        };
        let shows = |run: Run| {
            now < (run.until + lingers).max(if run.once {
                run.from + node.lifespan.cycle
            } else {
                run.stop + node.lifespan.tail
            })
        };
        let mut first = true;
        all.retain(|context| std::mem::take(&mut first) || context.run.is_some_and(shows));
        all
    }

    fn add(
        &mut self,
        node: &'a Node,
        context: Context<'a>,
        track: Option<&'a EventTrack>,
    ) -> Option<usize> {
        let run = context
            .run
            .filter(|run| context.loop_seconds.is_some() || run.from <= self.now.real);
        if run.is_none() && !node.links.is_fired {
            return None;
        }
        let parent = context.parent.map(|parent| &self.instances[parent]);
        let spawn = if let Origin::Spawn(spawn) = context.origin {
            Some(&spawn.track)
        } else {
            None
        };
        let is_hosted = track
            .or(spawn)
            .is_some_and(|track| !track.moves.0.is_empty())
            || parent.is_some_and(|parent| parent.is_hosted);
        let mut instance = Instance {
            scene: context.scene,
            node,
            parent: context.parent,
            end: 0,
            clock: Clock {
                time: 0.0,
                seed: hash::mix(context.salt, node.id),
                loop_seconds: context.loop_seconds,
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
            track: track.or(spawn),
            origin: context.origin,
        };
        instance.clock = instance.clock_at(self.now);
        instance.pose =
            self.pose_from_parent(&instance, self.now, |parent| self.instances[parent].pose);
        let index = self.instances.len();
        self.instances.push(instance);
        let inner = Context {
            parent: Some(index),
            origin: Origin::Own,
            run,
            ..context
        };
        node.common
            .children
            .0
            .iter()
            .for_each(|&child| self.add_copies(child, inner, false));
        self.instances[index].end = self.instances.len();
        Some(index)
    }
}

fn nearest_instant(seconds: f64) -> f64 {
    Time::from_seconds(seconds).seconds()
}
