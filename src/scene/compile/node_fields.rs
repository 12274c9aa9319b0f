//! Sorts a node's fields into the records that hold them, and notes what they were made from.

use std::ptr;

use crate::{
    scene::{
        decode::Decoder,
        model::{Appearance, Common, Fingerprints, Look, WrittenNode},
        record::{Record, RecordInfo},
    },
    syntax::Field,
    value::{Anim, hash},
};

/// Beside [`Common`]'s, these decide where a node is.
const PLACING_FIELDS: [&str; 3] = ["ui", "anchor", "facing"];

pub struct NodeFields<T> {
    /// Its kind's own, then those that it shares.
    pub records: &'static [&'static RecordInfo],
    common: Common,
    own: T,
    look: Look,
    appearance: Appearance,
    switch: Option<Anim>,
    has_plain_fields: bool,
    has_constant_fields: bool,
    is_driven: bool,
    fingerprints: Fingerprints,
}

impl<T: Record> NodeFields<T> {
    pub fn new(kinds: &'static [Vec<&'static RecordInfo>]) -> Self {
        let kind = kinds.iter().find(|records| ptr::eq(records[0], T::info()));
        Self {
            records: kind.map_or(&[], Vec::as_slice),
            common: Common::default(),
            own: T::default(),
            look: Look::default(),
            appearance: Appearance::default(),
            switch: None,
            has_plain_fields: true,
            has_constant_fields: true,
            is_driven: false,
            fingerprints: Fingerprints::default(),
        }
    }

    /// False if the node has no such field.
    pub fn read(&mut self, field: &Field, decoder: &mut Decoder) -> bool {
        let Field { key, value, .. } = field;
        let unfixed_before = decoder.unfixed_values;
        let changing_before = decoder.changing_values;
        let claims_before = decoder.driven.claims;
        decoder.fingerprint = hash::mix_text(value.content_key(), key);
        if self.own.set(key, value, decoder) {
            self.has_plain_fields &= decoder.unfixed_values == unfixed_before;
            self.has_constant_fields &= decoder.changing_values == changing_before;
            self.is_driven |= decoder.driven.claims != claims_before;
            // The order in which fields are written does not count.
            self.fingerprints.motion ^= decoder.fingerprint;
            return true;
        }
        if key == "enabled" {
            self.switch = decoder.driven_switch(value);
        }
        let is_switch = key == "enabled" && self.switch.is_some();
        let is_common = is_switch || self.common.set(key, value, decoder);
        let is_known = is_common
            || (self.takes(Look::info()) && self.look.set(key, value, decoder))
            || (self.takes(Appearance::info()) && self.appearance.set(key, value, decoder));
        if is_common || PLACING_FIELDS.contains(&key.as_str()) {
            self.fingerprints.placement ^= decoder.fingerprint;
        }
        is_known
    }

    fn takes(&self, shared: &RecordInfo) -> bool {
        self.records.iter().any(|record| ptr::eq(*record, shared))
    }

    /// Returns its kind's own.
    pub fn give_to(self, node: &mut WrittenNode) -> T {
        node.common = self.common;
        node.look = self.look;
        node.appearance = self.appearance;
        node.switch = self.switch;
        node.has_plain_fields = self.has_plain_fields;
        node.has_constant_fields = self.has_constant_fields && !self.is_driven;
        node.is_driven = self.is_driven;
        node.own_fingerprints = self.fingerprints;
        self.own
    }
}
