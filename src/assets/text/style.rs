//! What a scene may choose about a text's letters.

use std::sync::Arc;

#[cfg(feature = "fonts")]
use parley::fontique::Blob;

use crate::assets::File;

#[derive(Clone)]
pub enum Font {
    Sans,
    Bold,
    Mono,
    File(Arc<File>),
}

impl Font {
    pub fn key(&self) -> u64 {
        match self {
            Self::Sans => 0,
            Self::Bold => 1,
            Self::Mono => 2,
            Self::File(file) => file.key,
        }
    }

    #[cfg(feature = "fonts")]
    pub(super) fn blob(&self) -> Blob<u8> {
        Blob::new(match self {
            Self::Sans => Arc::new(dejavu::sans::regular()),
            Self::Bold => Arc::new(dejavu::sans::bold()),
            Self::Mono => Arc::new(dejavu::sans_mono::regular()),
            Self::File(file) => Arc::new(file.bytes.clone()),
        })
    }
}

/// Which part of each line sits at the node's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Align {
    Left,
    Center,
    Right,
}
