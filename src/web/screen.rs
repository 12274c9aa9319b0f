//! Draws a player on a canvas.

use wasm_bindgen::prelude::*;
use wgpu::CurrentSurfaceTexture;

use super::{device::WebDevice, player::WebPlayer};
use crate::{Compile, Error, Gpu, Renderer, Target};

#[wasm_bindgen(js_name = Screen)]
pub struct WebScreen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    renderer: Renderer,
}

#[wasm_bindgen(js_class = Screen)]
impl WebScreen {
    #[wasm_bindgen(constructor)]
    pub fn new(device: &WebDevice, canvas: web_sys::HtmlCanvasElement) -> Result<Self, JsError> {
        let gpu = device.gpu.clone();
        let target = wgpu::SurfaceTarget::Canvas(canvas);
        let surface = device.instance.create_surface(target)?;
        // No frame has this size, so the first one configures the canvas.
        let mut config = surface
            .get_default_config(&device.adapter, 0, 0)
            .ok_or_else(unusable)?;
        config.alpha_mode = wgpu::CompositeAlphaMode::PreMultiplied;
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.may_submit = true;
        // A page has no loading screen, and a browser draws nothing until all that was asked for is compiled.
        renderer.compile = Compile::OnDemand;
        Ok(Self {
            renderer,
            gpu,
            surface,
            config,
        })
    }

    /// Gives the canvas this many pixels, or as many as the GPU allows, and draws the frame at the
    /// player's time.
    pub fn draw(&mut self, player: &mut WebPlayer, width: f64, height: f64) -> Result<(), JsError> {
        self.gpu.check()?;
        self.resize(width, height);
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            return Err(unusable().into());
        };
        let view = frame.texture.create_view(&Default::default());
        let target = Target::new(&view).composited();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        player.0.draw(&mut self.renderer, &mut encoder, &target)?;
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(frame);
        Ok(())
    }
}

impl WebScreen {
    fn resize(&mut self, width: f64, height: f64) {
        let limit = f64::from(self.gpu.device.limits().max_texture_dimension_2d);
        let scale = (limit / width.max(height)).min(1.0);
        let size = [width, height].map(|side| (side * scale).round().max(1.0) as u32);
        if size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
    }
}

fn unusable() -> Error {
    Error::Gpu("the canvas cannot be drawn on".into())
}
