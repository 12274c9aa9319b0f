//! The window, and one frame on it.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};
use winit::{dpi::LogicalSize, event::WindowEvent, event_loop::ActiveEventLoop, window::Window};

use super::{
    Options,
    inspector::Inspector,
    swapchain::{Swapchain, WindowSurface},
};
use crate::{
    Compile, Gpu, Offscreen, Renderer, Target, control::Session, graph::TextureDesc, world::Bounds,
};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    pub renderer: Renderer,
    /// The least time between frames; a display that does not pace them would otherwise be flooded.
    pub frame_interval: Duration,
    surface: WindowSurface,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    /// What the scene is drawn into while the inspector's panels take part of the window.
    inset: (wgpu::TextureView, egui::TextureId),
}

impl Screen {
    pub fn open(
        events: &ActiveEventLoop,
        session: &mut Session,
        options: &Options,
    ) -> anyhow::Result<Self> {
        let player = &session.player;
        let settings = &session.player.config().window;
        let size = options
            .size
            .or(settings.size.map(UVec2::from))
            .unwrap_or(player.scene.size().as_uvec2())
            .clamp(UVec2::ONE, UVec2::splat(8192));
        let title = settings.title.clone().unwrap_or(format!(
            "{} – fxrun",
            player
                .document
                .loader
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
        ));
        let window = Arc::new(
            events.create_window(
                Window::default_attributes()
                    .with_title(title)
                    .with_inner_size(LogicalSize::new(size.x, size.y)),
            )?,
        );
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
                Box::new(events.owned_display_handle()),
            ));
        let surface = instance.create_surface(window.clone());
        let (gpu, adapter) = Gpu::open(&instance, surface.as_ref().ok())?;
        let surface = surface?;
        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .with_context(|| format!("{} cannot draw to this window", adapter.get_info().name))?;
        // The shader encodes and dithers, so a surface that does neither is best.
        let offered = surface.get_capabilities(&adapter).formats;
        config.format = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm]
            .into_iter()
            .find(|format| offered.contains(format))
            .unwrap_or(config.format);
        let is_synced = settings.vsync != Some(false);
        config.present_mode = if is_synced {
            wgpu::PresentMode::AutoVsync
        } else {
            wgpu::PresentMode::AutoNoVsync
        };
        let refresh = window
            .current_monitor()
            .and_then(|monitor| monitor.refresh_rate_millihertz())
            .filter(|&rate| rate > 0)
            .unwrap_or(60_000);

        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.compile = Compile::InBackground;
        session.rendering.apply_to(&mut renderer);
        session.offscreen = Some(Offscreen::beside(gpu.clone(), &renderer));
        let input = egui_winit::State::new(
            Inspector::context(),
            egui::ViewportId::ROOT,
            &*window,
            Some(window.scale_factor() as f32),
            None,
            None,
        );
        let mut painter = egui_wgpu::Renderer::new(
            &gpu.device,
            config.format,
            egui_wgpu::RendererOptions {
                dithering: false,
                ..Default::default()
            },
        );
        let view = inset_view(&gpu, UVec2::ONE, config.format);
        let inset = (
            view.clone(),
            painter.register_native_texture(&gpu.device, &view, wgpu::FilterMode::Nearest),
        );
        let frame_interval = if is_synced {
            Duration::from_secs_f64(900.0 / f64::from(refresh))
        } else {
            Duration::ZERO
        };
        let surface = WindowSurface {
            window: window.clone(),
            gpu: gpu.clone(),
            instance,
            surface,
            config,
            size: None,
        };
        Ok(Self {
            window,
            gpu,
            renderer,
            frame_interval,
            surface,
            input,
            painter,
            inset,
        })
    }

    /// Returns whether the inspector took the event for itself, and whether it wants to be redrawn.
    pub fn offer_to_inspector(
        &mut self,
        event: &WindowEvent,
        inspector: &Inspector,
    ) -> (bool, bool) {
        let is_typing = self.input.egui_ctx().text_edit_focused();
        let is_key = matches!(event, WindowEvent::KeyboardInput { .. });
        if is_key && !is_typing {
            return (false, false);
        }
        let wants_repaint = self.input.on_window_event(&self.window, event).repaint;
        if !inspector.is_visible() {
            self.input.egui_input_mut().events.clear();
        }
        (
            inspector.is_visible() && (is_key || inspector.has_pointer),
            inspector.is_visible() && wants_repaint,
        )
    }

    /// The pixels that show the scene.
    pub fn picture(&self, inspector: &Inspector) -> Bounds {
        let scale = self.input.egui_ctx().pixels_per_point();
        match inspector.picture.filter(|_| inspector.is_open) {
            Some(rect) => Bounds {
                min: (Vec2::new(rect.min.x, rect.min.y) * scale).round(),
                max: (Vec2::new(rect.max.x, rect.max.y) * scale).round(),
            },
            None => Bounds {
                min: Vec2::ZERO,
                max: Vec2::new(
                    self.surface.config.width as f32,
                    self.surface.config.height as f32,
                ),
            },
        }
    }

    /// Returns how soon the inspector wants another frame.
    pub fn draw(
        &mut self,
        session: &mut Session,
        inspector: &mut Inspector,
    ) -> anyhow::Result<Option<Duration>> {
        let largest = UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d);
        let Some(texture) = self
            .surface
            .next_texture(largest.min(<[u32; 2]>::from(self.window.inner_size()).into()))?
        else {
            return Ok(None);
        };
        let gpu = self.gpu.clone();
        let surface_view = texture.texture.create_view(&Default::default());
        inspector.prepare(session, &mut self.renderer);
        let context = self.input.egui_ctx().clone();
        let output = inspector.is_visible().then(|| {
            context.run_ui(self.input.take_egui_input(&self.window), |ui| {
                inspector.show(ui, session, self.inset.1)
            })
        });
        let is_inset = inspector.is_open && output.is_some();
        let size = self.picture(inspector).size().max(Vec2::ONE).as_uvec2();
        if is_inset
            && UVec2::new(
                self.inset.0.texture().width(),
                self.inset.0.texture().height(),
            ) != size
        {
            self.inset.0 = inset_view(&gpu, size, self.surface.config.format);
            self.painter.update_egui_texture_from_wgpu_texture(
                &gpu.device,
                &self.inset.0,
                wgpu::FilterMode::Nearest,
                self.inset.1,
            );
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let drawn = session.player.draw(
            &mut self.renderer,
            &mut encoder,
            &Target::new(if is_inset {
                &self.inset.0
            } else {
                &surface_view
            }),
        );
        let mut again = inspector.note_drawn(drawn).then_some(Duration::ZERO);
        let mut buffers = Vec::new();
        let mut freed = Vec::new();
        if let Some(mut output) = output {
            let wished = output
                .viewport_output
                .get(&egui::ViewportId::ROOT)
                .map(|viewport| viewport.repaint_delay);
            again = again.or(wished.filter(|delay| delay.as_secs() < 60));
            self.input
                .handle_platform_output(&self.window, output.platform_output);
            let shapes = context.tessellate(output.shapes, output.pixels_per_point);
            let screen = egui_wgpu::ScreenDescriptor {
                size_in_pixels: [self.surface.config.width, self.surface.config.height],
                pixels_per_point: output.pixels_per_point,
            };
            for (id, deltas) in output.textures_delta.set.drain() {
                deltas.iter().for_each(|delta| {
                    self.painter
                        .update_texture(&gpu.device, &gpu.queue, id, delta)
                });
            }
            freed.extend(output.textures_delta.free.drain());
            buffers = self.painter.update_buffers(
                &gpu.device,
                &gpu.queue,
                &mut encoder,
                &shapes,
                &screen,
            );
            let ops = wgpu::Operations {
                load: if is_inset {
                    wgpu::LoadOp::Clear(wgpu::Color::BLACK)
                } else {
                    wgpu::LoadOp::Load
                },
                store: wgpu::StoreOp::Store,
            };
            let attachments = [Some(wgpu::RenderPassColorAttachment {
                view: &surface_view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })];
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("inspector"),
                color_attachments: &attachments,
                ..Default::default()
            });
            self.painter
                .render(&mut pass.forget_lifetime(), &shapes, &screen);
        }
        gpu.queue
            .submit(buffers.into_iter().chain([encoder.finish()]));
        freed.iter().for_each(|id| self.painter.free_texture(id));
        self.window.pre_present_notify();
        gpu.queue.present(texture);
        gpu.check()?;
        Ok(again)
    }
}

/// In the surface's own format where it can be, so that opening the inspector compiles nothing.
fn inset_view(gpu: &Gpu, size: UVec2, surface: TextureFormat) -> wgpu::TextureView {
    let format = if surface == TextureFormat::Bgra8Unorm {
        surface
    } else {
        TextureFormat::Rgba8Unorm
    };
    // A frame of a new size may take much, and the last one may have been long ago.
    crate::budget::measure_machine();
    let desc = TextureDesc {
        size: size.extend(1),
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
    };
    gpu.device
        .create_texture(&desc.to_wgpu())
        .create_view(&Default::default())
}
