//! When a node or an effect begins and ends, and the edits that change that.

use super::{
    field::{Field, Track, joined, tracks_of},
    numbers::{Layout, numbers_ron, rounded},
};
use crate::scene::{Emitter, Node, NodeId, NodeKind, Scene, record::Type};

/// In seconds.
const SHORTEST: f64 = 0.02;

/// A stretch of the timeline, as it was when it was taken hold of.
#[derive(Clone)]
pub struct Bar {
    pub path: String,
    /// On the scene's clock.
    pub start: f64,
    /// Infinite for what never ends.
    pub length: f64,
    pub tracks: Vec<Track>,
    start_field: Option<Field>,
    /// The earliest `start` that it takes.
    least_start: f64,
    ending: Ending,
}

/// What makes it end.
#[derive(Clone)]
enum Ending {
    Ttl,
    Particles {
        lifetime: Field,
        longest_life: f64,
        /// False for one burst, whose `duration` has no effect.
        goes_on: bool,
    },
    /// Its keys, which are stretched together.
    Keys,
    /// Nothing yet, so this field is to be keyed down to 0.
    Fade(Field),
    Never,
}

/// When a node's clock begins on the scene's. Of copies, the earliest counts.
pub fn clock_start(scene: &Scene, id: NodeId) -> f64 {
    let starts = scene.lineage(id).map(|node| node.common.start.bounds().x);
    rounded(starts.map(f64::from).sum(), 5)
}

/// Seconds until nothing of a node and its copies shows or acts.
pub fn length_of(node: &Node) -> f64 {
    match &node.kind {
        NodeKind::ForceField(field) if field.strength.ends_at_zero() => field.strength.settles_at(),
        _ => node.spawned_seconds(),
    }
}

impl Bar {
    pub fn of_node(scene: &Scene, id: NodeId) -> Self {
        let node = &scene.nodes[id];
        let path = scene.address(id);
        let tracks = tracks_of(scene, &path, &Type::Node);
        let length = length_of(node);
        let field = |name: &str| Field::at(scene, &joined(&path, name));
        let fade = |name: &str| match field(name) {
            Some(own) if own.value.number().is_some() && length.is_infinite() => Ending::Fade(own),
            _ if !tracks.is_empty() => Ending::Keys,
            Some(own) if own.value.number().is_some() => Ending::Fade(own),
            _ => Ending::Never,
        };
        let ending = match (&node.kind, field("lifetime")) {
            (NodeKind::Emitter(emitter, _), Some(lifetime)) => particles(emitter, lifetime),
            (NodeKind::Light(_), _) => fade("intensity"),
            (NodeKind::ForceField(_), _) => fade("strength"),
            _ => fade("opacity"),
        };
        Self {
            start: clock_start(scene, id),
            length,
            start_field: field("start"),
            least_start: f64::MIN,
            ending,
            tracks,
            path,
        }
    }

    pub fn of_effect(scene: &Scene, id: NodeId, index: usize) -> Self {
        let life = &scene.nodes[id].effects()[index].life;
        let path = format!("{}.effects.{index}", scene.address(id));
        Self {
            start: clock_start(scene, id) + life.start,
            length: Some(life.ttl)
                .filter(|&ttl| ttl > 0.0)
                .unwrap_or(f64::INFINITY),
            tracks: tracks_of(scene, &path, &Type::Effect),
            start_field: Field::at(scene, &joined(&path, "start")),
            least_start: 0.0,
            ending: Ending::Ttl,
            path,
        }
    }

    pub fn can_end(&self) -> bool {
        !matches!(self.ending, Ending::Never)
    }

    /// The assignment that makes it begin at a time. `None` if its `start` is no plain number.
    pub fn moved_to(&self, time: f64) -> Option<String> {
        let field = self.start_field.as_ref()?;
        let start = field.value.number()? + time - self.start;
        Some(field.assignment(rounded(start.max(self.least_start), 3)))
    }

    /// The assignments that make it end at a time.
    pub fn ended_at(&self, time: f64) -> Vec<String> {
        let length = rounded((time - self.start).max(SHORTEST), 3);
        let path = &self.path;
        match &self.ending {
            Ending::Ttl => vec![format!("{path}.ttl={length}")],
            Ending::Particles {
                lifetime,
                longest_life,
                goes_on,
            } => {
                let mut assignments = vec![format!("{path}.looping=false")];
                let mut life = length;
                if *goes_on {
                    life = longest_life.min((length - SHORTEST).max(SHORTEST));
                    let duration = rounded((length - life).max(SHORTEST), 3);
                    assignments.push(format!("{path}.duration={duration}"));
                }
                assignments.extend(scaled(lifetime, life / longest_life));
                assignments
            }
            Ending::Keys => self.stretched(length),
            Ending::Fade(field) => {
                /// The share of the bar for which it stays whole.
                const WHOLE: f64 = 0.8;
                let (value, fades_from) = (&field.value, rounded(WHOLE * length, 3));
                vec![field.assignment(format!("Keys([({fades_from}, {value}), ({length}, 0)])"))]
            }
            Ending::Never => Vec::new(),
        }
    }

    fn stretched(&self, length: f64) -> Vec<String> {
        let ends = self.tracks.iter().map(|track| track.list.end());
        let last_key = ends.fold(SHORTEST, f64::max);
        let old_length = Some(self.length).filter(|own| own.is_finite() && *own > 0.0);
        let factor = length / old_length.unwrap_or(last_key);
        let stretch = |track: &Track| {
            let mut list = track.list.clone();
            list.stretch(factor);
            track.field.assignment(list)
        };
        self.tracks.iter().map(stretch).collect()
    }
}

fn particles(emitter: &Emitter, lifetime: Field) -> Ending {
    Ending::Particles {
        lifetime,
        longest_life: emitter.longest_life().max(SHORTEST),
        goes_on: emitter.flows() || emitter.burst_interval.is_some_and(|own| own > 0.0),
    }
}

/// `None` unless the field is plain.
fn scaled(field: &Field, factor: f64) -> Option<String> {
    let numbers = Layout::Size.read(&field.value)?;
    let scaled = numbers.iter().map(|own| rounded(own * factor, 3));
    Some(field.assignment(numbers_ron(&scaled.collect::<Vec<_>>())))
}
