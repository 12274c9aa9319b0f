//! How something is laid over what is behind it.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    #[default]
    Normal,
    Additive,
    Multiply,
    Screen,
    Premultiplied,
    Opaque,
    Subtract,
    Refract,
}

/// For what is drawn on a picture of its own: its blend there, and how that picture is laid down.
/// Together they give what it would have drawn without that picture.
#[derive(Clone, Copy, PartialEq)]
pub struct SplitBlend {
    pub inside: Blend,
    pub outside: Blend,
}

impl Blend {
    /// Whether what overlaps must be drawn from far to near.
    pub fn needs_sorting(self) -> bool {
        !matches!(
            self,
            Self::Additive | Self::Opaque | Self::Subtract | Self::Refract
        )
    }

    /// Whether a plain quad cannot show it.
    pub fn needs_surface(self) -> bool {
        matches!(self, Self::Opaque | Self::Refract)
    }

    /// For parts that overlap, such as particles.
    pub fn split_for_many(self) -> SplitBlend {
        let (inside, outside) = match self {
            Self::Multiply | Self::Screen => (self, self),
            Self::Subtract => (Self::Additive, self),
            // Added light has no alpha, so it adds by itself.
            _ => (self, Self::Normal),
        };
        SplitBlend { inside, outside }
    }

    /// For one shape, whose effects should see its alpha.
    pub fn split_for_one(self) -> SplitBlend {
        let (inside, outside) = match self {
            Self::Opaque | Self::Refract => (self, Self::Normal),
            _ => (Self::Normal, self),
        };
        SplitBlend { inside, outside }
    }
}
