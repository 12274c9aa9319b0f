//! The events of single nodes and effects: cues, fades and moves.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::moves::Moves;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Play,
    Stop,
    Reset,
    Trigger(Option<Vec3>),
}

#[derive(Clone, Copy, Debug)]
pub struct TimedCue {
    pub time: f64,
    pub cue: Cue,
    /// Seeds what the cue starts.
    pub serial: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Fade {
    pub time: f64,
    pub to: f32,
    pub seconds: f64,
}

/// What some fades make of a value: they leave `1 − replaced` of it, and add to that.
#[derive(Clone, Copy, Debug, Default)]
struct Blending {
    replaced: f32,
    added: f32,
}

impl Blending {
    /// With one more, as far as that has got at `time`.
    fn then(self, fade: &Fade, time: f64) -> Self {
        let share = if fade.seconds > 0.0 {
            ((time - fade.time) / fade.seconds).min(1.0) as f32
        } else {
            1.0
        };
        Self {
            replaced: self.replaced * (1.0 - share) + share,
            added: self.added * (1.0 - share) + fade.to * share,
        }
    }
}

/// The events of one node, effect or instance, each list in order of time.
#[derive(Clone, Debug, Default)]
pub struct EventTrack {
    pub cues: Vec<TimedCue>,
    fades: Vec<Fade>,
    /// All the fades before those, as one.
    forgotten_fades: Blending,
    pub moves: Moves,
}

impl EventTrack {
    pub fn cues_until(&self, time: f64) -> &[TimedCue] {
        &self.cues[..self.cues.partition_point(|cue| cue.time <= time)]
    }

    fn fades_until(&self, time: f64) -> &[Fade] {
        &self.fades[..self.fades.partition_point(|fade| fade.time <= time)]
    }

    /// After a seek backward, it takes the place of the cues that had come later.
    pub fn add_cue(&mut self, cue: TimedCue) {
        self.cues.truncate(self.cues_until(cue.time).len());
        // While the clock stands still, the same cues may come without end.
        let same_instant = self
            .cues
            .iter()
            .rev()
            .take_while(|other| other.time == cue.time);
        let last: Vec<_> = same_instant.take(3).map(|other| other.cue).collect();
        let is_trigger = |cue: &Cue| matches!(cue, Cue::Trigger(_));
        match last[..] {
            _ if is_trigger(&cue.cue) => self.cues.push(cue),
            [newest, ..] if newest == cue.cue => {}
            [a, b, c] if b == cue.cue && a == c && !is_trigger(&a) => drop(self.cues.pop()),
            _ => self.cues.push(cue),
        }
    }

    /// Likewise.
    pub fn add_fade(&mut self, fade: Fade) {
        self.fades.truncate(self.fades_until(fade.time).len());
        // One that is taken over at its start has done nothing, unless it takes no time.
        let is_undone =
            |last: &mut Fade| last.time == fade.time && (last.seconds > 0.0 || fade.seconds == 0.0);
        while self.fades.pop_if(is_undone).is_some() {}
        self.fades.push(fade);
    }

    /// `value` as the fades so far have left it.
    pub fn faded(&self, value: f32, time: f64) -> f32 {
        let all = self.blending_of(self.fades_until(time), time);
        value * (1.0 - all.replaced) + all.added
    }

    /// Of the oldest fades. Each ends where the next takes over, and the last at `time`.
    fn blending_of(&self, fades: &[Fade], time: f64) -> Blending {
        let ends = fades.iter().skip(1).map(|next| next.time).chain([time]);
        fades
            .iter()
            .zip(ends)
            .fold(self.forgotten_fades, |all, (fade, end)| all.then(fade, end))
    }

    /// Drops what no frame after `horizon` depends on.
    pub fn forget_before(&mut self, horizon: f64) {
        self.forget_cues_before(horizon);

        if let Some((newest, older)) = self.fades_until(horizon).split_last() {
            let count = older.len();
            self.forgotten_fades = self.blending_of(older, newest.time);
            self.fades.drain(..count);
        }
        self.moves.forget_before(horizon);
    }

    /// Keeps the newest of each kind, but of plays the first since the last stop.
    fn forget_cues_before(&mut self, horizon: f64) {
        let old = self.cues_until(horizon);
        let newest =
            |is_wanted: fn(Cue) -> bool| old.iter().rposition(|timed| is_wanted(timed.cue));
        let last_stop = newest(|cue| cue == Cue::Stop);
        let mut since_the_stop = last_stop.unwrap_or(0)..old.len();
        let needed = [
            last_stop,
            newest(|cue| cue == Cue::Reset),
            newest(|cue| matches!(cue, Cue::Trigger(_))),
            since_the_stop.find(|&index| old[index].cue == Cue::Play),
        ];
        let old_count = old.len();
        let mut index = 0;
        self.cues.retain(|_| {
            let is_kept = index >= old_count || needed.contains(&Some(index));
            index += 1;
            is_kept
        });
    }
}

/// Those of a scene, or of one spawned instance.
#[derive(Clone, Default)]
pub struct NodeEvents {
    /// By node id.
    pub nodes: FxHashMap<u64, EventTrack>,
    /// By node id and effect id.
    pub effects: FxHashMap<(u64, u64), EventTrack>,
}
