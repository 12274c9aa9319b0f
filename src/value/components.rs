//! Vectors, ranges and colours that may be animated.

use glam::{Vec2, Vec3, Vec4};

use super::{Anim, Clock};

/// A vector, range or colour whose components are animated one by one.
#[derive(Clone, Debug)]
pub struct Components(pub [Anim; 4]);

impl std::ops::Deref for Components {
    type Target = [Anim; 4];

    fn deref(&self) -> &[Anim; 4] {
        &self.0
    }
}

impl Components {
    pub fn fixed(value: Vec4) -> Self {
        Self(value.to_array().map(Anim::Fixed))
    }

    #[inline]
    pub fn at(&self, clock: Clock) -> Vec4 {
        self.xyz(clock).extend(self.0[3].at(clock))
    }

    #[inline]
    pub fn xyz(&self, clock: Clock) -> Vec3 {
        self.xy(clock).extend(self.0[2].at(clock))
    }

    #[inline]
    pub fn xy(&self, clock: Clock) -> Vec2 {
        Vec2::new(self.0[0].at(clock), self.0[1].at(clock))
    }

    pub fn is_fixed(&self) -> bool {
        self.0.iter().all(Anim::is_fixed)
    }

    pub fn varies(&self) -> bool {
        self.0.iter().any(Anim::varies)
    }
}
