//! What a load works out about a node, so that no frame has to.

use std::sync::Arc;

use glam::Affine3A;

use crate::{
    assets::figure::{EdgeTree, PatchTable},
    diagnostic::Span,
    syntax::Value,
};

/// Of its own transform, without its parents'.
#[derive(Clone, Copy, Default)]
pub struct TransformFacts {
    /// Whether `position` is written, which moves a region's default centre.
    pub is_placed: bool,
    /// Whether it changes with time.
    pub moves: bool,
    /// Whether tuning its `rotation` could change its default facing.
    pub may_tilt: bool,
    /// The transform, if it is neither animated nor random.
    pub fixed: Option<Affine3A>,
}

/// Hashes of what a node was made from, which stay the same through edits of other things.
#[derive(Clone, Copy, Default)]
pub struct Fingerprints {
    /// Of all that decides where it is and when, with its ancestors'.
    pub placement: u64,
    /// Of that and its kind's own fields. For an emitter, also of all the nodes that act on its particles.
    pub motion: u64,
}

/// How other nodes name it, and it them.
#[derive(Default)]
pub struct Links {
    /// Whether a region has it among its `targets`.
    pub is_targeted: bool,
    /// Whether an effect reads its picture, so that it is not drawn itself.
    pub is_read_by_effect: bool,
    /// For an emitter: the indices of the emitters that its `sub_emitters` name.
    pub fires: Vec<usize>,
    /// For each of those: the most that one particle bears.
    pub births: Vec<u32>,
    /// The events that each particle keeps for them all.
    pub event_slots: u32,
    /// Whether it takes or gives more than one plain event.
    pub passes_on: bool,
    /// For an emitter: the index of the node that its particles seek.
    pub seeks: Option<usize>,
    /// For an emitter or a collider: the index of the node that its shape is `From`.
    pub figure: Option<usize>,
    /// Whether particles seek it, start on it or bounce off it.
    pub is_used_by_particles: bool,
    /// For an emitter: whether another's `sub_emitters` name it.
    pub is_fired: bool,
}

/// What has been made of the node that a shape is `From`, if that has a fixed figure.
#[derive(Default)]
pub struct FixedFigure {
    /// For an emitter.
    pub patches: Option<Arc<PatchTable>>,
    /// For a collider: one for each cell.
    pub silhouettes: Option<Arc<Vec<EdgeTree>>>,
}

/// For an emitter.
#[derive(Clone, Copy, Default)]
pub struct ParticleFacts {
    /// Seconds from a birth until the last of its descendants is gone.
    pub chain_seconds: f64,
    /// The most particles alive at once, whoever fires them.
    pub capacity: u64,
}

/// Times on a node's own clock; infinite for never.
#[derive(Clone, Copy, Default)]
pub struct Ending {
    /// When it stops changing.
    pub still: f64,
    /// When nothing of it is left.
    pub gone: f64,
}

/// Times on a node's own clock that do not depend on other nodes.
#[derive(Clone, Copy, Default)]
pub struct OwnTimes {
    /// Of what it draws or does itself. For an emitter, of its births.
    pub ending: Ending,
    /// When its opacity or its scale has taken it and its children away for good.
    pub vanishes: f64,
    /// When its transform, its opacity and its effects stop changing.
    pub settles: f64,
    /// On its parent's clock: when the last of its copies may start.
    pub last_start: f64,
}

/// How long a node and its children last, on its own clock.
#[derive(Clone, Copy, Default)]
pub struct Lifespan {
    pub ending: Ending,
    /// The longest that its particles and trails remember.
    pub tail: f64,
    /// When one cycle of every emitter is over.
    pub cycle: f64,
    /// Whether it holds a force field or a collider, whose work shows for as long as any particle lives.
    pub has_fields: bool,
    /// For the top nodes of an included scene that is seamless, the length of its loop.
    pub included_loop: Option<f64>,
}

impl Lifespan {
    /// The longest after which what has been done to the node can still show.
    pub fn memory(&self) -> f64 {
        let gone = Some(self.ending.gone).filter(|gone| gone.is_finite());
        self.tail.max(self.cycle).max(gone.unwrap_or(0.0))
    }
}

/// Where a node's fields that multiply its memory are written, so that a refusal can point there.
#[derive(Default)]
pub struct CostlyFields(Vec<(&'static str, Span)>);

impl CostlyFields {
    const NAMES: [&str; 13] = [
        "copies",
        "rate",
        "rate_over_distance",
        "burst_count",
        "lifetime",
        "trail",
        "sub_emitters",
        "seconds",
        "wave",
        "jag",
        "points",
        "effects",
        "size",
    ];

    pub fn of(node: &Value) -> Self {
        let written = |name: &'static str| Some((name, node.get(name)?.span.clone()));
        Self(Self::NAMES.into_iter().filter_map(written).collect())
    }

    /// The field with its place, if it is written.
    pub fn get(&self, name: &str) -> Option<&(&'static str, Span)> {
        self.0.iter().find(|(written, _)| *written == name)
    }
}
