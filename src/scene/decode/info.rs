//! A field's declaration as data: its name, type, default, range and sentence.

/// The numbers that a field allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub min: f32,
    pub max: f32,
    /// Whether `min` itself is refused.
    pub above: bool,
    pub per_particle: PerParticle,
    /// Whether it says how long something lasts, which a load must know the most of.
    pub is_lasting: bool,
}

/// When a particle reads a field of its emitter, which decides whether that takes `Life` and `Vary`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PerParticle {
    Never,
    AtBirth,
    AsItMoves,
    AsItIsDrawn,
}

impl Rule {
    pub const ANY: Self = Self::between(f32::MIN, f32::MAX);
    pub const NOT_NEGATIVE: Self = Self::between(0.0, f32::MAX);
    pub const POSITIVE: Self = Self {
        above: true,
        ..Self::NOT_NEGATIVE
    };
    pub const SHARE: Self = Self::between(0.0, 1.0);
    pub const SECONDS: Self = Self::between(0.0, crate::limits::SECONDS as f32);

    pub const fn between(min: f32, max: f32) -> Self {
        Self {
            min,
            max,
            above: false,
            per_particle: PerParticle::Never,
            is_lasting: false,
        }
    }

    pub const fn lasting(self) -> Self {
        Self {
            is_lasting: true,
            ..self
        }
    }

    pub const fn at_birth(self) -> Self {
        self.read(PerParticle::AtBirth)
    }

    pub const fn as_it_moves(self) -> Self {
        self.read(PerParticle::AsItMoves)
    }

    pub const fn as_it_is_drawn(self) -> Self {
        self.read(PerParticle::AsItIsDrawn)
    }

    const fn read(self, per_particle: PerParticle) -> Self {
        Self {
            per_particle,
            ..self
        }
    }

    /// Of `Life` and `Vary`, those that it takes on an emitter.
    pub fn particle_forms(self) -> &'static [&'static str] {
        match self.per_particle {
            PerParticle::Never => &[],
            PerParticle::AtBirth => &["Vary"],
            _ => &["Life", "Vary"],
        }
    }

    pub fn allows(self, number: f32) -> bool {
        (self.min..=self.max).contains(&number) && !(self.above && number == self.min)
    }

    /// The constraint in words; empty if there is none.
    pub fn describe(self) -> String {
        let Self {
            min, max, above, ..
        } = self;
        match (min > f32::MIN, above, max < f32::MAX) {
            (false, _, false) => String::new(),
            (false, _, true) => format!("at most {max}"),
            (true, false, false) => format!("at least {min}"),
            (true, true, false) => format!("above {min}"),
            (true, false, true) => format!("from {min} to {max}"),
            (true, true, true) => format!("above {min} and at most {max}"),
        }
    }
}

/// What a field holds.
#[derive(Clone, Debug)]
pub enum Type {
    Bool,
    Whole,
    /// A number that cannot be animated.
    Constant,
    Number,
    Vector,
    /// A vector, or one number for all its components.
    Size,
    Range,
    Color,
    Text,
    /// A path, or one of the keywords.
    File(Vec<String>),
    /// The name of a node.
    NodeName,
    Keyword(Vec<String>),
    Easing,
    /// `(place, value)` entries, each perhaps with an easing.
    Stops(Box<Type>),
    List(Box<Type>),
    /// One, or a list of them.
    OneOrList(Box<Type>),
    Map,
    Record(&'static RecordInfo),
    OneOf(Vec<&'static RecordInfo>),
    Node,
    Effect,
}

impl Type {
    /// For keywords: the same, or else a path.
    pub fn or_file(self) -> Self {
        match self {
            Self::Keyword(names) => Self::File(names),
            other => other,
        }
    }

    /// For what may be one or a list: the type of one.
    pub fn single(&self) -> &Self {
        match self {
            Self::OneOrList(one) => one,
            other => other,
        }
    }

    pub fn is_animatable(&self) -> bool {
        matches!(
            self,
            Self::Number | Self::Vector | Self::Size | Self::Range | Self::Color
        )
    }
}

#[derive(Clone, Debug)]
pub struct FieldInfo {
    pub name: String,
    pub doc: String,
    /// As RON; empty where the sentence explains what happens without it.
    pub default: String,
    pub rule: Rule,
    pub kind: Type,
}

#[derive(Clone, Debug)]
pub struct RecordInfo {
    pub name: String,
    pub doc: String,
    pub fields: Vec<FieldInfo>,
}

impl RecordInfo {
    pub fn field(&self, name: &str) -> Option<&FieldInfo> {
        self.fields.iter().find(|field| field.name == name)
    }
}
