//! Compiles some pipelines on the worker's thread, and says how far that has got.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use crate::{
    Error,
    gpu::{Dialect, Pipelines},
    graph::PipelineList,
    worker::{self, Ticket},
};

/// How far [`Player::prepare`](crate::Player::prepare) has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pipelines that are ready.
    pub ready: usize,
    /// All that the scene can need.
    pub total: usize,
}

impl Progress {
    /// Whether all are ready.
    pub fn is_done(&self) -> bool {
        self.ready == self.total
    }

    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        self.ready as f32 / self.total.max(1) as f32
    }
}

pub struct Compilation {
    total: usize,
    /// The pipelines that were missing when it began, and how many of them have been tried.
    missing: Arc<PipelineList>,
    tried: Arc<AtomicUsize>,
    ticket: Ticket,
}

impl Compilation {
    /// `missing` are those of `total` that are not ready.
    pub fn start(
        missing: PipelineList,
        total: usize,
        pipelines: &Pipelines,
        dialect: Dialect,
    ) -> Self {
        let missing = Arc::new(missing);
        let tried = Arc::<AtomicUsize>::default();
        let for_worker = (pipelines.clone(), missing.clone(), Arc::downgrade(&tried));
        let ticket = worker::run(move || {
            let (pipelines, missing, tried) = for_worker;
            for pipeline in missing.iter() {
                // Nothing waits for the rest any more.
                let Some(tried) = tried.upgrade() else { return };
                // Whoever needs one that fails tries again, and reports that.
                let _ = pipelines.get(pipeline, dialect);
                tried.fetch_add(1, Ordering::Release);
            }
        });
        Self {
            total,
            missing,
            tried,
            ticket,
        }
    }

    /// Whether the worker has done all that it will.
    pub fn is_over(&self) -> bool {
        self.missing.is_empty() || self.ticket.is_done()
    }

    /// It is done only once each pipeline is known to be good. With no worker, each call compiles one.
    pub fn progress(&self, pipelines: &Pipelines, dialect: Dialect) -> Result<Progress, Error> {
        let is_over = self.is_over();
        let mut tried = self.tried.load(Ordering::Acquire);
        if is_over {
            tried = (tried + 1).min(self.missing.len());
            self.tried.store(tried, Ordering::Release);
            for pipeline in self.missing.iter().take(tried) {
                pipelines.get(pipeline, dialect)?;
            }
        }
        let left = (self.missing.len() - tried).max(usize::from(!is_over));
        Ok(Progress {
            ready: self.total - left,
            total: self.total,
        })
    }
}
