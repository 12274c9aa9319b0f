//! The player's methods that join it to a host's renderer: cameras, textures and frames.

use super::Player;
use crate::{
    Error, HostTexture, Progress, Renderer, Target,
    live::{axes::Axes, snapshot::FrameSnapshot},
    world::Camera,
};

impl Player {
    /// Says how the game's world lies, for all the positions, rotations and cameras that it gives from
    /// now on. Values of parameters stay as a scene would write them.
    pub fn set_axes(&mut self, axes: Axes) {
        self.axes = axes;
    }

    /// Looks through this camera instead of the scene's, or with `None` through the scene's again.
    /// [`Self::draw`] refuses one that cannot be looked through.
    pub fn set_camera(&mut self, camera: Option<Camera>) {
        self.events.camera = camera.map(|camera| self.axes.camera_in_scene(camera));
    }

    /// Makes one of the game's textures stand for this name, wherever a scene writes it in place of a
    /// picture file. It outranks a file of that name, which can thus stand in for it in `fxrun`'s window. If there
    /// is no such file, begin with [`Self::unloaded`], bind, and then [`Self::reload`].
    pub fn bind_texture(&mut self, name: &str, texture: HostTexture) -> Result<(), Error> {
        texture.check(name).map_err(Error::Invalid)?;
        self.rebind(name, Some(texture))
    }

    /// Gives the name back to its file, and lets go of the texture. That fails if the scene needs it.
    pub fn unbind_texture(&mut self, name: &str) -> Result<(), Error> {
        if self.document.loader.assets.bound.get(name).is_none() {
            return Err(Error::Invalid(format!("no texture is bound to `{name}`")));
        }
        self.rebind(name, None)
    }

    fn rebind(&mut self, name: &str, texture: Option<HostTexture>) -> Result<(), Error> {
        let bound = &mut self.document.loader.assets.bound;
        let before = bound.clone();
        bound.set(name, texture);
        if !self.is_loaded {
            return Ok(());
        }
        let edits = self.edit_history();
        let loaded = self.change(|document, room| document.replace(&edits, room));
        if loaded.is_err() {
            self.document.loader.assets.bound = before;
        }
        loaded
    }

    /// Compiles, on another thread, all that frames on such a target can need, and uploads the scene's
    /// pictures. Call it in each frame of a loading screen until it [is done](Progress::is_done), after
    /// [`Self::param`] and [`Self::set_camera`]. Nothing is drawn.
    pub fn prepare(&self, renderer: &mut Renderer, target: &Target) -> Result<Progress, Error> {
        renderer.prepare(self.snapshot(), target)
    }

    /// Records the frame at the clock's time. Nothing waits for the GPU. The encoder must be
    /// submitted, and before the next one that this renderer is used with.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
    ) -> Result<(), Error> {
        self.clock.is_drawn = true;
        renderer.draw(encoder, self.snapshot(), target)
    }

    /// The frame at the clock's time, to be drawn on another thread.
    pub fn take_snapshot(&mut self) -> FrameSnapshot {
        self.clock.is_drawn = true;
        FrameSnapshot {
            scene: self.scene.clone(),
            events: self.events.clone(),
            time: self.clock.now,
            budget: self.document.loader.assets.budget,
            axes: self.axes,
        }
    }
}
