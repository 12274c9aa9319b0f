//! GPU objects with what the pools need to know of them.

/// Frames that something unused is kept.
pub const MOST_IDLE_FRAMES: u64 = 120;
/// The same when memory is wanted back soon.
pub const FEW_IDLE_FRAMES: u64 = 2;

#[derive(Clone)]
pub struct Tracked<T> {
    pub raw: T,
    /// A number that no other object has had, by which bind groups are found.
    pub serial: u64,
    pub last_used: u64,
}

pub type TrackedView = Tracked<wgpu::TextureView>;

/// Makes objects, and counts them and the frames.
pub struct Tracker {
    pub device: wgpu::Device,
    pub frame: u64,
    pub created: u64,
    last_serial: u64,
}

impl Tracker {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            frame: 0,
            created: 0,
            last_serial: 0,
        }
    }

    pub fn track<T>(&mut self, raw: T) -> Tracked<T> {
        self.created += 1;
        self.borrow(raw)
    }

    /// The same for what has been counted as made already, here or elsewhere.
    pub fn borrow<T>(&mut self, raw: T) -> Tracked<T> {
        self.last_serial += 1;
        Tracked {
            raw,
            serial: self.last_serial,
            last_used: self.frame,
        }
    }

    pub fn create_texture(&mut self, descriptor: &wgpu::TextureDescriptor) -> TrackedView {
        let texture = self.device.create_texture(descriptor);
        self.track(texture.create_view(&Default::default()))
    }

    pub fn idle_frames<T>(&self, object: &Tracked<T>) -> u64 {
        self.frame - object.last_used
    }
}
