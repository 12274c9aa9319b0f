//! Effects that a program adds, and goes on tuning through a handle.

use std::sync::Arc;

use super::document::EditHistory;
use crate::{
    Error,
    diagnostic::{Source, Span},
    scene::{
        Scene,
        path::{self, Change, Edit},
    },
};

/// An effect that [`Player::add_effect`](crate::Player::add_effect) added.
#[derive(Clone, Debug)]
pub struct EffectHandle(Arc<Source>);

impl EffectHandle {
    /// It knows the effect by the very text that added it.
    pub(crate) fn of(addition: &Edit) -> Self {
        Self(addition.span.source.clone())
    }

    fn wrote(&self, span: &Span) -> bool {
        Arc::ptr_eq(&span.source, &self.0)
    }

    pub(crate) fn path_in(&self, scene: &Scene) -> Result<String, Error> {
        for (id, node) in scene.nodes.iter().enumerate() {
            let mut effects = node.effects().iter();
            if let Some(index) = effects.position(|effect| self.wrote(&effect.span)) {
                return Ok(format!("{}.effects.{index}", scene.address(id)));
            }
        }
        Err(Error::StaleHandle)
    }

    fn index_in(&self, history: &EditHistory) -> Result<usize, Error> {
        let index = history
            .0
            .iter()
            .position(|live| self.wrote(&live.edit.span));
        index.ok_or(Error::StaleHandle)
    }

    /// Changes a field in the edit that added it.
    pub(crate) fn set_in(
        &self,
        history: &mut EditHistory,
        field: &str,
        ron: &str,
    ) -> Result<(), Error> {
        let index = self.index_in(history)?;
        if let Change::Add(effect) = &mut history.0[index].edit.change {
            let assignment = Edit::parse(&format!("{field}={ron}"), "set")?;
            path::set_in_effect(effect, &assignment)?;
        }
        Ok(())
    }

    /// Takes out the edit that added it, and those that tuned it.
    pub(crate) fn remove_from(&self, history: &mut EditHistory) -> Result<(), Error> {
        let index = self.index_in(history)?;
        let effect = history.0.remove(index).made();
        history.0.retain(|live| {
            let tuned = live.anchor.as_ref().map(|anchor| &anchor.thing);
            tuned != effect.as_ref()
        });
        Ok(())
    }
}
