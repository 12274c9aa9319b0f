//! Finds the field to change.

use std::sync::Arc;

use super::{
    cost::{Cause, Cost},
    sizes::{line_pieces, trail_pieces},
};
use crate::{
    budget::{Bytes, Shortfall},
    diagnostic::{Diagnostic, Span},
    scene::{Emitter, Node, NodeKind, Scene},
    value::Clock,
};

/// The report that `subject` would take too much. `scene` is the one that the cost was worked out
/// from.
pub fn refusal(cost: Cost, scene: &Scene, subject: &str, shortfall: Shortfall) -> Diagnostic {
    let refusal = Diagnostic::error(format!("{subject} would take {shortfall}"));
    let Some(node) = scene.nodes.get(cost.culprit).filter(|_| cost.share > 0) else {
        return refusal;
    };
    let mut culprit = Culprit::new(scene, node, cost.cause);
    culprit.bytes = cost.share;
    culprit.explain(refusal)
}

/// A node that takes memory, with the fields that would make it take less.
pub struct Culprit {
    path: Arc<str>,
    cause: Cause,
    /// The weightiest first.
    fields: Vec<&'static str>,
    /// Of that first field, or else of the node.
    span: Span,
    pub bytes: u64,
}

impl Culprit {
    pub fn new(scene: &Scene, node: &Node, cause: Cause) -> Self {
        let (own_names, own_factor) = own_fields(node, cause);
        let mut written: Vec<_> = own_names
            .iter()
            .filter_map(|name| node.costly_fields.get(name))
            .collect();
        let lineage = std::iter::successors(Some(node), |node| {
            node.parent.map(|parent| &scene.nodes[parent])
        });
        if let Some(copied) = lineage
            .filter(|node| node.common.copies > 1)
            .max_by_key(|node| node.common.copies)
        {
            let place = if f64::from(copied.common.copies) > own_factor {
                0
            } else {
                written.len()
            };
            written.splice(place..place, copied.costly_fields.get("copies"));
        }
        let span = written.first().map_or(&node.span, |(_, span)| span).clone();
        Self {
            path: node.path.clone(),
            cause,
            fields: written.iter().map(|(name, _)| *name).collect(),
            span,
            bytes: 0,
        }
    }

    /// Says what it takes, and which fields to change.
    pub fn explain(&self, refusal: Diagnostic) -> Diagnostic {
        self.point(refusal.hint(format!(
            "`{}` takes {} for {}",
            self.path,
            Bytes(self.bytes),
            self.cause.noun()
        )))
    }

    /// Points a refusal at the field that counts for most, and names the others that would help.
    pub fn point(&self, refusal: Diagnostic) -> Diagnostic {
        let names: Vec<_> = self.fields.iter().map(|name| format!("`{name}`")).collect();
        let placed = refusal.at(&self.span);
        if names.is_empty() {
            placed
        } else {
            placed.hint(format!("reduce {}", names.join(" or ")))
        }
    }
}

/// The node's fields that a cause grows with, the weightiest first, and how many things they make.
fn own_fields(node: &Node, cause: Cause) -> (&'static [&'static str], f64) {
    match (cause, &node.kind) {
        (Cause::States, _) if node.links.is_fired => (&["burst_count", "trail"], f64::MAX),
        (Cause::States, NodeKind::Emitter(emitter, _)) => {
            let births = emitter.births_within(node.particles.chain_seconds) as f64;
            (
                fields_of_births(emitter, node.particles.chain_seconds, births),
                births,
            )
        }
        (Cause::Motion, _) => (&["lifetime", "rate"], node.particles.chain_seconds),
        (Cause::Ribbons, NodeKind::Trail(trail, _)) => (
            &["seconds"],
            trail_pieces(trail, trail.seconds.largest_magnitude()) as f64,
        ),
        (Cause::Ribbons, NodeKind::Line(line, _)) => (
            &["wave", "jag", "points"],
            line_pieces(line, Clock::default(), 1.0) as f64,
        ),
        (Cause::Layers, _) => (&["effects"], node.effects().len() as f64),
        (Cause::Letters, _) => (&["size"], 1.0),
        _ => (&[], 1.0),
    }
}

fn fields_of_births(emitter: &Emitter, seconds: f64, births: f64) -> &'static [&'static str] {
    let in_bursts = emitter.bursts_within(seconds) * f64::from(emitter.burst());
    if in_bursts > births / 2.0 {
        &["burst_count", "trail", "sub_emitters"]
    } else if emitter.rate_over_distance.largest_magnitude() > 0.0 {
        &[
            "rate_over_distance",
            "rate",
            "lifetime",
            "trail",
            "sub_emitters",
        ]
    } else {
        &["rate", "lifetime", "trail", "sub_emitters"]
    }
}
