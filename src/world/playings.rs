//! The playings of a node that its cues begin and end. Several may show at once, as when a burst is
//! triggered again before the last has faded.

use glam::Vec3;

use super::{
    Cue, Run, TimedCue,
    context::{Context, NEVER, nearest_instant},
    instance::Origin,
};
use crate::{scene::Node, value::hash};

/// Each playing that may still show at `now`, oldest first. `own` is the node's playing without any
/// of the cues so far, and `delay` its copy's stagger.
pub fn playings<'a>(
    node: &Node,
    own: Context<'a>,
    delay: f64,
    cues: &[TimedCue],
    now: f64,
) -> Vec<Context<'a>> {
    let mut history = History {
        own,
        life: node.gone_at(),
        delay,
        playings: vec![own],
    };
    for cue in cues {
        history.hear(cue);
    }

    let lifespan = &node.lifespan;
    // A force field is still needed to replay the particles that it once pushed.
    let lingers = if lifespan.has_fields {
        own.scene.longest_chain
    } else {
        0.0
    };
    let shows = |run: Run| {
        let last_particle = if run.once {
            run.from + lifespan.cycle
        } else {
            run.stop + lifespan.tail
        };
        now < last_particle.max(run.until + lingers)
    };
    let mut playings = history.playings;
    let cued = playings.split_off(1);
    playings.extend(
        cued.into_iter()
            .filter(|playing| playing.run.is_some_and(shows)),
    );
    playings
}

struct History<'a> {
    own: Context<'a>,
    /// The seconds that one playing lasts; infinite for an endless node.
    life: f64,
    delay: f64,
    playings: Vec<Context<'a>>,
}

impl<'a> History<'a> {
    fn hear(&mut self, cue: &TimedCue) {
        let time = cue.time;
        match cue.cue {
            Cue::Stop => {
                for run in self.runs() {
                    run.stop = run.stop.min(time);
                    run.until = run.until.min(time);
                }
            }
            Cue::Reset => {
                for run in self.runs() {
                    run.cut = time;
                }
            }
            Cue::Play => self.play(cue),
            Cue::Trigger(at) => self.trigger(cue, at),
        }
    }

    fn runs(&mut self) -> impl Iterator<Item = &mut Run> {
        self.playings
            .iter_mut()
            .filter_map(|playing| playing.run.as_mut())
    }

    /// The newest playing that goes on at `time` and was not merely triggered.
    fn current(&self, time: f64) -> Option<Context<'a>> {
        let is_on = |run: Run| !run.once && run.stop > time && run.from + self.life > time;
        let mut newest_first = self.playings.iter().rev();
        newest_first
            .find(|playing| playing.run.is_some_and(is_on))
            .copied()
    }

    /// The run that a cue begins.
    fn run_of(&self, cue: &TimedCue) -> Run {
        let from = nearest_instant(cue.time + self.delay);
        Run {
            from,
            stop: NEVER,
            cut: -NEVER,
            until: from + self.life,
            once: cue.cue != Cue::Play,
        }
    }

    fn begun_by(&self, cue: &TimedCue) -> Context<'a> {
        let run = self.run_of(cue);
        Context {
            salt: hash::mix(self.own.salt, cue.serial),
            began: run.from,
            loop_seconds: None,
            plays_from_start: false,
            run: Some(run),
            is_transient: true,
            ..self.own
        }
    }

    fn play(&mut self, cue: &TimedCue) {
        if self.current(cue.time).is_some() {
            return;
        }
        let mut playing = self.begun_by(cue);
        // A node from the start of the scene stays until it is stopped, even once it has nothing
        // more to show, since its fields and its display still act. So does one that never shows.
        let stays = self.own.run.is_some() || self.life <= 0.0;
        let is_there = self.runs().any(|run| !run.once && run.until > cue.time);
        if stays
            && !is_there
            && let Some(run) = &mut playing.run
        {
            run.until = NEVER;
        }
        // An endless node that played from the start resumes on the clock that it had.
        if self.own.run.is_some() && self.life.is_infinite() {
            playing.began = self.own.began;
        }
        self.playings.push(playing);
    }

    fn trigger(&mut self, cue: &TimedCue, at: Option<Vec3>) {
        let mut playing = self.begun_by(cue);
        if let Some(point) = at {
            playing.origin = Origin::At(point);
        }
        // What never ends is not drawn twice.
        if !self.life.is_finite() {
            if let Some(current) = self.current(cue.time) {
                // Only its emitters play again.
                let run = self.run_of(cue);
                playing.began = current.began;
                playing.run = Some(Run {
                    until: run.from,
                    ..run
                });
            } else {
                for run in self.runs() {
                    run.until = run.until.min(cue.time);
                }
            }
        }
        self.playings.push(playing);
    }
}
