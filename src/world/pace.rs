//! A spawned instance's own time, which a host may slow, hurry or pause.

/// A paused clock creeps at this speed, a millisecond in three hours. What happens during a pause then
/// has a time of its own, and a seek to earlier in that pause does not show it.
const LEAST_SPEED: f64 = 1e-7;

/// From its `real` time on, the instance's own time runs from `own` at `speed`.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    real: f64,
    own: f64,
    speed: f64,
}

/// Until its first stretch, the two times are the same.
#[derive(Clone, Debug, Default)]
pub struct Pace(Vec<Stretch>);

impl Pace {
    pub fn is_plain(&self) -> bool {
        self.0.is_empty()
    }

    fn last_where(&self, has_begun: impl Fn(&Stretch) -> bool) -> Option<&Stretch> {
        self.0[..self.0.partition_point(has_begun)]
            .last()
            .or(self.0.first())
    }

    pub fn own_time(&self, real: f64) -> f64 {
        let stretch = self.last_where(|stretch| stretch.real <= real);
        stretch.map_or(real, |stretch| {
            stretch.own + (real - stretch.real) * stretch.speed
        })
    }

    pub fn real_time(&self, own: f64) -> f64 {
        match self.last_where(|stretch| stretch.own < own) {
            Some(stretch) => stretch.real + (own - stretch.own) / stretch.speed,
            None => own,
        }
    }

    /// After a seek backward, it takes the place of the speeds that had come later.
    pub fn set(&mut self, real: f64, speed: f64) {
        let own = self.own_time(real);
        let speed = speed.max(LEAST_SPEED);
        let stretch = Stretch { real, own, speed };
        if self.is_plain() {
            // It stands for all the time before, and rounds none of it.
            self.0.push(Stretch {
                real: 0.0,
                own: 0.0,
                speed: 1.0,
            });
        }
        let earlier = self.0.partition_point(|other| other.real < real);
        self.0.truncate(earlier.max(1));
        if self.0.last().is_none_or(|last| last.speed != speed) {
            self.0.push(stretch);
        }
    }

    pub fn forget_before(&mut self, real: f64) {
        let past = self.0.partition_point(|stretch| stretch.real <= real);
        self.0.drain(..past.saturating_sub(1));
    }
}
