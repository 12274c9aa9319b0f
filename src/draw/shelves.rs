//! Lays rectangles side by side, in rows.

use glam::UVec2;

#[derive(Clone, Copy)]
pub struct Shelves {
    room: UVec2,
    /// Where the next goes, if it fits in that row.
    next: UVec2,
    /// What all so far take, from the top left.
    pub used: UVec2,
}

impl Shelves {
    pub fn new(room: UVec2) -> Self {
        Self {
            room,
            next: UVec2::ZERO,
            used: UVec2::ZERO,
        }
    }

    /// The corner of a new rectangle; `None` if there is no room for it.
    pub fn add(&mut self, size: UVec2) -> Option<UVec2> {
        let corner = if self.next.x + size.x <= self.room.x {
            self.next
        } else {
            UVec2::new(0, self.used.y)
        };
        if (corner + size).cmpgt(self.room).any() {
            return None;
        }
        self.next = corner + UVec2::new(size.x, 0);
        self.used = self.used.max(corner + size);
        Some(corner)
    }
}
