//! The list of all kinds of node.

use super::{
    drawn::{Blob, Ellipse, Line, Rect, Sprite, Text, Trail},
    emitter::Emitter,
    force_field::ForceField,
    node::{Common, Group, Include, Look},
    region::PostProcess,
    settings::Settings,
};
use crate::scene::{
    decode::Catalog,
    record::{Record, RecordInfo},
};

/// Each kind of node, as its own fields and those that it shares.
pub fn node_records() -> Vec<Vec<&'static RecordInfo>> {
    let drawn = [
        Group::info(),
        Sprite::info(),
        Rect::info(),
        Ellipse::info(),
        Text::info(),
        Blob::info(),
        Line::info(),
        Trail::info(),
        Include::info(),
        Emitter::info(),
    ];
    let unseen = [ForceField::info(), PostProcess::info()];
    let drawn = drawn.map(|own| vec![own, Common::info(), Look::info()]);
    let unseen = unseen.map(|own| vec![own, Common::info()]);
    drawn.into_iter().chain(unseen).collect()
}

pub fn catalog() -> Catalog {
    Catalog {
        scene: vec![Settings::info()],
        nodes: node_records(),
    }
}
