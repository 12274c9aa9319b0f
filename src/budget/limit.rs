//! The limit on memory, stated or the machine's, and how passing it is worded.

use std::fmt;

use super::machine;

/// Any machine that runs fxrun has this much to spare, so it is not asked about less.
pub const UNCHECKED_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Budget {
    /// What is free on the machine at the time.
    #[default]
    Machine,
    Stated(u64),
}

impl Budget {
    /// Whether `needed` bytes can be had, of which `held` have been taken already.
    pub fn check(self, needed: u64, held: u64) -> Result<(), Shortfall> {
        if self == Self::Machine && needed.saturating_sub(held) <= UNCHECKED_BYTES {
            return Ok(());
        }
        if self == Self::Machine {
            machine::measure();
        }
        self.shortfall(needed, self.room(held)).map_or(Ok(()), Err)
    }

    /// The same for a scene that takes the place of the one that is running, and of its memory.
    pub fn check_in_place(self, needed: u64) -> Result<(), Shortfall> {
        self.check(needed, 0)
            .or_else(|_| self.check(needed, self.reusable()))
    }

    /// What a new scene may count on taking over from the one that is running.
    pub fn reusable(self) -> u64 {
        if self == Self::Machine {
            machine::held_by_this_process()
        } else {
            0
        }
    }

    pub fn shortfall(self, needed: u64, room: u64) -> Option<Shortfall> {
        (needed > room).then_some(Shortfall {
            needed,
            room,
            budget: self,
        })
    }

    /// The most that can be had, of which `held` has been taken already. It goes by the last
    /// measuring of the machine.
    pub fn room(self, held: u64) -> u64 {
        match self {
            // A tenth is left for what the estimates miss, and for other programs.
            Self::Machine => held.saturating_add(machine::last_free() / 10 * 9),
            Self::Stated(bytes) => bytes,
        }
    }
}

/// Reads as "3 GiB of memory, but …".
#[derive(Clone, Copy, Debug)]
pub struct Shortfall {
    needed: u64,
    room: u64,
    budget: Budget,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let needed = Bytes(self.needed);
        let room = Bytes(self.room);
        match self.budget {
            Budget::Machine => write!(f, "{needed} of memory, but this machine can spare {room}"),
            Budget::Stated(_) => write!(f, "{needed} of memory, but the budget is {room}"),
        }
    }
}

/// Reads as "512 MiB" or "1.5 GiB".
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.max(1).ilog(1024);
        let amount = self.0 as f64 / 1024_f64.powi(power as i32);
        let decimals = usize::from(power > 0 && amount < 100.0);
        write!(f, "{amount:.decimals$} {}", UNITS[power as usize])
    }
}
