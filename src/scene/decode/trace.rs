//! What reading some values has depended on and left behind, so that a later load can skip reading them.

use std::mem;

use super::decoder::Decoder;
use crate::{assets::AssetUses, diagnostic::Diagnostics, limits, syntax::Value, value::hash};

pub struct Trace {
    params: Vec<(String, Value)>,
    assets: AssetUses,
    warnings: Diagnostics,
    lasting_uses: Vec<(usize, f32)>,
    values_read: usize,
}

impl Decoder<'_> {
    /// Of all that decides how the present file's values are read, beside what a [`Trace`] holds.
    pub fn context_key(&self) -> u64 {
        hash::key((
            self.scope.key(),
            self.linear,
            &self.asset_dirs,
            self.driven.key(),
            self.assets.bound.key(),
        ))
    }

    /// Runs `read`. There is no trace if reading again might go otherwise, or would report an error.
    pub fn tracing<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Option<Trace>) {
        self.params_read.clear();
        self.assets.take_uses();
        let found_before = mem::take(&mut self.found);
        let lasting_before = self.driven.lasting_uses.len();
        let values_before = self.values_read;

        let result = read(self);

        let trace = Trace {
            params: mem::take(&mut self.params_read),
            assets: self.assets.take_uses(),
            warnings: mem::replace(&mut self.found, found_before),
            lasting_uses: self.driven.lasting_uses[lasting_before..].to_vec(),
            values_read: self.values_read - values_before,
        };
        self.report_again(&trace);
        let is_whole = self.values_read <= limits::VALUES && trace.assets.are_complete();
        let is_good = is_whole && !trace.warnings.has_errors() && !self.may_meet_a_refusal(&trace);
        (result, is_good.then_some(trace))
    }

    /// Leaves behind what that reading did, if it would go the same way now. Returns whether it would.
    pub fn retrace(&mut self, trace: &Trace) -> bool {
        let is_unchanged = |(name, then): &(String, Value)| {
            self.scope
                .params
                .get(name)
                .is_some_and(|now| now.is_written_as(then))
        };
        let is_same = self.values_read + trace.values_read <= limits::VALUES
            && !self.may_meet_a_refusal(trace)
            && trace.params.iter().all(is_unchanged)
            && self.assets.use_again(&trace.assets);
        if is_same {
            self.values_read += trace.values_read;
            self.driven.lasting_uses.extend(&trace.lasting_uses);
            self.report_again(trace);
        }
        is_same
    }

    /// Once a driven parameter has been refused, its later uses are read otherwise.
    fn may_meet_a_refusal(&self, trace: &Trace) -> bool {
        self.driven.has_refusals && !trace.params.is_empty()
    }

    fn report_again(&mut self, trace: &Trace) {
        for report in trace.warnings.iter() {
            self.found.push(report.clone());
        }
    }
}
